//! `fit`, `normalize` and `suggest`, on the command line and through REST.

use serde_json::{Value, json};

use crate::harness::{Folder, Reply, Server, sample};

fn upload(server: &Server, path: &str, log: impl AsRef<[u8]>) -> Reply {
    server.send("POST", path, &[("Content-Type", "text/csv")], log)
}

#[test]
fn the_command_line_and_rest_fit_the_same_model() {
    let (folder, server) = (Folder::new(), Server::start());
    let (log, systems) = (sample("measured/runs.csv"), sample("measured/systems.yaml"));
    let report = folder
        .run(&["fit", &log, "--systems", &systems, "-o", "m.yaml", "--plot", "fit.svg", "--format", "json"])
        .json();
    assert_eq!(folder.read("m.yaml"), std::fs::read_to_string(sample("measured/model.yaml")).unwrap());
    assert!(folder.read("fit.svg").contains("duckdb"));

    server
        .send("PUT", "models/mine", &[("Content-Type", "application/yaml")], std::fs::read(systems).unwrap())
        .success();
    let answer = upload(&server, "models/mine/runs", std::fs::read(log).unwrap()).json();
    assert_eq!((&answer["runs"], &answer["entries"]), (&json!(10147), &report["entries"]));
    assert_eq!(server.send("GET", "models/mine", &[("Accept", "application/yaml")], "").text(), folder.read("m.yaml"));
    assert_eq!(server.get("models/mine/runs").json()["median_error"], report["median_error"]);
}

#[test]
fn runs_accumulate_and_a_repeated_log_counts_once() {
    let server = Server::start();
    let mapped = "models/new/runs?column=duration_ms=took:s";
    for _ in 0..2 {
        assert_eq!(upload(&server, mapped, "system,kind,rows_in,took\na,selection,1000,0.006").json()["runs"], 1);
    }
    let second = "system,kind,rows_in,duration_ms\na,selection,10000,15";
    assert_eq!(upload(&server, "models/new/runs?dry_run=true", second).json()["runs"], 2);
    assert_eq!(server.get("models/new/runs").json()["runs"], 1);
    assert_eq!(upload(&server, "models/new/runs", second).json()["logs"], 2);
    let entry = &server.get("models/new").json()["systems"]["a"]["operators"]["selection"];
    assert_eq!((&entry["fixed"], &entry["in"]), (&json!(5.0), &json!(0.001)));

    assert_eq!(upload(&server, "models/measured/runs", second).json()["runs"], 10148);
    server.delete("models/new/runs").success();
    server.get("models/new/runs").problem(404, "not_found");
}

#[test]
fn uploads_at_the_same_time_all_count() {
    let server = Server::start();
    std::thread::scope(|scope| {
        for size in 1..=6 {
            let server = &server;
            scope.spawn(move || {
                upload(server, "models/m/runs", format!("system,kind,rows_in,duration_ms\na,join,{size}00,{size}"))
                    .success()
            });
        }
    });
    assert_eq!(server.get("models/m").json()["fit"]["runs"], 6);
}

#[test]
fn a_bad_log_is_refused_with_its_line_and_changes_nothing() {
    let (folder, server) = (Folder::new(), Server::start());
    let log = "system,kind,duration_ms\na,join,1\na,join,-1";
    let problem = upload(&server, "models/m/runs?name=night.csv", log).problem(422, "invalid");
    assert_eq!((&problem["file"], &problem["line"]), (&json!("night.csv"), &json!(3)));
    upload(&server, "models/measured/runs", "system,kind,duration_ms\n").problem(422, "invalid");
    server.get("models/m").problem(404, "not_found");

    folder.write("log.csv", log);
    assert!(folder.run(&["fit", "log.csv", "-o", "m.yaml"]).refusal().contains("log.csv:3: column `duration_ms`"));
    assert!(folder.run(&["normalize", "log.csv", "-o", "log.csv"]).refusal().contains("overwritten"));
    assert!(!folder.path("m.yaml").exists());
}

#[test]
fn whole_run_timings_price_only_the_placements_that_were_measured() {
    let server = Server::start();
    let process = json!({"name": "job", "parameters": {"n": {"min": 10, "max": 1e6, "scale": "log"}}, "operators": [
        {"id": "read", "kind": "receive", "rows": "n"}, {"id": "sort", "kind": "orderby", "inputs": ["read"]}]});
    server.put("processes/job", &process).success();
    let log = "system,kind,at.n,duration_ms\nsmall,process,100,2\nsmall,process,10000,101\nbig,process,100,500.1\nbig,process,1000000,1500";
    upload(&server, "models/m/runs?process=job", log).success();
    let best = |n: f64| server.post("what-if", &json!({"process": "job", "model": "m", "at": {"n": n}})).json();
    assert_eq!((&best(1e3)["best"]["systems"], &best(1e3)["extrapolated"]), (&json!(["small"]), &json!(false)));
    assert_eq!(best(1e6)["best"]["systems"], json!(["big"]));
    let mixed = json!({"process": "job", "model": "m", "pin": {"read": "small", "sort": "big"}});
    server.post("what-if", &mixed).problem(422, "no_plan");
}

#[test]
fn normalize_gives_the_same_log_and_report_both_ways() {
    let (folder, server) = (Folder::new(), Server::start());
    let log = std::fs::read(sample("examples/overlap.csv")).unwrap();
    folder.write("body", &log);
    let report = folder.run(&["normalize", "body", "-o", "out.csv", "--format", "json"]).json();
    assert_eq!(upload(&server, "normalizations", &log).json(), report);
    assert_eq!(server.send("POST", "normalizations", &[("Accept", "text/csv")], &log).text(), folder.read("out.csv"));
    assert!(
        folder
            .read("out.csv")
            .starts_with("system,process,instance,operator,kind,start_ms,end_ms,max_share,normalized_ms\n")
    );
}

#[test]
fn suggest_gives_the_same_runs_both_ways() {
    let (folder, server) = (Folder::new(), Server::start());
    let answer: Value =
        server.post("suggestions", &json!({"process": "enrich-orders", "model": "measured", "count": 3})).json();
    assert_eq!(answer["runs"].as_array().unwrap().len(), 3);
    assert_eq!(
        folder.run(&["suggest", "enrich-orders", "--model", "measured", "--count", "3", "--format", "json"]).json(),
        answer
    );
    let problem = server.post("suggestions", &json!({"process": "enrich-orders", "model": "measured", "x": "order"}));
    assert_eq!(problem.problem(422, "unknown_name")["path"], "x");
}
