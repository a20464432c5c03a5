//! Reads one JSON object straight into an event, with no tree in between and every digit kept.
//!
//! Numbers may be spelled a little more freely than JSON allows (`007`, `1.`).
//! Escapes, and the words for what is wrong, are left to `serde_json`.

use std::borrow::Cow;

use breakeven_engine::Error;
use serde::de::IgnoredAny;

use super::event::Event;
use crate::{Number, Value, limits};

pub(super) fn read(json: &str, event: &mut Event) -> Result<(), Error> {
    let mut reader = Reader { json, at: 0 };
    let is_read = reader.take(b'{') && reader.members(event, "", 1).is_some() && reader.peek().is_none();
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
        Ok(_) => format!("an event may nest objects and arrays {} deep", limits::NESTING),
    })
}

/// Whether a string cannot simply go on past this byte.
pub(super) fn ends_plain_text(byte: u8) -> bool {
    byte == b'"' || byte == b'\\' || byte < b' '
}

struct Reader<'a> {
    json: &'a str,
    at: usize,
}

impl<'a> Reader<'a> {
    /// Reads the rest of an object whose brace was taken. `path` is empty, or ends in a dot.
    fn members(&mut self, event: &mut Event, path: &str, depth: usize) -> Option<()> {
        if self.take(b'}') {
            return Some(());
        }
        loop {
            if self.peek()? != b'"' {
                return None;
            }
            let name_at = self.at;
            let expected = if path.is_empty() { event.next_expected_attribute(&self.rest()[1..]) } else { None };
            let attribute = match expected {
                Some((length, attribute)) => {
                    self.at += 1 + length;
                    attribute
                }
                None if path.is_empty() => event.next_attribute(&self.string()?),
                None => event.next_attribute(&[path, &self.string()?].concat()),
            };
            self.take(b':').then_some(())?;
            let text;
            let value = match self.peek()? {
                b'-' | b'0'..=b'9' => Value::Number(self.number()?),
                b'"' => {
                    text = self.string()?;
                    Value::Text(&text)
                }
                b'{' if depth < limits::NESTING => {
                    let name = Reader { json: self.json, at: name_at }.string()?;
                    self.at += 1;
                    self.members(event, &[path, &name, "."].concat(), depth + 1)?;
                    Value::Missing
                }
                _ => self.other(depth)?,
            };
            if let Some(attribute) = attribute {
                event.set(attribute, value);
            }
            if !self.take(b',') {
                return self.take(b'}').then_some(());
            }
        }
    }

    /// Reads a word, or passes over an array.
    fn other(&mut self, depth: usize) -> Option<Value<'static>> {
        let words = [("true", true.into()), ("false", false.into()), ("null", Value::Missing)];
        if let Some((word, value)) = words.into_iter().find(|(word, _)| self.rest().starts_with(word.as_bytes())) {
            self.at += word.len();
            return Some(value);
        }
        (self.peek()? == b'[' && depth < limits::NESTING).then_some(())?;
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
            return self.escaped_string().map(Cow::Owned);
        }
        self.at = end + 1;
        Some(self.json[start..end].into())
    }

    #[cold]
    fn escaped_string(&mut self) -> Option<String> {
        let mut values = serde_json::Deserializer::from_str(&self.json[self.at..]).into_iter();
        let text = values.next()?.ok()?;
        self.at += values.byte_offset();
        Some(text)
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
