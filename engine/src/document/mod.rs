//! YAML and JSON documents, with errors that name the line and the field.

mod outline;
mod wording;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_path_to_error::Track;

use crate::error::{Code, Error, Result};
use outline::{DistinctKeys, Outline};
use wording::{broken_limit, explain, without_position};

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
    if text.trim_start().starts_with('{') {
        match parse_json::<DistinctKeys>(text.as_bytes()) {
            Ok(_) => return parse_json(text.as_bytes()),
            Err(error) if error.code != Code::Syntax => return Err(error),
            Err(_) => {}
        }
    }
    let mut track = Track::new();
    serde_saphyr::with_deserializer_from_str_with_options(text, options(text), |yaml| {
        T::deserialize(serde_path_to_error::Deserializer::new(yaml, &mut track))
    })
    .map_err(|cause| {
        let rendered = cause.without_snippet().to_string();
        let mut error = explain(without_position(&rendered), &track.path());
        if let Some(limit) = broken_limit(&cause, &rendered) {
            error = Error { code: Code::TooLarge, message: limit, ..error };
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
