use breakeven_engine::Code;
use breakeven_importers::{Options, Rules};

use crate::{import, recorded, refusal, try_import};

const NODE: &str =
    r#"{"Node Type": "Append", "Filter": "[[\"[[", "Actual Loops": 1, "Actual Rows": 1, "Actual Total Time": 1"#;

fn deep_plan(levels: usize) -> String {
    let above = format!(r#"{NODE}, "Plans": ["#).repeat(levels - 1);
    format!(r#"{{"Plan": {above}{NODE}}}{}}}"#, "]}".repeat(levels - 1))
}

fn wide_plan(nodes: usize) -> String {
    format!(r#"{{"Plan": {NODE}, "Plans": [{}]}}}}"#, vec![format!("{NODE}}}"); nodes].join(","))
}

#[test]
fn a_plan_past_the_limits_is_refused() {
    assert_eq!(import(deep_plan(400)).runs, 1);
    let level = r#"{"operator_type": "FILTER", "operator_timing": 1, "children": ["#;
    let deep_profile = format!("{}{}", level.repeat(50_000), "]}".repeat(50_000));
    for text in [deep_plan(402), deep_plan(50_000), wide_plan(50_002), deep_profile] {
        assert_eq!(refusal(text, ""), "input:1: a plan may be 400 levels deep and have 50000 nodes");
    }
}

#[test]
fn a_file_with_too_many_spans_is_refused() {
    let export = format!(r#"{{"resourceSpans": [{{"scopeSpans": [{{"spans": [{}]}}]}}]}}"#, ["{}"; 1000].join(","));
    assert!(refusal(export.repeat(2001), "otlp").contains("a file may have 2000000 spans"));
}

#[test]
fn a_plan_too_large_for_a_process_still_gives_its_log() {
    let imported = import(wide_plan(2001));
    assert!(imported.process.is_none() && imported.rows.len() > 2001);
    assert!(imported.notes.iter().any(|note| note.ends_with("and a process may have 2000")), "{:?}", imported.notes);
}

#[test]
fn a_file_that_unpacks_too_far_is_refused() {
    let packed = zstd::encode_all(&vec![b' '; 32 << 20][..], 1).unwrap();
    for engine in ["postgres", "duckdb", "spark", "otlp"] {
        assert!(refusal(&packed, engine).contains("grows more than 300-fold"), "{engine}");
    }
}

#[test]
fn a_compressed_file_that_was_cut_off_loses_no_plan_silently() {
    let frame = zstd::encode_all(deep_plan(2).as_bytes(), 1).unwrap();
    let whole = frame.repeat(2);
    assert_eq!(import(&whole).runs, 2);
    assert!(refusal(&whole[..whole.len() - 9], "").contains("cannot unpack the zstd file"));
}

#[test]
fn a_rule_file_past_the_limits_is_refused() {
    let many = format!("rules: [{}]", "{operator: a, into: join},".repeat(10_001));
    let long = format!("rules: [{{operator: a, into: [{}]}}]", "join,".repeat(33));
    for text in [many, long] {
        assert_eq!(Rules::parse(&text).unwrap_err().code, Code::TooLarge);
    }
}

#[test]
fn a_cancelled_import_stops() {
    let options = Options::default();
    options.cancel.cancel();
    for bytes in [deep_plan(2).into_bytes(), recorded("duckdb-1.5.6.jsonl"), recorded("spark.zstd")] {
        assert_eq!(try_import(bytes, &options).unwrap_err().code, Code::Cancelled);
    }
}
