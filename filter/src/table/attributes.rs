//! The attributes that a filter reads, and the dimensions along which it tests them.

use breakeven_engine::Error;
use hashbrown::HashTable;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::KeyRange;
use crate::limits;
use crate::values::key::{self, Key};
use crate::values::{DATE_BYTES, Text, is_date};

/// One reading of one attribute. An event has one key in each dimension.
pub(crate) type Dimension = usize;

/// A way to turn a value into a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    Number,
    /// A text by its place in the dictionary: exact, but only good for `=` and `!=`.
    Identity,
    Alphabetic,
}

/// How the filter reads one attribute.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Use {
    dimensions: [Option<u16>; 3],
    /// Whether a domain or an exact test needs the value itself, beside its keys.
    pub keeps_value: bool,
    /// Set if it is compared with a date such as `2024-03-01`: what profiles write before a time of day.
    pub date_separator: Option<u8>,
}

impl Use {
    pub(super) fn note_literal(&mut self, text: &str) {
        if is_date(text) {
            let written = text.as_bytes().get(DATE_BYTES).copied().filter(|byte| matches!(byte, b'T' | b' '));
            self.date_separator = written.or(self.date_separator).or(Some(b' '));
        }
    }

    #[inline]
    pub(crate) fn dimension(self, reading: Reading) -> Option<Dimension> {
        self.dimensions[reading as usize].map(Dimension::from)
    }

    #[inline]
    pub(crate) fn reads_number(self) -> bool {
        self.dimension(Reading::Number).is_some()
    }

    #[inline]
    pub(crate) fn reads_text(self) -> bool {
        self.dimension(Reading::Identity).is_some() || self.dimension(Reading::Alphabetic).is_some()
    }
}

/// Identities lie this far apart, so that the end of a range is nearest to the text that it came from.
const IDENTITY_STEP: Key = 4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Attributes {
    pub uses: IndexMap<Box<str>, Use, FxBuildHasher>,
    /// For each dimension, the attribute's index in `uses` and its reading.
    pub dimensions: Vec<(usize, Reading)>,
    identities: HashTable<(Text, Key)>,
    last_identity: Key,
}

impl Attributes {
    /// The index of an attribute, which is added if it is new.
    pub(crate) fn register(&mut self, name: &str) -> Result<usize, Error> {
        if let Some(index) = self.uses.get_index_of(name) {
            return Ok(index);
        }
        if self.uses.len() >= limits::ATTRIBUTES {
            return Err(Error::too_large(format!("a filter may test {} different attributes", limits::ATTRIBUTES)));
        }
        Ok(self.uses.insert_full(name.into(), Use::default()).0)
    }

    pub(super) fn register_dimension(&mut self, attribute: usize, reading: Reading) -> u16 {
        *self.uses[attribute].dimensions[reading as usize].get_or_insert_with(|| {
            self.dimensions.push((attribute, reading));
            (self.dimensions.len() - 1) as u16
        })
    }

    pub(super) fn register_text(&mut self, text: &str) -> Key {
        let known = self.identity(text);
        if known != key::LOWEST {
            return known;
        }
        self.last_identity += IDENTITY_STEP;
        let entry = (Text::new(text), self.last_identity);
        self.identities.insert_unique(Text::hash(text), entry, |(text, _)| Text::hash(text.as_str()));
        self.last_identity
    }

    /// All texts that no profile names share one key.
    #[inline]
    pub(crate) fn identity(&self, text: &str) -> Key {
        self.identities
            .find(Text::hash(text), |(known, _)| known.is(text.as_bytes()))
            .map_or(key::LOWEST, |entry| entry.1)
    }

    pub(crate) fn name(&self, dimension: Dimension) -> &str {
        self.uses.get_index(self.dimensions[dimension].0).map_or("", |(name, _)| name)
    }

    pub(super) fn without_texts(&self) -> Self {
        Self { uses: self.uses.clone(), dimensions: self.dimensions.clone(), ..Self::default() }
    }

    pub(super) fn forget_texts_outside(&mut self, ranges: &[KeyRange]) {
        let of_texts =
            ranges.iter().filter(|range| self.dimensions[usize::from(range.dimension)].1 == Reading::Identity);
        let ends = of_texts.flat_map(|range| [range.low, range.high]);
        let named: FxHashSet<Key> = ends.map(|end| (end + 1) / IDENTITY_STEP * IDENTITY_STEP).collect();
        self.identities.retain(|(_, identity)| named.contains(identity));
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let texts: usize = self.identities.iter().map(|(text, _)| text.as_str().len()).sum();
        texts + self.identities.allocation_size()
    }
}
