//! What an operator relies on: guards, limits, logs, metrics and stopping.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::harness::{Folder, Server, eventually};
use crate::small::{self, MODEL, PROCESS, words};

fn question() -> Value {
    json!({"process": PROCESS, "model": MODEL})
}

fn first_line(connection: &mut TcpStream) -> String {
    let mut start = [0; 12];
    connection.read_exact(&mut start).unwrap();
    String::from_utf8_lossy(&start).into_owned()
}

/// A request for `/margins` that takes minutes.
fn long_job() -> Value {
    let sorts = (0..400).map(|step| format!("  - {{id: sort{step}x, kind: orderby, inputs: [keep]}}\n"));
    json!({"process": PROCESS.to_owned() + &sorts.collect::<String>(), "model": MODEL, "x": "n", "y": "s", "resolution": 500})
}

fn await_metric(server: &Server, line: &str) {
    eventually(|| server.get("/metrics").text().contains(line).then_some(()));
}

#[test]
fn other_host_names_and_origins_are_refused() {
    let server = Server::with(&["--allow-host", "plans.example"]);
    let status = |headers: &[_]| server.send("GET", "processes", headers, "").status;
    for host in ["localhost:1", "[::1]", "Plans.example:443"] {
        assert_eq!(status(&[("host", host)]), 200, "{host}");
    }
    for host in ["other.example", "localhost.other.example", "127.0.0.1.other.example"] {
        assert_eq!(status(&[("host", host)]), 403, "{host}");
    }
    assert_eq!([status(&[("origin", &server.url)]), status(&[("origin", "https://plans.example")])], [200, 200]);
    for origin in ["null", "http://other.example", "http://localhost:1", "https://plans.example:8443"] {
        assert_eq!(status(&[("origin", origin)]), 403, "{origin}");
    }
    assert_eq!(status(&[("sec-fetch-site", "cross-site")]), 403);
}

#[test]
fn it_does_not_listen_beyond_loopback_without_a_token() {
    let folder = Folder::new();
    let serve =
        |flags: &[&str]| folder.run(&[&words("serve --listen 0.0.0.0:0 --store sqlite://s.db"), flags].concat());
    assert!(serve(&[]).refusal().contains("needs a token"));
    assert!(serve(&["--token", ""]).refusal().contains("must not be empty"));
}

#[test]
fn beyond_loopback_the_token_is_the_guard() {
    let mut server = Server::with(&words("--listen 0.0.0.0:0 --token write-secret --read-token read-secret"));
    let (name, writer) = (("host", "plans.example:8080"), ("authorization", "Bearer write-secret"));
    for path in ["processes", "/metrics"] {
        server.send("GET", path, &[name], "").problem(401, "unauthorized");
        server.send("GET", path, &[name, ("authorization", "Bearer read-secret")], "").success();
    }
    server.send("GET", "/ready", &[name], "").success();
    server
        .send("PUT", "processes/small", &[name, ("authorization", "Bearer read-secret")], PROCESS)
        .problem(403, "forbidden");
    server.send("PUT", "processes/small", &[name, writer, ("origin", "http://plans.example:8080")], PROCESS).success();
    server.send("GET", "processes", &[name, writer, ("origin", "http://other.example")], "").problem(403, "forbidden");
    assert_eq!(
        server.send("GET", "models", &[writer, ("accept-encoding", "gzip")], "").header("content-encoding"),
        "gzip"
    );
    let ask = ["ask", "small", "--model", "measured", "--server", &server.url];
    assert!(Folder::new().run(&ask).refusal().contains("send a token"));

    server = Server::with(&words("--listen 0.0.0.0:0 --token write-secret --allow-host plans.example"));
    let status = |host| server.send("GET", "processes", &[("host", host), writer], "").status;
    assert_eq!(["plans.example:8080", "127.0.0.1:8080", "other.example"].map(status), [200, 200, 403]);
}

