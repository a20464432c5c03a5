//! Reads one JSON object straight into an event, with no tree in between and every digit kept.
//!
//! Numbers may be spelled a little more freely than JSON allows (`007`, `1.`, `NaN`).
//! Escapes, and the words for what is wrong, are left to `serde_json`.

use std::borrow::Cow;

use breakeven_engine::Error;
use serde::de::IgnoredAny;

use super::MOST_REMEMBERED;
use super::event::{Event, Known};
use crate::values::Text;
use crate::{Number, Value, limits};

/// The members of the last event, in the order of its text.
#[derive(Debug, Default)]
pub(super) struct Shape {
    members: Vec<Member>,
    /// The names of the objects around the member being read, each followed by a dot.
    path: String,
}

#[derive(Debug, Default)]
struct Member {
    /// All from the brace or the value before it to its own value, such as `, "name": `. Never empty.
    lead: Text,
    path: String,
    name: String,
    attribute: Option<Known>,
}

pub(super) fn read(json: &str, shape: &mut Shape, event: &mut Event) -> Result<(), Error> {
    shape.path.clear();
    let mut reader = Reader { json, at: 0, position: 0 };
    let is_read = reader.peek() == Some(b'{') && reader.object(shape, event, 1).is_some() && reader.peek().is_none();
    if is_read { Ok(()) } else { Err(explain(json, reader.at)) }
}

#[cold]
fn explain(json: &str, reached: usize) -> Error {
    Error::invalid(match serde_json::from_str::<IgnoredAny>(json) {
        Err(error) => format!("the event is not valid JSON: {error}").replace(" line 1 column ", " character "),
        Ok(_) if !json.trim_start().starts_with('{') => {
            r#"an event must be a JSON object, such as {"a": 10}"#.to_owned()
        }
        Ok(_) if json.as_bytes().get(reached) == Some(&b'"') => {
            format!("the text at byte {reached} is not valid Unicode")
        }
        Ok(_) => format!(
            "an event may nest objects {} deep, under names of {} bytes in all",
            limits::NESTING,
            limits::PATH_BYTES
        ),
    })
}

/// Whether a string cannot simply go on past this byte.
fn ends_plain_text(byte: u8) -> bool {
    byte == b'"' || byte == b'\\' || byte < b' '
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    json: &'a str,
    at: usize,
    /// How many members were read.
    position: usize,
}

impl<'a> Reader<'a> {
    /// Reads the object whose brace is next.
    fn object(&mut self, shape: &mut Shape, event: &mut Event, depth: usize) -> Option<()> {
        // A copy stays in registers.
        let mut reader = *self;
        let outcome = reader.members(shape, event, depth);
        *self = reader;
        outcome
    }

    #[inline(always)]
    fn members(&mut self, shape: &mut Shape, event: &mut Event, depth: usize) -> Option<()> {
        let mut opener = b'{';
        loop {
            let position = self.position.min(MOST_REMEMBERED);
            let expected = shape.members.get(position).filter(|member| {
                let lead = self.rest().get(..member.lead.as_str().len());
                lead.is_some_and(|lead| lead.first() == Some(&opener) && member.lead.is(lead))
                    && member.path.len() == shape.path.len()
                    && (depth == 1 || member.path == shape.path)
            });
            let attribute = if let Some(member) = expected {
                self.at += member.lead.as_str().len();
                member.attribute
            } else if opener == b',' && self.take(b'}') {
                return Some(());
            } else {
                let mut reader = *self;
                let member = reader.member(opener, shape, event);
                *self = reader;
                let Some(attribute) = member? else { return Some(()) };
                attribute
            };
            (self.position, opener) = (self.position + 1, b',');
            match (self.peek()?, attribute) {
                (b'-' | b'0'..=b'9', None) => self.at += Number::prefix_length(self.rest())?,
                (b'-' | b'0'..=b'9', Some(attribute)) => event.set(attribute, Value::Number(self.number()?)),
                (b'"', None) => _ = self.string()?,
                (b'"', Some(attribute)) => event.set(attribute, Value::Text(&self.string()?)),
                _ => {
                    let mut reader = *self;
                    let value = reader.other(shape, event, depth);
                    *self = reader;
                    let value = value?;
                    if let Some(attribute) = attribute {
                        event.set(attribute, value);
                    }
                }
            }
        }
    }

