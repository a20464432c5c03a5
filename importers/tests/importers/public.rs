//! Other people's files, from the folder that `BREAKEVEN_PUBLIC_DATA` names.

use std::path::PathBuf;

use breakeven_importers::{Options, detect};
use serde_json::Value;

use crate::{assert_close, operator_time, try_import};

const REFUSED: [(&str, &str); 6] = [
    ("duckdbotlp-traces_deep_nesting.jsonl", "no span has a start"),
    ("pganalyze-custom_plan_citus.json", "without ANALYZE"),
    ("pganalyze-parallel_plan.json", "timing was off"),
    ("pganalyze-simple.json", "timing was off"),
    ("tableau-plain-explain.json", "plain EXPLAIN"),
    ("duckdbotlp-traces_nulls.jsonl", "no span has a start"),
];

#[test]
fn every_file_imports_or_is_refused_for_its_true_cause() {
    let Some(root) = std::env::var_os("BREAKEVEN_PUBLIC_DATA").map(PathBuf::from) else { return };
    for folder in ["postgres", "duckdb", "duckdb-versions", "spark", "otlp"] {
        for path in std::fs::read_dir(root.join(folder))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| !path.ends_with("SOURCES.md"))
        {
            let (name, bytes) = (path.file_name().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
            assert!(folder.starts_with(detect(&bytes).expect(name).as_str()), "{name}");
            let result = try_import(&bytes, &Options::default());
            if let Some((_, cause)) = REFUSED.iter().find(|(refused, _)| *refused == name) {
                assert!(result.unwrap_err().to_string().contains(cause), "{name}");
                continue;
            }
            let imported = result.expect(name);
            assert!(
                !imported.notes.iter().any(|note| note.contains("no rule") || note.contains("draft")),
                "{name}: {:?}",
                imported.notes
            );
            assert!(!format!("{imported:?}").contains("user1"), "{name}");
            if folder.starts_with("duckdb") {
                assert_eq!(imported.failed_runs == 1, name.contains("failed"), "{name}");
            }
            let json: Value = serde_json::from_slice(&bytes).unwrap_or_default();
            if let Some(total_ms) = json[0]["Execution Time"].as_f64().or(json["Execution Time"].as_f64()) {
                assert_close(operator_time(&imported.rows), total_ms);
            }
        }
    }
}
