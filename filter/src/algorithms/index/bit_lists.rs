//! Bit lists in linear memory.
//!
//! One list for each interval between two bounds would be quadratic. So a node cuts its dimension into at
//! most 64 buckets, and has two lists for each: the profiles that some key of the bucket passes (possible),
//! and those that every key passes (certain). Only a profile that is possible everywhere and not certain
//! everywhere is tested by itself.

use pulp::{Arch, Simd, WithSimd};
use rustc_hash::FxHashMap;

use crate::Intersection;
use crate::order::Ranking;
use crate::sample::Sample;
use crate::table::{Condition, Dimension, Slot, Table, conditions};
use crate::values::key::{self, Key};

const MOST_BUCKETS: usize = 64;
/// Fewer buckets, of which one is for missing values, rule out too little.
const FEWEST_BUCKETS: usize = 3;
/// About this many bounds of a dimension decide where it is cut.
const SAMPLED_BOUNDS: usize = 2048;
const BLOCK_WORDS: usize = 4;
const BLOCK_BITS: usize = 64 * BLOCK_WORDS;
/// The blocks that are intersected together: as many as AVX2's registers hold with room to spare.
const STRIPE_BLOCKS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
struct Block([u64; BLOCK_WORDS]);

impl Block {
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }
}

/// One attribute's node.
#[derive(Debug)]
struct Node {
    dimension: Dimension,
    /// The lowest key of each bucket but the first, which is for missing values.
    cuts: Box<[Key]>,
    /// Where the rows of its buckets start in `blocks`. Equal if the buckets tell all profiles apart.
    possible: usize,
    certain: usize,
}

impl Node {
    #[inline(always)]
    fn bucket(&self, key: Key) -> usize {
        self.cuts.partition_point(|&cut| cut <= key)
    }
}

/// The nodes of one part of the index. A row has one bit for each member.
#[derive(Debug)]
pub(super) struct BitLists {
    members: Box<[Slot]>,
    nodes: Box<[Node]>,
    /// The row of all members, the row of those whose every condition has a node, and the nodes' rows.
    blocks: Vec<Block>,
}

/// Where the rows of one event's buckets start.
#[derive(Debug, Default)]
pub(super) struct Rows {
    possible: Vec<usize>,
    certain: Vec<usize>,
}

impl BitLists {
    /// Conditions on the `settled` dimensions hold for every event that gets here.
    pub(super) fn build(table: &Table, members: Box<[Slot]>, settled: &[Dimension], bytes_per_condition: f64) -> Self {
        let open = |slot| conditions(table.ranges(slot)).filter(|condition| !settled.contains(&condition.dimension()));
        let width = members.len().div_ceil(BLOCK_BITS);
        let buckets_per_condition = bytes_per_condition / (2 * width * size_of::<Block>()) as f64;
        let mut nodes = cut_dimensions(members.iter().flat_map(|&slot| open(slot)), buckets_per_condition);
        let mut length = 2 * width;
        for node in &mut nodes {
            (node.possible, node.certain) = (length, length + (node.cuts.len() + 1) * width);
            length = 2 * node.certain - node.possible;
        }
        let mut lists = Self { members, nodes: nodes.into(), blocks: vec![Block::default(); length] };
        // Each row first holds its difference from the row before, so a range costs two flips however wide it is.
        for (member, &slot) in lists.members.iter().enumerate() {
            let mut flip =
                |row: usize| lists.blocks[row + member / BLOCK_BITS].0[member / 64 % BLOCK_WORDS] ^= 1 << (member % 64);
            let mut is_complete = true;
            for condition in open(slot) {
                match lists.nodes.binary_search_by_key(&condition.dimension(), |node| node.dimension) {
                    Ok(node) => flip_ends(&lists.nodes[node], condition, width, &mut flip),
                    Err(_) => is_complete = false,
                }
            }
            flip(0);
            if is_complete {
                flip(width);
            }
        }
        lists.accumulate(width);
        lists
    }

    /// Turns differences into rows, starting from all members, since one without a condition always passes.
    fn accumulate(&mut self, width: usize) {
        for node in &mut self.nodes {
            let length = node.certain - node.possible;
            for start in [node.possible, node.certain] {
                for offset in 0..length {
                    let before = self.blocks[if offset < width { offset } else { start + offset - width }];
                    self.blocks[start + offset].0.iter_mut().zip(before.0).for_each(|(word, before)| *word ^= before);
                }
            }
            if self.blocks[node.possible..][..length] == self.blocks[node.certain..][..length] {
                node.certain = node.possible;
            }
        }
    }

    pub(super) fn order(&self, ranking: &Ranking) -> Box<[u16]> {
        let mut order: Box<[u16]> = (0..self.nodes.len() as u16).collect();
        order.sort_by_key(|&node| ranking.place(self.nodes[usize::from(node)].dimension));
        order
    }

    /// Appends the members that the keys pass, in rising order.
    pub(super) fn find(
        &self,
        table: &Table,
        keys: &[Key],
        order: &[u16],
        intersection: Intersection,
        rows: &mut Rows,
        found: &mut Vec<Slot>,
    ) {
        let width = self.members.len().div_ceil(BLOCK_BITS);
        rows.possible.clear();
        rows.certain.clear();
        rows.certain.push(width);
        for node in order.iter().map(|&node| &self.nodes[usize::from(node)]) {
            let offset = node.bucket(keys[node.dimension]) * width;
            rows.possible.push(node.possible + offset);
            if node.certain != node.possible {
                rows.certain.push(node.certain + offset);
            }
        }
        if order.is_empty() {
            rows.possible.push(0);
        }
        let is_stepwise = intersection == Intersection::Stepwise;
        Arch::new().dispatch(Search { lists: self, table, keys, rows, is_stepwise, found });
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let nodes: usize = self.nodes.iter().map(|node| size_of::<Node>() + size_of_val(&*node.cuts)).sum();
        size_of::<Self>() + nodes + size_of_val(&*self.members) + size_of_val(&*self.blocks)
    }
}

