//! A changing set of profiles, kept ready for matching.

use std::hash::BuildHasher;
use std::sync::Arc;

use breakeven_engine::{Cancel, Error};
use hashbrown::HashTable;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

use crate::algorithms::{Segment, tree_too_large};
use crate::order::{Evidence, History, Ranking};
use crate::profiles::{Declarations, Domain, TYPE_ATTRIBUTE};
use crate::table::{Slot, Table};
use crate::values::key::Key;
use crate::{Algorithm, Matcher, Options, Order, Profile, ProfileSet, Selectivity};

/// Up to this many of the newest profiles are scanned before they get a segment.
const MOST_PENDING: usize = 16;
/// Each segment is at least this many times as long as the next, so there are few and each is rarely rebuilt.
const SEGMENT_RATIO: usize = 4;
/// A tree is rebuilt in a new order only after one event for so many steps of building it.
const REORDERING_STEPS_PER_EVENT: usize = 16;

/// Finds the profiles that an event matches.
///
/// Any number of threads may match at once, each through its own [`Matcher`]. To add and remove profiles
/// meanwhile, keep the filter in a read-write lock and take a matcher for each batch of events.
#[derive(Debug, Default)]
pub struct Filter {
    pub(crate) table: Table,
    pub(crate) declarations: Declarations,
    options: Options,
    /// The slots of the present profiles, by name.
    slots: HashTable<Slot>,
    removed_since_compaction: usize,
    layout: Mutex<Arc<Layout>>,
    history: Mutex<History>,
}

/// An attribute that a filter reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UsedAttribute<'a> {
    /// Its name.
    pub name: &'a str,
    /// Whether it is compared with a number, or declared as one.
    pub as_number: bool,
    /// Whether it is compared with a text.
    pub as_text: bool,
    /// Set if it is compared with a date such as `2024-03-01`: what profiles write before a time of day.
    pub date_separator: Option<char>,
}

/// The segments, which cover the slots from 0 without a gap, and the order that they were built for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub segments: Vec<Segment>,
    ranking: Ranking,
}

impl Layout {
    /// The first slot that no segment covers.
    pub(crate) fn end(&self) -> Slot {
        self.segments.last().map_or(0, |segment| segment.slots.end)
    }
}

impl Filter {
    /// Builds a filter for the declarations and profiles of a set.
    pub fn new(set: &ProfileSet, options: Options) -> Result<Self, Error> {
        Self::new_until(set, options, &Cancel::default())
    }

    /// As [`Filter::new`], and stops between two profiles once it is cancelled.
    pub fn new_until(set: &ProfileSet, options: Options, cancel: &Cancel) -> Result<Self, Error> {
        Self::unbuilt(set, cancel)?.built(options)
    }

    /// As [`Filter::new`], with further profiles that need not all be in memory at once.
    pub fn with_profiles(
        set: &ProfileSet,
        more: impl IntoIterator<Item = (impl AsRef<str>, Profile)>,
        options: Options,
    ) -> Result<Self, Error> {
        let mut filter = Self::unbuilt(set, &Cancel::default())?;
        for (name, profile) in more {
            filter.insert(name.as_ref(), &profile)?;
        }
        filter.built(options)
    }

    /// A filter whose profiles are all pending.
    pub(crate) fn unbuilt(set: &ProfileSet, cancel: &Cancel) -> Result<Self, Error> {
        let mut filter = Self { declarations: Declarations::new(set)?, ..Self::default() };
        let declared = filter.declarations.scopes().flat_map(|scope| scope.keys().map(String::as_str));
        for name in declared.chain((!set.types.is_empty()).then_some(TYPE_ATTRIBUTE)) {
            let attribute = filter.table.attributes.register(name)?;
            filter.table.attributes.uses[attribute].keeps_value = true;
        }
        for (name, profile) in &set.profiles {
            cancel.check()?;
            filter.insert(name, profile)?;
        }
        Ok(filter)
    }

