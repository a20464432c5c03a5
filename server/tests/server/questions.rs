//! `ask`, `pareto`, `robust` and `balance`, on the command line and through REST.

use serde_json::json;

use crate::harness::{Folder, Server, sample};
use crate::small::{self, MODEL, PROCESS, assert_close, question, words};

#[test]
fn both_interfaces_give_the_worked_answer() {
    let answer = small::server().post("what-if", &question(json!({"at": {"n": 100000}}))).json();
    assert_close(&answer["best"]["time_ms"], 251.0);
    assert_close(&answer["alternatives"][0]["time_ms"], 601.0);
    assert_close(&answer["break_evens"][0]["value"], 12500.0);
    assert_eq!(
        small::folder().run(&words("ask small.yaml --model model.yaml --at n=1e5 --format json")).json(),
        answer
    );
}

#[test]
fn flags_become_the_questions_fields() {
    let (server, folder) = (small::server(), small::folder());
    for (flags, fields, time_ms) in [
        ("--pin sort=fast", json!({"pin": {"sort": "fast"}}), 53.0),
        ("--at n=100_000 --without fast", json!({"at": {"n": 1e5}, "without": ["fast"]}), 601.0),
        (
            "--at n=1e5 --max-systems 1 --best-only",
            json!({"at": {"n": 1e5}, "max_systems": 1, "best_only": true}),
            601.0,
        ),
        ("--at n=1e5 --objective money", json!({"at": {"n": 1e5}, "objective": "money"}), 601.0),
        ("--scale db=2 --at s=10% --level plan", json!({"scale": {"db": 2}, "at": {"s": 0.1}, "level": "plan"}), 6.0),
        ("--growth n=10% --alternatives 0", json!({"growth": {"n": 0.1}, "alternatives": 0}), 7.0),
    ] {
        let answer = folder.run(&words(&format!("ask small.yaml --model model.yaml --format json {flags}"))).json();
        assert_close(&answer["best"]["time_ms"], time_ms);
        assert_eq!(server.post("what-if", &question(fields)).json(), answer, "{flags}");
    }
}

#[test]
fn the_table_says_what_wins_and_where_that_flips() {
    let text = small::folder().run(&words("ask small.yaml --model model.yaml")).success();
    assert!(text.starts_with("Best: db in 7 ms"), "{text}");
    assert!(text.lines().any(|line| words(line) == ["n", "above", "12,500", "db", "+", "fast"]), "{text}");
}

#[test]
fn documents_come_as_names_objects_or_text() {
    let server = small::server();
    let stored = server.post("what-if", &question(json!({}))).json();
    assert_eq!(server.post("what-if", &json!({"process": PROCESS, "model": MODEL})).json(), stored);
    let standalone = server.post("resolutions", &question(json!({}))).json();
    assert!(standalone["process"].is_object() && standalone["model"].is_object());
    server.post("resolutions", &question(json!({"max_systems": 0}))).problem(422, "invalid");
    assert_eq!(server.post("what-if", &standalone).json(), stored);
    assert_eq!(server.send("POST", "what-if", &[], "process: small\nmodel: small\n").json(), stored);

    let folder = Folder::new();
    assert_eq!(folder.run(&["ask", "--request", &standalone.to_string(), "--format", "json"]).json(), stored);
    folder.write("own.yaml", PROCESS);
    for process in ["small", "own.yaml"] {
        let arguments = ["ask", process, "--model", "small", "--server", &server.url, "--format", "json"];
        assert_eq!(folder.run(&arguments).json(), stored);
    }
}

#[test]
fn every_sample_is_stored_and_answers_alike_by_name() {
    let (server, folder) = (Server::start(), Folder::new());
    let samples = server.get("samples").json();
    assert_eq!(folder.run(&words("samples -o copy --format json")).json(), samples);
    assert_eq!(
        folder.read("copy/measured/model.yaml"),
        std::fs::read_to_string(sample("measured/model.yaml")).unwrap()
    );
    assert_eq!(samples["samples"][0]["process"], "enrich-orders");
    for sample in samples["samples"].as_array().unwrap() {
        let [process, model] = ["process", "model"].map(|field| sample[field].as_str().unwrap());
        let answer = server.post("what-if", &json!({"process": process, "model": model})).json();
        assert_eq!(folder.run(&["ask", process, "--model", model, "--format", "json"]).json(), answer);
        let sweep = json!({"process": process, "model": model, "x": sample["x"], "y": sample["y"], "resolution": 20, "level": sample["level"].as_str().unwrap_or("system")});
        assert!(server.post("sweeps", &sweep).json()["regions"].as_array().unwrap().len() > 1, "{process}");
    }
}

