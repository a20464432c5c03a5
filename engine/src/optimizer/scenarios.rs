//! Start-ups and `max_systems`: which sets of systems are worth a search of their own.
//!
//! A scenario pays for some systems and allows those and the ones that start for free. A plan is cheapest in the
//! scenario that pays for just what it uses, so the best of all scenarios is exact.

use std::sync::atomic::Ordering;

use super::graph::{Branch, Lanes, MAX_BRANCHES};
use super::space::Space;
use super::{Systems, members, over_budget, subsets};
use crate::algebra::{WALL, is_possible};
use crate::error::{Error, Result};

/// The most branches that bounding may look at, about two seconds' worth.
const MAX_WORK: usize = 150_000_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scenario {
    pub allowed: Systems,
    pub paid: Systems,
}

/// Bounds on each branch's own cost at one corner of a tile, which stay bounds when they are interpolated.
pub(crate) struct Corner {
    pub low: Vec<f64>,
    pub high: Vec<f64>,
}

impl Space<'_> {
    /// The systems of `allowed` that a scenario must decide about.
    fn contested(&self, allowed: Systems) -> Systems {
        if allowed.count_ones() as usize > self.problem.max_systems() { allowed } else { allowed & self.slow_starters }
    }

    /// Every scenario, unless their graphs together have more than `limit` branches.
    pub fn all_scenarios(&self, limit: usize) -> Option<Vec<Scenario>> {
        let (contested, most) = (self.contested(self.usable), self.problem.max_systems());
        let share = (most as f64 / f64::from(self.usable.count_ones())).min(1.0);
        let size = (self.steps.branches.len() as f64 * share * share) as usize + 1;
        let sets = subsets(contested, most, (limit / size).max(1))?;
        // With room for another system that starts for free, a larger scenario holds the same plans.
        let is_full = |set: &Systems| set.count_ones() as usize == most || contested & !set & !self.slow_starters == 0;
        Some(
            sets.into_iter()
                .filter(is_full)
                .map(|set| Scenario { allowed: set | (self.usable & !contested), paid: set })
                .collect(),
        )
    }

    pub fn too_many_scenarios(&self) -> Error {
        let names: Vec<&str> = members(self.contested(self.usable)).map(|system| self.problem.name(system)).collect();
        let cause = format!("start-up costs or `max_systems` leave too many sets of {} to compare", names.join(", "));
        over_budget(&cause, "pin operators, lower `max_systems`, or leave systems out with `without`")
    }

    /// The scenarios that may hold a plan within `slack` of the best somewhere between the corners, by branch and
    /// bound. Nothing, if they are too many; when `is_hurried`, far fewer are.
    pub fn promising_scenarios(
        &self,
        corners: &[Corner],
        slack: f64,
        is_hurried: bool,
    ) -> Result<Option<Vec<Scenario>>> {
        let size = self.steps.branches.len() + 1;
        let mut incumbent = vec![WALL; corners.len()];
        let loses = |bounds: &[f64], incumbent: &[f64]| {
            bounds
                .iter()
                .zip(incumbent)
                .all(|(&bound, &best)| !is_possible(bound) || bound > best * (1.0 + slack + 1e-9))
        };
        let mut found: Vec<(Scenario, Vec<f64>)> = Vec::new();
        let mut open = vec![Scenario { allowed: self.usable, paid: 0 }];
        let mut work = 0;
        while let Some(Scenario { mut allowed, paid }) = open.pop() {
            work += size * corners.len();
            self.bounding_work.fetch_add(size * corners.len(), Ordering::Relaxed);
            if work > MAX_WORK || (is_hurried && work > 1_000 * size) {
                return Ok(None);
            }
            self.problem.cancel.check()?;
            if paid.count_ones() as usize == self.problem.max_systems() {
                allowed = paid;
            }
            let relaxed: Vec<Relaxed> =
                corners.iter().map(|corner| self.relax(corner, allowed, corners.len() > 1)).collect();
            let bounds: Vec<f64> = relaxed.iter().map(|each| each.least + self.startup(paid)).collect();
            if loses(&bounds, &incumbent) {
                continue;
            }
            let (used, costs) = self.plan_of(&relaxed[0], corners);
            if used.count_ones() as usize <= self.problem.max_systems()
                && costs.iter().sum::<f64>() < incumbent.iter().sum()
            {
                incumbent = costs;
            }
            for system in members(allowed & !paid) {
                let startup = self.startup(paid | 1 << system);
                let through: Vec<f64> = relaxed.iter().map(|each| each.through[system] + startup).collect();
                allowed &= !(Systems::from(loses(&through, &incumbent)) << system);
            }
            let undecided = self.contested(allowed) & !paid;
            let urgency = |&system: &usize| (used >> system & 1, self.startups[system].to_bits());
            match members(undecided).max_by_key(urgency) {
                None => found.push((Scenario { allowed, paid }, bounds)),
                Some(system) => open.extend([
                    Scenario { allowed, paid: paid | 1 << system },
                    Scenario { allowed: allowed ^ 1 << system, paid },
                ]),
            }
        }
        found.retain(|(_, bounds)| !loses(bounds, &incumbent));
        Ok((found.len() * size <= MAX_BRANCHES).then(|| found.into_iter().map(|each| each.0).collect()))
    }

    fn relax(&self, corner: &Corner, allowed: Systems, is_interpolated: bool) -> Relaxed {
        let graph = &self.steps;
        let lanes = if is_interpolated && self.lanes == Lanes::Slowest { Lanes::Mean } else { self.lanes };
        let cost = |(branch, &low): (&Branch, &f64)| if branch.systems & !allowed == 0 { low } else { WALL };
        let own: Vec<f64> = graph.branches.iter().zip(&corner.low).map(cost).collect();
        let inside = graph.inside(&own, lanes);
        let outside = graph.outside(&own, &inside, lanes);
        let mut relaxed = Relaxed {
            least: inside.last().copied().unwrap_or(WALL),
            through: vec![WALL; self.startups.len()],
            picks: Vec::new(),
        };
        for (at, node) in graph.nodes.iter().enumerate() {
            let mut pick = node.branches.start as usize;
            for branch in node.branches.range() {
                let total = graph.total(node, branch, &own, &inside, lanes);
                pick = if total == inside[at] { branch } else { pick };
                for system in members(graph.branches[branch].systems) {
                    relaxed.through[system] = relaxed.through[system].min(outside[at] + total);
                }
            }
            relaxed.picks.push(pick);
        }
        relaxed
    }

    /// The systems of the relaxation's best plan, and the most that it really costs at each corner.
    fn plan_of(&self, relaxed: &Relaxed, corners: &[Corner]) -> (Systems, Vec<f64>) {
        let (mut used, mut taken) = (0, Vec::new());
        self.steps.walk(|node| relaxed.picks[node], |branch| taken.push(branch));
        taken.iter().for_each(|&branch| used |= self.steps.branches[branch].systems);
        let cost = |corner: &Corner| {
            let mut own = vec![WALL; corner.high.len()];
            taken.iter().for_each(|&branch| own[branch] = corner.high[branch]);
            self.steps.inside(&own, self.lanes).last().map_or(WALL, |cost| cost + self.startup(used))
        };
        (used, corners.iter().map(cost).collect())
    }
}

/// The search on some systems as if they all started for free.
struct Relaxed {
    least: f64,
    /// By system, the least that a plan costs which uses it.
    through: Vec<f64>,
    /// By node, its cheapest branch.
    picks: Vec<usize>,
}
