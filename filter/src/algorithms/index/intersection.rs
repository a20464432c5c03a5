//! One event's pass over bit lists.
//!
//! It goes in stages, each a plain loop over the last one's results, so that the processor can wait for many
//! loads at once and has few branches to mispredict.

use pulp::{Arch, Simd, WithSimd};

use super::bit_lists::{BLOCK_WORDS, BitLists};
use crate::Intersection;
use crate::table::{Slot, Table};
use crate::values::key::Key;

/// The words that are intersected together: as many as AVX2's registers hold with room to spare.
const STRIPE_WORDS: usize = 8 * BLOCK_WORDS;

/// A word in which some member is still possible.
#[derive(Clone, Copy, Debug, Default)]
struct Hit {
    word: usize,
    passing: u64,
    certain: u64,
}

#[derive(Debug, Default)]
pub(super) struct Buffers {
    /// Where the rows of the event's buckets start.
    possible_rows: Vec<usize>,
    certain_rows: Vec<usize>,
    hits: Vec<Hit>,
    /// Each member that has to be tested by itself, with its hit and its bit.
    doubts: Vec<(Slot, u32, u32)>,
}

pub(super) struct Search<'a> {
    pub lists: &'a BitLists,
    /// The nodes in the order of testing.
    pub order: &'a [u16],
    pub intersection: Intersection,
    pub table: &'a Table,
    pub keys: &'a [Key],
    pub buffers: &'a mut Buffers,
    pub found: &'a mut Vec<Slot>,
}

impl WithSimd for Search<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, _: S) {
        self.choose_rows();
        let width = self.lists.width();
        if self.buffers.hits.len() < width {
            self.buffers.hits.resize(width, Hit::default());
        }
        let (in_whole_stripes, mut hits) = (width - width % STRIPE_WORDS, 0);
        for start in (0..in_whole_stripes).step_by(STRIPE_WORDS) {
            hits = self.intersect::<STRIPE_WORDS>(start, hits);
        }
        for start in (in_whole_stripes..width).step_by(BLOCK_WORDS) {
            hits = self.intersect::<BLOCK_WORDS>(start, hits);
        }
        self.settle_doubts(hits);
        for hit in &self.buffers.hits[..hits] {
            let members = &self.lists.members[hit.word * 64..];
            for bit in ones(hit.passing) {
                self.found.push(members[bit]);
            }
        }
    }
}

impl Search<'_> {
    /// Appends the members that the keys pass, in rising order, with the widest instructions that there are.
    pub(super) fn run(self) {
        Arch::new().dispatch(self);
    }

    #[inline(always)]
    fn choose_rows(&mut self) {
        let (Buffers { possible_rows, certain_rows, .. }, width) = (&mut *self.buffers, self.lists.width());
        possible_rows.clear();
        certain_rows.clear();
        certain_rows.push(width);
        for node in self.order.iter().map(|&node| &self.lists.nodes[usize::from(node)]) {
            let offset = node.bucket(self.keys[node.dimension]) * width;
            possible_rows.push(node.possible + offset);
            if node.certain != node.possible {
                certain_rows.push(node.certain + offset);
            }
        }
        if self.order.is_empty() {
            possible_rows.push(0);
        }
    }

    /// Adds the hits among `WORDS` words to the first `count`, and returns the new count.
    #[inline(always)]
    fn intersect<const WORDS: usize>(&mut self, start: usize, mut count: usize) -> usize {
        // For one block, a mispredicted exit costs more than the rows that it saves.
        let is_stepwise = WORDS > BLOCK_WORDS && self.intersection == Intersection::Stepwise;
        let mut possible = [u64::MAX; WORDS];
        for &row in &self.buffers.possible_rows {
            let row = &self.lists.words[row + start..][..WORDS];
            for word in 0..WORDS {
                possible[word] &= row[word];
            }
            if is_stepwise && possible.iter().fold(0, |any, word| any | word) == 0 {
                return count;
            }
        }
        let mut occupied = 0;
        for (word, &passing) in possible.iter().enumerate() {
            occupied |= u64::from(passing != 0) << word;
        }
        for word in ones(occupied) {
            self.buffers.hits[count] = Hit { word: start + word, passing: possible[word], certain: u64::MAX };
            count += 1;
        }
        count
    }

    /// Takes out of the first `count` hits the members that are not certain and fail their own test.
    #[inline(always)]
    fn settle_doubts(&mut self, count: usize) {
        let Buffers { certain_rows, hits, doubts, .. } = &mut *self.buffers;
        let hits = &mut hits[..count];
        for &row in certain_rows.iter() {
            for hit in hits.iter_mut() {
                hit.certain &= self.lists.words[row + hit.word];
            }
        }
        doubts.clear();
        for (at, hit) in (0..).zip(hits.iter()) {
            for bit in ones(hit.passing & !hit.certain) {
                doubts.push((self.lists.members[hit.word * 64 + bit], at, bit as u32));
            }
        }
        self.table.prefetch(doubts.iter().map(|doubt| doubt.0));
        for &(slot, at, bit) in doubts.iter() {
            hits[at as usize].passing ^= u64::from(!Table::all_include(self.table.ranges(slot), self.keys)) << bit;
        }
    }
}

/// The positions of the set bits, rising.
#[inline(always)]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then_some(word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}
