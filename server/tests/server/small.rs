//! A process and a model whose answers can be worked out on paper.
//!
//! On `db` alone it takes `1 + 0.001 n + 0.01 n s`. With the sort on `fast` it takes `51 + 0.001 n + 0.002 n s`.
//! They break even at `n s = 6250`.

use serde_json::{Value, json};

use crate::harness::{Folder, Server};

pub const PROCESS: &str = "\
name: small
parameters:
  n: {min: 10, max: 1000000, scale: log, default: 1000}
  s: {min: 0, max: 1, default: 0.5}
operators:
  - {id: read, kind: invoke, variant: scan, rows: n, width: 8}
  - {id: keep, kind: selection, inputs: [read], selectivity: s}
  - {id: sort, kind: orderby, inputs: [keep]}
";

pub const MODEL: &str = "\
systems:
  db:
    price_per_hour: 1
    operators: {invoke/scan: {fixed: 1}, selection: {in: 0.001}, orderby: {in: 0.01}}
  fast:
    startup_ms: 50
    price_per_hour: 100
    operators: {orderby: {in: 0.001}, transfer: {in: 0.001}}
";

pub fn best_time(n: f64, s: f64) -> f64 {
    1.0 + 0.001 * n + (0.01 * n * s).min(50.0 + 0.002 * n * s)
}

/// Holds `small.yaml` and `model.yaml`.
pub fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("small.yaml", PROCESS);
    folder.write("model.yaml", MODEL);
    folder
}

/// Holds the process and the model, both as `small`.
pub fn server() -> Server {
    let server = Server::start();
    server.send("PUT", "processes/small", &[], PROCESS).success();
    server.send("PUT", "models/small", &[], MODEL).success();
    server
}

/// A question about them, with more fields.
pub fn question(mut fields: Value) -> Value {
    for subject in ["process", "model"] {
        fields.as_object_mut().unwrap().entry(subject).or_insert(json!("small"));
    }
    fields
}

/// The arguments of a command line without quotes.
pub fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

#[track_caller]
pub fn assert_close(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() <= 2e-6 * expected.abs(), "{value} is not {expected}");
}
