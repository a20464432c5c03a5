//! What is believed about one system's times over a diagram: a Gaussian process on ln(time).

use breakeven_engine::Plan;
use breakeven_engine::model::{SystemFile, Uncertainty};
use nalgebra::{DMatrix, DVector};

use crate::summary::median;

/// How far apart two points may be, in ln(rows), before one says little about the other.
const REACH: f64 = 3.0;
/// The doubt per factor e beyond the data. It is far above an interval's, since a line through a few small runs can
/// be off by any factor, and a system that wrongly looks slow would otherwise never be tried.
const DOUBT_BEYOND: f64 = 0.5;
const FURTHEST: f64 = 12.0;
/// For costs that were written down rather than fitted.
const DOUBT_OF_A_GUESS: f64 = 0.5;
const USUAL_NOISE: f64 = 0.15;
/// About this many coefficients share an entry's runs.
const COEFFICIENTS: f64 = 3.0;

pub(super) struct Belief {
    pub system: String,
    /// At each point, the plan that stays on the system, if it can run.
    pub plans: Vec<Option<Plan>>,
    covariance: DMatrix<f64>,
    /// The standard deviation of one run.
    noise: f64,
}

impl Belief {
    pub fn new(system: &str, file: &SystemFile, process: &str, plans: Vec<Option<Plan>>) -> Self {
        let width = |[low, high]: [f64; 2]| (high / low).ln();
        let spreads = plans
            .iter()
            .flatten()
            .filter_map(|plan| Some(width(plan.interval_ms?) / width(Uncertainty::interval(1.0, 1.0))));
        let noise = spreads.filter(|spread| *spread > 0.0).reduce(f64::min).unwrap_or(USUAL_NOISE);
        let whole = file.processes.get(process).and_then(|costs| costs.whole.as_ref()?.runs);
        let runs = whole
            .map(|runs| runs as f64)
            .or_else(|| median(file.operators.values().filter_map(|entry| Some(entry.runs? as f64))));
        let within = runs.map_or(DOUBT_OF_A_GUESS.powi(2), |runs| noise * noise * COEFFICIENTS / runs.max(1.0));

        let doubts: Vec<f64> = plans.iter().map(|plan| DOUBT_BEYOND * plan.as_ref().map_or(0.0, beyond)).collect();
        let covariance = DMatrix::from_fn(plans.len(), plans.len(), |a, b| match (&plans[a], &plans[b]) {
            (Some(one), Some(other)) => likeness(one, other) * (within + doubts[a] * doubts[b]),
            _ => 0.0,
        });
        Self { system: system.to_owned(), plans, covariance, noise }
    }

    pub fn time_ms(&self, point: usize) -> Option<f64> {
        self.plans[point].as_ref().map(|plan| plan.time_ms.max(1e-9))
    }

    pub fn variance(&self, point: usize) -> f64 {
        self.covariance[(point, point)].max(0.0)
    }

    /// At each point, the standard deviation by which a run at `measured` would move the prediction.
    pub fn shifts(&self, measured: usize) -> DVector<f64> {
        self.covariance.column(measured) / (self.variance(measured) + self.noise * self.noise).sqrt()
    }

    /// Counts a run at that point as made. What remains unsure does not depend on its outcome.
    pub fn observe(&mut self, measured: usize) {
        let shifts = self.shifts(measured);
        self.covariance.ger(-1.0, &shifts, &shifts, 1.0);
    }
}

/// How far a plan lies outside the measured sizes, in factors of e. Below them, less can go wrong.
fn beyond(plan: &Plan) -> f64 {
    let distances = plan.extrapolations.iter().map(|outside| {
        let [least, most] = outside.measured;
        if outside.value > most {
            (outside.value / most).ln()
        } else {
            0.5 * (least / outside.value).ln().min(FURTHEST / 2.0)
        }
    });
    distances.fold(0.0, f64::max).min(FURTHEST)
}

/// From 1 for the same rows at every operator towards 0 for very different ones.
fn likeness(one: &Plan, other: &Plan) -> f64 {
    let gaps = one.steps.iter().zip(&other.steps).map(|(a, b)| (a.rows_out.ln_1p() - b.rows_out.ln_1p()).powi(2));
    (-gaps.sum::<f64>() / one.steps.len().max(1) as f64 / (2.0 * REACH * REACH)).exp()
}
