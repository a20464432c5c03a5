use breakeven_importers::{Options, Rules};
use serde_json::{Value, json};

use crate::{assert_close, import, outline, refusal, time_of, try_import};

const EPOCH: u64 = 1_700_000_000_000_000_001;

fn span(id: &str, parent: &str, name: &str, start_ms: u64, end_ms: u64) -> Value {
    json!({"traceId": "AB", "spanId": id, "parentSpanId": parent, "name": name,
        "startTimeUnixNano": (EPOCH + start_ms * 1_000_000).to_string(), "endTimeUnixNano": EPOCH + end_ms * 1_000_000})
}

fn export(spans: &[Value]) -> String {
    let resource = json!({"attributes": [{"key": "service.name", "value": {"stringValue": "loader"}}]});
    json!({"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": spans}]}]}).to_string() + "\n"
}

#[test]
fn own_time_is_what_no_child_covers() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..200 {
        let children: Vec<(u64, u64)> =
            (0..random.usize(..6)).map(|_| random.u64(..60)).map(|start| (start, start + start * 7 % 19)).collect();
        let spans: Vec<Value> = children
            .iter()
            .enumerate()
            .map(|(n, &(start, end))| span(&format!("c{n}"), "A1", "child", start, end))
            .collect();
        let text = export(&spans) + "{\"resourceMetrics\": []}\n" + &export(&[span("a1", "", "job", 10, 50)]);
        let free = (10..50).filter(|ms| !children.iter().any(|&(start, end)| (start..end).contains(ms))).count();
        assert_eq!(time_of(&import(text).rows, "job"), free as f64);
    }
}

#[test]
fn times_are_subtracted_as_integers() {
    let mut short = span("1", "", "tick", 0, 0);
    short["endTimeUnixNano"] = json!(EPOCH + 3);
    assert_close(import(export(&[short])).rows[0].duration_ms * 1e6, 3.0);
}

#[test]
fn rules_name_the_operators_and_their_rows() {
    let counted = |mut span: Value, counts: &[(&str, u32)]| {
        span["attributes"] =
            counts.iter().map(|(key, n)| json!({"key": key, "value": {"intValue": n.to_string()}})).collect();
        span
    };
    let text = export(&[
        counted(span("1", "9", "fetch orders", 0, 5), &[("app.out", 100)]),
        counted(span("2", "9", "fetch users", 5, 6), &[("db.response.returned_rows", 10)]),
        counted(span("3", "9", "match", 6, 9), &[("app.in", 100), ("rows_in2", 10), ("app.out", 40)]),
        span("9", "", "Nightly Load", 0, 10),
    ]);
    let rules = "attributes: {rows_in: app.in, rows_out: [app.out]}\nrules: [{operator: fetch *, into: invoke/read_table}, {operator: match, into: join}]";
    let imported = try_import(text, &Options { rules: Rules::parse(rules).unwrap(), ..Default::default() }).unwrap();
    let expected = [
        "fetch_orders invoke/read_table >100",
        "fetch_users invoke/read_table >10",
        "match join 100,10>40",
        "nightly_load invoke/nightly_load >",
    ];
    assert_eq!(outline(&imported.rows), expected);
    assert_eq!(
        (imported.rows[0].system.as_str(), imported.rows[0].process.as_deref()),
        ("loader", Some("nightly_load"))
    );
    assert!(imported.process.unwrap().contains("inputs: [fetch_orders, fetch_users]"));
}

#[test]
fn errors_copies_and_gaps_are_told_apart() {
    let mut failed = span("1", "", "job", 0, 5);
    failed["status"] = json!({"code": "STATUS_CODE_ERROR"});
    let imported = import(export(&[failed.clone(), failed, json!({"name": "untimed"})]));
    assert_eq!((imported.rows.len(), imported.rows[0].status.as_deref(), imported.failed_runs), (1, Some("failed"), 1));
    assert!(refusal(export(&[json!({"name": "untimed"})]), "otlp").contains("no span has a start"));
    assert!(refusal("{\"resourceLogs\": []}", "").contains("no spans"));
}
