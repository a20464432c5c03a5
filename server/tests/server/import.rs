//! `import`, on the command line and over REST.

use crate::harness::{Folder, Server, repository};

const PLAN: &str = r#"[{"Planning Time": 0.5, "Execution Time": 10.25, "Plan": {"Node Type": "Seq Scan",
  "Relation Name": "orders", "Plan Width": 8, "Actual Total Time": 10, "Actual Rows": 25, "Actual Loops": 1,
  "Filter": "(age < 3)", "Rows Removed by Filter": 75}}]"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("plan.json", PLAN);
    folder
}

#[test]
fn the_command_line_and_rest_give_the_same_log() {
    let (folder, server) = (folder(), Server::start());
    let printed = folder
        .run(&["import", "--from", "postgres", "plan.json", "--name", "q", "-o", "log.csv", "--format", "json"])
        .json();
    assert_eq!(printed, server.send("POST", "imports?name=q", &[], PLAN).json());
    assert_eq!((&printed["rows"][2]["kind"], &printed["rows"][2]["duration_ms"]), (&"selection".into(), &5.0.into()));
    assert_eq!(folder.read("log.csv"), server.send("POST", "imports?name=q", &[("accept", "text/csv")], PLAN).text());
    assert_eq!(folder.read("log.csv").lines().count(), 5);
}

#[test]
fn rules_apply_through_both() {
    let (folder, server) = (folder(), Server::start());
    let rules = "rules: [{operator: Seq Scan, into: receive}]";
    folder.write("rules.yaml", rules);
    let printed = folder.run(&["import", "plan.json", "--rules", "rules.yaml", "--format", "json"]).json();
    let query: String = url::form_urlencoded::byte_serialize(rules.as_bytes()).collect();
    assert_eq!(printed["rows"][1]["kind"], "receive");
    assert_eq!(printed, server.send("POST", &format!("imports?rules={query}"), &[], PLAN).json());
    assert!(folder.run(&["import", "--from", "postgres", "--show-rules"]).success().contains("Hash Join"));
}

#[test]
fn no_work_is_overwritten() {
    let folder = folder();
    let drafting = ["import", "plan.json", "-o", "log.csv", "--process", "draft.yaml"];
    folder.run(&drafting).success();
    folder.run(&drafting).success();
    let edited = folder.read("draft.yaml").replace("[postgres]", "[postgres, duckdb]");
    folder.write("draft.yaml", &edited);
    assert!(folder.run(&drafting).refusal().contains("--force"));
    assert_eq!(folder.read("draft.yaml"), edited);
    folder.run(&[&drafting[..], &["--force"]].concat()).success();
    assert_ne!(folder.read("draft.yaml"), edited);

    folder.write("plans.jsonl", PLAN);
    assert!(folder.run(&["import", "plans.jsonl", "-o", "./plans.jsonl"]).refusal().contains("overwritten"));
    let twice = ["import", "plan.json", "-o", "new.jsonl", "--process", "./new.jsonl"];
    assert!(folder.run(&twice).refusal().contains("overwritten"));
}

#[test]
fn one_bad_file_writes_nothing() {
    let folder = folder();
    folder.write("cut.json", &PLAN[..120]);
    assert!(
        folder
            .run(&["import", "plan.json", "cut.json", "-o", "log.csv"])
            .refusal()
            .contains("cut.json:2: the JSON is cut off")
    );
    assert!(!folder.path("log.csv").exists());

    let server = Server::start();
    assert_eq!(server.send("POST", "imports", &[], &PLAN[..120]).problem(400, "syntax")["line"], 2);
    server.send("POST", "imports", &[], "system,kind,duration_ms\n").problem(415, "unsupported_media_type");
}

#[test]
fn a_folder_of_rolling_spark_logs_is_read() {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("logs/eventlog_v2_app")).unwrap();
    folder.write("logs/eventlog_v2_app/appstatus_app", "");
    folder.write(
        "logs/eventlog_v2_app/events_1_app.zstd",
        std::fs::read(repository().join("importers/tests/recorded/spark.zstd")).unwrap(),
    );
    assert!(folder.run(&["import", "logs", "-o", "log.parquet"]).success().starts_with("4 runs from spark, 1 failed"));
}
