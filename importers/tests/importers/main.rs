//! The importers' tests.

mod draft;
mod duckdb;
mod limits;
mod meaning;
mod otlp;
mod postgres;
#[path = "../../../store/tests/store/postgres.rs"]
mod postgres_server;
mod public;
mod spark;

use breakeven_importers::{Import, LogRow, Options, Source};

fn try_import(bytes: impl AsRef<[u8]>, options: &Options) -> Result<Import, breakeven_engine::Error> {
    let imported = breakeven_importers::import(&[Source { name: "input", bytes: bytes.as_ref() }], options)?;
    for row in &imported.rows {
        let counts = [row.rows_in, row.rows_in2, row.rows_out, row.bytes_in, row.bytes_in2, row.bytes_out];
        assert!(counts.into_iter().flatten().chain([row.duration_ms]).all(|n| n >= 0.0 && n.is_finite()), "{row:?}");
    }
    Ok(imported)
}

fn import(bytes: impl AsRef<[u8]>) -> Import {
    try_import(bytes, &Options::default()).unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>, from: &str) -> String {
    try_import(bytes, &Options { from: from.parse().ok(), ..Default::default() }).unwrap_err().to_string()
}

/// Each operator as `id kind/variant in,in2>out`.
fn outline(rows: &[LogRow]) -> Vec<String> {
    let count = |rows: Option<f64>| rows.map_or(String::new(), |rows| rows.to_string());
    let line = |row: &LogRow| {
        let variant = row.variant.as_ref().map_or(String::new(), |variant| format!("/{variant}"));
        let second = row.rows_in2.map_or(String::new(), |rows| format!(",{rows}"));
        let id = row.operator.as_deref().unwrap_or("-");
        format!("{id} {}{variant} {}{second}>{}", row.kind, count(row.rows_in), count(row.rows_out))
    };
    rows.iter().filter(|row| row.kind != "startup").map(line).collect()
}

fn instances(import: &Import) -> Vec<&[LogRow]> {
    import.rows.chunk_by(|a, b| a.instance == b.instance).collect()
}

fn operator_time(rows: &[LogRow]) -> f64 {
    rows.iter().filter(|row| row.operator.is_some()).map(|row| row.duration_ms).sum()
}

fn time_of(rows: &[LogRow], operator: &str) -> f64 {
    rows.iter()
        .find(|row| row.operator.as_deref() == Some(operator))
        .unwrap_or_else(|| panic!("{:?}", outline(rows)))
        .duration_ms
}

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    assert!((actual - expected).abs() <= 1e-5 * expected.abs().max(1.0), "{actual} is not {expected}");
}

fn recorded(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/recorded/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
