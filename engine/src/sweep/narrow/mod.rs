//! Drops the branches that provably lose everywhere in a tile, and folds settled decisions into their parents.

mod compare;
mod estimate;
mod prune;

use crate::algebra::corners::Corners;
use crate::algebra::{Algebra, Enclosure, FunctionId, Quantity, Tile, with_simd};
use crate::optimizer::Systems;
use crate::optimizer::graph::{Graph, Lanes, NodeId};
use crate::optimizer::startups::{Tolls, Usage};
use estimate::{Estimate, Unit};

const NO_SLOT: u32 = u32::MAX;

/// The plans that may still win in a tile.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub graph: Graph,
    /// The functions that its terms are made of, sorted.
    pub functions: Vec<FunctionId>,
    /// Whether the same plans tie for the win everywhere in the tile.
    pub is_settled: bool,
    /// Whether all of its plans can run everywhere in the tile.
    pub is_bounded: bool,
    /// Whether it has the steps alone, without start-ups. It is then neither settled nor bounded.
    pub is_open: bool,
}

impl Program {
    pub fn new(graph: Graph, algebra: &Algebra) -> Self {
        Self { functions: algebra.all_needed(&graph.terms), graph, ..Self::default() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Lost,
    Open,
    /// The reference, or equal to it everywhere.
    Level,
}

/// What keeps a dearer branch of an open program in the running: the start-ups that it may spare.
#[derive(Clone, Copy)]
struct Stakes<'s> {
    tolls: Tolls<'s>,
    usage: &'s Usage,
}

impl Stakes<'_> {
    /// By how much a branch of a node must lose to a plan on the `rival` systems.
    fn margin(&self, node: usize, branch: usize, rival: Systems) -> f64 {
        self.tolls.of_swap(self.usage.sure[branch], rival, self.usage.is_in_lane[node])
    }
}

/// The scratch space of one thread.
pub(crate) struct Narrower<'n> {
    algebra: &'n Algebra,
    lanes: Lanes,
    /// By function.
    enclosures: Vec<Enclosure>,
    units: Vec<Unit>,
    slots: Vec<u32>,
    positions: Vec<u32>,
    pub marks: Vec<bool>,
    /// By node.
    estimates: Vec<Estimate>,
    /// The systems of its reference plan, in an open program.
    used: Vec<Systems>,
    errors: Vec<f64>,
    slot_count: usize,
    outside: Vec<Corners>,
    readers: Vec<u32>,
    copies: Vec<NodeId>,
    /// By branch: the least that it costs above its node's reference.
    deficits: Vec<Corners>,
    standings: Vec<Standing>,
    /// By branch of the node at hand, the least that it costs.
    floors: Vec<Corners>,
    own_errors: Vec<f64>,
    open: Vec<usize>,
}

impl<'n> Narrower<'n> {
    pub fn new(algebra: &'n Algebra, lanes: Lanes) -> Self {
        Self {
            algebra,
            lanes,
            enclosures: vec![Enclosure::default(); algebra.len()],
            units: vec![Unit::default(); algebra.len()],
            slots: vec![NO_SLOT; algebra.len()],
            positions: vec![0; algebra.len()],
            marks: vec![false; algebra.len()],
            estimates: Vec::new(),
            used: Vec::new(),
            errors: Vec::new(),
            slot_count: 0,
            outside: Vec::new(),
            readers: Vec::new(),
            copies: Vec::new(),
            deficits: Vec::new(),
            standings: Vec::new(),
            floors: Vec::new(),
            own_errors: Vec::new(),
            open: Vec::new(),
        }
    }

    /// Bounds on a term of the program that was narrowed last.
    pub fn enclosure(&self, term: Quantity) -> Enclosure {
        self.enclosures[term.function as usize].scaled(term.factor)
    }

    /// A program with the same winners in `tile`, once they have paid their `tolls`.
    pub fn narrow(&mut self, program: &Program, tile: Tile, tolls: Tolls) -> Program {
        let usage = (tolls.contested != 0).then(|| Usage::of(&program.graph));
        let stakes = usage.as_ref().map(|usage| Stakes { tolls, usage });
        with_simd(
            #[inline(always)]
            || {
                let graph = &program.graph;
                self.enclose(program, tile);
                self.compare(graph, stakes);
                if self.estimates.last().is_none_or(|root| root.is_dead()) {
                    return Program { is_settled: true, ..Program::default() };
                }
                let is_level = self.drop_from_outside(graph, stakes);
                let graph = self.fold(graph);
                let functions = self.algebra.needed(&graph.terms, &program.functions, &mut self.marks);
                let is_bounded = graph.terms.iter().all(|term| self.enclosures[term.function as usize].is_known());
                Program { graph, functions, is_settled: is_level && is_bounded, is_bounded, is_open: false }
            },
        )
    }
}
