//! A normalized log to a model: rows are gathered into series, each series gets curves, and cross-validation says
//! how far to trust them.

mod assemble;
mod curve;
mod limits;
mod operators;
mod report;
mod sampling;
mod series;
mod solver;
mod validation;
mod wholes;

use std::sync::atomic::{AtomicUsize, Ordering};

use breakeven_engine::model::{EntryFile, ModelFile, Sizes, Term, Uncertainty};
use breakeven_engine::{Error, FORMAT_VERSION, Model, Process, Result};
use rayon::prelude::*;

use self::curve::{Candidate, Curve, Point};
pub use self::report::{FitReport, FittedEntry, Prediction};
use self::series::{Series, Target, residual};
use self::validation::{Validated, spread};
use crate::normalize::{Change, Effect, Normalized, Tally};
use crate::progress::{Progress, Stage};
use crate::summary::rounded;

/// The spread that a time gains for each factor e beyond the measured sizes. No log can show what lies beyond it.
const DRIFT: f64 = 0.2;

/// A fitted model, and how well it fits.
#[derive(Clone, Debug)]
pub struct Fitted {
    /// What was known before, with the fitted entries over it.
    pub model: Model,
    /// The cross-validated errors.
    pub report: FitReport,
}

/// Fits a model. The entries of `known` stay where the log has none, and `processes` serve whole-run timings.
pub fn fit(normalized: &Normalized, known: ModelFile, processes: &[Process], progress: Progress<'_>) -> Result<Fitted> {
    limits::check(&normalized.log)?;
    let names = &normalized.log.names;
    let mut tally = Tally::default();
    let gather = || -> Result<Vec<Series>> {
        let mut all = operators::series(&normalized.log, &mut tally);
        all.extend(wholes::series(normalized, processes, &mut tally)?);
        Ok(all)
    };
    let (all, startups) = rayon::join(gather, || wholes::startups(normalized));
    let mut all = all?;
    let left_out = tally.changes(&normalized.log);
    if all.is_empty() && startups.is_empty() {
        return Err(nothing_to_fit(left_out.iter().chain(&normalized.report().changes)));
    }
    all.sort_by_cached_key(|series| {
        let (Target::Entry(key) | Target::Whole(key)) = &series.target;
        (names.text(series.system), key.clone())
    });

    let (total, done) = (all.len(), AtomicUsize::new(0));
    let validate = |series: Series| {
        Stage::Fitting.report(done.fetch_add(1, Ordering::Relaxed) as f64 / total as f64, progress)?;
        Ok(Validated::new(series))
    };
    let fitted: Vec<Validated> = all.into_par_iter().map(validate).collect::<Result<_>>()?;
    let pooled_spread = spread(fitted.iter().flat_map(Validated::residuals), None);
    let report = FitReport::new(&fitted, names, normalized.report().clone(), left_out);

    let mut model = known;
    fitted.iter().for_each(|entry| assemble::add_entry(&mut model, entry, names, pooled_spread));
    startups
        .iter()
        .for_each(|(&system, times)| assemble::add_startup(&mut model, names.text(system), times, pooled_spread));
    model.version = Some(FORMAT_VERSION);
    model.fit = Some(Uncertainty {
        runs: report.runs,
        median_error: report.median_error,
        correlation: rounded(validation::correlation(&fitted, pooled_spread), 2),
        drift: DRIFT,
    });
    Ok(Fitted { model: Model::new(model)?, report })
}

/// Fits exactly these terms to (sizes, value) samples, under the same robust loss. The spread is that about the fit.
pub fn fit_terms(terms: &[Term], samples: &[(Sizes, f64)]) -> EntryFile {
    let points: Vec<Point> =
        samples.iter().map(|(sizes, value)| Point { at: sizes.to_vec(), time_ms: *value, weight: 1.0 }).collect();
    let curve = Curve::fit(terms.iter().cloned().map(Candidate::free).collect(), &points);
    let residuals = points.iter().filter_map(|point| residual(point.time_ms, curve.time_ms(&point.at)));
    EntryFile {
        terms: curve.coefficients(),
        spread: Some(rounded(spread(residuals, None), 3)),
        runs: Some(samples.len() as u64),
        ..EntryFile::default()
    }
}

fn nothing_to_fit<'a>(changes: impl Iterator<Item = &'a Change>) -> Error {
    let dropped = changes.filter(|change| change.effect == Effect::Dropped).take(3);
    let reasons: Vec<String> = dropped.map(|change| format!("{} (first at {})", change.reason, change.first)).collect();
    Error::invalid(format!("no row of the log can be fitted: {}", reasons.join("; ")))
}