    /// Reads and remembers the lead of a member that was not expected. The inner `None` is an empty object.
    fn member(&mut self, opener: u8, shape: &mut Shape, event: &Event) -> Option<Option<Option<Known>>> {
        self.peek()?;
        let start = self.at;
        self.take(opener).then_some(())?;
        if opener == b'{' && self.take(b'}') {
            return Some(None);
        }
        (self.peek()? == b'"').then_some(())?;
        let name = self.string()?;
        self.take(b':').then_some(())?;
        self.peek()?;
        let position = self.position.min(MOST_REMEMBERED);
        if position == shape.members.len() {
            shape.members.push(Member::default());
        }
        let member = &mut shape.members[position];
        member.lead.set(&self.json[start..self.at]);
        member.path.clone_from(&shape.path);
        member.name.clone_from(&shape.path);
        member.name.push_str(&name);
        member.attribute = event.attribute(&member.name);
        Some(Some(member.attribute))
    }

    /// Reads an object or a word, or passes over an array.
    fn other(&mut self, shape: &mut Shape, event: &mut Event, depth: usize) -> Option<Value<'static>> {
        if self.peek()? == b'{' && depth < limits::NESTING {
            let outer = shape.path.len();
            shape.path.push_str(&shape.members[(self.position - 1).min(MOST_REMEMBERED)].name[outer..]);
            shape.path.push('.');
            (shape.path.len() <= limits::PATH_BYTES).then_some(())?;
            self.object(shape, event, depth + 1)?;
            shape.path.truncate(outer);
            return Some(Value::Missing);
        }
        let words = [("true", true.into()), ("false", false.into()), ("null", Value::Missing), ("NaN", Value::Missing)];
        if let Some((word, value)) = words.into_iter().find(|(word, _)| self.rest().starts_with(word.as_bytes())) {
            self.at += word.len();
            return Some(value);
        }
        (self.peek()? == b'[').then_some(())?;
        let mut values = serde_json::Deserializer::from_str(&self.json[self.at..]).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        self.at += values.byte_offset();
        Some(Value::Missing)
    }

    #[inline(always)]
    fn number(&mut self) -> Option<Number> {
        let (number, length) = Number::parse_prefix(self.rest())?;
        self.at += length;
        Some(number)
    }

    #[inline(always)]
    fn string(&mut self) -> Option<Cow<'a, str>> {
        let start = self.at + 1;
        let end = start + plain_length(&self.json.as_bytes()[start..])?;
        if self.json.as_bytes()[end] != b'"' {
            let (text, length) = escaped_string(&self.json[self.at..])?;
            self.at += length;
            return Some(text.into());
        }
        self.at = end + 1;
        Some(self.json[start..end].into())
    }

    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        &self.json.as_bytes()[self.at..]
    }

    /// The next byte that is not white space.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        loop {
            let byte = *self.json.as_bytes().get(self.at)?;
            if byte > b' ' || !matches!(byte, b' ' | b'\t' | b'\n' | b'\r') {
                return Some(byte);
            }
            self.at += 1;
        }
    }

    #[inline(always)]
    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }
}

#[cold]
fn escaped_string(json: &str) -> Option<(String, usize)> {
    let mut values = serde_json::Deserializer::from_str(json).into_iter();
    Some((values.next()?.ok()?, values.byte_offset()))
}

/// The position of the first byte for which [`ends_plain_text`] holds, found eight bytes at a time.
#[inline(always)]
fn plain_length(bytes: &[u8]) -> Option<usize> {
    const EACH_BYTE: u64 = u64::MAX / 255;
    // Sets the top bit of the first byte that is below `limit`, and of none before it.
    let below = |word: u64, limit: u64| word.wrapping_sub(EACH_BYTE * limit) & !word & (EACH_BYTE << 7);
    let equal = |word: u64, byte: u8| below(word ^ (EACH_BYTE * u64::from(byte)), 1);
    let (words, rest) = bytes.as_chunks::<8>();
    for (at, &word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(word);
        let ends = equal(word, b'"') | equal(word, b'\\') | below(word, b' '.into());
        if ends != 0 {
            return Some(8 * at + ends.trailing_zeros() as usize / 8);
        }
    }
    rest.iter().position(|&byte| ends_plain_text(byte)).map(|at| 8 * words.len() + at)
}
