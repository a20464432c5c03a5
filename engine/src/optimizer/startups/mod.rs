//! Start-ups and `max_systems`, which depend on a plan's set of systems and so are no sums over its operators.
//!
//! A search either carries them along as [`Tolls`], or splits into scenarios. A scenario pays for some systems and
//! allows those and the ones that start for free. A plan is cheapest in the scenario that pays for just what it uses,
//! so the best of all scenarios is exact.

mod bounding;
mod tolls;

pub(crate) use bounding::{Bounds, Effort};
pub(crate) use tolls::{Tolls, Usage};

use super::space::Space;
use super::{Systems, over_budget, subsets};
use crate::error::Error;

#[derive(Clone, Debug)]
pub(crate) struct Scenario {
    pub paid: Systems,
    pub branches: Admitted,
}

/// The branches that a scenario's plans may take.
#[derive(Clone, Debug)]
pub(crate) enum Admitted {
    Using(Systems),
    /// Rising.
    Listed(Vec<u32>),
}

impl Scenario {
    /// Every plan, with its start-ups left to [`Tolls`].
    pub const OPEN: Self = Self { paid: 0, branches: Admitted::Using(Systems::MAX) };
}

impl Space<'_> {
    /// Every scenario, unless they are several and have more than `limit` branches together.
    pub fn all_scenarios(&self, limit: usize) -> Option<Vec<Scenario>> {
        let (usable, most) = (self.usable, self.problem.max_systems());
        let contested = self.all_tolls().contested;
        let share = (most as f64 / f64::from(usable.count_ones())).min(1.0);
        let size = (self.steps.branches.len() as f64 * share * share) as usize + 1;
        let sets = subsets(contested, most, (limit / size).max(1))?;
        // With room for another system that starts for free, a larger scenario holds the same plans.
        let is_full = |set: &Systems| set.count_ones() as usize == most || contested & !set & !self.slow_starters == 0;
        let scenario = |paid: Systems| Scenario { paid, branches: Admitted::Using(paid | (usable & !contested)) };
        Some(sets.into_iter().filter(|set| self.tries_every_set || is_full(set)).map(scenario).collect())
    }

    pub fn too_many_scenarios(&self) -> Error {
        let count = self.all_tolls().contested.count_ones();
        let cause = format!("start-up costs or `max_systems` leave too many sets of the {count} systems to compare");
        over_budget(&cause, "pin operators, lower `max_systems`, or leave systems out with `without`")
    }
}
