//! Drops the branches that provably lose everywhere in a tile, and folds settled decisions into their parents.
//!
//! Each node gets a reference: a bilinear function that it cannot exceed, give or take one error term for each curved
//! function. Branches are compared through their differences from it, in which the terms that they share cancel.

use crate::algebra::{Algebra, Corners, Enclosure, FunctionId, Tile, greater, is_possible, lesser, with_simd, zip};
use crate::optimizer::TIE;
use crate::optimizer::graph::{Branch, Graph, Lanes, NodeId};

/// The most error terms over all nodes. Past it, the later functions' errors no longer cancel.
const MAX_ERROR_TERMS: usize = 1 << 19;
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
}

impl Program {
    pub fn new(graph: Graph, algebra: &Algebra) -> Self {
        Self { functions: algebra.all_needed(&graph.terms), graph, ..Self::default() }
    }
}

/// A node's or a branch's cost lies between `reference + gain` and `reference`, give or take its error.
/// All parts add up, four lanes at a time.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Estimate {
    reference: Corners,
    /// Never above 0.
    gain: Corners,
    doubts: Doubts,
}

/// The sum of the error terms' sizes, that of the errors which have no term, and the count of costs with no bound.
type Doubts = [f64; 4];

impl Estimate {
    #[inline(always)]
    fn error(&self) -> f64 {
        self.doubts[0]
    }

    /// It may be impossible somewhere, so the reference is no upper bound.
    #[inline(always)]
    fn is_unsure(&self) -> bool {
        self.doubts[2] > 0.0
    }

    #[inline(always)]
    fn is_dead(&self) -> bool {
        !is_possible(self.reference[0])
    }
}

/// What one unit of a function adds to an estimate.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Unit {
    corners: Corners,
    doubts: Doubts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Lost,
    Open,
    /// The reference, or equal to it everywhere.
    Level,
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

#[inline(always)]
fn add(a: Corners, b: Corners) -> Corners {
    zip(a, b, |a, b| a + b)
}

#[inline(always)]
fn subtract(a: Corners, b: Corners) -> Corners {
    zip(a, b, |a, b| a - b)
}

#[inline(always)]
fn exceeds(a: Corners, b: Corners) -> bool {
    (a[0] > b[0]) & (a[1] > b[1]) & (a[2] > b[2]) & (a[3] > b[3])
}

