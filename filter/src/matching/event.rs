//! The event that is being matched, as one key for each dimension.

use breakeven_engine::Error;

use crate::profiles::{Declarations, TYPE_ATTRIBUTE};
use crate::table::{Attributes, ExactTest, Reading, Use};
use crate::values::is_date;
use crate::values::key::{self, Key};
use crate::{Misfits, Needed, Number, Value};

/// One of the filter's attributes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Known {
    index: u16,
    usage: Use,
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
    /// The values so far that were of another kind than any profile asks for, and the last one's attribute.
    misfits: u64,
    last_misfit: (u16, Needed),
    pub(super) has_met_attributes: bool,
}

impl<'a> Event<'a> {
    pub(super) fn new(attributes: &'a Attributes) -> Self {
        let keys = vec![key::MISSING; attributes.dimensions.len()];
        let kept = vec![Kept::default(); attributes.uses.len()];
        Self {
            attributes,
            keys,
            kept,
            kept_now: Vec::new(),
            misfits: 0,
            last_misfit: (0, Needed::Text),
            has_met_attributes: false,
        }
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.keys.fill(key::MISSING);
        while let Some(attribute) = self.kept_now.pop() {
            let kept = &mut self.kept[usize::from(attribute.index)];
            (kept.number, kept.is_text) = (None, false);
        }
    }

    pub(super) fn keys(&self) -> &[Key] {
        &self.keys
    }

    /// The attribute of that name, unless the filter has no use for it.
    pub(super) fn attribute(&self, name: &str) -> Option<Known> {
        self.attributes.uses.get_full(name).map(|(index, _, &usage)| Known { index: index as u16, usage })
    }

    /// Of two values for one attribute, the later counts.
    #[inline(always)]
    pub(super) fn set(&mut self, attribute: Known, value: Value) {
        let Known { usage, .. } = attribute;
        self.has_met_attributes = true;
        let (number, text) = match value {
            Value::Missing => (None, None),
            Value::Number(number) => (Some(number), None),
            Value::Text(text) if usage.keeps_value || usage.reads_number() => (Number::parse(text), Some(text)),
            Value::Text(text) => (None, Some(text)),
            Value::Both(number, text) => (Some(number), Some(text)),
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
        if number.is_some() != text.is_some()
            && usage.reads_number() == text.is_some()
            && usage.reads_text() == number.is_some()
        {
            self.note_misfit(attribute, if usage.reads_number() { Needed::Number } else { Needed::Text });
        } else if usage.date_separator.is_some() && text.is_some_and(|text| !is_date(text)) {
            self.note_misfit(attribute, Needed::Date);
        }
        if usage.keeps_value {
            self.keep(attribute, number, text);
        }
    }

    fn note_misfit(&mut self, attribute: Known, needed: Needed) {
        self.misfits += 1;
        self.last_misfit = (attribute.index, needed);
    }

    fn keep(&mut self, attribute: Known, number: Option<Number>, text: Option<&str>) {
        let kept = &mut self.kept[usize::from(attribute.index)];
        (kept.number, kept.is_text) = (number, text.is_some());
        text.unwrap_or_default().clone_into(&mut kept.text);
        self.kept_now.push(attribute);
    }

    pub(super) fn misfits(&self) -> Option<Misfits<'a>> {
        let (index, needed) = self.last_misfit;
        let (attribute, _) = self.attributes.uses.get_index(index.into()).filter(|_| self.misfits > 0)?;
        Some(Misfits { count: self.misfits, attribute, needed })
    }

    pub(super) fn passes(&self, test: &ExactTest) -> bool {
        let kept = &self.kept[test.attribute];
        test.holds(kept.number, kept.text())
    }

    /// Checks the values against the domains of the event's type.
    pub(super) fn hold_to(&self, declarations: &Declarations) -> Result<(), Error> {
        let uses = &self.attributes.uses;
        let event_type = uses.get_index_of(TYPE_ATTRIBUTE).and_then(|index| self.kept[index].text());
        let scope = event_type.and_then(|name| declarations.types.get(name));
        for &Known { index, .. } in &self.kept_now {
            let index = usize::from(index);
            let name = uses.get_index(index).map_or("", |(name, _)| name);
            let domain = scope.and_then(|scope| scope.get(name)).or_else(|| declarations.common.get(name));
            let kept = &self.kept[index];
            let Some(domain) = domain.filter(|_| kept.is_text || kept.number.is_some()) else { continue };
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
