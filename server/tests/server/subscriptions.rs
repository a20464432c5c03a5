//! Subscriptions' feeds, by polling and as server-sent events.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::harness::Server;

const LARGE: &str = "search Table t register t where t.rows > 10";

fn count(server: &Server, rows: u32) {
    server.put("catalog/documents/orders", &json!({"class": "Table", "rows": rows})).success();
}

fn types(page: &Value) -> Vec<&str> {
    page["changes"].as_array().unwrap().iter().map(|change| change["type"].as_str().unwrap()).collect()
}

#[test]
fn a_feed_is_polled_from_a_revision() {
    let server = Server::with(&["--history", "3"]);
    count(&server, 20);
    assert_eq!(server.put("subscriptions/large", &json!({"rule": LARGE})).status, 201);
    count(&server, 30);
    count(&server, 5);
    let page = server.get("subscriptions/large/changes?after=0").json();
    assert_eq!((types(&page), &page["next"]), (vec!["added", "changed", "removed"], &json!(3)));
    assert_eq!(
        page["changes"][1]["resource"],
        json!({"id": "orders", "classes": ["Table"], "properties": {"rows": [30]}})
    );

    let waited = std::thread::scope(|scope| {
        let reader = scope.spawn(|| server.get("subscriptions/large/changes?after=3&wait=60").json());
        count(&server, 40);
        reader.join().unwrap()
    });
    assert_eq!(types(&waited), ["added"]);
    count(&server, 50);
    server.get("subscriptions/large/changes?after=1").problem(410, "cursor_gone");
    for query in ["after=-1", "limit=0"] {
        server.get(&format!("subscriptions/large/changes?{query}")).problem(422, "invalid");
    }
    let restart = server.get("subscriptions/large/changes?after=0").json();
    assert_eq!((types(&restart), &restart["snapshot"]), (vec!["added"], &json!(true)));

    server
        .send("PUT", "subscriptions/large", &[("if-match", "\"old\"")], json!({"rule": LARGE}).to_string())
        .problem(412, "precondition_failed");
    assert_eq!(server.get("subscriptions").json()["subscriptions"][0]["rule"], LARGE);
    assert_eq!(server.delete("subscriptions/large").status, 204);
    server.get("subscriptions/large/changes").problem(404, "not_found");
}

#[test]
fn an_event_stream_resumes_and_ends_when_the_server_stops() {
    let mut server = Server::start();
    server.put("subscriptions/large", &json!({"rule": LARGE})).success();
    count(&server, 20);
    count(&server, 30);
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let request = agent.get(format!("{}/api/v1/subscriptions/large/changes?after=0", server.url));
    let request = request.header("Accept", "text/event-stream").header("Accept-Encoding", "gzip");
    let stream = request.header("Last-Event-ID", "1").call().unwrap().into_body().into_reader();
    let mut lines = BufReader::new(stream).lines().map(Result::unwrap).filter(|line| line.len() > 1);
    let mut expect = |revision: u32, change: &str| {
        assert_eq!(lines.next().unwrap(), format!("id: {revision}"));
        let data: Value = serde_json::from_str(lines.next().unwrap().strip_prefix("data: ").unwrap()).unwrap();
        assert_eq!(data["type"], change);
    };
    expect(2, "changed");
    count(&server, 1);
    expect(3, "removed");
    server.terminate();
    assert_eq!(lines.next(), None);
    assert!(server.wait().success());
}

#[test]
fn readers_that_take_nothing_hold_up_no_writer() {
    let server = Server::start();
    server.put("subscriptions/large", &json!({"rule": LARGE})).success();
    // More of them than the store has connections, and more for each than its socket holds.
    let stall = |_| {
        let mut socket = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        let head = "GET /api/v1/subscriptions/large/changes HTTP/1.1\r\nHost: localhost\r\nAccept: text/event-stream";
        write!(socket, "{head}\r\n\r\n").unwrap();
        socket
    };
    let readers: Vec<TcpStream> = (0..12).map(stall).collect();
    for rows in 20..36 {
        let table = json!({"class": "Table", "rows": rows, "notes": "x".repeat(500_000)});
        server.put("catalog/documents/orders", &table).success();
    }
    let mut lines = BufReader::new(&readers[0]).lines().map(Result::unwrap).filter(|line| line.starts_with("id: "));
    assert!((1..=16).all(|revision| lines.next() == Some(format!("id: {revision}"))));
}

