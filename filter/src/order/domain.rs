//! Keys spread evenly over each dimension's domain: the declared one, or else what the profiles span.

use crate::Number;
use crate::profiles::{Declarations, Domain};
use crate::sample::Sample;
use crate::table::{Reading, Slot, Table};
use crate::values::key::{self, Key};

const SAMPLED_BOUNDS: usize = 256;

/// At least one key for each dimension, and about `count` for a large domain.
pub(super) fn points(table: &Table, declarations: &Declarations, slots: &[Slot], count: usize) -> Vec<Vec<Key>> {
    let attributes = &table.attributes;
    let mut bounds = vec![Sample::default(); attributes.dimensions.len()];
    let mut random = fastrand::Rng::with_seed(0);
    for range in slots.iter().flat_map(|&slot| table.ranges(slot)) {
        for bound in [range.low, range.high].into_iter().filter(|&bound| key::LOWEST < bound && bound < key::HIGHEST) {
            bounds[usize::from(range.dimension)].offer(bound, SAMPLED_BOUNDS, &mut random);
        }
    }
    let points = |(dimension, Sample { keys: mut bounds, .. }): (usize, Sample)| {
        let declared = declarations.scopes().find_map(|scope| scope.get(attributes.name(dimension)));
        match (attributes.dimensions[dimension].1, declared) {
            (Reading::Number, _) => numbers(&bounds, declared, count),
            (Reading::Identity, Some(Domain::Enumeration(values))) => {
                values.iter().map(|value| attributes.identity(value)).collect()
            }
            _ => {
                // One more key stands for all the texts that no profile names.
                bounds.push(key::LOWEST);
                bounds.sort_unstable();
                bounds.dedup();
                bounds
            }
        }
    };
    bounds.into_iter().enumerate().map(points).collect()
}

fn numbers(bounds: &[Key], declared: Option<&Domain>, count: usize) -> Vec<Key> {
    let (min, max, places) = match declared {
        Some(&Domain::Numbers { min, max, places, .. }) => (min, max, places),
        _ => (None, None, None),
    };
    let end = |declared: Option<Number>, used: Option<&Key>| {
        declared.map(Number::key).or(used.copied()).map_or(0.0, Number::approximate)
    };
    let (low, high) = (end(min, bounds.iter().min()), end(max, bounds.iter().max()));
    let is_whole = |bound: f64| (bound - bound.round()).abs() < 1e-9;
    let are_all_whole = bounds.iter().map(|&bound| Number::approximate(bound)).all(is_whole);
    let steps_per_unit = 10_f64.powi(places.map_or(if are_all_whole { 0 } else { 6 }, i32::from));
    let count = count.min((((high - low).abs() * steps_per_unit).round() as usize).saturating_add(1));
    let point = |step: usize| {
        let value = low + (high - low) * step as f64 / (count - 1).max(1) as f64;
        Number::from_float((value * steps_per_unit).round() / steps_per_unit).map_or(key::MISSING, Number::key)
    };
    (0..count).map(point).collect()
}
