//! The event that is being matched, as one key for each dimension.

use breakeven_engine::Error;

use crate::profiles::{Declarations, Domain, TYPE_ATTRIBUTE};
use crate::table::{Attributes, ExactTest, Reading, Use};
use crate::values::key::{self, Key};
use crate::{Number, Value};

/// Events rarely have more attributes; later ones are looked up each time.
const MOST_REMEMBERED: usize = 1024;

/// One of the filter's attributes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Known {
    index: usize,
    usage: Use,
}

/// What stood at one position of the last event. Events of a stream mostly name the same attributes in turn.
#[derive(Debug, Default)]
struct Remembered {
    name: String,
    /// Whether the name stands in JSON as it is, with no escape.
    is_plain: bool,
    attribute: Option<Known>,
}

/// A value that is needed beside its keys.
#[derive(Clone, Debug, Default)]
struct Kept {
    number: Option<Number>,
    is_text: bool,
    text: String,
}

impl Kept {
    fn text(&self) -> Option<&str> {
        self.is_text.then_some(&self.text)
    }
}

#[derive(Debug)]
pub(super) struct Event<'a> {
    attributes: &'a Attributes,
    keys: Vec<Key>,
    /// By attribute, and which of them this event has set.
    kept: Vec<Kept>,
    kept_now: Vec<Known>,
    remembered: Vec<Remembered>,
    position: usize,
}

impl<'a> Event<'a> {
    pub(super) fn new(attributes: &'a Attributes) -> Self {
        let keys = vec![key::MISSING; attributes.dimensions.len()];
        let kept = vec![Kept::default(); attributes.uses.len()];
        Self { attributes, keys, kept, kept_now: Vec::new(), remembered: Vec::new(), position: 0 }
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.keys.fill(key::MISSING);
        self.position = 0;
        while let Some(attribute) = self.kept_now.pop() {
            let kept = &mut self.kept[attribute.index];
            (kept.number, kept.is_text) = (None, false);
        }
    }

    pub(super) fn keys(&self) -> &[Key] {
        &self.keys
    }

    /// The event's next attribute, unless the filter has no use for it.
    #[inline]
    pub(super) fn next_attribute(&mut self, name: &str) -> Option<Known> {
        self.position += 1;
        match self.remembered.get(self.position - 1) {
            Some(last) if last.name.len() == name.len() && starts_with(name.as_bytes(), &last.name) => last.attribute,
            _ => self.look_up(name),
        }
    }

    /// If `json` starts with the expected name and a closing quote, their length and the next attribute.
    #[inline(always)]
    pub(super) fn next_expected_attribute(&mut self, json: &[u8]) -> Option<(usize, Option<Known>)> {
        let last = self.remembered.get(self.position)?;
        let is_there = last.is_plain && json.get(last.name.len()) == Some(&b'"') && starts_with(json, &last.name);
        self.position += usize::from(is_there);
        is_there.then_some((last.name.len() + 1, last.attribute))
    }

    fn look_up(&mut self, name: &str) -> Option<Known> {
        let attribute = self.attributes.uses.get_full(name).map(|(index, _, &usage)| Known { index, usage });
        if self.remembered.len() < self.position.min(MOST_REMEMBERED) {
            self.remembered.push(Remembered::default());
        }
        if let Some(last) = self.remembered.get_mut(self.position - 1) {
            name.clone_into(&mut last.name);
            last.is_plain = !name.bytes().any(super::json::ends_plain_text);
            last.attribute = attribute;
        }
        attribute
    }

    /// Of two values for one attribute, the later counts.
    #[inline(always)]
    pub(super) fn set(&mut self, attribute: Known, value: Value) {
        let Known { usage, .. } = attribute;
        let (number, text) = match value {
            Value::Missing => (None, None),
            Value::Number(number) => (Some(number), None),
            Value::Text(text) => (None, Some(text)),
            Value::Untyped(text) => (Number::parse(text.trim()), Some(text)),
        };
        if let Some(dimension) = usage.dimension(Reading::Number) {
            self.keys[dimension] = number.map_or(key::MISSING, Number::key);
        }
        if let Some(dimension) = usage.dimension(Reading::Identity) {
            self.keys[dimension] = text.map_or(key::MISSING, |text| self.attributes.identity(text));
        }
        if let Some(dimension) = usage.dimension(Reading::Alphabetic) {
            self.keys[dimension] = text.map_or(key::MISSING, key::alphabetic);
        }
        if usage.keeps_value {
            self.keep(attribute, number, text);
        }
    }

    fn keep(&mut self, attribute: Known, number: Option<Number>, text: Option<&str>) {
        let kept = &mut self.kept[attribute.index];
        (kept.number, kept.is_text) = (number, text.is_some());
        text.unwrap_or_default().clone_into(&mut kept.text);
        self.kept_now.push(attribute);
    }

    pub(super) fn passes(&self, test: &ExactTest) -> bool {
        let kept = &self.kept[test.attribute];
        test.holds(kept.number, kept.text())
    }

    /// Checks the values against the domains of the event's type. Where a number is declared, a text is read as one.
    pub(super) fn hold_to(&mut self, declarations: &Declarations) -> Result<(), Error> {
        let uses = &self.attributes.uses;
        let event_type = uses.get_index_of(TYPE_ATTRIBUTE).and_then(|index| self.kept[index].text());
        let scope = event_type.and_then(|name| declarations.types.get(name));
        for &Known { index, usage } in &self.kept_now {
            let name = uses.get_index(index).map_or("", |(name, _)| name);
            let domain = scope.and_then(|scope| scope.get(name)).or_else(|| declarations.common.get(name));
            let kept = &mut self.kept[index];
            let Some(domain) = domain.filter(|_| kept.is_text || kept.number.is_some()) else { continue };
            if let (Domain::Numbers { .. }, None) = (domain, kept.number) {
                kept.number = Number::parse(kept.text.trim());
                if let Some((dimension, number)) = usage.dimension(Reading::Number).zip(kept.number) {
                    self.keys[dimension] = number.key();
                }
            }
            if !domain.admits(kept.number, kept.text()) {
                let found = match (kept.text(), kept.number) {
                    (None, Some(number)) => number.to_string(),
                    _ => format!("'{}'", kept.text.chars().take(60).collect::<String>()),
                };
                return Err(Error::invalid(format!("`{name}` is {found}, but is declared as {}", domain.describe())));
            }
        }
        Ok(())
    }
}

/// Names are short, so a loop beats the call of `memcmp`.
#[inline(always)]
fn starts_with(bytes: &[u8], name: &str) -> bool {
    if name.len() > 8 {
        return bytes.starts_with(name.as_bytes());
    }
    bytes.len() >= name.len() && name.bytes().zip(bytes).all(|(ours, &theirs)| ours == theirs)
}
