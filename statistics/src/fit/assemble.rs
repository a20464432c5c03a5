//! Writes fitted curves into a model file, over what was known before.

use breakeven_engine::model::{EntryFile, ModelFile, SystemFile};

use super::curve::Curve;
use super::series::{Coverage, Target, residual};
use super::validation::{Validated, spread};
use crate::log::Names;
use crate::summary::{median, rounded};

/// The model's spelling of a system that a log may spell in another letter case.
fn spelling(model: &ModelFile, name: &str) -> String {
    let alike = || model.systems.keys().find(|known| known.to_lowercase() == name.to_lowercase());
    model.systems.get_key_value(name).map(|found| found.0).or_else(alike).map_or(name, String::as_str).to_owned()
}

fn system<'a>(model: &'a mut ModelFile, name: &str) -> &'a mut SystemFile {
    model.systems.entry(spelling(model, name)).or_default()
}

/// Replaces what a log can tell. Memory, limits and prices stay.
fn fill(entry: &mut EntryFile, curve: &Curve, coverage: &Coverage, spread: f64) {
    entry.terms = curve.coefficients();
    entry.spread = Some(rounded(spread, 3));
    entry.runs = Some(coverage.runs);
    entry.measured = coverage.measured.clone();
}

pub(super) fn add_entry(model: &mut ModelFile, fitted: &Validated, names: &Names, pooled_spread: f64) {
    let Validated { series, curves, .. } = fitted;
    let of_kind = fitted.pairs().filter_map(|(sample, held_out)| residual(sample.point.time_ms, held_out.of_kind_ms));
    let spread_of_kind = spread(of_kind, Some(pooled_spread));
    let key = match &series.target {
        Target::Entry(key) => {
            key.strip_prefix("transfer/").map_or_else(|| key.clone(), |it| format!("transfer/{}", spelling(model, it)))
        }
        Target::Whole(process) => {
            let costs = system(model, names.text(series.system)).processes.entry(process.clone()).or_default();
            return fill(costs.whole.get_or_insert_default(), &curves.of_kind, &series.coverage, spread_of_kind);
        }
    };
    let system = system(model, names.text(series.system));
    let of_kind = system.operators.entry(key.clone()).or_default();
    fill(of_kind, &curves.of_kind, &series.coverage, spread_of_kind);
    let usual_spread = spread(fitted.residuals(), Some(pooled_spread));
    for (owner, coverage) in &series.own_coverage {
        let [process, operator] = owner.map(|name| names.text(name).to_owned());
        let Some(curve) = curves.own.get(owner) else {
            // The kind's entry is this operator's own, and an older one must not hide it.
            let older = system.processes.get_mut(&process).and_then(|costs| costs.operators.get_mut(&operator));
            older.map(|entries| entries.shift_remove(&key));
            continue;
        };
        let own = fitted.pairs().filter(|(sample, _)| sample.owner == Some(*owner));
        let residuals = own.filter_map(|(sample, held_out)| residual(sample.point.time_ms, held_out.predicted_ms));
        let entries = system.processes.entry(process).or_default().operators.entry(operator).or_default();
        let entry = entries.entry(key.clone()).or_insert_with(|| of_kind.clone());
        fill(entry, curve, coverage, spread(residuals, Some(usual_spread)));
    }
}

pub(super) fn add_startup(model: &mut ModelFile, name: &str, times: &[f64], pooled_spread: f64) {
    let usual = median(times.iter().copied()).unwrap_or(0.0);
    let residuals = times.iter().filter(|_| times.len() > 1).filter_map(|&time| residual(time, usual));
    let system = system(model, name);
    system.startup_ms = Some(rounded(usual, 5));
    system.startup_spread = (usual > 0.0).then(|| rounded(spread(residuals, Some(pooled_spread)), 3));
}
