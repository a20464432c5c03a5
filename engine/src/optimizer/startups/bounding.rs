//! Branch and bound over sets of systems.
//!
//! Each step prices the branches that are left as if the undecided systems started for free, drops those whose best
//! plan still loses, and splits on one system. So the graph shrinks on the way down.

use super::{Admitted, Scenario, Tolls};
use crate::algebra::corners::{Corners, add, exceeds, greater, lesser, subtract, total, zip};
use crate::algebra::{WALL, is_possible};
use crate::error::Result;
use crate::optimizer::graph::{Graph, Lanes, MAX_BRANCHES};
use crate::optimizer::space::Space;
use crate::optimizer::{Systems, members};

/// Bounds on a cost at the corners of a tile, which stay bounds when they are interpolated.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub low: Corners,
    pub high: Corners,
}

impl Bounds {
    pub fn exact(cost: f64) -> Self {
        Self { low: [cost; 4], high: [cost; 4] }
    }
}

/// What a search may still take before it gives up.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// The most branches to look at.
    pub work: usize,
    /// The most branches of all scenarios together.
    pub size: usize,
}

impl Effort {
    /// About two seconds' worth.
    pub fn full() -> Self {
        Self { work: 100_000_000, size: MAX_BRANCHES }
    }

    /// For a search that has another way to go.
    pub fn modest() -> Self {
        Self { work: 10_000_000, size: 500_000 }
    }
}

/// A node, solved with the branches that are left.
#[derive(Clone, Copy)]
struct Solved {
    low: Corners,
    /// The most that its likeliest plan costs, and that plan's systems.
    high: Corners,
    used: Systems,
    /// The systems that all of its plans use.
    sure: Systems,
    /// The least that the rest of a plan through it costs, and the systems that the rest is sure to use.
    outside: Corners,
    around: Systems,
}

const UNSOLVED: Solved =
    Solved { low: [WALL; 4], high: [1e280; 4], used: 0, sure: Systems::MAX, outside: [WALL; 4], around: Systems::MAX };

struct Bounding<'b> {
    graph: &'b Graph,
    costs: &'b [Bounds],
    tolls: Tolls<'b>,
    lanes: Lanes,
    slack: f64,
    /// By branch.
    owners: Vec<u32>,
    nodes: Vec<Solved>,
    /// By branch that is left: the least that it costs with its children, and the systems that those are sure to use.
    totals: Vec<(Corners, Systems)>,
    /// The most that the best plan so far costs.
    incumbent: Corners,
}

impl Space<'_> {
    /// The scenarios that may hold a plan within `slack` of the best, with the branches that such plans take.
    /// `costs` has each branch's own. Nothing, if that takes more than the `effort`.
    pub fn promising_scenarios(
        &self,
        graph: &Graph,
        costs: &[Bounds],
        slack: f64,
        effort: &mut Effort,
    ) -> Result<Option<Vec<Scenario>>> {
        let owners =
            graph.nodes.iter().enumerate().flat_map(|(at, node)| node.branches.range().map(move |_| at as u32));
        let mut bounding = Bounding {
            graph,
            costs,
            tolls: self.tolls(graph.systems()),
            lanes: self.lanes,
            slack,
            owners: owners.collect(),
            nodes: vec![UNSOLVED; graph.nodes.len()],
            totals: Vec::new(),
            incumbent: [WALL; 4],
        };
        let (mut found, mut size) = (Vec::new(), 0);
        let mut open = vec![(0, Vec::from_iter(0..graph.branches.len() as u32))];
        while let Some((paid, mut left)) = open.pop() {
            effort.work = effort.work.saturating_sub(left.len() + 10);
            if effort.work == 0 || size > effort.size {
                return Ok(None);
            }
            self.problem.cancel.check()?;
            let Some((root, usable)) = bounding.tighten(paid, &mut left) else { continue };
            let paid = paid | (root.sure & bounding.tolls.contested);
            let undecided = self.tolls(usable).contested & usable & !paid;
            let urgency = |&system: &usize| (root.used >> system & 1, self.startups[system].to_bits());
            match members(undecided).max_by_key(urgency) {
                None => {
                    size += left.len();
                    found.push((paid, left));
                }
                Some(system) => {
                    let avoids = |branch: &u32| graph.branches[*branch as usize].systems >> system & 1 == 0;
                    let without = left.iter().copied().filter(avoids).collect();
                    open.extend([(paid | 1 << system, left), (paid, without)]);
                }
            }
        }
        // The early ones were held against a worse plan than the last.
        found.retain_mut(|(paid, left)| bounding.tighten(*paid, left).is_some());
        Ok(Some(found.into_iter().map(|(paid, left)| Scenario { paid, branches: Admitted::Listed(left) }).collect()))
    }
}

