//! The order in which attributes are tested, and how it follows the events.

mod domain;
mod history;

use serde::Serialize;
use utoipa::ToSchema;

use crate::Order;
use crate::profiles::Declarations;
use crate::table::{Dimension, Slot, Table, conditions};
use crate::values::key::Key;
pub(crate) use history::History;

/// This many profiles tell the share that survives closely enough for an order.
const SAMPLED_PROFILES: usize = 1024;
/// The points that stand for a domain: in A1, and in the other measures until events are seen.
const DOMAIN_POINTS: usize = 256;
const STAND_IN_POINTS: usize = 16;
/// A new order must save this share of the work, or noise would swap equal attributes for ever.
const LEAST_SAVING: f64 = 0.1;

/// How much testing one attribute rules out. A profile that does not test it covers all of its values.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Selectivity {
    /// The attribute's name.
    pub attribute: String,
    /// The share of its domain that no profile covers.
    pub a1: f64,
    /// The share of recent events whose value no profile covers. Equal to `a1` until events are seen.
    pub a2: f64,
    /// The share of the profiles that are left after testing it, on average over recent events.
    pub survivors: f64,
}

/// Each dimension's place in the order of testing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ranking(Vec<usize>);

impl Ranking {
    /// Dimensions that are newer than the ranking come last.
    pub(crate) fn place(&self, dimension: Dimension) -> usize {
        self.0.get(dimension).copied().unwrap_or(dimension)
    }
}

/// The shares that pass one dimension, over some keys.
#[derive(Clone, Copy)]
struct Passing {
    /// Of the keys, those that any profile covers.
    events: f64,
    profiles: f64,
}

/// What an order is worked out from.
pub(crate) struct Evidence<'a> {
    pub table: &'a Table,
    pub declarations: &'a Declarations,
    pub history: &'a History,
}

impl Evidence<'_> {
    pub(crate) fn ranking(&self, order: Order) -> Ranking {
        rank(&self.scores(order))
    }

    /// A ranking that is clearly better than `current`, if there is one.
    pub(crate) fn better_ranking(&self, order: Order, current: &Ranking) -> Option<Ranking> {
        let scores = self.scores(order);
        let best = rank(&scores);
        (expected_work(&scores, &best) < (1.0 - LEAST_SAVING) * expected_work(&scores, current)).then_some(best)
    }

    /// Every dimension's measures over all profiles, in the order of `ranking`.
    pub(crate) fn selectivities(&self, ranking: &Ranking) -> Vec<Selectivity> {
        let slots = self.table.matchable(0..self.table.end());
        let domain = domain::points(self.table, self.declarations, &slots, DOMAIN_POINTS);
        let seen = self.history.keys(domain.len()).unwrap_or_else(|| domain.clone());
        let (over_domain, over_events) = (passing(self.table, &slots, domain), passing(self.table, &slots, seen));
        let mut dimensions: Vec<Dimension> = (0..over_domain.len()).collect();
        dimensions.sort_by_key(|&dimension| ranking.place(dimension));
        let selectivity = |dimension: Dimension| Selectivity {
            attribute: self.table.attributes.name(dimension).to_owned(),
            a1: 1.0 - over_domain[dimension].events,
            a2: 1.0 - over_events[dimension].events,
            survivors: over_events[dimension].profiles,
        };
        dimensions.into_iter().map(selectivity).collect()
    }

    /// For each dimension, the share that passes by the measure of `order`, and the survivors to break ties.
    fn scores(&self, order: Order) -> Vec<(f64, f64)> {
        let mut slots = self.table.matchable(0..self.table.end());
        if order == Order::Survivors && slots.len() > SAMPLED_PROFILES {
            let mut random = fastrand::Rng::with_seed(0);
            slots = (0..SAMPLED_PROFILES).map(|_| slots[random.usize(..slots.len())]).collect();
        }
        let seen = self.history.keys(self.table.attributes.dimensions.len()).filter(|_| order != Order::A1);
        let points = if order == Order::Survivors { STAND_IN_POINTS } else { DOMAIN_POINTS };
        let keys = seen.unwrap_or_else(|| domain::points(self.table, self.declarations, &slots, points));
        let score =
            |Passing { events, profiles }| (if order == Order::Survivors { profiles } else { events }, profiles);
        passing(self.table, &slots, keys).into_iter().map(score).collect()
    }
}

fn rank(scores: &[(f64, f64)]) -> Ranking {
    let mut dimensions: Vec<Dimension> = (0..scores.len()).collect();
    dimensions.sort_by(|&left, &right| {
        scores[left].0.total_cmp(&scores[right].0).then(scores[left].1.total_cmp(&scores[right].1))
    });
    let mut places = vec![0; scores.len()];
    for (place, dimension) in dimensions.into_iter().enumerate() {
        places[dimension] = place;
    }
    Ranking(places)
}

/// The tests that are reached on average, if dimensions are independent.
fn expected_work(scores: &[(f64, f64)], ranking: &Ranking) -> f64 {
    let mut dimensions: Vec<Dimension> = (0..scores.len()).collect();
    dimensions.sort_by_key(|&dimension| ranking.place(dimension));
    dimensions.iter().rev().fold(0.0, |later, &dimension| 1.0 + scores[dimension].0 * later)
}

/// `keys` has some keys, at least one, for each dimension.
fn passing(table: &Table, slots: &[Slot], mut keys: Vec<Vec<Key>>) -> Vec<Passing> {
    keys.iter_mut().for_each(|keys| keys.sort_unstable());
    // How the number of passing profiles changes from each key to the next, starting from all of them.
    let mut changes: Vec<Vec<i64>> = keys.iter().map(|keys| vec![0; keys.len() + 1]).collect();
    for condition in slots.iter().flat_map(|&slot| conditions(table.ranges(slot))) {
        let (keys, changes) = (&keys[condition.dimension()], &mut changes[condition.dimension()]);
        changes[0] -= 1;
        for range in condition.ranges {
            changes[keys.partition_point(|&key| key < range.low)] += 1;
            changes[keys.partition_point(|&key| key <= range.high)] -= 1;
        }
    }
    let summarise = |changes: Vec<i64>| {
        let (mut count, mut covered, mut total, keys) = (slots.len() as i64, 0, 0, changes.len() - 1);
        for change in &changes[..keys] {
            count += change;
            covered += i64::from(count > 0);
            total += count;
        }
        Passing { events: covered as f64 / keys as f64, profiles: total as f64 / (keys * slots.len().max(1)) as f64 }
    };
    changes.into_iter().map(summarise).collect()
}
