//! Cross-validation: each run is predicted by a fit that has not seen it. Errors and intervals come only from that.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::curve::distinct;
use super::series::{Curves, Sample, Series, residual};
use crate::summary::quantile;

const FOLDS: u64 = 5;
/// A series this short is dealt round the folds, since chance might put it all in one.
const SHORT_SERIES: usize = 15;
const Z_90: f64 = 1.645;
/// The spread of a log too short to show its own, and how many runs such a guess counts as.
const USUAL_SPREAD: f64 = 0.3;
const PRIOR_RUNS: f64 = 3.0;
/// Likewise for the correlation.
const USUAL_CORRELATION: f64 = 0.5;
const PRIOR_INSTANCES: f64 = 20.0;

/// A series with its fit and its held-out predictions.
pub(super) struct Validated {
    pub series: Series,
    pub curves: Curves,
    pub held_out: Vec<HeldOut>,
}

/// A sample's time as predicted without it.
pub(super) struct HeldOut {
    pub sample: usize,
    /// By its operator's own curve where there is one, and by the kind's.
    pub predicted_ms: f64,
    pub of_kind_ms: f64,
}

impl Validated {
    pub fn new(series: Series) -> Self {
        let samples = &series.samples;
        let fold = |at: usize| if samples.len() <= SHORT_SERIES { at as u64 } else { samples[at].instance } % FOLDS;
        let points_apart = |samples: &[&Sample]| distinct(samples.iter().map(|sample| &sample.point));
        let all: Vec<&Sample> = samples.iter().collect();
        let predict = |held: u64| {
            let seen: Vec<&Sample> = (0..samples.len()).filter(|&at| fold(at) != held).map(|at| &samples[at]).collect();
            // A line through one size says nothing about the line through two.
            if seen.len() == all.len() || points_apart(&seen) < points_apart(&all).min(2) {
                return Vec::new();
            }
            let curves = series.fit(&seen);
            let held_out = |at: usize| HeldOut {
                sample: at,
                predicted_ms: curves.time_ms(&samples[at]),
                of_kind_ms: curves.of_kind.time_ms(&samples[at].point.at),
            };
            (0..samples.len()).filter(|&at| fold(at) == held).map(held_out).collect()
        };
        let (curves, held_out) =
            rayon::join(|| series.fit(&all), || (0..FOLDS).into_par_iter().flat_map_iter(predict).collect());
        Self { series, curves, held_out }
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&Sample, &HeldOut)> {
        self.held_out.iter().map(|held_out| (&self.series.samples[held_out.sample], held_out))
    }

    pub fn residuals(&self) -> impl Iterator<Item = f64> {
        self.pairs().filter_map(|(sample, held_out)| residual(sample.point.time_ms, held_out.predicted_ms))
    }
}

/// The standard deviation whose 90% interval holds 90% of the residuals, drawn towards `prior` where they are few.
/// A quantile, since timings have heavy tails and the interval is what users see.
pub(super) fn spread(residuals: impl Iterator<Item = f64>, prior: Option<f64>) -> f64 {
    let sizes: Vec<f64> = residuals.map(f64::abs).collect();
    let runs = sizes.len() as f64;
    let own = quantile(sizes, 0.9).unwrap_or(0.0) / Z_90;
    ((runs * own * own + PRIOR_RUNS * prior.unwrap_or(USUAL_SPREAD).powi(2)) / (runs + PRIOR_RUNS)).sqrt()
}

/// The parts of one instance, added up.
#[derive(Default)]
struct Total {
    measured_ms: f64,
    predicted_ms: f64,
    /// The sum of the parts' standard deviations, and of their squares.
    deviations: f64,
    variances: f64,
}

/// The correlation of a plan's parts under which its interval holds 90% of the instances' total times.
pub(super) fn correlation(entries: &[Validated], pooled_spread: f64) -> f64 {
    let mut instances: BTreeMap<u64, Total> = BTreeMap::new();
    for entry in entries {
        let spread = spread(entry.residuals(), Some(pooled_spread));
        for (sample, held_out) in entry.pairs() {
            let total = instances.entry(sample.instance).or_default();
            total.measured_ms += sample.point.time_ms;
            total.predicted_ms += held_out.predicted_ms;
            total.deviations += spread * held_out.predicted_ms;
            total.variances += (spread * held_out.predicted_ms).powi(2);
        }
    }
    let just_holding = |total: &Total| {
        let miss = residual(total.measured_ms, total.predicted_ms)? * total.predicted_ms / Z_90;
        let room = Some(total.deviations.powi(2) - total.variances).filter(|room| *room > 1e-9 * total.variances)?;
        Some(((miss * miss - total.variances) / room).clamp(0.0, 1.0))
    };
    let needed: Vec<f64> = instances.values().filter_map(just_holding).collect();
    let trust = needed.len() as f64 / (needed.len() as f64 + PRIOR_INSTANCES);
    USUAL_CORRELATION + trust * (quantile(needed, 0.9).unwrap_or(0.0) - USUAL_CORRELATION)
}
