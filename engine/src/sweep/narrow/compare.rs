//! Compares each node's branches, children first.
//!
//! Each node gets a reference: a bilinear function that it cannot exceed, give or take one error term for each curved
//! function. Branches are compared through their differences from it, in which the terms that they share cancel.

use super::estimate::{Estimate, Unit, tolerance};
use super::{NO_SLOT, Narrower, Program, Stakes, Standing};
use crate::algebra::corners::{add, exceeds, greater, lesser, subtract, total, zip};
use crate::algebra::{Tile, is_possible};
use crate::optimizer::graph::{Branch, Graph, NodeId};

/// The most error terms over all nodes. Past it, the later functions' errors no longer cancel.
const MAX_ERROR_TERMS: usize = 1 << 19;

impl Narrower<'_> {
    #[inline(always)]
    pub(super) fn enclose(&mut self, program: &Program, tile: Tile) {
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
        total(pairs.fold([0.0; 4], |sum, (own, other)| add(sum, subtract(*own, *other).map(f64::abs))))
    }

    /// Estimates every node, children first, and marks the branches that lose to their node's reference.
    #[inline(always)]
    pub(super) fn compare(&mut self, graph: &Graph, stakes: Option<Stakes>) {
        self.estimates.clear();
        self.used.clear();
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
                let size = total(estimate.reference);
                let rank = if estimate.is_unsure() { (size + 1.0) * 1e40 } else { size };
                (chosen, least) = if rank < least { (position, rank) } else { (chosen, least) };
                self.floors[position] = subtract(add(estimate.reference, estimate.gain), [estimate.error(); 4]);
            }
            let mut estimate = self.estimate(graph, &branches[chosen]);
            self.gather_errors(graph, &branches[chosen]);
            if node.overlaps(self.lanes) && !estimate.is_dead() {
                estimate = Estimate { doubts: estimate.doubts, ..self.slowest(graph.children_of(&branches[0])) };
            }
            let own = self.errors[at * self.slot_count..].as_chunks_mut::<4>().0.iter_mut();
            own.zip(self.own_errors.as_chunks::<4>().0).for_each(|(kept, own)| *kept = add(*own, [0.0; 4]));
            (self.deficits[first + chosen], self.standings[first + chosen]) = (estimate.gain, Standing::Level);
            let (margin, is_exact) = (tolerance(estimate.reference), estimate.gain == [0.0; 4]);
            let ceiling =
                add(add(estimate.reference, margin), [if estimate.is_unsure() { 1e200 } else { estimate.error() }; 4]);
            if stakes.is_some() {
                let children = graph.children_of(&branches[chosen]).iter();
                self.used
                    .push(children.fold(branches[chosen].systems, |used, &child| used | self.used[child as usize]));
            }
            for (position, branch) in branches.iter().enumerate() {
                let toll = [stakes.map_or(0.0, |stakes| stakes.margin(at, first + position, self.used[at])); 4];
                if position == chosen
                    || exceeds(self.floors[position], add(ceiling, toll))
                    || !is_possible(self.floors[position][0])
                {
                    continue;
                }
                let rival = self.estimate(graph, branch);
                self.gather_errors(graph, branch);
                let error = self.unshared_error(at);
                let lead = subtract(add(rival.reference, rival.gain), estimate.reference);
                let deficit = subtract(lead, [error; 4]);
                if exceeds(deficit, add(margin, toll)) && !estimate.is_unsure() {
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
        let size = |&&lane: &&NodeId| total(self.estimates[lane as usize].reference);
        let likeliest = lanes.iter().max_by(|a, b| size(a).total_cmp(&size(b))).map_or(0, |&lane| lane as usize);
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
}
