//! Matching one event after another.

mod event;
mod json;

use std::sync::Arc;

use breakeven_engine::Error;

use crate::algorithms::{self, Scratch};
use crate::filter::Layout;
use crate::order::History;
use crate::table::{Slot, Standing, Table};
use crate::values::Text;
use crate::{Filter, Value};
use event::{Event, Known};

/// Events of a stream mostly name the same attributes in turn, so this many of the last event's are remembered.
const MOST_REMEMBERED: usize = 1024;

/// Matches events on one thread. Made by [`Filter::matcher`].
#[derive(Debug)]
pub struct Matcher<'a> {
    filter: &'a Filter,
    layout: Arc<Layout>,
    event: Event<'a>,
    names: Vec<(Text, Option<Known>)>,
    shape: json::Shape,
    scratch: Scratch,
    found: Vec<Slot>,
    events_until_sample: usize,
}

impl<'a> Matcher<'a> {
    pub(crate) fn new(filter: &'a Filter, layout: Arc<Layout>) -> Self {
        let event = Event::new(&filter.table.attributes);
        let events_until_sample = fastrand::usize(..History::SAMPLING);
        let (names, shape, scratch, found) = Default::default();
        Self { filter, layout, event, names, shape, scratch, found, events_until_sample }
    }

    /// Matches an event given as its attributes' names and values.
    ///
    /// Fails only if a value lies outside its declared domain.
    pub fn match_event<'v>(
        &mut self,
        event: impl IntoIterator<Item = (&'v str, Value<'v>)>,
    ) -> Result<Matches<'_>, Error> {
        self.event.clear();
        for (position, (name, value)) in event.into_iter().enumerate() {
            let attribute = match self.names.get(position) {
                Some((last, attribute)) if last.is(name.as_bytes()) => *attribute,
                _ => self.remember(position, name),
            };
            if let Some(attribute) = attribute {
                self.event.set(attribute, value);
            }
        }
        self.find()
    }

    fn remember(&mut self, position: usize, name: &str) -> Option<Known> {
        let attribute = self.event.attribute(name);
        if let Some(last) = self.names.get_mut(position) {
            last.0.set(name);
            last.1 = attribute;
        } else if position < MOST_REMEMBERED {
            self.names.push((Text::new(name), attribute));
        }
        attribute
    }

    /// Matches an event given as one JSON object.
    ///
    /// A member of a nested object is the attribute `outer.inner`. `null`, `NaN` and arrays count as missing.
    pub fn match_json(&mut self, json: &str) -> Result<Matches<'_>, Error> {
        self.event.clear();
        json::read(json, &mut self.shape, &mut self.event)?;
        self.find()
    }

    /// Whether any event so far had any of the filter's attributes.
    pub fn has_met_attributes(&self) -> bool {
        self.event.has_met_attributes
    }

    /// The values so far that were of another kind than the profiles ask for, if there were any.
    pub fn misfits(&self) -> Option<Misfits<'a>> {
        self.event.misfits()
    }

    fn find(&mut self) -> Result<Matches<'_>, Error> {
        let Filter { table, declarations, .. } = self.filter;
        if !declarations.is_empty() {
            self.event.hold_to(declarations)?;
        }
        let keys = self.event.keys();
        self.found.clear();
        for segment in &self.layout.segments {
            segment.find(table, keys, &mut self.scratch, &mut self.found);
        }
        if self.layout.end() < table.end() {
            algorithms::scan(table, self.layout.end()..table.end(), keys, &mut self.found);
        }
        if table.has_exceptions() {
            self.found.retain(|&slot| match table.standing(slot) {
                Standing::Matches => true,
                Standing::NeedsExactTests => table.exact_tests(slot).iter().all(|test| self.event.passes(test)),
                Standing::NeverMatches | Standing::Removed => false,
            });
        }
        // Random gaps, since every n-th event would see only one phase of a periodic stream.
        self.events_until_sample = self.events_until_sample.checked_sub(1).unwrap_or_else(|| {
            if let Some(layout) = self.filter.observe(keys) {
                self.layout = layout;
            }
            fastrand::usize(..2 * History::SAMPLING - 1)
        });
        Ok(Matches { table, slots: &self.found })
    }
}

/// Values of another kind than profiles ask for, such as texts in place of numbers. They often mean a fault in the events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Misfits<'a> {
    /// How many such values there were.
    pub count: u64,
    /// The attribute of the last one.
    pub attribute: &'a str,
    /// What profiles ask for there.
    pub needed: Needed,
}

/// A kind of value that profiles ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needed {
    /// A number. Any other value fails its predicates.
    Number,
    /// A text. Any other value fails its predicates.
    Text,
    /// A date such as `2024-03-01`. Any other text is still compared, as a text.
    Date,
}

/// The profiles that one event matches, in the order in which they were added.
#[derive(Clone, Copy, Debug)]
pub struct Matches<'a> {
    table: &'a Table,
    slots: &'a [Slot],
}

impl<'a> Matches<'a> {
    /// The profiles' names.
    pub fn names(self) -> impl ExactSizeIterator<Item = &'a str> {
        self.slots.iter().map(move |&slot| self.table.name(slot))
    }

    /// How many profiles match.
    pub fn len(self) -> usize {
        self.slots.len()
    }

    /// Whether no profile matches.
    pub fn is_empty(self) -> bool {
        self.slots.is_empty()
    }
}
