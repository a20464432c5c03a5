use serde_json::{Value, json};

use crate::{assert_close, import, instances, operator_time, outline, recorded, refusal, time_of};

#[test]
fn every_version_gives_the_same_operators() {
    for version in ["1.0.0", "1.1.3", "1.5.6", "2.0.0"] {
        let file = recorded(&format!("duckdb-{version}.jsonl"));
        let imported = import(&file);
        let runs = instances(&imported);
        assert!(
            !imported.notes.iter().any(|note| note.contains("no rule") || note.contains("draft")),
            "{version}: {:?}",
            imported.notes
        );

        // Version 1.0 does not count the rows that a scan reads, and 1.1 counts them once per thread.
        let read = if version == "1.0.0" { "" } else { "600000" };
        let mut report = outline(runs[0]);
        report.retain(|row| !row.starts_with("join"));
        report.sort();
        let expected = [
            &format!("filter_orders selection {read}>60000"),
            "group groupby 60000>7",
            "read_customers invoke/read_table >100",
            &format!("read_orders invoke/read_table >{read}"),
            "reply reply 7>0",
            "sort orderby 7>7",
        ];
        assert_eq!(report, expected, "{version}");
        assert_eq!(
            outline(runs[1])[1..3],
            ["group groupby 600000>1000", "combine setoperation 1000,1000>2000"],
            "{version}"
        );
        assert_eq!(outline(runs[2]).last().unwrap(), "write_table invoke/write_table 93>0", "{version}");

        for (rows, line) in runs.iter().zip(file.split(|&byte| byte == b'\n')) {
            let profile: Value = serde_json::from_slice(line).unwrap();
            let seconds =
                ["/latency", "/timing", "/query/total_time"].iter().find_map(|path| profile.pointer(path)?.as_f64());
            assert_close(rows.iter().map(|row| row.duration_ms).sum(), seconds.unwrap() * 1000.0);
        }
    }
}

fn profile(latency: f64, scan_seconds: f64, sort_seconds: f64, rows: u32) -> Value {
    let scan = json!({"operator_type": "TABLE_SCAN", "operator_timing": scan_seconds, "operator_cardinality": rows, "extra_info": {"Table": "a"}});
    json!({"latency": latency, "children": [{"operator_type": "ORDER_BY", "operator_timing": sort_seconds, "operator_cardinality": rows, "children": [scan]}]})
}

#[test]
fn thread_times_become_elapsed_time_without_planning() {
    let mut parallel = profile(0.5, 1.0, 3.0, 10);
    assert_close(time_of(&import(parallel.to_string()).rows, "sort"), 375.0);
    parallel["planner"] = json!(0.04);
    parallel["all_optimizers"] = json!(0.06);
    let rows = import(parallel.to_string()).rows;
    assert_close(rows[0].duration_ms, 100.0);
    assert_close(operator_time(&rows), 400.0);
}

#[test]
fn a_profile_of_zeros_is_a_failure() {
    let imported = import(profile(0.002, 0.0, 0.0, 0).to_string());
    let [row] = imported.rows.as_slice() else { panic!() };
    assert_eq!(
        (row.kind.as_str(), row.status.as_deref(), imported.failed_runs, &imported.process),
        ("process", Some("failed"), 1, &None)
    );
}

#[test]
fn a_missing_latency_is_said() {
    let imported = import(profile(0.0, 0.001, 0.002, 5).to_string());
    assert_close(operator_time(&imported.rows), 3.0);
    assert!(imported.notes[0].contains("sums over threads"));
}

#[test]
fn an_ambiguous_scan_count_stays_unknown() {
    let scan = json!({"operator_type": "TABLE_SCAN", "operator_timing": 1, "operator_cardinality": 10, "operator_rows_scanned": 4000000,
        "extra_info": {"Table": "a", "Filters": "k=5", "Estimated Cardinality": "11"}});
    assert_eq!(
        outline(&import(json!({"latency": 1, "children": [scan]}).to_string()).rows)[1],
        "filter_a selection >10"
    );
}

#[test]
fn a_refusal_names_its_cause() {
    assert!(refusal(r#"[{"name": "SEQ_SCAN ", "children": [], "extra_info": {}}]"#, "").contains("plain EXPLAIN"));
    assert!(refusal("┌───┐\n│ Query Profiling Information │", "duckdb").contains("not a DuckDB profile in JSON"));
    assert!(refusal(b"\x1f\x8b\x08", "").contains("gzip"));
    assert!(refusal("system,kind,duration_ms\n", "").contains("none of"));
}