impl Bounding<'_> {
    /// Drops the branches that lose once `paid` is paid for. Gives the root and the systems of the rest, unless the
    /// scenario has no use.
    fn tighten(&mut self, paid: Systems, left: &mut Vec<u32>) -> Option<(Solved, Systems)> {
        self.solve(left);
        let root = *self.nodes.last()?;
        let cost = add(root.high, [self.tolls.of(root.used); 4]);
        if total(cost) < total(self.incumbent) {
            self.incumbent = cost;
        }
        let owners =
            Vec::from_iter(left.chunk_by(|&a, &b| self.owner(a) == self.owner(b)).map(|own| self.owner(own[0])));
        let usable = self.drop_losers(paid, left, [self.incumbent, cost]);
        owners.into_iter().for_each(|node| self.nodes[node] = UNSOLVED);
        // Plans that leave out a system which is paid for are cheaper in another scenario.
        (!left.is_empty() && paid & !usable == 0).then_some((root, usable))
    }

    fn owner(&self, branch: u32) -> usize {
        self.owners[branch as usize] as usize
    }

    fn solve(&mut self, left: &[u32]) {
        self.totals.clear();
        for &at in left {
            let (branch, node) = (&self.graph.branches[at as usize], self.owner(at));
            let children = self.graph.children_of(branch).iter().map(|&child| &self.nodes[child as usize]);
            let (Bounds { mut low, mut high }, mut used, mut sure) =
                (self.costs[at as usize], branch.systems, branch.systems);
            for child in children.clone() {
                (low, high) = (add(low, child.low), add(high, child.high));
                (used, sure) = (used | child.used, sure | child.sure);
            }
            if self.graph.nodes[node].overlaps(self.lanes) && is_possible(low[0]) {
                // Between the corners, only one and the same lane bounds the slowest from below.
                let likeliest = children.clone().map(|lane| lane.low).max_by(|a, b| total(*a).total_cmp(&total(*b)));
                (low, high) =
                    (likeliest.unwrap_or(low), children.fold([0.0; 4], |most, lane| zip(most, lane.high, greater)));
            }
            self.totals.push((low, sure));
            if is_possible(low[0]) {
                let node = &mut self.nodes[node];
                (node.low, node.sure) = (zip(node.low, low, lesser), node.sure & sure);
                if total(high) < total(node.high) {
                    (node.high, node.used) = (high, used);
                }
            }
        }
    }

    /// Drops the branches that lose to one of the `rivals`, and gives the systems of those that stay.
    fn drop_losers(&mut self, paid: Systems, left: &mut Vec<u32>, rivals: [Corners; 2]) -> Systems {
        let ceilings = rivals.map(|rival| rival.map(|cost| lesser(1e200, cost * (1.0 + self.slack + 1e-11))));
        if let Some(root) = self.nodes.last_mut().filter(|root| is_possible(root.low[0])) {
            (root.outside, root.around) = ([0.0; 4], paid);
        }
        let (mut usable, mut first_kept) = (0, left.len());
        for position in (0..left.len()).rev() {
            let (at, (low, sure)) = (left[position], self.totals[position]);
            let (branch, node) = (&self.graph.branches[at as usize], self.owner(at));
            let (outside, sure) = (self.nodes[node].outside, sure | self.nodes[node].around);
            let through = add(outside, low);
            let loses = |toll: f64| ceilings.iter().any(|&ceiling| exceeds(add(through, [toll; 4]), ceiling));
            if loses(0.0) || loses(self.tolls.of(sure)) {
                continue;
            }
            let overlaps = self.graph.nodes[node].overlaps(self.lanes);
            for &child in self.graph.children_of(branch) {
                let child = &mut self.nodes[child as usize];
                let rest = if overlaps { outside } else { subtract(through, child.low) };
                (child.outside, child.around) = (zip(child.outside, rest, lesser), child.around & sure);
            }
            first_kept -= 1;
            (left[first_kept], usable) = (at, usable | branch.systems);
        }
        left.drain(..first_kept);
        usable
    }
}
