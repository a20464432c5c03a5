//! The `index` algorithm: one node for each attribute, whose sets of profiles are intersected.
//!
//! Profiles that ask for selective values or narrow ranges are first sorted into parts by those, so that an
//! event never meets most of them. A small part is a gap list, and a large one has bit lists.

mod bit_lists;
mod cells;
mod gap_list;
mod intersection;
mod partition;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Intersection;
use crate::order::Ranking;
use crate::table::{Slot, Table};
use crate::values::key::{self, Key};
use bit_lists::BitLists;
use cells::Cells;
use intersection::Search;

/// A set of profiles that an event has reached.
#[derive(Clone, Copy, Debug)]
enum Part {
    /// One profile, still to be tested.
    One(Slot),
    /// One profile that matches.
    Certain(Slot),
    /// Where a list starts in `gap_lists`.
    GapList(u32),
    BitLists(u32),
    /// A run of `branches`.
    Split {
        first: u32,
        count: u32,
    },
}

#[derive(Clone, Copy, Debug)]
enum Branch {
    /// Leads to the part that `by_value` has for this branch and the event's key.
    ByValue {
        dimension: u16,
    },
    /// Leads to the part of the event's cell, in this entry of `by_cell`.
    ByCell(u32),
    IfPresent {
        dimension: u16,
        part: Part,
    },
    Always(Part),
}

#[derive(Debug, Default)]
struct Parts {
    branches: Vec<Branch>,
    by_value: FxHashMap<(u32, Key), Part>,
    by_cell: Vec<(Cells, Box<[Part]>)>,
    gap_lists: Vec<u8>,
    bit_lists: Vec<BitLists>,
}

#[derive(Clone, Debug)]
pub(super) struct Index {
    root: Part,
    parts: Arc<Parts>,
    /// For each of `bit_lists`, its nodes in the order of testing. Apart, so that reordering copies nothing else.
    orders: Arc<[Box<[u16]>]>,
    slots: Range<Slot>,
    intersection: Intersection,
}

/// Buffers that matching reuses from one event to the next.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    reached: Vec<Part>,
    candidates: Vec<Slot>,
    buffers: intersection::Buffers,
    marks: Vec<u64>,
}

impl Index {
    pub(super) fn build(table: &Table, members: &[Slot], ranking: &Ranking, intersection: Intersection) -> Self {
        let (root, parts) = partition::partition(table, members);
        let slots = members.first().map_or(0, |&first| first)..members.last().map_or(0, |last| last + 1);
        Self { root, parts: parts.into(), orders: Arc::default(), slots, intersection }.reordered(ranking)
    }

    pub(super) fn reordered(&self, ranking: &Ranking) -> Self {
        Self { orders: self.parts.bit_lists.iter().map(|lists| lists.order(ranking)).collect(), ..self.clone() }
    }

    pub(super) fn find(&self, table: &Table, keys: &[Key], scratch: &mut Scratch, found: &mut Vec<Slot>) {
        let Scratch { reached, candidates, buffers, marks } = scratch;
        let (parts, start) = (&*self.parts, found.len());
        reached.clear();
        candidates.clear();
        // Breadth first, so that the processor can wait for several look-ups at once.
        let (mut next, mut visited, mut sources) = (Some(self.root), 0, 0);
        while let Some(part) = next {
            sources += usize::from(!matches!(part, Part::Split { .. }));
            match part {
                Part::Certain(slot) => found.push(slot),
                Part::One(slot) => candidates.push(slot),
                Part::GapList(at) => gap_list::read(&parts.gap_lists[at as usize..], found, candidates),
                Part::BitLists(at) => {
                    let (lists, order) = (&parts.bit_lists[at as usize], &self.orders[at as usize]);
                    Search { lists, order, intersection: self.intersection, table, keys, buffers, found }.run();
                }
                Part::Split { first, count } => {
                    for (branch, at) in parts.branches[first as usize..][..count as usize].iter().zip(first..) {
                        let key =
                            |dimension: u16| Some(keys[usize::from(dimension)]).filter(|&key| key != key::MISSING);
                        let part = match *branch {
                            Branch::ByValue { dimension } => {
                                key(dimension).and_then(|key| parts.by_value.get(&(at, key)).copied())
                            }
                            Branch::ByCell(at) => {
                                let (cells, parts) = &parts.by_cell[at as usize];
                                key(cells.dimension as u16).map(|key| parts[cells.cell(key)])
                            }
                            Branch::IfPresent { dimension, part } => key(dimension).map(|_| part),
                            Branch::Always(part) => Some(part),
                        };
                        if let Some(part) = part {
                            reached.push(part);
                        }
                    }
                }
            }
            (next, visited) = (reached.get(visited).copied(), visited + 1);
        }
        if !candidates.is_empty() {
            table.prefetch(candidates.iter().copied());
            found.extend(candidates.iter().filter(|&&slot| table.passes(slot, keys)));
        }
        if sources > 1 || !candidates.is_empty() {
            self.sort(&mut found[start..], marks);
        }
    }

    /// Many slots sort faster by marking them in a bit list than by comparing them.
    fn sort(&self, found: &mut [Slot], marks: &mut Vec<u64>) {
        if found.is_sorted() {
            return;
        }
        if found.len() < 16 + self.slots.len() / 1024 {
            return found.sort_unstable();
        }
        marks.clear();
        marks.resize(self.slots.len().div_ceil(64), 0);
        for offset in found.iter().map(|slot| slot - self.slots.start) {
            marks[offset as usize / 64] |= 1 << (offset % 64);
        }
        let mut sorted = 0;
        for (at, &word) in marks.iter().enumerate().filter(|(_, word)| **word != 0) {
            for bit in intersection::ones(word) {
                found[sorted] = self.slots.start + (at * 64 + bit) as Slot;
                sorted += 1;
            }
        }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let parts = &self.parts;
        size_of_val(&*parts.branches)
            + parts.by_value.capacity() * size_of::<((u32, Key), Part)>()
            + parts
                .by_cell
                .iter()
                .map(|(cells, parts)| size_of_val(&*cells.cuts) + size_of_val(&**parts))
                .sum::<usize>()
            + parts.gap_lists.len()
            + parts.bit_lists.iter().map(BitLists::memory_bytes).sum::<usize>()
    }
}
