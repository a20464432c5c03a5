//! The `tree` algorithm, after Gough and Smith (1995): a deterministic automaton with interval edges.
//!
//! A state is the set of profiles that survive the levels above it. Equal sets share one subtree.

use rustc_hash::FxHashMap;

use crate::order::Ranking;
use crate::table::{Dimension, Slot, Table, conditions};
use crate::values::key::Key;

/// Building recurses once for each level.
const MOST_LEVELS: usize = 1_000;
/// What it takes to remember one state while building, beside its profiles.
const STATE_BYTES: usize = 64;
/// Shared states take time and no memory, so the budget also limits the steps.
const STEPS_PER_BYTE: usize = 2;
const LEAF: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Node {
    /// The dimension to test, or `LEAF`.
    dimension: u32,
    /// The node's part of `starts` and `children`, or a leaf's part of `slots`.
    first: u32,
    count: u32,
}

const EMPTY: Node = Node { dimension: LEAF, first: 0, count: 0 };

#[derive(Debug)]
pub(super) struct Tree {
    root: Node,
    /// The lowest key of each edge. A node's first edge starts at 0, and so also takes missing values.
    starts: Vec<Key>,
    children: Vec<Node>,
    slots: Vec<Slot>,
    /// The steps that building took.
    pub work: usize,
}

impl Tree {
    /// `None` if it takes more than `budget` bytes.
    pub(super) fn build(table: &Table, members: &[Slot], ranking: &Ranking, budget: usize) -> Option<Self> {
        let tree = Self { root: EMPTY, starts: Vec::new(), children: Vec::new(), slots: Vec::new(), work: 0 };
        // Positions are 32 bits wide.
        let budget = budget.min((u32::MAX as usize).saturating_mul(size_of::<Slot>()));
        let mut builder = Builder { table, ranking, budget, tree, states: FxHashMap::default(), state_bytes: 0 };
        builder.tree.root = builder.node(members, 0, 0)?;
        Some(builder.tree)
    }

    #[inline]
    pub(super) fn find(&self, keys: &[Key]) -> &[Slot] {
        let mut node = self.root;
        while node.dimension != LEAF {
            let (key, first) = (keys[node.dimension as usize], node.first as usize);
            let edge = self.starts[first + 1..first + node.count as usize].partition_point(|&start| start <= key);
            node = self.children[first + edge];
        }
        &self.slots[node.first as usize..][..node.count as usize]
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.starts) + size_of_val(&*self.children) + size_of_val(&*self.slots)
    }
}

struct Builder<'a> {
    table: &'a Table,
    ranking: &'a Ranking,
    budget: usize,
    tree: Tree,
    /// For each place in the ranking, the node of each set of survivors.
    states: FxHashMap<usize, FxHashMap<Box<[Slot]>, Node>>,
    state_bytes: usize,
}

impl Builder<'_> {
    /// The node for `survivors`, which passed all dimensions ranked before `place`.
    fn node(&mut self, survivors: &[Slot], place: usize, level: usize) -> Option<Node> {
        if survivors.is_empty() {
            return Some(EMPTY);
        }
        self.tree.work += survivors.len();
        let is_over_budget = self.state_bytes + self.tree.memory_bytes() > self.budget;
        if is_over_budget || self.tree.work / STEPS_PER_BYTE > self.budget || level > MOST_LEVELS {
            return None;
        }
        if let Some(&shared) = self.states.get(&place).and_then(|states| states.get(survivors)) {
            return Some(shared);
        }
        self.state_bytes += STATE_BYTES + size_of_val(survivors);
        let node = match self.next_dimension(survivors, place) {
            Some(dimension) => self.branch(survivors, dimension, level)?,
            None => {
                let first = self.tree.slots.len() as u32;
                self.tree.slots.extend_from_slice(survivors);
                Node { dimension: LEAF, first, count: survivors.len() as u32 }
            }
        };
        self.states.entry(place).or_default().insert(survivors.into(), node);
        Some(node)
    }

    /// Levels that no survivor tests are left out.
    fn next_dimension(&self, survivors: &[Slot], place: usize) -> Option<Dimension> {
        let mut next: Option<(usize, Dimension)> = None;
        for range in survivors.iter().flat_map(|&slot| self.table.ranges(slot)) {
            let candidate = (self.ranking.place(range.dimension.into()), range.dimension.into());
            if candidate.0 == place {
                return Some(candidate.1);
            }
            if candidate.0 > place && next.is_none_or(|next| candidate < next) {
                next = Some(candidate);
            }
        }
        next.map(|(_, dimension)| dimension)
    }

    /// Sweeps the keys of one dimension, with an edge wherever the set of survivors changes.
    fn branch(&mut self, survivors: &[Slot], dimension: Dimension, level: usize) -> Option<Node> {
        let (mut passing, mut toggles) = (Vec::new(), Vec::new());
        for &slot in survivors {
            match conditions(self.table.ranges(slot)).find(|condition| condition.dimension() == dimension) {
                Some(condition) => {
                    toggles
                        .extend(condition.ranges.iter().flat_map(|range| [(range.low, slot), (range.high + 1, slot)]));
                }
                None => passing.push(slot),
            }
        }
        toggles.sort_unstable();
        let place = self.ranking.place(dimension) + 1;
        let mut edges = vec![(0, self.node(&passing, place, level + 1)?)];
        let mut next = Vec::new();
        for at_one_key in toggles.chunk_by(|left, right| left.0 == right.0) {
            toggle(&passing, at_one_key, &mut next);
            std::mem::swap(&mut passing, &mut next);
            let child = self.node(&passing, place, level + 1)?;
            if child != edges[edges.len() - 1].1 {
                edges.push((at_one_key[0].0, child));
            }
        }
        let first = self.tree.starts.len() as u32;
        self.tree.starts.extend(edges.iter().map(|edge| edge.0));
        self.tree.children.extend(edges.iter().map(|edge| edge.1));
        Some(Node { dimension: dimension as u32, first, count: edges.len() as u32 })
    }
}

/// Writes to `result` the sorted `slots`, with each of the sorted `toggles` put in or taken out.
fn toggle(mut slots: &[Slot], toggles: &[(Key, Slot)], result: &mut Vec<Slot>) {
    result.clear();
    for &(_, slot) in toggles {
        let before;
        (before, slots) = slots.split_at(slots.partition_point(|&other| other < slot));
        result.extend_from_slice(before);
        if slots.first() == Some(&slot) {
            slots = &slots[1..];
        } else if result.last() == Some(&slot) {
            // One range ends where the same profile's next one starts.
            result.pop();
        } else {
            result.push(slot);
        }
    }
    result.extend_from_slice(slots);
}
