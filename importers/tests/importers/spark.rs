use breakeven_importers::{Options, Source};
use serde_json::{Value, json};

use crate::{assert_close, import, instances, operator_time, outline, recorded, refusal, time_of};

#[test]
fn a_recorded_application_is_read() {
    let imported = import(recorded("spark.zstd"));
    let runs = instances(&imported);
    assert_eq!((runs.len(), imported.failed_runs), (4, 1));
    assert!(
        !imported.notes.iter().any(|note| note.contains("no rule") || note.contains("draft")),
        "{:?}",
        imported.notes
    );
    assert_eq!(runs[0][0].kind, "startup");
    assert_eq!(outline(runs[0]), ["read_function invoke/read_function >10000", "write_file invoke/write_file 10000>0"]);
    let report = [
        "read_orders invoke/read_parquet >10000",
        "filter_orders selection 10000>1000",
        "read_function invoke/read_function >100",
        "join_orders join/hash 1000,100>1000",
        "group groupby 1000>7",
        "reply reply 7>0",
    ];
    assert_eq!(outline(runs[1]), report);
    // Sorting reads its input twice, once for a sample.
    assert_eq!(outline(runs[2])[..3], [report[0], report[1], "sort orderby 1000>1000"]);
    assert_eq!((runs[3][0].kind.as_str(), runs[3][0].status.as_deref()), ("process", Some("failed")));
}

fn task(stage: u32, index: u32, reason: &str, (start, end): (u32, u32), updates: &[(u32, i32)]) -> Value {
    let updates: Vec<Value> =
        updates.iter().map(|(id, value)| json!({"ID": id, "Update": value.to_string()})).collect();
    json!({"Event": "SparkListenerTaskEnd", "Stage ID": stage, "Task End Reason": {"Reason": reason},
        "Task Info": {"Index": index, "Launch Time": start, "Finish Time": end, "Accumulables": updates}})
}

fn events() -> Vec<String> {
    let node = |name: &str, metric: &str, id: u32, children: &[Value]| json!({"nodeName": name, "metrics": [{"name": metric, "accumulatorId": id}], "children": children});
    let exchange = node("Exchange", "shuffle records written", 2, &[node("Range", "number of output rows", 1, &[])]);
    let events = [
        json!({"Event": "SparkListenerLogStart"}),
        json!({"Event": "SparkListenerEnvironmentUpdate", "Spark Properties": {"password": "secret"}}),
        json!({"Event": "SparkListenerSQLExecutionStart", "executionId": 0, "time": 0, "sparkPlanInfo": node("Range", "x", 9, &[])}),
        json!({"Event": "SparkListenerSQLAdaptiveExecutionUpdate", "executionId": 0, "sparkPlanInfo": node("Filter", "number of output rows", 3, &[exchange])}),
        json!({"Event": "SparkListenerJobStart", "Job ID": 0, "Stage IDs": [0, 1], "Properties": {"spark.sql.execution.id": "0"}}),
        task(0, 0, "ExceptionFailure", (0, 500), &[(1, 33), (2, 33)]),
        task(0, 0, "Success", (500, 800), &[(1, 60), (2, 60)]),
        task(0, 1, "Success", (500, 790), &[(1, 40), (2, 40)]),
        task(0, 1, "Success", (600, 795), &[(1, 40), (2, 40)]),
        task(1, 0, "Success", (800, 900), &[(3, 10)]),
        task(1, 1, "Success", (800, 900), &[(3, -1)]),
        json!({"Event": "SparkListenerSQLExecutionEnd", "executionId": 0, "time": 900}),
    ];
    events.iter().map(|event| format!("{event}\n")).collect()
}

#[test]
fn failed_and_repeated_tasks_do_not_count() {
    let rows = import(events().concat()).rows;
    assert_eq!(outline(&rows)[..2], ["read_function invoke/read_function >100", "filter selection 100>10"]);
    assert_close(time_of(&rows, "read_function"), 300.0);
    assert_close(operator_time(&rows), 400.0);
}

#[test]
fn a_rolling_log_is_read_in_numeric_order() {
    let (first, second) = (events()[..6].concat(), events()[6..].concat());
    let sources = [
        Source { name: "log/events_10_app", bytes: second.as_bytes() },
        Source { name: "log/events_9_app", bytes: first.as_bytes() },
    ];
    assert_eq!(
        breakeven_importers::import(&sources, &Options::default()).unwrap().rows,
        import(events().concat()).rows
    );
}

#[test]
fn a_log_may_stop_anywhere() {
    let cut = import(events().concat() + &events()[2] + &events()[5][..50]);
    assert_eq!((cut.runs, cut.notes.len()), (1, 2));
    assert!(refusal(events()[..8].concat(), "spark").contains("no finished SQL execution"));
}

#[test]
fn a_refusal_never_quotes_the_log() {
    let broken = events()[..2].concat() + "{\"Event\":\"SparkListenerJobStart\",\"Job ID\":\"secret\"}\n";
    let message = refusal(broken, "spark");
    assert!(message.contains('3') && !message.contains("secret"), "{message}");
}

#[test]
fn a_file_that_unpacks_without_end_is_refused() {
    let bomb = zstd::encode_all(std::io::Read::take(std::io::repeat(b' '), 40 << 20), 1).unwrap();
    assert!(refusal(bomb, "spark").contains("300-fold"));
}
