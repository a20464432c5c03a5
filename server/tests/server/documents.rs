//! Stored processes and models.

use serde_json::json;

use crate::harness::{Folder, Server};
use crate::small::{self, MODEL, PROCESS, assert_close, question};

#[test]
fn a_document_comes_back_as_it_was_written_or_as_json() {
    let server = Server::start();
    let text = format!("# A comment.\n{PROCESS}");
    let created = server.send("PUT", "processes/a%20b", &[("content-type", "application/yaml")], &text);
    assert_eq!(created.status, 201);
    assert_eq!(server.send("GET", "processes/a%20b", &[("accept", "application/yaml")], "").text(), text);
    let read = server.get("processes/a%20b");
    assert_eq!(read.header("etag"), created.header("etag"));
    assert_eq!(server.send("GET", "processes/a%20b", &[("if-none-match", read.header("etag"))], "").status, 304);

    let process = read.json();
    assert_eq!(server.send("POST", "validations/process", &[], &text).json(), process);
    assert_eq!(server.put("processes/a%20b", &process).status, 200);
    let yaml = server.send("GET", "processes/a%20b", &[("accept", "application/yaml")], "").text();
    assert_eq!(server.send("POST", "validations/process", &[], yaml).json(), process);
    assert_eq!(server.get("processes").json()["processes"][0]["name"], "a b");
    assert_eq!(server.delete("processes/a%20b").status, 204);
    server.get("processes/a%20b").problem(404, "not_found");
}

#[test]
fn a_stale_or_invalid_write_changes_nothing_and_a_good_one_counts_at_once() {
    let server = small::server();
    let time = || server.post("what-if", &question(json!({}))).json()["best"]["time_ms"].take();
    let (etag, slower) = (server.get("models/small").header("etag").to_owned(), MODEL.replace("fixed: 1", "fixed: 2"));
    let problem =
        server.send("PUT", "models/small", &[], MODEL.replace("fixed: 1", "fixed: -1")).problem(422, "invalid");
    assert_eq!([&problem["line"], &problem["path"]], [&json!(4), &json!("systems.db.operators.invoke/scan.fixed")]);
    server.send("PUT", "models/small", &[("if-none-match", "*")], &slower).problem(412, "precondition_failed");
    assert_close(&time(), 7.0);
    server.send("PUT", "models/small", &[("if-match", &etag)], &slower).success();
    server.send("PUT", "models/small", &[("if-match", &etag)], MODEL).problem(412, "precondition_failed");
    server.send("DELETE", "models/small", &[("if-match", &etag)], "").problem(412, "precondition_failed");
    assert_close(&time(), 8.0);
}

#[test]
fn an_edited_model_keeps_its_logs_and_a_replaced_one_does_not() {
    let server = Server::start();
    let mut model = server.get("models/measured").json();
    model["systems"]["polars"]["price_per_hour"] = json!(3);
    server.put("models/measured", &model).success();
    server.get("models/measured/runs").success();
    server.send("PUT", "models/measured", &[], MODEL).success();
    server.get("models/measured/runs").problem(404, "not_found");
}

#[test]
fn what_was_written_survives_a_kill_and_a_deleted_sample_stays_deleted() {
    let folder = Folder::new();
    let store = format!("sqlite://{}", folder.path("new/store.db").display());
    let server = Server::with(&["--store", &store]);
    server.delete("processes/sales-report").success();
    server.send("PUT", "processes/small", &[], PROCESS).success();
    drop(server);
    let server = Server::with(&["--store", &store]);
    server.get("processes/small").success();
    server.get("processes/sales-report").problem(404, "not_found");
    assert!(!server.get("samples").success().text().contains("sales-report"));
}
