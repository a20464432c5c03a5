//! The two-level cost model: abstract cost C from the row counts, and the weight NC = time / C.

use breakeven_importers::abstract_cost;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Weight;
use crate::log::{IN, IN2, Log, Name, OUT, known};

#[derive(Default)]
struct Sums {
    runs: usize,
    logged_ms: f64,
    normalized_ms: f64,
    /// Of the rows that have counts, so that NC compares like with like.
    counted_runs: usize,
    counted_ms: f64,
    cost: f64,
}

pub(super) fn of(log: &Log) -> Vec<Weight> {
    let names = &log.names;
    let mut operators: IndexMap<[Name; 5], Sums, FxBuildHasher> = IndexMap::default();
    for row in log.rows.iter().filter(|row| row.is_usable()) {
        // A transfer's cost depends on its two systems, not on where in the process it lies.
        let place = if row.kind == Name::TRANSFER { [Name::NONE; 2] } else { [row.process, row.operator] };
        let sums = operators.entry([row.system, place[0], place[1], row.kind, row.variant]).or_default();
        sums.runs += 1;
        sums.logged_ms += row.duration_ms;
        sums.normalized_ms += row.normalized_ms;
        let counts = [IN, IN2, OUT].map(|side| known(row.sizes[side]));
        if row.moves_rows() && counts.iter().any(Option::is_some) {
            let [first, second, output] = counts.map(Option::unwrap_or_default);
            sums.counted_runs += 1;
            sums.counted_ms += row.normalized_ms;
            sums.cost += abstract_cost(names.text(row.kind), names.get(row.variant), first, second, output);
        }
    }
    let weight = |([system, process, operator, kind, variant], sums): ([Name; 5], Sums)| Weight {
        system: names.text(system).to_owned(),
        process: names.owned(process),
        operator: names.owned(operator),
        entry: names.entry_key(kind, variant),
        runs: sums.runs,
        logged_ms: sums.logged_ms / sums.runs as f64,
        normalized_ms: sums.normalized_ms / sums.runs as f64,
        abstract_cost: known(sums.cost / sums.counted_runs as f64),
        weight: Some(sums.counted_ms / sums.cost).filter(|weight| weight.is_finite()),
    };
    let mut weights: Vec<Weight> = operators.into_iter().map(weight).collect();
    weights.sort_by(|a, b| {
        (&a.system, a.process.is_none(), &a.process).cmp(&(&b.system, b.process.is_none(), &b.process))
    });
    weights
}
