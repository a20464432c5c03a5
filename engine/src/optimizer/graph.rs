//! All plans at once: a node is a partial problem, and costs as much as the cheapest of its branches.

use std::ops::Range;

use super::Systems;
use super::choices::Decision;
use crate::algebra::{Cost, Quantity, WALL};

pub(crate) type NodeId = u32;
/// In place of a node: nothing is left to pay or decide.
pub(crate) const SETTLED: NodeId = u32::MAX - 1;
/// In place of a node: no plan can do this.
pub(crate) const IMPOSSIBLE: NodeId = u32::MAX;

/// The most branches of a graph, which keeps a search within about a gigabyte.
pub(crate) const MAX_BRANCHES: usize = 5_000_000;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn empty_at(position: usize) -> Self {
        Self { start: position as u32, end: position as u32 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub branches: Span,
    /// Its one branch costs nothing itself, and its children are lanes that run at once.
    pub is_parallel: bool,
}

impl Node {
    /// Whether it costs as much as its slowest child, and not as all of them.
    #[inline(always)]
    pub fn overlaps(&self, lanes: Lanes) -> bool {
        self.is_parallel && lanes == Lanes::Slowest
    }
}

/// One way to solve a node: its own cost and decisions, and the nodes that it leaves to solve.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    pub fixed: f64,
    pub terms: Span,
    pub children: Span,
    pub decisions: Span,
    /// The systems that its own decisions use.
    pub systems: Systems,
    /// The sum of its own decisions' marks.
    pub mark: u64,
}

/// How the lanes of a parallel node add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lanes {
    /// As time does.
    Slowest,
    /// As money does.
    Sum,
}

/// Children come before their parents, and the root is last. With no nodes, no plan can run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    pub nodes: Vec<Node>,
    pub branches: Vec<Branch>,
    pub terms: Vec<Quantity>,
    pub children: Vec<NodeId>,
    pub decisions: Vec<Decision>,
}

impl Graph {
    #[inline]
    pub fn terms_of(&self, branch: &Branch) -> &[Quantity] {
        &self.terms[branch.terms.range()]
    }

    #[inline]
    pub fn children_of(&self, branch: &Branch) -> &[NodeId] {
        &self.children[branch.children.range()]
    }

    #[inline]
    pub fn decisions_of(&self, branch: &Branch) -> &[Decision] {
        &self.decisions[branch.decisions.range()]
    }

    /// The systems that it uses anywhere.
    pub fn systems(&self) -> Systems {
        self.branches.iter().fold(0, |systems, branch| systems | branch.systems)
    }

    /// Starts a branch of the next node. The methods named `add_…` extend it.
    #[inline]
    pub fn open_branch(&mut self) -> &mut Branch {
        self.branches.push_mut(Branch {
            fixed: 0.0,
            terms: Span::empty_at(self.terms.len()),
            children: Span::empty_at(self.children.len()),
            decisions: Span::empty_at(self.decisions.len()),
            systems: 0,
            mark: 0,
        })
    }

    #[inline]
    pub fn last_branch(&mut self) -> &mut Branch {
        let last = self.branches.len() - 1;
        &mut self.branches[last]
    }

    pub fn add_cost(&mut self, cost: &Cost) {
        self.terms.extend_from_slice(&cost.terms);
        let branch = self.last_branch();
        branch.fixed += cost.fixed;
        branch.terms.end += cost.terms.len() as u32;
    }

    pub fn add_decision(&mut self, decision: Decision, systems: Systems) {
        self.decisions.push(decision);
        let branch = self.last_branch();
        branch.decisions.end += 1;
        branch.systems |= systems;
        branch.mark = branch.mark.wrapping_add(decision.mark());
    }

    #[inline]
    pub fn add_child(&mut self, child: NodeId) {
        self.children.push(child);
        self.last_branch().children.end += 1;
    }

    /// Adds a node as a child, or as a copy if it leaves nothing to decide.
    #[inline]
    pub fn add_part(&mut self, part: NodeId) {
        if part == SETTLED {
            return;
        }
        let [only] = self.branches[self.nodes[part as usize].branches.range()] else { return self.add_child(part) };
        if !only.children.range().is_empty() || only.decisions.range().len() > 2 {
            return self.add_child(part);
        }
        self.terms.extend_from_within(only.terms.range());
        self.decisions.extend_from_within(only.decisions.range());
        let (terms, decisions) = (self.terms.len() as u32, self.decisions.len() as u32);
        let branch = self.last_branch();
        branch.fixed += only.fixed;
        (branch.terms.end, branch.decisions.end) = (terms, decisions);
        branch.systems |= only.systems;
        branch.mark = branch.mark.wrapping_add(only.mark);
    }

    /// Adds a branch made of `parts`, unless one of them is impossible.
    #[inline]
    pub fn branch_of(&mut self, parts: &[NodeId]) {
        if !parts.contains(&IMPOSSIBLE) {
            self.open_branch();
            parts.iter().for_each(|&part| self.add_part(part));
        }
    }

    /// Makes a node of the branches opened since the last one.
    #[inline]
    pub fn close_node(&mut self, is_parallel: bool) -> NodeId {
        let branches =
            Span { start: self.nodes.last().map_or(0, |node| node.branches.end), end: self.branches.len() as u32 };
        if branches.start == branches.end {
            return IMPOSSIBLE;
        }
        self.nodes.push(Node { branches, is_parallel });
        self.nodes.len() as NodeId - 1
    }

