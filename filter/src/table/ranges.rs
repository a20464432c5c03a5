//! Closed ranges of keys, and the conditions that they form.

use super::Dimension;
use crate::values::key::Key;

/// The keys from `low` to `high` in one dimension. Packed, since a filter is mostly these.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub(crate) struct KeyRange {
    pub low: Key,
    pub high: Key,
    pub dimension: u16,
    /// How many of the following ranges belong to the same condition.
    pub alternatives: u16,
}

/// All that a profile asks of one dimension: a key in one of these rising, disjoint ranges.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Condition<'a> {
    pub ranges: &'a [KeyRange],
}

impl Condition<'_> {
    #[inline]
    pub(crate) fn dimension(self) -> Dimension {
        self.ranges[0].dimension.into()
    }

    #[inline]
    pub(crate) fn includes(self, key: Key) -> bool {
        match self.ranges {
            // One comparison, and so one branch to mispredict.
            [only] => key.wrapping_sub(only.low) <= only.high - only.low,
            ranges => {
                ranges.get(ranges.partition_point(|range| key > range.high)).is_some_and(|range| key >= range.low)
            }
        }
    }

    /// Whether it lists single values, as `=` and `in` do.
    pub(crate) fn is_points(self) -> bool {
        self.ranges.iter().all(|range| range.low == range.high)
    }
}

/// Groups one profile's ranges by dimension.
#[inline]
pub(crate) fn conditions(mut rest: &[KeyRange]) -> impl Iterator<Item = Condition<'_>> {
    std::iter::from_fn(move || {
        let ranges;
        (ranges, rest) = rest.split_at(usize::from(rest.first()?.alternatives) + 1);
        Some(Condition { ranges })
    })
}
