//! Bit lists in linear memory.
//!
//! One list for each interval between two bounds would be quadratic. So a node cuts its dimension into at
//! most 64 buckets, and has two lists for each: the profiles that some key of the bucket passes (possible),
//! and those that every key passes (certain). Only a profile that is possible everywhere and not certain
//! everywhere is tested by itself.

use rustc_hash::FxHashMap;

use crate::order::Ranking;
use crate::sample::Sample;
use crate::table::{Condition, Dimension, Slot, Table, conditions};
use crate::values::key::{self, Key};

const MOST_BUCKETS: usize = 64;
/// Fewer buckets, of which one is for missing values, rule out too little.
const FEWEST_BUCKETS: usize = 3;
/// About this many bounds of a dimension decide where it is cut.
const SAMPLED_BOUNDS: usize = 2048;
/// Rows are whole blocks of this many words: one AVX2 register.
pub(super) const BLOCK_WORDS: usize = 4;
const BLOCK_BITS: usize = 64 * BLOCK_WORDS;

/// One attribute's node.
#[derive(Debug)]
pub(super) struct Node {
    pub dimension: Dimension,
    /// The lowest key of each bucket but the first, which is for missing values.
    cuts: Box<[Key]>,
    /// Where the rows of its buckets start in `words`. Equal if the buckets tell all profiles apart.
    pub possible: usize,
    pub certain: usize,
}

impl Node {
    #[inline(always)]
    pub(super) fn bucket(&self, key: Key) -> usize {
        self.cuts.partition_point(|&cut| cut <= key)
    }
}

/// The nodes of one part of the index. A row has one bit for each member.
#[derive(Debug)]
pub(super) struct BitLists {
    pub members: Box<[Slot]>,
    pub nodes: Box<[Node]>,
    /// The row of all members, the row of those whose every condition has a node, and the nodes' rows.
    pub words: Vec<u64>,
}

impl BitLists {
    /// Conditions on the `settled` dimensions hold for every event that gets here.
    pub(super) fn build(table: &Table, members: Box<[Slot]>, settled: &[Dimension], bytes_per_condition: f64) -> Self {
        let open = |slot| conditions(table.ranges(slot)).filter(|condition| !settled.contains(&condition.dimension()));
        let width = members.len().div_ceil(BLOCK_BITS) * BLOCK_WORDS;
        let buckets_per_condition = bytes_per_condition / (2 * width * size_of::<u64>()) as f64;
        let mut nodes = cut_dimensions(members.iter().flat_map(|&slot| open(slot)), buckets_per_condition);
        let mut length = 2 * width;
        for node in &mut nodes {
            (node.possible, node.certain) = (length, length + (node.cuts.len() + 1) * width);
            length = 2 * node.certain - node.possible;
        }
        let mut lists = Self { members, nodes: nodes.into(), words: vec![0; length] };
        // Each row first holds its difference from the row before, so a range costs two flips however wide it is.
        for (member, &slot) in lists.members.iter().enumerate() {
            let mut flip = |row: usize| lists.words[row + member / 64] ^= 1 << (member % 64);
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
                    self.words[start + offset] ^=
                        self.words[if offset < width { offset } else { start + offset - width }];
                }
            }
            if self.words[node.possible..][..length] == self.words[node.certain..][..length] {
                node.certain = node.possible;
            }
        }
    }

    pub(super) fn order(&self, ranking: &Ranking) -> Box<[u16]> {
        let mut order: Box<[u16]> = (0..self.nodes.len() as u16).collect();
        order.sort_by_key(|&node| ranking.place(self.nodes[usize::from(node)].dimension));
        order
    }

    /// The words of one row.
    pub(super) fn width(&self) -> usize {
        self.members.len().div_ceil(BLOCK_BITS) * BLOCK_WORDS
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let nodes: usize = self.nodes.iter().map(|node| size_of::<Node>() + size_of_val(&*node.cuts)).sum();
        size_of::<Self>() + nodes + size_of_val(&*self.members) + size_of_val(&*self.words)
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