    /// The node that pays for all of `parts`.
    pub fn sum(&mut self, parts: &[NodeId]) -> NodeId {
        let mut open = parts.iter().filter(|&&part| part != SETTLED);
        match (open.next(), open.next()) {
            (only, None) => only.copied().unwrap_or(SETTLED),
            _ => {
                self.branch_of(parts);
                self.close_node(false)
            }
        }
    }

    /// The node that runs `lanes` at once.
    pub fn at_once(&mut self, lanes: &[NodeId]) -> NodeId {
        if lanes.contains(&IMPOSSIBLE) || lanes.iter().filter(|&&lane| lane != SETTLED).count() < 2 {
            return self.sum(lanes);
        }
        self.open_branch();
        lanes.iter().filter(|&&lane| lane != SETTLED).for_each(|&lane| self.add_child(lane));
        self.close_node(true)
    }

    /// Appends the part of `source` under `root` that takes only the `admitted` branches, and gives its root.
    /// The two must hold the same terms and decisions.
    pub fn append(&mut self, source: &Graph, root: NodeId, admitted: impl Fn(usize, &Branch) -> bool) -> NodeId {
        if root >= SETTLED {
            return root;
        }
        let nodes = &source.nodes[..=root as usize];
        let own = |node: &Node| {
            node.branches
                .range()
                .zip(&source.branches[node.branches.range()])
                .filter(|(at, branch)| admitted(*at, branch))
                .map(|(_, branch)| branch)
        };
        let mut copies = vec![IMPOSSIBLE; nodes.len()];
        copies[root as usize] = SETTLED;
        for (at, node) in nodes.iter().enumerate().rev() {
            if copies[at] == SETTLED {
                own(node)
                    .flat_map(|branch| source.children_of(branch))
                    .for_each(|&child| copies[child as usize] = SETTLED);
            }
        }
        for (at, node) in nodes.iter().enumerate() {
            if copies[at] == IMPOSSIBLE {
                continue;
            }
            for branch in own(node) {
                let children = source.children_of(branch).iter().map(|&child| copies[child as usize]);
                if children.clone().all(|child| child != IMPOSSIBLE) {
                    let start = self.children.len() as u32;
                    self.children.extend(children);
                    self.branches.push(Branch { children: Span { start, end: self.children.len() as u32 }, ..*branch });
                }
            }
            copies[at] = self.close_node(node.is_parallel);
        }
        copies[root as usize]
    }

    /// Each branch's own cost, given the values of all functions.
    pub fn own_costs(&self, functions: &[f64]) -> Vec<f64> {
        let cost =
            |branch: &Branch| self.terms_of(branch).iter().fold(branch.fixed, |sum, term| sum + term.value(functions));
        // NaN counts as a wall too.
        self.branches.iter().map(|branch| cost(branch).min(WALL)).collect()
    }

    /// The least that a branch costs with its children.
    #[inline]
    pub fn total(&self, node: &Node, branch: usize, own: &[f64], inside: &[f64], lanes: Lanes) -> f64 {
        let children = self.children_of(&self.branches[branch]).iter().map(|&child| inside[child as usize]);
        if node.overlaps(lanes) {
            children.fold(0.0, f64::max)
        } else {
            children.fold(own[branch], |sum, child| sum + child)
        }
    }

    /// The least that each node costs.
    pub fn inside(&self, own: &[f64], lanes: Lanes) -> Vec<f64> {
        let mut inside = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let totals = node.branches.range().map(|branch| self.total(node, branch, own, &inside, lanes));
            inside.push(totals.fold(WALL, |least, total| if total < least { total } else { least }));
        }
        inside
    }

    /// For each node, a lower bound on what the rest of a plan through it costs.
    pub fn outside(&self, own: &[f64], inside: &[f64], lanes: Lanes) -> Vec<f64> {
        let (mut outside, mut later) = (vec![WALL; self.nodes.len()], Vec::new());
        if let Some(root) = outside.last_mut() {
            *root = 0.0;
        }
        for (at, node) in self.nodes.iter().enumerate().rev() {
            let overlaps = node.overlaps(lanes);
            for branch in node.branches.range() {
                let children = self.children_of(&self.branches[branch]);
                let share = |child: NodeId| if overlaps { 0.0 } else { inside[child as usize] };
                // Subtracting a child from the total would lose small costs.
                sums_after(children.iter().map(|&child| share(child)), &mut later);
                let mut earlier = outside[at] + own[branch];
                for (&child, later) in children.iter().zip(&later) {
                    outside[child as usize] = outside[child as usize].min(earlier + later);
                    earlier += share(child);
                }
            }
        }
        outside
    }

    /// Visits the branches of one plan, which takes the branch that `pick` gives at each node.
    pub fn walk(&self, mut pick: impl FnMut(usize) -> usize, mut visit: impl FnMut(usize)) {
        let mut open = Vec::from_iter(self.nodes.len().checked_sub(1));
        while let Some(node) = open.pop() {
            let branch = pick(node);
            visit(branch);
            open.extend(self.children_of(&self.branches[branch]).iter().map(|&child| child as usize));
        }
    }
}

/// Sets `sums` to, for each of the `costs`, the sum of those after it.
#[inline]
pub(super) fn sums_after(costs: impl DoubleEndedIterator<Item = f64>, sums: &mut Vec<f64>) {
    sums.clear();
    sums.extend(costs.rev().scan(0.0, |sum, cost| Some(std::mem::replace(sum, *sum + cost))));
    sums.reverse();
}
