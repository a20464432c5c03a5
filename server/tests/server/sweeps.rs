//! Grids, diagrams and reports.

use base64::Engine;
use breakeven_tables::Table;
use serde_json::{Value, json};

use crate::small::{self, MODEL, assert_close, best_time, question, words};

fn flat(rows: &Value) -> Vec<Value> {
    rows.as_array().unwrap().iter().flat_map(|row| row.as_array().unwrap().clone()).collect()
}

#[test]
fn every_form_of_a_grid_holds_the_same_cells() {
    let server = small::server();
    let sweep = |format| {
        let fields = json!({"x": "n", "y": "s", "x_resolution": 7, "y_resolution": 5, "format": format, "costs": true});
        server.post("sweeps", &question(fields)).success()
    };
    let grid = sweep("json").json();
    let (cells, times) = (flat(&grid["cells"]), flat(&grid["time_ms"]));
    let at = |cell: usize| {
        [&grid["x"]["values"][cell % 7], &grid["y"]["values"][cell / 7]].map(|value| value.as_f64().unwrap())
    };
    assert_eq!(cells.len(), 35);
    times.iter().enumerate().for_each(|(cell, time)| assert_close(time, best_time(at(cell)[0], at(cell)[1])));

    let compact = sweep("compact").json();
    let runs = compact["runs"].as_array().unwrap().chunks(2);
    assert_eq!(runs.flat_map(|run| vec![run[0].clone(); run[1].as_u64().unwrap() as usize]).collect::<Vec<_>>(), cells);
    let floats = base64::prelude::BASE64_STANDARD.decode(compact["time_ms"].as_str().unwrap()).unwrap();
    for (time, bytes) in times.iter().zip(floats.as_chunks().0) {
        assert_close(time, f32::from_le_bytes(*bytes).into());
    }

    let folder = small::folder();
    let line = "sweep small.yaml --model model.yaml --x n --y s --x-resolution 7 --y-resolution 5";
    assert_eq!(folder.run(&words(&format!("{line} --format json"))).json(), grid);
    for format in ["csv", "parquet", "jsonl"] {
        assert!(folder.run(&words(&format!("{line} -o grid.{format}"))).success().contains("db + fast"));
        let bytes = std::fs::read(folder.path(&format!("grid.{format}"))).unwrap();
        assert_eq!(sweep(format).body, bytes);
        let table = Table::from_bytes(&bytes, format).unwrap();
        let [n, s, region, time] =
            ["n", "s", "region", "time_ms"].map(|name| table.require(name).unwrap().numbers().unwrap());
        assert_eq!(region, cells.iter().map(Value::as_f64).collect::<Vec<_>>());
        (0..35).for_each(|row| assert_close(&json!(time[row]), best_time(n[row].unwrap(), s[row].unwrap())));
    }
}

#[test]
fn a_cell_without_a_plan_is_shown_as_such_and_a_name_starts_no_formula() {
    let model = MODEL.replace("  db:\n", "  '=db':\n    max_bytes: 100000\n");
    let server = small::server();
    let sweep = |format| {
        server.post("sweeps", &question(json!({"model": model, "x": "n", "y": "s", "resolution": 3, "format": format})))
    };
    let grid = sweep("json").json();
    assert_eq!([&grid["cells"][0], &grid["time_ms"][0][2]], [&json!([0, 0, null]), &Value::Null]);
    let csv = sweep("csv").success().text();
    assert!(csv.lines().nth(3).unwrap().ends_with(",,,") && !csv.contains(",=") && !csv.contains("\"="), "{csv}");
}

#[test]
fn curves_and_margins_come_as_numbers() {
    let server = small::server();
    assert_close(&server.post("curves", &question(json!({"x": "n"}))).json()["break_evens"][0]["value"], 12500.0);
    server.post("curves", &question(json!({"y_resolution": 1}))).problem(422, "invalid");
    let margins = server.post("margins", &question(json!({"x": "n", "y": "s", "resolution": 2}))).json();
    assert_close(&margins["margin"][1][1], 11001.0 / 3051.0 - 1.0);
}

#[test]
fn pictures_are_the_same_through_both_interfaces() {
    let (server, folder) = (small::server(), small::folder());
    for (command, kind, format, media_type) in [
        ("diagram", "plan", "svg", "image/svg+xml"),
        ("diagram", "cost", "png", "image/png"),
        ("report", "plan", "html", "text/html; charset=utf-8"),
    ] {
        let line = format!(
            "{command} small.yaml --model model.yaml --x n --y s --resolution 40 --kind {kind} -o out.{format}"
        );
        folder.run(&words(&line)).success();
        let request = question(json!({"x": "n", "y": "s", "resolution": 40, "kind": kind, "format": format}));
        let reply = server.post(&format!("{command}s"), &request).success();
        assert_eq!(reply.header("content-type"), media_type);
        assert!(reply.body == std::fs::read(folder.path(&format!("out.{format}"))).unwrap(), "{line}");
    }
}

#[test]
fn the_command_line_offers_every_kind_of_diagram() {
    let folder = small::folder();
    let specification = folder.run(&words("schema openapi")).json();
    for kind in specification["components"]["schemas"]["DiagramKind"]["enum"].as_array().unwrap() {
        let line =
            format!("diagram small.yaml -m model.yaml --resolution 20 --scale db=2 --kind {}", kind.as_str().unwrap());
        assert!(folder.run(&words(&line)).success().contains("</svg>"), "{kind}");
    }
    folder.write("other.yaml", MODEL.replace("50", "5"));
    let compared = folder.run(&words("diagram small.yaml -m model.yaml --kind compare --other-model other.yaml"));
    assert!(compared.success().contains("other.yaml"));
}

#[test]
fn a_log_of_whole_runs_is_marked_on_the_diagram() {
    let folder = small::folder();
    folder.write("runs.csv", "system,kind,duration_ms,at.n,at.s\ndb,process,7,1000,0.5\n");
    let draw =
        |flags| folder.run(&words(&format!("diagram small.yaml -m model.yaml --resolution 20 {flags}"))).success();
    assert!(draw("--runs runs.csv").len() > draw("").len());
}

#[test]
fn a_refused_command_leaves_the_old_file_as_it_was() {
    let folder = small::folder();
    folder.write("out.svg", "old");
    folder.run(&words("diagram small.yaml -m model.yaml --x nothing -o out.svg")).refusal();
    assert_eq!(folder.read("out.svg"), "old");
    folder.run(&words("ask small.yaml -m model.yaml -o ./model.yaml")).refusal();
    assert_eq!(folder.read("model.yaml"), MODEL);
    assert!(folder.run(&words("diagram small.yaml -m model.yaml -o out.pdf")).refusal().contains("svg"));
    assert!(folder.run(&words("sweep small.yaml -m model.yaml -o out.svg")).refusal().contains("breakeven diagram"));
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_midway_leaves_the_old_file_and_no_other() {
    let folder = small::folder();
    folder.write("out/grid.json", "old");
    // A limit on file sizes stands in for a full disk.
    let script = r#"trap '' XFSZ; ulimit -f 8; exec "$0" sweep small.yaml -m model.yaml -o out/grid.json"#;
    let mut shell = std::process::Command::new("sh");
    let output =
        shell.args(["-c", script, env!("CARGO_BIN_EXE_breakeven")]).current_dir(folder.path("")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("out/grid.json: cannot write it"), "{output:?}");
    assert_eq!((output.status.code(), folder.read("out/grid.json").as_str()), (Some(2), "old"));
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 1);
}