#[test]
fn a_refusal_names_the_field_and_the_repair() {
    let server = small::server();
    let problem = server.post("what-if", &json!({"proces": "small", "model": "small"})).problem(422, "unknown_field");
    let expected = json!({
        "type": "urn:breakeven:problem:unknown_field", "title": "Unknown field", "status": 422, "code": "unknown_field",
        "detail": "line 1: proces: unknown field `proces`; did you mean `process`?",
        "message": "unknown field `proces`; did you mean `process`?", "path": "proces", "line": 1, "column": 2,
    });
    assert_eq!(problem, expected);
    for (fields, status, code, path) in [
        (json!({"x": "n"}), 422, "unknown_field", "x"),
        (json!({"at": {"n": "many"}}), 422, "invalid", "at.n"),
        (json!({"at": {"m": 1}}), 422, "unknown_name", "at.m"),
        (json!({"level": "engine"}), 422, "unknown_name", "level"),
        (json!({"model": "smal"}), 404, "not_found", "model"),
        (json!({"model": 7}), 422, "invalid", "model"),
        (json!({"model": {"systems": {"a": {"startup": 1}}}}), 422, "unknown_field", "model.systems.a.startup"),
    ] {
        assert_eq!(server.post("what-if", &question(fields)).problem(status, code)["path"], path);
    }
    assert_eq!(server.post("what-if", &json!({"process": "small"})).problem(422, "invalid")["path"], "model");
    server.post("what-if", &question(json!({"without": ["db"]}))).problem(422, "no_plan");
    server.send("POST", "what-if", &[], r#"{"process": "small", "#).problem(400, "syntax");
}

#[test]
fn a_fault_found_while_answering_gets_its_file_and_line() {
    let folder = small::folder();
    folder.write("negative.yaml", PROCESS.replace("selectivity: s", "selectivity: 0.75 - s"));
    let refusal = folder.run(&words("ask negative.yaml --model model.yaml --at s=1")).refusal();
    assert!(refusal.starts_with("error: negative.yaml:7: operators[1]"), "{refusal}");
    let refusal = folder.run(&words("ask missing.yaml --model model.yaml")).refusal();
    assert!(refusal.starts_with("error: missing.yaml: cannot read it"), "{refusal}");
    for value in ["nan", "inf", "1,5", ""] {
        let refusal = folder.run(&words(&format!("ask small.yaml --model model.yaml --at n={value}"))).refusal();
        assert!(refusal.contains("is not a number"), "{refusal}");
    }
}

#[test]
fn files_are_read_as_windows_saves_them() {
    let folder = small::folder();
    let text = format!("\u{feff}{}", PROCESS.replace('\n', "\r\n"));
    folder.write("marked.yaml", &text);
    folder.write("wide.yaml", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let ask = |file| folder.run(&["ask", file, "--model", "model.yaml"]).success();
    assert_eq!([ask("marked.yaml"), ask("wide.yaml")], [ask("small.yaml"), ask("small.yaml")]);
}

#[test]
fn the_pareto_front_has_the_fast_plan_and_the_cheap_one() {
    let front = small::server().post("pareto", &question(json!({"at": {"n": 1e5}}))).json();
    assert_close(&front["plans"][0]["time_ms"], 251.0);
    assert_close(&front["plans"][1]["time_ms"], 601.0);
    assert_eq!(
        small::folder().run(&words("pareto small.yaml --model model.yaml --at n=1e5 --format json")).json(),
        front
    );
}

#[test]
fn the_robust_plan_has_the_least_worst_regret() {
    let robust = small::server().post("robust", &question(json!({"ranges": {"n": [1e4, 1e6]}}))).json();
    assert_close(&robust["least_regret"]["worst_regret"], 71.0 / 61.0 - 1.0);
    let line = "robust small.yaml --model model.yaml --range n=1e4..1e6 --format json";
    assert_eq!(small::folder().run(&words(line)).json(), robust);
}

#[test]
fn balancing_evens_out_the_loads() {
    let server = small::server();
    let request = json!({"model": "small", "workloads": [{"process": "small", "rate": 2, "at": {"n": 1e5}}], "capacity": {"db": 2}});
    let balance = server.post("balance", &request).json();
    // A share p on `fast` loads `db` to 0.601 - 0.5 p, and `fast` to 0.3 p.
    assert_close(&balance["busiest_load"], 0.3 * 0.601 / 0.8);
    let line = "balance small.yaml=2 --model model.yaml --at n=1e5 --capacity db=2 --format json";
    assert_eq!(small::folder().run(&words(line)).json(), balance);
    let misspelt = json!({"model": "small", "workloads": [{"process": "small", "rates": 2}]});
    assert_eq!(server.post("balance", &misspelt).problem(422, "unknown_field")["path"], "workloads[0].rates");
}
