//! YAML and JSON documents, with errors that name the line and the field.

use std::fmt;

use serde::de::{self, DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_path_to_error::Track;
use serde_saphyr::Spanned;

use crate::error::{Code, Error, Result, suggestion};

/// The deepest nesting of a document.
pub const MAX_DEPTH: usize = 64;
/// The most events that a document's aliases may expand to.
pub const MAX_ALIAS_EVENTS: usize = 1_000_000;

fn options(text: &str) -> serde_saphyr::Options {
    let mut options = serde_saphyr::Options::default();
    // Otherwise the field `y` is read as `true`.
    options.strict_booleans = true;
    options.with_snippet = false;
    options.alias_limits.max_total_replayed_events = MAX_ALIAS_EVENTS;
    if let Some(budget) = &mut options.budget {
        // What is written out is bounded by the text's own size; only aliases can multiply it.
        budget.max_events = 4 * text.len() + MAX_ALIAS_EVENTS;
        budget.max_nodes = budget.max_events;
        budget.max_total_scalar_bytes = budget.max_total_scalar_bytes.max(2 * text.len());
        budget.max_depth = MAX_DEPTH;
        budget.enforce_alias_anchor_ratio = false;
    }
    options
}

/// Reads a YAML or JSON document.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Err(Error::new(Code::Syntax, "the document is empty"));
    }
    // JSON is also YAML, but its own parser is several times as fast.
    if text.trim_start().starts_with('{') && serde_json::from_str::<de::IgnoredAny>(text).is_ok() {
        return parse_json(text.as_bytes());
    }
    let mut track = Track::new();
    serde_saphyr::with_deserializer_from_str_with_options(text, options(text), |yaml| {
        T::deserialize(serde_path_to_error::Deserializer::new(yaml, &mut track))
    })
    .map_err(|cause| {
        let rendered = cause.without_snippet().to_string();
        let mut error = explain(without_position(&rendered), &track.path());
        if cause.budget_breach().is_some() {
            error.code = Code::TooLarge;
        } else if serde_saphyr::from_str_with_options::<Outline>(text, options(text)).is_err() {
            error.code = Code::Syntax;
        }
        match cause.location() {
            Some(place) => error.on_line(place.line()).in_column(place.column()),
            None => locate(error, text),
        }
    })
}

/// Reads a JSON document.
pub fn parse_json<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    // Tracking the path is slow, so it is only done once the document is known to be wrong.
    serde_json::from_slice(bytes).map_err(|cause| {
        let mut track = Track::new();
        let mut json = serde_json::Deserializer::from_slice(bytes);
        drop(T::deserialize(serde_path_to_error::Deserializer::new(&mut json, &mut track)));
        let mut error = explain(without_position(&cause.to_string()), &track.path());
        if !cause.is_data() {
            error.code = Code::Syntax;
        }
        error.on_line(cause.line() as u64).in_column(cause.column() as u64)
    })
}

/// Reads a part of a document that is already parsed.
pub fn from_value<T: DeserializeOwned>(value: serde_json::Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(|cause| explain(&cause.inner().to_string(), cause.path()))
}

/// Writes a YAML document.
pub fn to_yaml<T: Serialize>(value: &T) -> Result<String> {
    serde_saphyr::to_string(value).map_err(|cause| Error::invalid(cause.to_string()))
}

fn without_position(message: &str) -> &str {
    message.rsplit_once(" at line ").map_or(message, |(cause, _)| cause)
}

/// How the YAML reader's messages start, and what they mean to the author of a file.
const PLAINER: [(&str, &str); 4] = [
    ("cannot deserialize null", "this field has no value; give it one, or leave the field out"),
    ("invalid floating point", "expected a number such as 2500 or 0.25, without quotation marks or a unit"),
    ("expected mapping start", "expected fields, each written as `name: value` with a plain space after the colon"),
    ("expected sequence start", "expected a list, such as [a, b]"),
];

/// Turns serde's wording into a code and, for a misspelt name, a repair.
fn explain(message: &str, path: &serde_path_to_error::Path) -> Error {
    let misspelt = |prefix: &str| {
        let (name, expected) = message.strip_prefix(prefix)?.split_once("`, ")?;
        let known = expected.split([',', ' ', '`']).filter(|word| !["", "expected", "one", "or"].contains(word));
        let skipped = usize::from(expected.starts_with("expected one of"));
        Some((name, suggestion(name, known.skip(skipped))))
    };
    let error = if let Some((name, repair)) = misspelt("unknown field `") {
        Error::new(Code::UnknownField, format!("unknown field `{name}`; {repair}"))
    } else if let Some((name, repair)) = misspelt("unknown variant `") {
        Error::new(Code::UnknownName, format!("unknown value `{name}`; {repair}"))
    } else {
        Error::invalid(
            PLAINER.iter().find(|wording| message.starts_with(wording.0)).map_or(message, |wording| wording.1),
        )
    };
    match path.to_string().trim_end_matches(['?', '.']) {
        "" => error,
        path => error.at(path),
    }
}

/// Adds the line of the error's field in `text`, or of the closest field around it.
pub fn locate(error: Error, text: &str) -> Error {
    let (None, Some(path)) = (error.place.line, &error.place.path) else { return error };
    let text = text.trim_start_matches('\u{feff}');
    let Ok(outline) = serde_saphyr::from_str_with_options::<Outline>(text, options(text)) else { return error };
    match outline.find(path) {
        Some(place) => error.on_line(place.line()).in_column(place.column()),
        None => error,
    }
}

/// A document's fields, as path segments, and where they stand.
#[derive(Default)]
struct Outline(Vec<(String, serde_saphyr::Location, Outline)>);

impl Outline {
    fn find(&self, path: &str) -> Option<serde_saphyr::Location> {
        // Names may hold dots, so the longest one that fits is taken.
        let fits =
            |name: &str| path.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
        let (name, place, inner) = self.0.iter().filter(|field| fits(&field.0)).max_by_key(|field| field.0.len())?;
        let rest = &path[name.len()..];
        inner.find(rest.strip_prefix('.').unwrap_or(rest)).or(Some(*place))
    }
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Outline::default())
    }
}

macro_rules! visit_leaves {
    ($($method:ident($($value:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $value)?) -> Result<Self, E> { Ok(self) })*
    };
}

impl<'de> Visitor<'de> for Outline {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("any value")
    }

    visit_leaves!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str),
        visit_unit(),
        visit_none()
    );

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element::<Spanned<Outline>>()? {
            self.0.push((format!("[{}]", self.0.len()), item.referenced, item.value));
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        while let Some((name, inner)) = fields.next_entry::<Spanned<String>, Outline>()? {
            self.0.push((name.value, name.referenced, inner));
        }
        Ok(self)
    }
}