/// A node, still without rows, for each dimension that has conditions enough to pay for one. By dimension.
fn cut_dimensions<'a>(conditions: impl Iterator<Item = Condition<'a>>, buckets_per_condition: f64) -> Vec<Node> {
    let mut tallies: FxHashMap<Dimension, (usize, Sample)> = FxHashMap::default();
    let mut random = fastrand::Rng::with_seed(0);
    for condition in conditions {
        let (count, bounds) = tallies.entry(condition.dimension()).or_default();
        *count += 1;
        let ends = condition.ranges.iter().flat_map(|range| [range.low, range.high + 1]);
        for bound in ends.filter(|&bound| key::LOWEST < bound && bound <= key::HIGHEST) {
            bounds.offer(bound, SAMPLED_BOUNDS, &mut random);
        }
    }
    let mut nodes = Vec::new();
    for (dimension, (count, Sample { keys: mut bounds, .. })) in tallies {
        let buckets = ((count as f64 * buckets_per_condition) as usize).min(MOST_BUCKETS);
        if buckets < FEWEST_BUCKETS {
            continue;
        }
        bounds.sort_unstable();
        if bounds.chunk_by(Key::eq).count() + 2 > buckets {
            bounds = (1..buckets - 1).map(|cut| bounds[cut * bounds.len() / (buckets - 1)]).collect();
        }
        bounds.dedup();
        nodes.push(Node {
            dimension,
            cuts: [key::LOWEST].into_iter().chain(bounds).collect(),
            possible: 0,
            certain: 0,
        });
    }
    nodes.sort_by_key(|node| node.dimension);
    nodes
}

/// Flips a member's bit in each row where a run of buckets that pass its condition starts or ends.
fn flip_ends(node: &Node, condition: Condition, width: usize, flip: &mut impl FnMut(usize)) {
    let mut flip_run = |rows: usize, start: usize, end: usize| {
        if start < end {
            flip(rows + start * width);
            if end <= node.cuts.len() {
                flip(rows + end * width);
            }
        }
    };
    // Rows start from all members, so this one is first taken out everywhere.
    flip_run(node.possible, 0, usize::MAX);
    flip_run(node.certain, 0, usize::MAX);
    let mut covered = 0;
    for range in condition.ranges {
        let (first, last) = (node.bucket(range.low), node.bucket(range.high));
        flip_run(node.possible, first.max(covered), last + 1);
        covered = last + 1;
        let fills_first = node.cuts[first - 1] == range.low;
        let fills_last = node.cuts.get(last).map_or(key::HIGHEST, |next| next - 1) == range.high;
        flip_run(node.certain, first + usize::from(!fills_first), last + usize::from(fills_last));
    }
}

/// One event's pass over the rows, compiled for each instruction set.
struct Search<'a> {
    lists: &'a BitLists,
    table: &'a Table,
    keys: &'a [Key],
    rows: &'a Rows,
    is_stepwise: bool,
    found: &'a mut Vec<Slot>,
}

impl WithSimd for Search<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, _: S) {
        let width = self.lists.members.len().div_ceil(BLOCK_BITS);
        let in_whole_stripes = width - width % STRIPE_BLOCKS;
        for start in (0..in_whole_stripes).step_by(STRIPE_BLOCKS) {
            self.stripe::<STRIPE_BLOCKS>(start);
        }
        for start in in_whole_stripes..width {
            self.stripe::<1>(start);
        }
    }
}

impl Search<'_> {
    #[inline(always)]
    fn stripe<const BLOCKS: usize>(&mut self, start: usize) {
        let blocks = &self.lists.blocks[start..];
        let mut possible = [Block([u64::MAX; BLOCK_WORDS]); BLOCKS];
        for &row in &self.rows.possible {
            let (row, mut any) = (&blocks[row..][..BLOCKS], Block::default());
            for at in 0..BLOCKS {
                possible[at] = possible[at].and(row[at]);
                any = any.or(possible[at]);
            }
            // For one block, a mispredicted exit costs more than the rows that it saves.
            if BLOCKS > 1 && self.is_stepwise && any.is_empty() {
                return;
            }
        }
        for (at, possible) in possible.into_iter().enumerate() {
            if !possible.is_empty() {
                self.report(start + at, possible);
            }
        }
    }

    #[inline(always)]
    fn report(&mut self, at: usize, possible: Block) {
        let (blocks, mut certain) = (&self.lists.blocks[at..], possible);
        for &row in &self.rows.certain {
            certain = certain.and(blocks[row]);
        }
        let members = &self.lists.members[at * BLOCK_BITS..];
        for (word, (mut passing, certain)) in possible.0.into_iter().zip(certain.0).enumerate() {
            for bit in ones(passing & !certain) {
                passing ^= u64::from(!self.table.passes(members[word * 64 + bit], self.keys)) << bit;
            }
            self.found.extend(ones(passing).map(|bit| members[word * 64 + bit]));
        }
    }
}

/// The positions of the set bits, rising.
#[inline(always)]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    (0..word.count_ones()).map(move |_| {
        let bit = word.trailing_zeros();
        word &= word - 1;
        bit as usize
    })
}
