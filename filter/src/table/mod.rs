//! Profiles in the form that all algorithms read: ranges of keys along dimensions.

mod attributes;
mod compile;
mod ranges;

use breakeven_engine::Error;
use rustc_hash::FxHashMap;

pub(crate) use attributes::{Attributes, Dimension, Reading, Use};
pub(crate) use compile::ExactTest;
pub(crate) use ranges::{Condition, KeyRange, conditions};

use crate::profiles::Declarations;
use crate::values::key::Key;
use crate::{Profile, limits};

/// A profile's place in the table. Slots rise in the order in which profiles were added.
pub(crate) type Slot = u32;

/// What it means when an event passes a slot's ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Matches,
    /// The keys were too coarse for some literal, so the slot's exact tests decide.
    NeedsExactTests,
    /// The profile contradicts itself.
    NeverMatches,
    Removed,
}

/// All profiles of a filter. It only grows; a removed profile keeps its slot until [`Table::compacted`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub attributes: Attributes,
    ranges: Vec<KeyRange>,
    range_ends: Vec<u32>,
    /// The length of all profiles' texts.
    written_bytes: usize,
    names: String,
    name_ends: Vec<usize>,
    standings: Vec<Standing>,
    exact_tests: FxHashMap<Slot, Vec<ExactTest>>,
    /// Whether any slot's standing is not `Matches`.
    has_exceptions: bool,
}

impl Table {
    /// Adds a profile in the next slot.
    pub(crate) fn push(&mut self, name: &str, profile: &Profile, declarations: &Declarations) -> Result<Slot, Error> {
        if self.standings.len() >= limits::PROFILES || self.ranges.len() >= limits::RANGES {
            let (profiles, ranges) = (limits::PROFILES, limits::RANGES);
            return Err(Error::too_large(format!("a filter may hold {profiles} profiles with {ranges} values in all")));
        }
        self.written_bytes += profile.parts().1.map_or(0, str::len);
        if self.ranges.len() > self.written_bytes + limits::UNWRITTEN_RANGES {
            let cause =
                format!("comparisons of enumerations by order stand for more than {} values", limits::UNWRITTEN_RANGES);
            return Err(Error::too_large(format!("{cause}; number the values, and compare the numbers")));
        }
        let compiled = compile::compile(profile, declarations, &mut self.attributes)
            .map_err(|error| error.at(format!("profiles.{name}")))?;
        Ok(match compiled {
            Some(compiled) if compiled.exact_tests.is_empty() => self.append(name, &compiled.ranges, Standing::Matches),
            Some(compiled) => {
                self.exact_tests.insert(self.end(), compiled.exact_tests);
                self.append(name, &compiled.ranges, Standing::NeedsExactTests)
            }
            None => self.append(name, &[], Standing::NeverMatches),
        })
    }

    fn append(&mut self, name: &str, ranges: &[KeyRange], standing: Standing) -> Slot {
        self.ranges.extend_from_slice(ranges);
        self.range_ends.push(self.ranges.len() as u32);
        self.names.push_str(name);
        self.name_ends.push(self.names.len());
        self.standings.push(standing);
        self.has_exceptions |= standing != Standing::Matches;
        self.end() - 1
    }

    pub(crate) fn remove(&mut self, slot: Slot) {
        self.standings[slot as usize] = Standing::Removed;
        self.exact_tests.remove(&slot);
        self.has_exceptions = true;
    }

    /// A copy without the removed profiles and the texts that only they named. Slots change.
    pub(crate) fn compacted(&self) -> Self {
        let mut table =
            Self { attributes: self.attributes.clone(), written_bytes: self.written_bytes, ..Self::default() };
        for slot in (0..self.end()).filter(|&slot| self.standing(slot) != Standing::Removed) {
            let moved = table.append(self.name(slot), self.ranges(slot), self.standing(slot));
            table.exact_tests.extend(self.exact_tests.get(&slot).map(|tests| (moved, tests.clone())));
        }
        table.attributes.forget_texts_outside(&table.ranges);
        table
    }

    /// An empty table that counts the same attributes against the limit.
    pub(crate) fn with_attributes_only(&self) -> Self {
        Self { attributes: self.attributes.without_texts(), ..Self::default() }
    }

    /// The first slot that is not in use.
    pub(crate) fn end(&self) -> Slot {
        self.standings.len() as Slot
    }

    /// Those of `slots` that an algorithm has to find.
    pub(crate) fn matchable(&self, slots: std::ops::Range<Slot>) -> Vec<Slot> {
        slots.filter(|&slot| matches!(self.standing(slot), Standing::Matches | Standing::NeedsExactTests)).collect()
    }

    /// A profile's ranges, by dimension and then by key.
    #[inline]
    pub(crate) fn ranges(&self, slot: Slot) -> &[KeyRange] {
        let start = slot.checked_sub(1).map_or(0, |before| self.range_ends[before as usize]);
        &self.ranges[start as usize..self.range_ends[slot as usize] as usize]
    }

    #[inline]
    pub(crate) fn name(&self, slot: Slot) -> &str {
        let start = slot.checked_sub(1).map_or(0, |before| self.name_ends[before as usize]);
        &self.names[start..self.name_ends[slot as usize]]
    }

    #[inline]
    pub(crate) fn standing(&self, slot: Slot) -> Standing {
        self.standings[slot as usize]
    }

    pub(crate) fn has_exceptions(&self) -> bool {
        self.has_exceptions
    }

    pub(crate) fn exact_tests(&self, slot: Slot) -> &[ExactTest] {
        self.exact_tests.get(&slot).map_or(&[], Vec::as_slice)
    }

    /// Whether an event with these keys, one for each dimension, passes a profile's ranges.
    #[inline]
    pub(crate) fn passes(&self, slot: Slot, keys: &[Key]) -> bool {
        conditions(self.ranges(slot)).all(|condition| condition.includes(keys[condition.dimension()]))
    }

    /// Starts to load these profiles' ranges all at once. Testing them in turn would wait for each.
    #[inline]
    pub(crate) fn prefetch(&self, slots: impl Iterator<Item = Slot>) {
        let ends =
            |ranges: &[KeyRange]| ranges.first().zip(ranges.last()).map_or(0, |(first, last)| first.low ^ last.high);
        std::hint::black_box(slots.fold(0, |sum, slot| sum ^ ends(self.ranges(slot))));
    }

    /// As [`Table::passes`] with no early exit, which is faster where the outcome is hard to predict.
    #[inline]
    pub(crate) fn all_include(ranges: &[KeyRange], keys: &[Key]) -> bool {
        conditions(ranges).fold(true, |all, condition| all & condition.includes(keys[condition.dimension()]))
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        let exact_tests: usize = self.exact_tests.values().flatten().map(ExactTest::memory_bytes).sum();
        size_of_val(&*self.ranges)
            + size_of_val(&*self.range_ends)
            + size_of_val(&*self.name_ends)
            + self.names.len()
            + self.standings.len()
            + exact_tests
            + self.attributes.memory_bytes()
    }
}