#[test]
fn events_reach_the_subscribers_whose_profiles_they_match() {
    let server = Server::start();
    let profiles = json!({"P1": "a = 10", "P2": {"type": "reading", "where": "a > 5"}});
    server.put("subscriptions/first", &json!({"profiles": profiles})).success();
    server.put("subscriptions/second", &json!({"profiles": {"P1": "a = 'ten'"}})).success();
    let events = "{\"type\": \"reading\", \"a\": 10}\n[{\"a\": 7}, {\"a\": \"ten\"}]\n";
    assert_eq!(server.send("POST", "events", &[], events).json(), json!({"events": 3, "notifications": 2}));
    let change = server.get("subscriptions/first/changes").json()["changes"][0].take();
    assert_eq!((&change["profiles"], &change["event"]), (&json!(["P1", "P2"]), &json!({"type": "reading", "a": 10})));

    server.send("POST", "events", &[], "{\"a\": 10}\n{\"a\": ").problem(400, "syntax");
    server.delete("subscriptions/second").success();
    assert_eq!(server.post("events", &json!({"a": "ten"})).json()["notifications"], 0);
    assert_eq!(server.get("subscriptions/first").json()["revision"], 1);
    let refusal = server.put("subscriptions/bad", &json!({"profiles": {"P": "a >"}}));
    assert!(refusal.status / 100 == 4 && refusal.text().contains("profiles.P"), "{}", refusal.text());
}

#[test]
fn an_event_keeps_its_digits_and_takes_one_line() {
    let server = Server::start();
    server.put("subscriptions/s", &json!({"profiles": {"P": "a = 1"}})).success();
    server.send("POST", "events", &[], "{\"a\": 1,\r\n\"id\": 123456789012345678901234567890}").success();
    let page = server.get("subscriptions/s/changes").text();
    assert!(page.contains("123456789012345678901234567890") && !page.contains(['\r', '\n']), "{page}");

    let post = |member: String| server.send("POST", "events", &[], format!("{{\"a\": 1, \"b\": {member}}}"));
    post("[".repeat(1000) + &"]".repeat(1000)).problem(400, "syntax");
    assert_eq!(post(json!("x".repeat(1 << 20)).to_string()).problem(422, "too_large")["path"], "[0]");
}

#[test]
fn subscriptions_that_test_too_many_attributes_for_one_filter_all_get_their_events() {
    let server = Server::start();
    let subscribe = |name: &str, count: u32| {
        let profiles: Value = (0..count).map(|number| (format!("P{number}"), format!("{name}{number} = 1"))).collect();
        server.put(&format!("subscriptions/{name}"), &json!({"profiles": profiles}))
    };
    subscribe("a", 20_001).problem(422, "too_large");
    for name in ["a", "b", "c"] {
        subscribe(name, 12_000).success();
    }
    let events = json!([{"a1": 1, "b2": 1, "c3": 1, "c4": 1}, {"b2": 1}, {"b2": 2}]);
    assert_eq!(server.post("events", &events).json(), json!({"events": 3, "notifications": 4}));
    assert_eq!(server.get("subscriptions/c/changes").json()["changes"][0]["profiles"], json!(["P3", "P4"]));
}

#[test]
fn a_feed_is_not_replaced_by_a_request_that_expects_a_free_name() {
    let server = Server::start();
    let watch = json!({"question": {"process": "enrich-orders", "model": "measured"}});
    for (path, body) in [("subscriptions/s", json!({"rule": LARGE})), ("watches/w", watch)] {
        let put = |tag: &str| server.send("PUT", path, &[("if-none-match", tag)], body.to_string());
        let created = put("*");
        assert_eq!(created.status, 201);
        put("*").problem(412, "precondition_failed");
        put(created.header("etag")).problem(412, "precondition_failed");
        assert_eq!(put("\"other\"").status, 200);
    }
}
