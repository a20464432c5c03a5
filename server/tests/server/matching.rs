//! `breakeven match`, and profile sets over REST.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use breakeven_tables::{Format, Table};
use serde_json::{Value, json};

use crate::harness::{Folder, Server, command};

const PROFILES: &str = "profiles:
  cheap: price <= 0.30 and region in ('north', 'east')
  one: id = 9007199254740993
  agent: code = '007'
";
const LINES: &str = r#"{"event":0,"profiles":["cheap","one"]}
{"event":1,"profiles":["agent"]}
{"event":2,"profiles":[]}
"#;
const EVENTS: [&str; 3] = [
    r#"{"id": 9007199254740993, "price": 0.3, "region": "north", "code": "7"}"#,
    r#"{"id": 9007199254740992, "price": 0.31, "region": "east", "code": "007"}"#,
    r#"{"id": 1, "price": null, "region": "east"}"#,
];

/// The same events in every form that is read.
fn files() -> Vec<Vec<u8>> {
    let table = Table::new()
        .with_integers("id", [Some(9_007_199_254_740_993), Some(9_007_199_254_740_992), Some(1)])
        .with_numbers("price", [Some(0.3), Some(0.31), None])
        .with_texts("region", [Some("north"), Some("east"), Some("east")])
        .with_texts("code", [Some("7"), Some("007"), None]);
    let spreadsheet = "\u{feff}Events\r\n\r\nID;Price;Region;Code\r\n9007199254740993;0,30;north;7\r\n\
                       9007199254740992;0,300000000000000001;east;007\r\n1;NA;east;\r\n";
    let texts = [
        spreadsheet.to_owned(),
        EVENTS.join("\n"),
        EVENTS.join("\r"),
        format!("\u{feff}\r\n{}\r\n", EVENTS.join("\r\n\r\n")),
        EVENTS.join("\n").replace(", ", ",\n  "),
        format!("[{}]", EVENTS.join(",\n")),
        format!(r#"{{"events": [{}]}}"#, EVENTS.join(",")),
    ];
    let tables = [Format::Csv, Format::Parquet].map(|format| table.to_bytes(format).unwrap());
    texts.map(String::into_bytes).into_iter().chain(tables).collect()
}

#[test]
fn every_format_and_algorithm_gives_the_same_lines() {
    let folder = Folder::new();
    folder.write("p.yaml", PROFILES);
    for (file, algorithm) in files().into_iter().zip(["auto", "scan", "tree", "index"].into_iter().cycle()) {
        folder.write("events", file);
        assert_eq!(
            folder.run(&["match", "--profiles", "p.yaml", "--events", "events", "--algorithm", algorithm]).success(),
            LINES
        );
    }
}

#[test]
fn faults_name_their_file_and_line() {
    let folder = Folder::new();
    let run = || folder.run(&["match", "--profiles", "p.yaml", "--events", "events"]);
    folder.write("events", "{\"a\": 1}\n\n{\"a\": \n");
    folder.write("p.yaml", "profiles:\n  P: a = 1\n  Q: a ~ 1");
    assert!(run().refusal().contains("p.yaml:3: profiles.Q: expected one of"));
    folder.write("p.yaml", "attributes: {a: integer}\nprofiles: {P: a = 1}");
    let outcome = run();
    assert_eq!((outcome.code, &*outcome.stdout), (2, "{\"event\":0,\"profiles\":[\"P\"]}\n"));
    assert!(outcome.stderr.contains("events:3: the event is not valid JSON"), "{outcome:?}");
    folder.write("events", "a,b\n1,2\n1.5,2\n");
    assert!(run().stderr.contains("events:3: `a` is '1.5', but is declared as an integer"));
    folder.write("events", "b,c\n1,2\n");
    assert!(run().stderr.contains("no column for a"));
    folder.write("events", "{\"A\": 1}\n");
    assert!(run().stderr.contains("no event has any of the attributes a;"));
    folder.write("events", "// exported\n{\"a\": 1}\n");
    assert!(run().refusal().contains("events:1: JSON cannot have a title"));
}

#[test]
fn dates_in_a_table_match_however_they_are_spelled() {
    let folder = Folder::new();
    folder.write("p.yaml", "profiles: {late: day >= '2024-03-15', noon: at = '2024-03-14T12:00:00'}");
    let run = |rows: &str| {
        folder.write("events", format!("Day;At\n{rows}"));
        folder.run(&["match", "--profiles", "p.yaml", "--events", "events"])
    };
    for rows in [
        "2024-03-14;2024-03-14T12:00:00\n2024-04-01;",
        "14.03.2024;14.03.2024 12:00\n01.04.2024;",
        "3/14/2024;3/14/2024 12:00 PM\n4/1/2024;",
    ] {
        assert_eq!(
            run(rows).success(),
            "{\"event\":0,\"profiles\":[\"noon\"]}\n{\"event\":1,\"profiles\":[\"late\"]}\n"
        );
    }
    assert!(run("01/04/2024;").refusal().contains("the day or the month first"));
}

#[test]
fn a_pipe_is_answered_line_by_line() {
    let folder = Folder::new();
    folder.write("p.yaml", PROFILES);
    let mut command = command();
    command.args(["match", "--events", "-", "--profiles"]).arg(folder.path("p.yaml"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (event, line) in EVENTS.iter().zip(LINES.lines()) {
        writeln!(child.stdin.as_ref().unwrap(), "{event}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), line);
    }
    assert!(child.wait().unwrap().success());
}

fn matched(server: &Server, event: Value) -> Value {
    server.post("profile-sets/s/matches", &json!({"events": [event]})).json()["matches"][0]["profiles"].take()
}

#[test]
fn a_set_is_stored_matched_changed_and_deleted() {
    let server = Server::start();
    let created = server.send("PUT", "profile-sets/s", &[], PROFILES);
    assert_eq!(created.status, 201);
    for file in files() {
        assert_eq!(
            server.send("POST", "profile-sets/s/matches", &[("accept", "application/x-ndjson")], file).text(),
            LINES
        );
    }
    let noted = server.post("profile-sets/s/matches", &json!({"price": "3 EUR"})).json();
    assert!(noted["notes"][0].as_str().unwrap().contains("a text in `price`"));
    assert_eq!(server.post("profile-sets/s/matches", &json!([])).json(), json!({"matches": []}));

    assert_eq!(server.put("profile-sets/s/profiles/new", &json!("code = '007'")).status, 201);
    assert_eq!(server.put("profile-sets/s/profiles/agent", &json!({"where": "code != '1'"})).status, 200);
    assert_eq!(matched(&server, json!({"code": "007"})), json!(["new", "agent"]));
    assert_eq!(server.get("profile-sets/s/profiles/agent").json(), json!({"where": "code != '1'"}));
    assert_eq!(server.delete("profile-sets/s/profiles/new").status, 204);
    server.delete("profile-sets/s/profiles/new").problem(404, "not_found");

    let stale = [("if-match", created.header("etag"))];
    server.send("PUT", "profile-sets/s/profiles/x", &stale, "a = 1").problem(412, "precondition_failed");
    let refused =
        server.send("PATCH", "profile-sets/s/profiles", &[], "{agent: null, bad: a =}").problem(400, "syntax");
    assert_eq!(refused["path"], "profiles.bad");
    assert_eq!(matched(&server, json!({"code": "007"})), json!(["agent"]));
    let current = server.get("profile-sets/s");
    let patched = server.send(
        "PATCH",
        "profile-sets/s/profiles",
        &[("if-match", current.header("etag"))],
        "{one: null, z: a = 1}",
    );
    assert_eq!(patched.json(), json!({"profiles": 3}));
    assert_eq!(server.get("profile-sets/s/filter").json()["algorithm"], "scan");

    assert_eq!(server.get("profile-sets").json()["profile_sets"][0]["name"], "s");
    assert_eq!(server.delete("profile-sets/s").status, 204);
    server.post("profile-sets/s/matches", &json!([])).problem(404, "not_found");
}

#[test]
fn servers_on_one_store_lose_none_of_each_others_changes() {
    let folder = Folder::new();
    let store = format!("sqlite://{}", folder.path("store.db").display());
    let servers = [(); 2].map(|()| Server::with(&["--store", &store]));
    servers[0].put("profile-sets/s", &json!({"profiles": {"first": "a = 1"}})).success();
    std::thread::scope(|scope| {
        for (number, server) in servers.iter().enumerate() {
            let other = &servers[1 - number];
            scope.spawn(move || {
                for step in 0..12 {
                    // Long enough for the changes to be folded into the base several times.
                    let (name, profile) =
                        (format!("{number}-{step}"), format!("a = 1 and b != '{}'", "x".repeat(4000)));
                    server.put(&format!("profile-sets/s/profiles/{name}"), &json!(profile)).success();
                    assert!(matched(other, json!({"a": 1, "b": ""})).as_array().unwrap().contains(&json!(name)));
                }
            });
        }
    });
    servers[1].delete("profile-sets/s/profiles/first").success();
    let stored: Vec<String> =
        servers[0].get("profile-sets/s").json()["profiles"].as_object().unwrap().keys().cloned().collect();
    assert_eq!(stored.len(), 24);
    for server in servers.iter().chain([&Server::with(&["--store", &store])]) {
        assert_eq!(matched(server, json!({"a": 1, "b": ""})), json!(stored));
    }
}

#[test]
fn profiles_need_not_be_stored() {
    let server = Server::start();
    let request = json!({"profiles": {"P": "a > 1"}, "events": [{"a": 2}, {}], "algorithm": "tree"});
    let expected = json!({"matches": [{"event": 0, "profiles": ["P"]}, {"event": 1, "profiles": []}]});
    assert_eq!(server.post("matches", &request).json(), expected);
    assert_eq!(server.send("POST", "matches", &[], "profiles: {P: a > 1}\nevents: [{a: 2}, {}]").json(), expected);
    assert_eq!(
        server.post("matches", &json!({"profiles": {}, "events": [{}, 5]})).problem(422, "invalid")["path"],
        "events[1]"
    );
}
