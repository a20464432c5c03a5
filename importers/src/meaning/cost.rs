//! The first level of the two-level cost model.

/// The abstract cost C of an operator: how much work it has, from its cardinalities alone.
///
/// Time divided by C is the weight NC, which compares systems that ran different workloads. Pass 0 for an input
/// that does not exist.
pub fn abstract_cost(kind: &str, variant: Option<&str>, rows_in: f64, rows_in2: f64, rows_out: f64) -> f64 {
    match (kind, variant) {
        ("receive", _) => rows_out,
        ("selection" | "projection" | "transfer" | "validate" | "filter" | "shed" | "switch", _) => rows_in,
        ("join", Some("nested_loop")) => rows_in + rows_in * rows_in2,
        ("setoperation", Some("nested_loop")) => rows_in + rows_in2 * rows_out / 2.0,
        ("join", Some("merge")) | ("setoperation", _) => rows_in + rows_in2,
        ("orderby" | "window", _) => rows_in * rows_in.max(2.0).log2(),
        ("startup" | "delay" | "signal" | "choice" | "fork", _) => 0.0,
        _ => rows_in + rows_in2 + rows_out,
    }
}
