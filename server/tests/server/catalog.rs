//! The catalog over REST, and the optimizer as its client.

use serde_json::{Value, json};

use crate::harness::{Server, sample};

pub fn search(server: &Server, rule: &str) -> Vec<String> {
    let found = server.post("catalog/search", &json!({"rule": rule})).json();
    found["resources"].as_array().unwrap().iter().map(|resource| resource["id"].as_str().unwrap().to_owned()).collect()
}

/// `light` takes rows / 100 ms and `heavy` 10 ms + rows / 1000, so they break even at 1,111 rows.
pub fn two_systems() -> Value {
    json!({"systems": {
        "light": {"properties": {"transactional": true}, "operators": {"receive": {"out": 0.01}}},
        "heavy": {"operators": {"receive": {"fixed": 10, "out": 0.001}}},
    }})
}

pub fn reading(source: Value) -> Value {
    json!({
        "name": "load",
        "parameters": {"rows": {"min": 1, "max": 1e6, "catalog": source}},
        "operators": [{"id": "read", "kind": "receive", "rows": "rows", "width": 8}],
    })
}

#[test]
fn documents_are_registered_browsed_and_deleted() {
    let (server, hotels) = (Server::start(), std::fs::read_to_string(sample("examples/hotels.rdf")).unwrap());
    let (route, rule) =
        ("catalog/documents/doc.rdf", "search Partition p register p where p.theme.themeName = 'Hotels'");
    let created = server.send("PUT", route, &[], &hotels);
    assert_eq!(created.status, 201);
    assert_eq!(search(&server, rule), ["http://example.org/doc.rdf#part"]);
    let stored = server.get(route);
    assert_eq!((&stored.text(), stored.header("content-type")), (&hotels, "application/rdf+xml"));
    assert_eq!(server.get("catalog/documents").json()["documents"][0]["etag"], created.header("etag"));
    let classes = server.get("catalog/classes").json();
    assert!(
        classes["classes"].as_array().unwrap().iter().any(|class| class["name"] == "Theme" && class["resources"] == 1)
    );
    let theme = server.get("catalog/resource?id=http://example.org/doc.rdf%23theme").json();
    assert_eq!(theme["referenced_by"], json!(["http://example.org/doc.rdf#part"]));

    let editor = [("if-match", created.header("etag"))];
    assert_eq!(server.send("PUT", route, &editor, hotels.replace("2000", "3000")).status, 200);
    server.send("PUT", route, &editor, &hotels).problem(412, "precondition_failed");
    assert_eq!(server.send("PUT", route, &[], "<a> <b> .").problem(422, "invalid_metadata")["column"], 9);
    let problem = server.post("catalog/search", &json!({"rule": "search A a register b"})).problem(422, "invalid_rule");
    assert_eq!((&problem["path"], &problem["column"]), (&json!("rule"), &json!(21)));

    assert_eq!(server.delete(route).status, 204);
    server.delete(route).problem(404, "not_found");
    assert!(search(&server, rule).is_empty());
}

#[test]
fn a_rule_selects_the_candidates_among_a_models_systems() {
    let (server, rule) = (Server::start(), "search System s register s where s.transactional = true");
    server.put("models/two", &two_systems()).success();
    server.put("models/other", &json!({"systems": {"heavy": {"properties": {"transactional": true}}}})).success();
    assert_eq!(search(&server, &format!("{rule} and s.model = 'two'")), ["models/two#light"]);
    let process = reading(json!({"resource": "absent", "property": "rows"}));
    let ask = |rule: &str| {
        server.post("what-if", &json!({"process": process, "model": "two", "at": {"rows": 1e6}, "candidates": rule}))
    };
    assert_eq!(ask(rule).json()["best"]["systems"], json!(["light"]));
    assert_eq!(ask("search Nothing n register n").problem(422, "no_plan")["path"], "candidates");
    server.put("catalog/documents/approved", &json!({"id": "models/two#heavy", "transactional": true})).success();
    assert_eq!(ask(rule).json()["best"]["systems"], json!(["heavy"]));
}

#[test]
fn a_parameter_takes_one_number_from_the_catalog() {
    let server = Server::start();
    let tables = json!([
        {"id": "a", "class": "Table", "rows": "2e3", "statistics": {"rows": 50}, "title": "A"},
        {"id": "b", "class": "Table", "rows": [1, 2]},
    ]);
    server.put("catalog/documents/tables", &tables).success();
    let ask = |source| server.post("what-if", &json!({"process": reading(source), "model": two_systems()}));
    assert_eq!(ask(json!({"resource": "a", "property": "rows"})).json()["best"]["time_ms"], 12.0);
    let by_rule = json!({"rule": "search Table t register t where t.title = 'A'", "property": "statistics.rows"});
    assert_eq!(ask(by_rule).json()["at"]["rows"], 50.0);
    for (source, cause) in [
        (json!({"resource": "c", "property": "rows"}), "no resource `c`"),
        (json!({"resource": "a", "property": "size"}), "`a` has no `size`"),
        (json!({"resource": "a", "property": "title"}), "not a number"),
        (json!({"resource": "b", "property": "rows"}), "both 1 and 2"),
        (json!({"rule": "search Table t register t", "property": "rows"}), "`a` and `b`"),
    ] {
        let refusal = ask(source);
        assert!(refusal.status == 422 && refusal.text().contains(cause), "{}", refusal.text());
    }
}
