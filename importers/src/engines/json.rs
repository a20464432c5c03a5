//! JSON trees, read one level at a time.
//!
//! Parsing a whole plan at once would stop at serde_json's 128 levels, which is 63 operators; real plans go deeper.

use std::borrow::{Borrow, Cow};
use std::collections::BTreeMap;

use breakeven_engine::{Code, Error};
use serde::Deserialize;
use serde_json::value::RawValue;

const MAX_PLAN_DEPTH: usize = 400;
const MAX_PLAN_OPERATORS: usize = 50_000;
/// Above any real count or time, and low enough that products of several stay finite.
pub(super) const MAX_NUMBER: f64 = 1e19;

/// A string that is borrowed unless it holds escapes.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl Borrow<str> for Text<'_> {
    fn borrow(&self) -> &str {
        &self.0
    }
}

/// An object whose values are still text.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub(super) struct Object<'a>(#[serde(borrow)] BTreeMap<Text<'a>, &'a RawValue>);

impl<'a> Object<'a> {
    /// The objects in a value: itself, or those of a list.
    pub fn all_in(value: &'a RawValue) -> Option<Vec<Self>> {
        match value.get().as_bytes().first() {
            Some(b'[') => serde_json::from_str(value.get()).ok(),
            _ => serde_json::from_str(value.get()).ok().map(|object| vec![object]),
        }
    }

    pub fn raw(&self, key: &str) -> Option<&'a RawValue> {
        self.0.get(key).copied().filter(|value| value.get() != "null")
    }

    pub fn has(&self, key: &str) -> bool {
        self.raw(key).is_some()
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.raw(key).is_some_and(|value| value.get() == "true")
    }

    /// The text of every value but the one under `key`.
    pub fn values_except(&self, key: &'static str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(name, _)| name.0 != key).map(|(_, value)| value.get())
    }

    pub fn text(&self, key: &str) -> Option<Cow<'a, str>> {
        serde_json::from_str::<Text>(self.raw(key)?.get()).ok().map(|text| text.0)
    }

    /// A count or a time, bare or in quotes.
    pub fn number(&self, key: &str) -> Result<Option<f64>, Error> {
        let Some(value) = self.raw(key) else { return Ok(None) };
        match value.get().trim_matches('"').parse::<f64>() {
            Ok(number) if (0.0..=MAX_NUMBER).contains(&number) => Ok(Some(number.abs())),
            _ => Err(Error::invalid(format!(
                "`{key}` must be a number from 0 to {MAX_NUMBER:e}, not {:.40}",
                value.get()
            ))),
        }
    }

    /// The number under the first of `keys` that is there.
    pub fn first_number(&self, keys: &[&str]) -> Result<Option<f64>, Error> {
        keys.iter().find(|key| self.has(key)).map_or(Ok(None), |key| self.number(key))
    }

    /// The object under `key`, or an empty one.
    pub fn object(&self, key: &str) -> Self {
        self.raw(key).and_then(|value| serde_json::from_str(value.get()).ok()).unwrap_or_default()
    }

    pub fn objects(&self, key: &str) -> Result<Vec<Self>, Error> {
        let Some(value) = self.raw(key) else { return Ok(Vec::new()) };
        Self::all_in(value).ok_or_else(|| Error::invalid(format!("`{key}` must be a list of objects")))
    }
}

pub(super) fn check_plan_size(depth: usize, operators: usize) -> Result<(), Error> {
    if depth > MAX_PLAN_DEPTH || operators > MAX_PLAN_OPERATORS {
        return Err(Error::too_large(format!(
            "a plan may be {MAX_PLAN_DEPTH} levels deep and have {MAX_PLAN_OPERATORS} nodes"
        )));
    }
    Ok(())
}

/// Refuses in one pass a plan that is far past the limits. Reading it would go over its text once for each level,
/// and hold all of a node's children at once.
pub(super) fn check_nesting(json: &str) -> Result<(), Error> {
    /// The levels of JSON around a plan's root, and inside its last node.
    const OTHER_LEVELS: usize = 32;
    /// A node's metrics and workers are objects too.
    const OBJECTS_PER_NODE: usize = 10;
    let (mut bytes, mut depth, mut objects, mut is_text) = (json.bytes(), 0_usize, 0, false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_text = !is_text,
            b'{' | b'[' if !is_text => {
                (depth, objects) = (depth + 1, objects + usize::from(byte == b'{'));
                // A level of a plan is an object in a list.
                check_plan_size(depth.saturating_sub(OTHER_LEVELS) / 2, objects / OBJECTS_PER_NODE)?;
            }
            b'}' | b']' if !is_text => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

/// The line of `text` on which `part`, a slice of it, begins.
pub(super) fn line_of(text: &str, part: &str) -> u64 {
    let offset = (part.as_ptr() as usize).saturating_sub(text.as_ptr() as usize).min(text.len());
    1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() as u64
}

/// An error from parsing text that began on `first_line`.
pub(super) fn syntax_error(error: &serde_json::Error, first_line: u64) -> Error {
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
    let message = match error.classify() {
        serde_json::error::Category::Eof => "the JSON is cut off before its end".into(),
        serde_json::error::Category::Data => format!("{cause:.200}"),
        _ => format!("not valid JSON: {cause}"),
    };
    let code = if error.is_data() { Code::Invalid } else { Code::Syntax };
    Error::new(code, message).on_line(first_line + error.line().saturating_sub(1) as u64)
}

/// A client's table of one JSON value, such as psql's, without its frame. The lines keep their numbers.
pub(super) fn without_frame(text: &str) -> String {
    let is_edge = |character| matches!(character, '|' | '│' | '║' | ' ' | '\t');
    let mut plain = String::with_capacity(text.len());
    for line in text.lines() {
        plain.push_str(
            line.trim_start_matches(is_edge)
                .trim_end_matches(|character| is_edge(character) || matches!(character, '+' | '↵')),
        );
        plain.push('\n');
    }
    plain.truncate(plain.trim_end().len());
    plain
}