#[inline(always)]
fn tolerance(reference: Corners) -> Corners {
    reference.map(|corner| corner.abs() * TIE)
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

    /// A program with the same winners in `tile`.
    pub fn narrow(&mut self, program: &Program, tile: Tile) -> Program {
        with_simd(
            #[inline(always)]
            || {
                let graph = &program.graph;
                self.enclose(program, tile);
                self.compare(graph);
                if self.estimates.last().is_none_or(|root| root.is_dead()) {
                    return Program { is_settled: true, ..Program::default() };
                }
                let is_level = self.drop_from_outside(graph);
                let graph = self.fold(graph);
                let functions = self.algebra.needed(&graph.terms, &program.functions, &mut self.marks);
                let is_bounded = graph.terms.iter().all(|term| self.enclosures[term.function as usize].is_known());
                Program { graph, functions, is_settled: is_level && is_bounded, is_bounded }
            },
        )
    }

    #[inline(always)]
    fn enclose(&mut self, program: &Program, tile: Tile) {
        self.algebra.enclose(&program.functions, tile, &mut self.enclosures);
        let room = (MAX_ERROR_TERMS / program.graph.nodes.len().max(1)).max(8) as u32;
        let mut count = 0;
        for &id in &program.functions {
            let enclosure = &self.enclosures[id as usize];
            let has_slot = enclosure.radius > 0.0 && enclosure.is_known() && count < room;
            self.slots[id as usize] = if has_slot { count } else { NO_SLOT };
            count += u32::from(has_slot);
            self.units[id as usize] = match (enclosure.is_known(), has_slot) {
                // A cost that cannot be bounded is still not negative.
                (false, _) => Unit { corners: [0.0; 4], doubts: [0.0, 0.0, 1.0, 0.0] },
                (true, true) => Unit { corners: enclosure.corners, doubts: [enclosure.radius, 0.0, 0.0, 0.0] },
                (true, false) => Unit { corners: enclosure.corners, doubts: [0.0, enclosure.radius, 0.0, 0.0] },
            };
        }
        self.slot_count = (count as usize).next_multiple_of(4);
        self.own_errors.resize(self.slot_count, 0.0);
    }

    #[inline(always)]
    fn estimate(&self, graph: &Graph, branch: &Branch) -> Estimate {
        let (mut reference, mut doubts) = ([branch.fixed; 4], [0.0; 4]);
        for term in graph.terms_of(branch) {
            let unit = &self.units[term.function as usize];
            reference = zip(reference, unit.corners, |sum, corner| sum + term.factor * corner);
            doubts = zip(doubts, unit.doubts, |sum, doubt| sum + term.factor.abs() * doubt);
        }
        let mut estimate = Estimate { reference: add(reference, [doubts[1]; 4]), gain: [-2.0 * doubts[1]; 4], doubts };
        for &child in graph.children_of(branch) {
            let child = &self.estimates[child as usize];
            estimate.reference = add(estimate.reference, child.reference);
            estimate.gain = add(estimate.gain, child.gain);
            estimate.doubts = add(estimate.doubts, child.doubts);
        }
        estimate
    }

    /// Sets `own_errors` to a branch's error terms.
    #[inline(always)]
    fn gather_errors(&mut self, graph: &Graph, branch: &Branch) {
        let own = self.own_errors.as_chunks_mut::<4>().0;
        let mut children = graph
            .children_of(branch)
            .iter()
            .map(|&child| self.errors[child as usize * self.slot_count..].as_chunks::<4>().0);
        match children.next() {
            Some(first) => own.iter_mut().zip(first).for_each(|(own, first)| *own = add(*first, [0.0; 4])),
            None => own.fill([0.0; 4]),
        }
        for child in children {
            own.iter_mut().zip(child).for_each(|(own, more)| *own = add(*own, *more));
        }
        for term in graph.terms_of(branch) {
            if let Some(own) = self.own_errors.get_mut(self.slots[term.function as usize] as usize) {
                *own += term.factor * self.enclosures[term.function as usize].radius;
            }
        }
    }

    /// The size of the error terms that `own_errors` and a node's do not share.
    #[inline(always)]
    fn unshared_error(&self, node: usize) -> f64 {
        let pairs =
            self.own_errors.as_chunks::<4>().0.iter().zip(self.errors[node * self.slot_count..].as_chunks::<4>().0);
        let [a, b, c, d] = pairs.fold([0.0; 4], |sum, (own, other)| add(sum, subtract(*own, *other).map(f64::abs)));
        (a + b) + (c + d)
    }

    /// Estimates every node, children first, and marks the branches that lose to their node's reference.
    #[inline(always)]
    fn compare(&mut self, graph: &Graph) {
        self.estimates.clear();
        self.errors.resize(self.errors.len().max(graph.nodes.len() * self.slot_count), 0.0);
        self.deficits.resize(graph.branches.len().max(self.deficits.len()), [0.0; 4]);
        self.standings.clear();
        self.standings.resize(graph.branches.len(), Standing::Lost);
        for (at, node) in graph.nodes.iter().enumerate() {
            let (first, branches) = (node.branches.start as usize, &graph.branches[node.branches.range()]);
            if self.floors.len() < branches.len() {
                self.floors.resize(branches.len(), [0.0; 4]);
            }
            let (mut chosen, mut least) = (0, f64::INFINITY);
            for (position, branch) in branches.iter().enumerate().filter(|_| branches.len() > 1) {
                let estimate = self.estimate(graph, branch);
                let [a, b, c, d] = estimate.reference;
                let size = (a + b) + (c + d);
                let rank = if estimate.is_unsure() { (size + 1.0) * 1e40 } else { size };
                (chosen, least) = if rank < least { (position, rank) } else { (chosen, least) };
                self.floors[position] = subtract(add(estimate.reference, estimate.gain), [estimate.error(); 4]);
            }
            let mut estimate = self.estimate(graph, &branches[chosen]);
            self.gather_errors(graph, &branches[chosen]);
            if node.is_parallel && self.lanes == Lanes::Slowest && !estimate.is_dead() {
                estimate = Estimate { doubts: estimate.doubts, ..self.slowest(graph.children_of(&branches[0])) };
            }
            let own = self.errors[at * self.slot_count..].as_chunks_mut::<4>().0.iter_mut();
            own.zip(self.own_errors.as_chunks::<4>().0).for_each(|(kept, own)| *kept = add(*own, [0.0; 4]));
            (self.deficits[first + chosen], self.standings[first + chosen]) = (estimate.gain, Standing::Level);
            let (margin, is_exact) = (tolerance(estimate.reference), estimate.gain == [0.0; 4]);
            let ceiling =
                add(add(estimate.reference, margin), [if estimate.is_unsure() { 1e200 } else { estimate.error() }; 4]);
            for (position, branch) in branches.iter().enumerate() {
                if position == chosen
                    || exceeds(self.floors[position], ceiling)
                    || !is_possible(self.floors[position][0])
                {
                    continue;
                }
                let rival = self.estimate(graph, branch);
                self.gather_errors(graph, branch);
                let error = self.unshared_error(at);
                let lead = subtract(add(rival.reference, rival.gain), estimate.reference);
                let deficit = subtract(lead, [error; 4]);
                if exceeds(deficit, margin) && !estimate.is_unsure() {
                    continue;
                }
                if is_exact
                    && rival.gain == [0.0; 4]
                    && lead.iter().zip(margin).all(|(lead, margin)| lead.abs() + error <= margin)
                {
                    (self.deficits[first + position], self.standings[first + position]) = ([0.0; 4], Standing::Level);
                } else {
                    (self.deficits[first + position], self.standings[first + position]) = (deficit, Standing::Open);
                    estimate.gain = zip(estimate.gain, deficit, lesser);
                }
            }
            self.estimates.push(estimate);
        }
    }

    /// Estimates the slowest of some lanes, and sets `own_errors` to its error terms.
    fn slowest(&mut self, lanes: &[NodeId]) -> Estimate {
        let total = |&&lane: &&NodeId| self.estimates[lane as usize].reference.iter().sum::<f64>();
        let likeliest = lanes.iter().max_by(|a, b| total(a).total_cmp(&total(b))).map_or(0, |&lane| lane as usize);
        let mut estimate = self.estimates[likeliest];
        self.own_errors.copy_from_slice(&self.errors[likeliest * self.slot_count..][..self.slot_count]);
        let mut overtaken = [0.0; 4];
        for &lane in lanes {
            let lead = subtract(self.estimates[lane as usize].reference, estimate.reference);
            let lead = add(lead, [self.unshared_error(lane as usize); 4]);
            overtaken = zip(
                overtaken,
                zip(lead, tolerance(estimate.reference), |lead, margin| if lead > margin / 4.0 { lead } else { 0.0 }),
                greater,
            );
        }
        estimate.reference = add(estimate.reference, overtaken);
        estimate.gain = subtract(estimate.gain, overtaken);
        estimate
    }

    /// Marks the branches whose best whole plan loses, and counts each node's readers. Says whether every choice that
    /// is left is a tie.
    #[inline(always)]
    fn drop_from_outside(&mut self, graph: &Graph) -> bool {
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
                if self.standings[branch] == Standing::Lost || exceeds(through, margin) {
                    self.standings[branch] = Standing::Lost;
                    continue;
                }
                survivors += 1;
                is_level &= self.standings[branch] == Standing::Level;
                for &child in graph.children_of(&graph.branches[branch]) {
                    let (child, estimate) = (child as usize, &self.estimates[child as usize]);
                    // A lane takes its own fastest way, whether or not it is the slowest lane.
                    let is_lane = node.is_parallel && self.lanes == Lanes::Slowest;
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
    fn fold(&mut self, graph: &Graph) -> Graph {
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
