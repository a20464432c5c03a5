//! Finds the winner at every cell of a small tile, with SIMD.

use crate::algebra::corners::{greater, lesser};
use crate::algebra::{BLOCK, Block, WALL, is_possible};
use crate::optimizer::TIE;
use crate::optimizer::graph::{Branch, Graph, Lanes};

/// The mark of a cell where no plan can run.
pub(super) const NO_PLAN: u64 = u64::MAX;
/// The cells that stay in registers while a branch is added up.
const STRIP: usize = 16;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Strip {
    costs: [f64; STRIP],
    /// The winner's mark, or a mix of the marks that tie.
    marks: [u64; STRIP],
}

/// The scratch space of one thread.
#[derive(Default)]
pub(super) struct Leaf {
    /// By node.
    winners: Vec<Strip>,
}

impl Leaf {
    /// Gives a mark to each of the block's first `count` cells. Cells with the same mark have the same plan.
    #[inline(always)]
    pub fn mark(&mut self, graph: &Graph, block: &Block, count: usize, lanes: Lanes, marks: &mut [u64; BLOCK]) {
        self.winners.resize(graph.nodes.len(), Strip::default());
        for (strip, marks) in marks.as_chunks_mut::<STRIP>().0.iter_mut().enumerate().take(count.div_ceil(STRIP)) {
            for (at, node) in graph.nodes.iter().enumerate() {
                let (earlier, later) = self.winners.split_at_mut(at);
                let (best, branches) = (&mut later[0], &graph.branches[node.branches.range()]);
                *best = evaluate(graph, &branches[0], block, strip, earlier, node.overlaps(lanes));
                for branch in &branches[1..] {
                    let rival = evaluate(graph, branch, block, strip, earlier, false);
                    for cell in 0..STRIP {
                        let (cost, least) = (rival.costs[cell], lesser(WALL, best.costs[cell]));
                        let both = rival.marks[cell].wrapping_add(best.marks[cell]);
                        let kept = if cost <= least * (1.0 + TIE) { both ^ (both >> 29) } else { best.marks[cell] };
                        best.marks[cell] = if cost * (1.0 + TIE) < least { rival.marks[cell] } else { kept };
                        best.costs[cell] = lesser(least, cost);
                    }
                }
            }
            let root = &self.winners[graph.nodes.len() - 1];
            for (cell, mark) in marks.iter_mut().enumerate() {
                *mark = if is_possible(root.costs[cell]) { root.marks[cell] } else { NO_PLAN };
            }
        }
    }
}

#[inline(always)]
fn evaluate(graph: &Graph, branch: &Branch, block: &Block, strip: usize, nodes: &[Strip], at_once: bool) -> Strip {
    let (mut costs, mut marks) = ([branch.fixed; STRIP], [branch.mark; STRIP]);
    for term in graph.terms_of(branch) {
        let values = block.strip::<STRIP>(term.function, strip);
        for cell in 0..STRIP {
            costs[cell] += term.factor * values[cell];
        }
    }
    for &child in graph.children_of(branch) {
        let child = &nodes[child as usize];
        for cell in 0..STRIP {
            costs[cell] =
                if at_once { greater(costs[cell], child.costs[cell]) } else { costs[cell] + child.costs[cell] };
            marks[cell] = marks[cell].wrapping_add(child.marks[cell]);
        }
    }
    Strip { costs, marks }
}