#[test]
fn every_route_needs_a_token_and_a_read_token_changes_nothing() {
    let mut server = Server::with(&words("--token old-secret,new-secret --read-token read-secret --log debug"));
    let with = |token: &str, method: &str, path: &str, body: &str| {
        server.send(method, path, &[("authorization", &format!("Bearer {token}"))], body)
    };
    let specification = server.get("/openapi.json").json();
    for (route, methods) in specification["paths"].as_object().unwrap() {
        let path = route.replace(['{', '}'], "");
        for method in methods.as_object().unwrap().keys().map(|method| method.to_uppercase()) {
            let is_open = ["/health", "/ready"].contains(&route.as_str());
            assert_eq!(with("wrong-secret", &method, &path, "").status, if is_open { 200 } else { 401 }, "{route}");
            let writes = !["GET", "POST"].contains(&&*method)
                || method == "POST" && (route.ends_with("runs") || route.ends_with("events"));
            if writes {
                with("read-secret", &method, &path, "").problem(403, "forbidden");
            }
        }
    }
    assert_eq!(server.get("/%61pi/v1/processes").header("www-authenticate"), "Bearer");
    server.get("/").success();
    with("read-secret", "POST", "what-if", &question().to_string()).success();
    with("old-secret", "PUT", "processes/small", PROCESS).success();
    with("new-secret", "DELETE", "processes/small", "").success();
    server.terminate();
    server.wait();
    assert!(server.log().contains("stopped") && !server.log().contains("secret"));
}

#[test]
fn a_database_password_reaches_no_error() {
    let outcome = Folder::new().run(&words("serve --listen 127.0.0.1:0 --store postgress://user:secret@localhost/db"));
    assert!(!outcome.refusal().contains("secret"));
}

#[test]
fn past_a_limit_comes_a_refusal() {
    let server = Server::with(&["--max-document-mb", "1"]);
    let large = " ".repeat(1 << 21);
    assert_eq!(first_line(&mut server.begin("POST", "what-if", "", &large, large.len())), "HTTP/1.1 413");
    let aliases = (0..30).map(|level| format!("a{}: &a{0} [*a{level}, *a{level}, *a{level}]\n", level + 1));
    let aliases = format!("a0: &a0 [1]\n{}", aliases.collect::<String>());
    server.send("POST", "what-if", &[], aliases).problem(422, "too_large");
    assert!((400..500).contains(&server.send("POST", "what-if", &[], "{\"at\":".repeat(50_000)).status));
    for (route, resolution, format) in
        [("sweeps", 1_000_000, "json"), ("sweeps", 3000, "csv"), ("diagrams", 1 << 40, "svg")]
    {
        let resolution: u64 = resolution;
        let request = json!({"process": PROCESS, "model": MODEL, "resolution": resolution, "format": format});
        assert_eq!(server.post(route, &request).problem(422, "too_large")["path"], "resolution");
    }
}

#[cfg(unix)]
#[test]
fn a_body_is_held_to_its_limits_as_it_is_unpacked() {
    let (folder, server) = (Folder::new(), Server::with(&["--max-document-mb", "5"]));
    let post = |text: &str, cut_off: usize| {
        folder.write("body", text);
        folder.write("pack.sh", "gzip < body > body.gz");
        folder.script("pack.sh", &[]).success();
        let packed = std::fs::read(folder.path("body.gz")).unwrap();
        server.send("POST", "what-if", &[("content-encoding", "GZip")], &packed[..packed.len() - cut_off])
    };
    let padded = |bytes: usize| question().to_string() + &" ".repeat(bytes - question().to_string().len());
    post(&padded(5 << 20), 0).success();
    post(&padded((5 << 20) + 1), 0).problem(413, "body_too_large");
    post(&padded(1000), 4).problem(400, "syntax");
    let values = format!("{{\"question\": [{}0]}}", "0,".repeat(2_000_000));
    for path in ["watches/w", "models/m", "catalog/documents/d"] {
        assert!(
            server.send("PUT", path, &[], &values).problem(422, "too_large").to_string().contains("2000000 values")
        );
    }
}

#[test]
fn overload_is_refused_questions_go_on_and_work_stops_when_its_client_leaves() {
    let server = Server::with(&words("--jobs 1 --queue 0"));
    let client = server.begin("POST", "margins", "", &long_job().to_string(), 0);
    await_metric(&server, "breakeven_jobs{lane=\"heavy\"} 1");
    let refused = server.post("sweeps", &question());
    assert_eq!(refused.header("retry-after"), "1");
    refused.problem(429, "busy");
    server.post("what-if", &question()).success();
    drop(client);
    await_metric(&server, "breakeven_jobs{lane=\"heavy\"} 0");
    await_metric(&server, "route=\"/api/v1/margins\",status=\"499\"} 1");
    server.post("sweeps", &question()).success();
}

