//! Cuts a dimension into cells about as wide as its ranges, where those are too narrow for 64 buckets to tell apart.

use rustc_hash::FxHashMap;

use crate::table::{Condition, Dimension};
use crate::values::key::Key;

/// Fewer cells save less than the copies of their profiles cost.
const FEWEST_CELLS: usize = 16;
const LEAST_PROFILES_IN_CELL: usize = 128;
const SAMPLED_PROFILES: usize = 4096;

#[derive(Debug)]
pub(super) struct Cells {
    pub dimension: Dimension,
    /// The lowest key of each cell but the first.
    pub cuts: Box<[Key]>,
}

impl Cells {
    /// The dimension with the narrowest ranges among those that most of `count` profiles test, if it pays to cut it.
    pub(super) fn choose<'a, Conditions>(count: usize, conditions_of: impl Fn(usize) -> Conditions) -> Option<Self>
    where
        Conditions: Iterator<Item = Condition<'a>>,
    {
        let most_cells = count / LEAST_PROFILES_IN_CELL;
        if most_cells < FEWEST_CELLS {
            return None;
        }
        let (mut random, sampled) = (fastrand::Rng::with_seed(0), SAMPLED_PROFILES.min(count / 8));
        let mut samples: FxHashMap<Dimension, Vec<(Key, Key)>> = FxHashMap::default();
        for condition in (0..sampled).flat_map(|_| conditions_of(random.usize(..count))) {
            if let [only] = condition.ranges {
                samples.entry(condition.dimension()).or_default().push((only.low, only.high));
            }
        }
        let common = samples.into_iter().filter(|(_, ranges)| 2 * ranges.len() >= sampled);
        let cut = common.map(|(dimension, ranges)| Self { dimension, cuts: cuts(ranges, most_cells) });
        cut.max_by_key(|cells| cells.cuts.len()).filter(|cells| cells.cuts.len() + 1 >= FEWEST_CELLS)
    }

    #[inline]
    pub(super) fn cell(&self, key: Key) -> usize {
        self.cuts.partition_point(|&cut| cut <= key)
    }
}

/// Cuts such that three ranges in four are no wider than a cell, counting the ranges that start within them.
fn cuts(mut ranges: Vec<(Key, Key)>, most_cells: usize) -> Box<[Key]> {
    ranges.sort_unstable();
    let width = |&(low, high): &(Key, Key)| {
        ranges.partition_point(|other| other.0 <= high) - ranges.partition_point(|other| other.0 < low)
    };
    let mut widths: Vec<usize> = ranges.iter().map(width).collect();
    let (_, &mut width, _) = widths.select_nth_unstable(ranges.len() * 3 / 4);
    let cells = (ranges.len() / width).min(most_cells);
    let mut cuts: Vec<Key> = (1..cells).map(|cell| ranges[cell * ranges.len() / cells].0).collect();
    cuts.dedup();
    cuts.into()
}
