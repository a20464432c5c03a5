//! Keeps the branches that may still win, from the root down, and folds the settled ones.

use super::estimate::{Estimate, tolerance};
use super::{Narrower, Stakes, Standing};
use crate::algebra::corners::{add, exceeds, lesser, subtract, zip};
use crate::optimizer::Systems;
use crate::optimizer::graph::Graph;

impl Narrower<'_> {
    /// Marks the branches whose best whole plan loses, and counts each node's readers. Says whether every choice that
    /// is left is a tie.
    #[inline(always)]
    pub(super) fn drop_from_outside(&mut self, graph: &Graph, stakes: Option<Stakes>) -> bool {
        let root = graph.nodes.len() - 1;
        let start = |estimate: &Estimate| [if estimate.is_unsure() { f64::NEG_INFINITY } else { 0.0 }; 4];
        self.outside.clear();
        self.outside.resize(root, [f64::INFINITY; 4]);
        self.outside.push(start(&self.estimates[root]));
        self.readers.clear();
        self.readers.resize(root, 0);
        self.readers.push(2);
        let margin = tolerance(self.estimates[root].reference).map(|margin| 2.0 * margin);
        let (mut has_choice, mut is_level) = (false, true);
        for (at, node) in graph.nodes.iter().enumerate().rev() {
            if self.readers[at] == 0 {
                continue;
            }
            // Rounding must not cost a node the branch that made its parent survive.
            let outside = self.outside[at];
            let best = add(outside, self.estimates[at].gain);
            let margin = if exceeds(best, margin) { add(best, margin) } else { margin };
            let mut survivors = 0;
            for branch in node.branches.range() {
                let through = add(outside, self.deficits[branch]);
                // In a lane, the rival is that lane's own reference, which may be on any systems.
                let rival = |stakes: Stakes| if stakes.usage.is_in_lane[at] { Systems::MAX } else { self.used[root] };
                let toll = [stakes.map_or(0.0, |stakes| stakes.margin(at, branch, rival(stakes))); 4];
                if self.standings[branch] == Standing::Lost || exceeds(through, add(margin, toll)) {
                    self.standings[branch] = Standing::Lost;
                    continue;
                }
                survivors += 1;
                is_level &= self.standings[branch] == Standing::Level;
                for &child in graph.children_of(&graph.branches[branch]) {
                    let (child, estimate) = (child as usize, &self.estimates[child as usize]);
                    // A lane takes its own fastest way, whether or not it is the slowest lane.
                    let is_lane = node.overlaps(self.lanes);
                    self.outside[child] = zip(
                        self.outside[child],
                        if is_lane { start(estimate) } else { subtract(through, estimate.gain) },
                        lesser,
                    );
                    self.readers[child] += 1 + u32::from(node.is_parallel);
                }
            }
            has_choice |= survivors > 1;
            // Only a plain node with one branch and one reader is folded into that reader.
            self.readers[at] += u32::from(survivors > 1 || node.is_parallel);
        }
        is_level || !has_choice
    }

    #[inline(always)]
    pub(super) fn fold(&mut self, graph: &Graph) -> Graph {
        let room = |length: usize| length.min(1024);
        let mut folded = Graph {
            nodes: Vec::with_capacity(room(graph.nodes.len())),
            branches: Vec::with_capacity(room(graph.branches.len())),
            terms: Vec::with_capacity(room(graph.terms.len())),
            children: Vec::with_capacity(room(graph.children.len())),
            decisions: Vec::with_capacity(room(graph.decisions.len())),
        };
        self.copies.resize(graph.nodes.len().max(self.copies.len()), 0);
        for (at, node) in graph.nodes.iter().enumerate() {
            if self.readers[at] < 2 {
                continue;
            }
            for branch in node.branches.range() {
                if self.standings[branch] != Standing::Lost {
                    self.fold_branch(graph, branch, &mut folded);
                }
            }
            self.copies[at] = folded.close_node(node.is_parallel);
        }
        folded
    }

    #[inline(always)]
    fn fold_branch(&mut self, graph: &Graph, branch: usize, folded: &mut Graph) {
        let mut whole = *folded.open_branch();
        self.open.push(branch);
        while let Some(part) = self.open.pop() {
            let part = &graph.branches[part];
            whole.fixed += part.fixed;
            whole.systems |= part.systems;
            whole.mark = whole.mark.wrapping_add(part.mark);
            match graph.decisions_of(part) {
                [] => {}
                [only] => folded.decisions.push(*only),
                many => folded.decisions.extend_from_slice(many),
            }
            for term in
                graph.terms_of(part).iter().filter(|term| self.enclosures[term.function as usize].range != [0.0; 2])
            {
                let position = &mut self.positions[term.function as usize];
                match folded
                    .terms
                    .get_mut(*position as usize)
                    .filter(|like| *position >= whole.terms.start && like.function == term.function)
                {
                    Some(like) => like.factor += term.factor,
                    None => {
                        *position = folded.terms.len() as u32;
                        folded.terms.push(*term);
                    }
                }
            }
            for &child in graph.children_of(part) {
                if self.readers[child as usize] < 2 {
                    self.open.extend(
                        graph.nodes[child as usize]
                            .branches
                            .range()
                            .find(|&only| self.standings[only] != Standing::Lost),
                    );
                } else {
                    folded.children.push(self.copies[child as usize]);
                }
            }
        }
        whole.terms.end = folded.terms.len() as u32;
        whole.children.end = folded.children.len() as u32;
        whole.decisions.end = folded.decisions.len() as u32;
        *folded.last_branch() = whole;
    }
}