    /// Gives all profiles one segment.
    pub(crate) fn built(mut self, options: Options) -> Result<Self, Error> {
        self.options = options;
        *self.layout.get_mut() = self.whole_layout(&self.table)?.into();
        Ok(self)
    }

    /// Adds a profile after all others. It replaces one of the same name. After an error nothing has changed.
    pub fn add(&mut self, name: &str, profile: &Profile) -> Result<(), Error> {
        let slot = self.table.push(name, profile, &self.declarations)?;
        // A tree is built at once, so that the profile that breaks the budget is the one refused.
        let most_pending = if self.options.algorithm == Algorithm::Tree { 0 } else { MOST_PENDING };
        if (self.table.end() - self.layout.get_mut().end()) as usize > most_pending {
            match self.layout_with_pending() {
                Ok(layout) => *self.layout.get_mut() = layout.into(),
                Err(error) => {
                    self.table.remove(slot);
                    return Err(error);
                }
            }
        }
        self.bind(name, slot);
        self.compact_if_sparse();
        Ok(())
    }

    /// Finds the fault for which [`Filter::add`] would refuse one of these profiles, other than a tree's size.
    pub fn check<'a>(&self, profiles: impl IntoIterator<Item = (&'a str, &'a Profile)>) -> Result<(), Error> {
        let mut trial = self.table.with_attributes_only();
        for (name, profile) in profiles {
            trial.push(name, profile, &self.declarations)?;
        }
        Ok(())
    }

    /// Removes a profile, and returns whether there was one of that name.
    pub fn remove(&mut self, name: &str) -> bool {
        let was_present = self.unbind(name);
        self.compact_if_sparse();
        was_present
    }

    /// Whether there is a profile of that name.
    pub fn contains(&self, name: &str) -> bool {
        self.slots.find(FxBuildHasher.hash_one(name), |&slot| self.table.name(slot) == name).is_some()
    }

    /// The number of profiles.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether there is no profile.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// A matcher for one thread. Keep it for as many events as you can: it holds the buffers.
    pub fn matcher(&self) -> Matcher<'_> {
        Matcher::new(self, self.layout.lock().clone())
    }

    /// The attributes that profiles test or that are declared. Events' other attributes are ignored.
    pub fn attributes(&self) -> impl Iterator<Item = UsedAttribute<'_>> {
        self.table.attributes.uses.iter().map(|(name, usage)| {
            let mut domains = self.declarations.scopes().filter_map(|scope| scope.get(&**name));
            let is_declared_number = domains.any(|domain| matches!(domain, Domain::Numbers { .. }));
            UsedAttribute {
                name,
                as_number: is_declared_number || usage.reads_number(),
                as_text: usage.reads_text(),
                date_separator: usage.date_separator.map(char::from),
            }
        })
    }

    /// The algorithm that matches most of the profiles. Never [`Algorithm::Auto`].
    pub fn algorithm(&self) -> Algorithm {
        self.layout.lock().segments.first().map_or(Algorithm::Scan, Segment::algorithm)
    }

    /// The attributes in the order in which they are now tested, with the measures that decide it.
    pub fn attribute_order(&self) -> Vec<Selectivity> {
        let (layout, history) = (self.layout.lock().clone(), self.history.lock().clone());
        self.evidence(&self.table, &history).selectivities(&layout.ranking)
    }

    /// The bytes that the profiles and the algorithm's structures take.
    pub fn memory_bytes(&self) -> usize {
        let segments: usize = self.layout.lock().segments.iter().map(Segment::memory_bytes).sum();
        segments + self.table.memory_bytes() + self.slots.allocation_size()
    }

    /// Records a sampled event. If that leads to a better order of attributes, returns the layout for it.
    pub(crate) fn observe(&self, keys: &[Key]) -> Option<Arc<Layout>> {
        // A thread that finds another one at this work goes on matching.
        let mut history = self.history.try_lock()?;
        if !history.record(keys) {
            return None;
        }
        let layout = self.layout.lock().clone();
        let work: usize = layout.segments.iter().map(Segment::reordering_work).sum();
        let may_pay = self.options.order != Order::A1
            && layout.segments.iter().any(|segment| segment.algorithm() != Algorithm::Scan)
            && work / REORDERING_STEPS_PER_EVENT <= history.events_since_reordering();
        let evidence = self.evidence(&self.table, &history);
        let ranking = may_pay.then(|| evidence.better_ranking(self.options.order, &layout.ranking)).flatten();
        history.note_review(ranking.is_some());
        let ranking = ranking?;
        let reordered = layout.segments.iter().map(|segment| segment.reordered(&self.table, &ranking, &self.options));
        let layout = Arc::new(Layout { segments: reordered.collect(), ranking });
        *self.layout.lock() = layout.clone();
        Some(layout)
    }

    /// Adds a profile as pending.
    pub(crate) fn insert(&mut self, name: &str, profile: &Profile) -> Result<(), Error> {
        let slot = self.table.push(name, profile, &self.declarations)?;
        self.bind(name, slot);
        Ok(())
    }

    fn bind(&mut self, name: &str, slot: Slot) {
        self.unbind(name);
        let hash = |slot: &Slot| FxBuildHasher.hash_one(self.table.name(*slot));
        self.slots.insert_unique(hash(&slot), slot, hash);
    }

    fn unbind(&mut self, name: &str) -> bool {
        let entry = self.slots.find_entry(FxBuildHasher.hash_one(name), |&slot| self.table.name(slot) == name);
        let Ok(entry) = entry else { return false };
        self.table.remove(entry.remove().0);
        self.removed_since_compaction += 1;
        true
    }

    fn evidence<'a>(&'a self, table: &'a Table, history: &'a History) -> Evidence<'a> {
        Evidence { table, declarations: &self.declarations, history }
    }

    /// One segment for all of `table`.
    fn whole_layout(&self, table: &Table) -> Result<Layout, Error> {
        let ranking = match self.options.algorithm {
            Algorithm::Scan => Ranking::default(),
            _ => self.evidence(table, &self.history.lock()).ranking(self.options.order),
        };
        Ok(Layout { segments: vec![Segment::build(table, 0..table.end(), &ranking, &self.options)?], ranking })
    }

    /// Gives the pending profiles a segment, together with the segments that are not much longer.
    fn layout_with_pending(&self) -> Result<Layout, Error> {
        let mut layout = Layout::clone(&self.layout.lock());
        let mut slots = layout.end()..self.table.end();
        while let Some(merged) = layout.segments.pop_if(|last| last.slots.len() < SEGMENT_RATIO * slots.len()) {
            slots.start = merged.slots.start;
        }
        if layout.segments.is_empty() {
            return self.whole_layout(&self.table);
        }
        let trees = layout.segments.iter().filter(|segment| segment.algorithm() == Algorithm::Tree);
        let used: usize = trees.map(Segment::memory_bytes).sum();
        let options = Options { memory_budget: self.options.memory_budget.saturating_sub(used), ..self.options };
        let segment = Segment::build(&self.table, slots, &layout.ranking, &options);
        layout.segments.push(segment.map_err(|_| tree_too_large(self.options.memory_budget))?);
        Ok(layout)
    }

    /// Frees the slots of removed profiles once they outnumber the others.
    fn compact_if_sparse(&mut self) {
        if self.removed_since_compaction <= self.len().max(MOST_PENDING) {
            return;
        }
        self.removed_since_compaction = 0;
        let table = self.table.compacted();
        // One tree may outgrow the budget that several kept to. Those still match correctly.
        let Ok(layout) = self.whole_layout(&table) else { return };
        let hash = |slot: &Slot| FxBuildHasher.hash_one(table.name(*slot));
        self.slots = HashTable::with_capacity(self.len());
        for slot in 0..table.end() {
            self.slots.insert_unique(hash(&slot), slot, hash);
        }
        (self.table, *self.layout.get_mut()) = (table, layout.into());
    }
}
