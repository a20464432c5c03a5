//! Finds the winner at every cell of a small tile, with SIMD.

use crate::algebra::{BLOCK, Block, WALL, greater, is_possible, lesser};
use crate::optimizer::TIE;
use crate::optimizer::graph::{Branch, Graph, Lanes};

/// The mark of a cell where no plan can run.
pub(super) const NO_PLAN: u64 = u64::MAX;

#[derive(Clone)]
struct Cells {
    costs: [f64; BLOCK],
    /// The winner's mark, or a mix of the marks that tie.
    marks: [u64; BLOCK],
}

const BLANK: Cells = Cells { costs: [0.0; BLOCK], marks: [0; BLOCK] };

/// The scratch space of one thread.
pub(super) struct Leaf {
    /// By node.
    winners: Vec<Cells>,
    rival: Cells,
}

impl Leaf {
    pub fn new() -> Self {
        Self { winners: Vec::new(), rival: BLANK }
    }

    /// A mark for each of the block's `count` cells. Cells with the same mark have the same plan.
    #[inline(always)]
    pub fn marks(&mut self, graph: &Graph, block: &Block, count: usize, lanes: Lanes) -> &[u64] {
        if self.winners.len() < graph.nodes.len() {
            self.winners.resize(graph.nodes.len(), BLANK);
        }
        for (at, node) in graph.nodes.iter().enumerate() {
            let (earlier, later) = self.winners.split_at_mut(at);
            let (best, branches) = (&mut later[0], &graph.branches[node.branches.range()]);
            evaluate(graph, &branches[0], block, earlier, node.is_parallel && lanes == Lanes::Slowest, count, best);
            for branch in &branches[1..] {
                evaluate(graph, branch, block, earlier, false, count, &mut self.rival);
                for cell in 0..count.min(BLOCK) {
                    let (cost, least) = (self.rival.costs[cell], best.costs[cell]);
                    let both = self.rival.marks[cell].wrapping_add(best.marks[cell]);
                    let kept = if cost <= least * (1.0 + TIE) { both ^ (both >> 29) } else { best.marks[cell] };
                    best.marks[cell] = if cost * (1.0 + TIE) < least { self.rival.marks[cell] } else { kept };
                    best.costs[cell] = lesser(lesser(WALL, least), cost);
                }
            }
        }
        let root = &mut self.winners[graph.nodes.len() - 1];
        for (mark, &cost) in root.marks[..count].iter_mut().zip(&root.costs) {
            *mark = if is_possible(cost) { *mark } else { NO_PLAN };
        }
        &root.marks[..count]
    }
}

#[inline(always)]
fn evaluate(
    graph: &Graph,
    branch: &Branch,
    block: &Block,
    nodes: &[Cells],
    at_once: bool,
    count: usize,
    out: &mut Cells,
) {
    let (costs, marks) = (&mut out.costs[..count], &mut out.marks[..count]);
    block.sum(branch.fixed, graph.terms_of(branch), costs);
    marks.fill(branch.mark);
    for child in graph.children_of(branch).iter().map(|&child| &nodes[child as usize]) {
        if at_once {
            costs.iter_mut().zip(&child.costs).for_each(|(cost, lane)| *cost = greater(*cost, *lane));
        } else {
            costs.iter_mut().zip(&child.costs).for_each(|(cost, more)| *cost += more);
        }
        marks.iter_mut().zip(&child.marks).for_each(|(mark, more)| *mark = mark.wrapping_add(*more));
    }
}
