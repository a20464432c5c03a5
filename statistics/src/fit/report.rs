//! How well a model fits its logs.

use serde::Serialize;
use utoipa::ToSchema;

use super::series::Target;
use super::validation::Validated;
use crate::log::Names;
use crate::normalize::{Change, Normalization};
use crate::summary::{median, quantile, rounded};

const MOST_POINTS: usize = 2000;

/// What a fit did, and how well it predicts runs that it has not seen.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct FitReport {
    /// The executions that were fitted.
    pub runs: u64,
    /// The cross-validated median of |predicted / measured − 1|. Absent where the runs are too few to hold any out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub median_error: Option<f64>,
    /// The error that nine in ten runs stay below.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub p90_error: Option<f64>,
    /// Each fitted entry.
    pub entries: Vec<FittedEntry>,
    /// Cross-validated predictions against measurements: an even choice of at most 2,000.
    pub points: Vec<Prediction>,
    /// What happened to the rows before the fit.
    pub normalization: Normalization,
}

/// How well one entry fits.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct FittedEntry {
    /// The system.
    pub system: String,
    /// `kind`, `kind/variant`, or `process/NAME` for whole runs.
    pub entry: String,
    /// The executions behind it.
    pub runs: u64,
    /// The cross-validated median of |predicted / measured − 1|.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub median_error: Option<f64>,
}

/// One execution, and its time as predicted by a fit that had not seen it.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Prediction {
    /// The system.
    pub system: String,
    /// The entry.
    pub entry: String,
    /// The normalized time.
    pub measured_ms: f64,
    /// The predicted time.
    pub predicted_ms: f64,
}

impl FitReport {
    pub(super) fn new(
        fitted: &[Validated],
        names: &Names,
        mut normalization: Normalization,
        left_out: Vec<Change>,
    ) -> Self {
        let key = |entry: &Validated| match &entry.series.target {
            Target::Entry(key) => key.clone(),
            Target::Whole(process) => format!("process/{process}"),
        };
        let system = |entry: &Validated| names.text(entry.series.system).to_owned();
        let errors =
            |entry: &Validated| entry.residuals().map(|residual| (-residual).exp_m1().abs()).collect::<Vec<_>>();
        let summary = |entry: &Validated| FittedEntry {
            system: system(entry),
            entry: key(entry),
            runs: entry.series.coverage.runs,
            median_error: median(errors(entry)).map(|error| rounded(error, 3)),
        };
        let all = || fitted.iter().flat_map(|entry| entry.pairs().map(move |pair| (entry, pair)));
        let points =
            all().step_by(all().count().div_ceil(MOST_POINTS).max(1)).map(|(entry, (sample, held_out))| Prediction {
                system: system(entry),
                entry: key(entry),
                measured_ms: rounded(sample.point.time_ms, 5),
                predicted_ms: rounded(held_out.predicted_ms, 5),
            });
        let error = |share: f64| quantile(fitted.iter().flat_map(errors), share).map(|error| rounded(error, 3));
        normalization.rows_kept -= left_out.iter().map(|change| change.rows).sum::<usize>();
        normalization.changes.extend(left_out);
        Self {
            runs: normalization.rows_kept as u64,
            median_error: error(0.5),
            p90_error: error(0.9),
            entries: fitted.iter().map(summary).collect(),
            points: points.collect(),
            normalization,
        }
    }
}
