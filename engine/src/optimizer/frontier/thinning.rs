//! Drops the partial plans that others beat.

use std::cmp::Ordering;

use super::{CROWD, Costs, Partial, Rivalry, Search};
use crate::algebra::is_possible;
use crate::optimizer::{Systems, TIE};

fn by_cost(a: &Partial, b: &Partial) -> Ordering {
    a.costs.partial_cmp(&b.costs).unwrap_or(Ordering::Equal)
}

/// Whether the first costs no more than the second by any criterion, even with a `handicap` on each.
fn beats(a: &Partial, b: &Partial, handicap: &[f64]) -> bool {
    a.costs.iter().zip(handicap).zip(&b.costs).all(|((a, handicap), b)| a + handicap <= b * (1.0 + TIE))
}

impl Search<'_> {
    /// Drops what is beaten at a node, and sorts the rest by cost.
    pub(super) fn thin(&mut self, node: usize, partials: &mut Vec<Partial>) {
        if partials.len() < 2 {
            return;
        }
        partials.sort_by(|a, b| (a.key, a.systems).cmp(&(b.key, b.systems)).then_with(|| by_cost(a, b)));
        let (mut kept, level) = (Vec::<Partial>::new(), self.handicap(node, 0, 0));
        for partial in partials.drain(..) {
            let is_alike = |rival: &&Partial| (rival.key, rival.systems) == (partial.key, partial.systems);
            let rivals = kept.iter().rev().take(self.reach()).take_while(is_alike);
            if !rivals.inspect(|_| self.work += 1).any(|rival| beats(rival, &partial, &level)) {
                kept.push(partial);
            }
        }
        if kept.iter().any(|partial| partial.systems != kept[0].systems) {
            kept = kept.chunk_by(|a, b| a.key == b.key).flat_map(|rivals| self.across_systems(node, rivals)).collect();
        }
        kept.sort_by(by_cost);
        *partials = if let Rivalry::Top(count) = self.rivalry { self.top(node, kept, count) } else { kept };
    }

    /// Thins a growing list once it is longer than `crowd`, and sets that for the next time.
    pub(super) fn thin_crowd(&mut self, node: usize, partials: &mut Vec<Partial>, crowd: &mut usize) {
        if partials.len() > *crowd {
            self.thin(node, partials);
            *crowd = 2 * partials.len() + CROWD;
        }
    }

    /// With one or two costs, only the last of the rivals that are cheaper by the first can beat a plan.
    fn reach(&self) -> usize {
        if self.criteria.len() <= 2 { 1 } else { usize::MAX }
    }

    /// By criterion, what a partial plan on `own` systems must save to beat one on the `other` ones.
    fn handicap(&self, node: usize, own: Systems, other: Systems) -> Costs {
        let is_in_lane = self.usage.is_in_lane.get(node) == Some(&true);
        self.criteria.iter().map(|each| each.tolls.of_swap(other, own, is_in_lane)).collect()
    }

    /// Of `partials`, which are sorted by their systems and then by cost, those that none on other systems beats.
    fn across_systems(&mut self, node: usize, partials: &[Partial]) -> Vec<Partial> {
        let mut groups = Vec::from_iter(partials.chunk_by(|a, b| a.systems == b.systems).map(<[Partial]>::to_vec));
        for at in 0..groups.len() {
            let mut own = std::mem::take(&mut groups[at]);
            for rivals in groups.iter().filter(|rivals| !rivals.is_empty()) {
                let Some(first) = own.first().filter(|_| self.work <= super::MAX_WORK) else { break };
                let handicap = self.handicap(node, rivals[0].systems, first.systems);
                self.work += 1;
                if !is_possible(handicap[0]) {
                    continue;
                }
                own.retain(|partial| {
                    let cheaper = rivals.partition_point(|rival| beats(rival, partial, &handicap[..1]));
                    let rivals = rivals[..cheaper].iter().rev().take(self.reach());
                    !rivals.inspect(|_| self.work += 1).any(|rival| beats(rival, partial, &handicap))
                });
            }
            groups[at] = own;
        }
        groups.concat()
    }

    /// Of `sorted`, those that fewer than `count` others beat.
    fn top(&mut self, node: usize, sorted: Vec<Partial>, count: usize) -> Vec<Partial> {
        let (mut kept, level) = (Vec::<Partial>::new(), self.handicap(node, 0, 0));
        for partial in sorted {
            let is_better = |rival: &&Partial| match rival.systems & !partial.systems {
                0 => beats(rival, &partial, &level),
                _ => beats(rival, &partial, &self.handicap(node, rival.systems, partial.systems)),
            };
            let is_kept = kept.iter().filter(is_better).nth(count - 1).is_none();
            self.work += kept.len();
            kept.extend(is_kept.then_some(partial));
        }
        kept
    }
}
