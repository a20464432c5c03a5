//! The cheapest plan of a graph. Ties go to fewer systems, then to names.

use super::choices::Decision;
use super::graph::{Graph, Lanes};
use super::{Systems, TIE, tie_order};
use crate::algebra::is_possible;

/// The most sets of systems that are kept for one tied node.
const MAX_SETS: usize = 256;

impl Graph {
    /// The decisions of the cheapest plan, if any can run, given each branch's own cost.
    pub fn cheapest(&self, own: &[f64], lanes: Lanes) -> Option<Vec<Decision>> {
        let inside = self.inside(own, lanes);
        inside.last().filter(|&&cost| is_possible(cost))?;
        let tight = |at: usize| {
            let (node, inside) = (&self.nodes[at], &inside);
            node.branches.range().filter(move |&branch| {
                self.total(node, branch, own, inside, lanes) <= inside[at] + inside[at].abs() * TIE
            })
        };
        let (mut decisions, mut is_tied) = (Vec::new(), false);
        self.walk(
            |node| {
                let mut branches = tight(node);
                let first = branches.next().unwrap_or(self.nodes[node].branches.start as usize);
                is_tied |= branches.next().is_some();
                first
            },
            |branch| decisions.extend_from_slice(self.decisions_of(&self.branches[branch])),
        );
        if !is_tied {
            return Some(decisions);
        }
        let mut tied = vec![Vec::new(); self.nodes.len()];
        let mut is_reached = vec![false; self.nodes.len()];
        is_reached[self.nodes.len() - 1] = true;
        for node in (0..self.nodes.len()).rev() {
            if is_reached[node] {
                tied[node] = tight(node).collect();
                let children = tied[node].iter().flat_map(|&branch| self.children_of(&self.branches[branch]));
                children.for_each(|&child| is_reached[child as usize] = true);
            }
        }
        self.first_by_name(&tied, self.fewest_systems(&tied))
    }

    fn fewest_systems(&self, tied: &[Vec<usize>]) -> Systems {
        let mut sets: Vec<Vec<Systems>> = Vec::with_capacity(tied.len());
        for branches in tied {
            let of_branch = |&branch: &usize| {
                let branch = &self.branches[branch];
                self.children_of(branch).iter().fold(vec![branch.systems], |so_far, &child| {
                    minimal(
                        so_far.iter().flat_map(|set| sets[child as usize].iter().map(move |more| set | more)).collect(),
                    )
                })
            };
            sets.push(minimal(branches.iter().flat_map(of_branch).collect()));
        }
        sets.last().and_then(|root| root.first()).copied().unwrap_or(Systems::MAX)
    }

    fn first_by_name(&self, tied: &[Vec<usize>], allowed: Systems) -> Option<Vec<Decision>> {
        let mut firsts: Vec<Option<Vec<Decision>>> = Vec::with_capacity(tied.len());
        for branches in tied {
            let of_branch = |&branch: &usize| {
                let branch = Some(&self.branches[branch]).filter(|branch| branch.systems & !allowed == 0)?;
                let mut decisions = self.decisions_of(branch).to_vec();
                for &child in self.children_of(branch) {
                    decisions.extend_from_slice(firsts[child as usize].as_ref()?);
                }
                decisions.sort();
                Some(decisions)
            };
            firsts.push(branches.iter().filter_map(of_branch).min());
        }
        firsts.pop().flatten()
    }
}

/// The sets that hold no other, in the order of ties.
fn minimal(mut sets: Vec<Systems>) -> Vec<Systems> {
    sets.sort_unstable_by_key(|&set| tie_order(set));
    let mut kept: Vec<Systems> = Vec::new();
    for set in sets {
        if kept.len() < MAX_SETS && kept.iter().all(|smaller| smaller & !set != 0) {
            kept.push(set);
        }
    }
    kept
}
