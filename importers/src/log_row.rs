//! One row of a run log.

use serde::Serialize;
use utoipa::ToSchema;

/// One operator execution. An absent count is unknown, or there is no such input.
#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct LogRow {
    /// The system that ran it.
    pub system: String,
    /// The process that it belongs to.
    pub process: Option<String>,
    /// The run of that process.
    pub instance: Option<String>,
    /// The operator's id within the process.
    pub operator: Option<String>,
    /// An operator kind, `transfer`, `startup` or `process`.
    pub kind: String,
    /// The algorithm, or for `invoke` the endpoint.
    pub variant: Option<String>,
    /// The machine, where the statistics name one.
    pub host: Option<String>,
    /// `failed` for a run that raised an error; absent means `ok`.
    pub status: Option<String>,
    /// When it began, in milliseconds on the source's clock.
    pub start_ms: Option<f64>,
    /// `start_ms` plus `duration_ms`.
    pub end_ms: Option<f64>,
    /// Its own elapsed time, without its inputs'.
    pub duration_ms: f64,
    /// Rows of the first input.
    pub rows_in: Option<f64>,
    /// Rows of all later inputs.
    pub rows_in2: Option<f64>,
    /// Rows of the output.
    pub rows_out: Option<f64>,
    /// Bytes of the first input.
    pub bytes_in: Option<f64>,
    /// Bytes of all later inputs.
    pub bytes_in2: Option<f64>,
    /// Bytes of the output.
    pub bytes_out: Option<f64>,
}
