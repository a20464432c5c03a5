//! How sure a fitted model is of a plan's time.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The standard normal quantile that leaves 5% on each side.
const Z_90: f64 = 1.644_853_626_951_472_2;
/// Keeps intervals finite however far a question lies from the data.
const MAX_SPREAD: f64 = 5.0;

/// How good a fit is, and how the errors of a plan's parts combine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Uncertainty {
    /// How many executions the model was fitted to.
    pub runs: u64,
    /// The cross-validated median of |predicted / measured − 1|.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub median_error: Option<f64>,
    /// How alike the errors of a plan's parts are, from 0 to 1.
    pub correlation: f64,
    /// The spread that an entry gains for each factor e beyond what was measured.
    pub drift: f64,
}

/// One part of a plan's time, and how unsure it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    /// The part of the plan's time, from 0 to 1.
    pub of_time: f64,
    /// The standard deviation of its logarithm.
    pub spread: f64,
}

impl Uncertainty {
    /// An entry's spread at `beyond` times what was measured.
    pub fn widened(&self, spread: f64, beyond: f64) -> f64 {
        spread.hypot(self.drift * beyond.max(1.0).ln()).min(MAX_SPREAD)
    }

    /// The standard deviation of the logarithm of the parts' sum.
    pub fn combined(&self, parts: &[Share]) -> f64 {
        let deviations = || parts.iter().map(|part| part.of_time * part.spread);
        let apart: f64 = deviations().map(|deviation| deviation * deviation).sum();
        let together = deviations().sum::<f64>().powi(2);
        ((1.0 - self.correlation) * apart + self.correlation * together).sqrt()
    }

    /// The interval that holds 90% of the measured times.
    pub fn interval(time_ms: f64, spread: f64) -> [f64; 2] {
        let factor = (Z_90 * spread.min(MAX_SPREAD)).exp();
        [time_ms / factor, time_ms * factor]
    }

    /// The chance that a plan predicted to take `ratio` times as long as another is really the faster one.
    /// Only the parts in which the two differ count.
    pub fn chance(&self, ratio: f64, own: &[Share], other: &[Share]) -> f64 {
        let (gap, spread) = (ratio.ln(), self.combined(own).hypot(self.combined(other)));
        match gap / spread {
            score if score.is_nan() => 0.5,
            score => 0.5 * libm::erfc(score / std::f64::consts::SQRT_2),
        }
    }
}
