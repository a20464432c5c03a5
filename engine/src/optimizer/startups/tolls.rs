//! What a plan pays for its set of systems.

use crate::algebra::WALL;
use crate::optimizer::choices::Decision;
use crate::optimizer::graph::Graph;
use crate::optimizer::space::Space;
use crate::optimizer::{Systems, members};

/// The start-ups that a graph's costs do not hold yet, and the limit on systems.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tolls<'t> {
    /// The systems that take time to start, or all of them if they are more than a plan may use.
    pub contested: Systems,
    startups: &'t [f64],
    most: usize,
}

impl Space<'_> {
    /// For all of its plans.
    pub fn all_tolls(&self) -> Tolls<'_> {
        self.tolls(self.usable)
    }

    /// For plans that choose among the `usable` systems.
    pub fn tolls(&self, usable: Systems) -> Tolls<'_> {
        let most = self.problem.max_systems();
        let contested = if self.tries_every_set {
            self.usable
        } else if usable.count_ones() as usize > most {
            usable
        } else {
            usable & self.slow_starters
        };
        Tolls { contested, startups: &self.startups, most }
    }
}

impl Tolls<'_> {
    /// What a plan on these systems pays. It is infinite if they are too many.
    #[inline]
    pub fn of(&self, systems: Systems) -> f64 {
        match systems & self.contested {
            0 => 0.0,
            systems if systems.count_ones() as usize > self.most => WALL,
            systems => members(systems).map(|system| self.startups[system]).sum(),
        }
    }

    /// How much a part on the systems `new` must save to be a safe replacement in any plan that uses `old`.
    #[inline]
    pub fn of_swap(&self, old: Systems, new: Systems, is_in_lane: bool) -> f64 {
        match new & !old & self.contested {
            0 => 0.0,
            // Time that is saved in a lane may not shorten the plan at all.
            _ if is_in_lane || self.contested.count_ones() as usize > self.most => WALL,
            added => self.of(added),
        }
    }
}

/// Where a graph's branches stand in its plans.
#[derive(Default)]
pub(crate) struct Usage {
    /// By branch, the systems that every plan through it uses.
    pub sure: Vec<Systems>,
    /// By node, whether it is a set of lanes or may lie in one.
    pub is_in_lane: Vec<bool>,
}

impl Usage {
    pub fn of(graph: &Graph) -> Self {
        let mut sure = Vec::with_capacity(graph.branches.len());
        let mut below: Vec<Systems> = Vec::with_capacity(graph.nodes.len());
        for node in &graph.nodes {
            for branch in &graph.branches[node.branches.range()] {
                // A whole run's time holds its start-ups.
                let own = if let [Decision::Whole(_)] = graph.decisions_of(branch) { 0 } else { branch.systems };
                sure.push(graph.children_of(branch).iter().fold(own, |sure, &child| sure | below[child as usize]));
            }
            below.push(sure[node.branches.range()].iter().fold(Systems::MAX, |all, one| all & one));
        }
        let mut around = vec![Systems::MAX; graph.nodes.len().saturating_sub(1)];
        around.push(0);
        let mut is_in_lane = Vec::from_iter(graph.nodes.iter().map(|node| node.is_parallel));
        for (at, node) in graph.nodes.iter().enumerate().rev() {
            for branch in node.branches.range() {
                sure[branch] |= around[at];
                for &child in graph.children_of(&graph.branches[branch]) {
                    around[child as usize] &= sure[branch];
                    is_in_lane[child as usize] |= is_in_lane[at];
                }
            }
        }
        Self { sure, is_in_lane }
    }
}