#[test]
fn requests_that_wait_count_against_the_memory_for_bodies() {
    // Each of these takes a quarter of it, however little of that its text is.
    let server = Server::with(&words("--jobs 1 --max-document-mb 1 --max-upload-mb 1"));
    let padded = long_job().to_string() + &"\n".repeat(10_000);
    let start = |count: usize| {
        let client = server.begin("POST", "margins", "", &padded, 0);
        await_metric(&server, &format!("breakeven_jobs{{lane=\"heavy\"}} {count}"));
        client
    };
    let clients = [1, 2, 3].map(start);
    server.send("POST", "margins", &[], &padded).problem(429, "busy");
    server.post("what-if", &question()).success();
    drop(clients);
    await_metric(&server, "breakeven_jobs{lane=\"heavy\"} 0");
    drop([1, 2, 3].map(start));
}

#[test]
fn a_job_is_stopped_at_the_time_limit() {
    let server = Server::with(&words("--job-seconds 2"));
    let problem = server.post("margins", &long_job()).problem(422, "too_large");
    assert!(problem["detail"].as_str().unwrap().contains("--job-seconds"), "{problem}");
    await_metric(&server, "breakeven_jobs{lane=\"heavy\"} 0");
}

#[cfg(unix)]
#[test]
fn sigterm_finishes_a_running_request() {
    let (mut server, body) = (Server::start(), question().to_string());
    let mut connection = server.begin("POST", "what-if", "Expect: 100-continue\r\n", &body, body.len());
    assert_eq!(first_line(&mut connection), "HTTP/1.1 100");
    server.terminate();
    eventually(|| server.log().contains("finishing").then_some(()));
    connection.write_all(body.as_bytes()).unwrap();
    let mut response = String::new();
    connection.read_to_string(&mut response).unwrap();
    assert!(response.contains("HTTP/1.1 200") && response.contains("\"best\""), "{response}");
    drop(connection);
    assert!(server.wait().success());
}

#[test]
fn a_request_is_logged_with_its_id_and_counted_by_its_route() {
    let server = small::server();
    assert_eq!(
        server.send("GET", "models/none", &[("x-request-id", "deploy-7")], "").header("x-request-id"),
        "deploy-7"
    );
    let line = eventually(|| {
        server
            .log()
            .lines()
            .find(|line| line.contains("deploy-7"))
            .and_then(|line| serde_json::from_str::<Value>(line).ok())
    });
    assert_eq!(
        [&line["span"]["path"], &line["status"], &line["code"]],
        [&json!("/api/v1/models/none"), &json!(404), &json!("not_found")]
    );
    await_metric(&server, "breakeven_requests_total{method=\"GET\",route=\"/api/v1/models/{name}\",status=\"404\"} 1");
    assert_eq!([&server.get("/health").json()["status"], &server.get("/ready").json()["status"]], ["ok", "ok"]);
    assert!(server.send("HEAD", "/health", &[], "").success().body.is_empty());
}

#[test]
fn a_wrong_route_or_method_gets_a_problem_document() {
    let server = Server::start();
    let problem = server.post("whatif", &question()).problem(404, "not_found");
    assert_eq!(problem["detail"], "there is no such route; did you mean `/api/v1/what-if`?");
    let refused = server.get("what-if");
    assert_eq!(refused.header("allow"), "POST");
    refused.problem(405, "method_not_allowed");
}

#[test]
fn the_viewer_and_the_reference_page_are_built_in() {
    let server = Server::start();
    let page = server.get("/").success();
    assert_eq!(page.header("content-type"), "text/html; charset=utf-8");
    assert!(page.header("content-security-policy").starts_with("default-src 'self'"));
    assert_eq!(server.send("GET", "/", &[("if-none-match", page.header("etag"))], "").status, 304);
    server.get("/package.json").problem(404, "not_found");
    assert!(server.get("/docs").success().text().contains("swagger-ui"));
    let settings = server.get("/docs/swagger-initializer.js").success().text();
    assert!(settings.contains("../openapi.json") && settings.contains("\"validatorUrl\": \"none\""), "{settings}");
}
