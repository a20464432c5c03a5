//! The first events of a file, read just as matching reads them.

use std::collections::HashSet;

use breakeven_filter::{Algorithm, Filter, Options, ProfileSet, Value};
use serde_json::{Map, Value as Json};

use super::filter::EVENTS;
use crate::error::{Error, Result};
use crate::operations::matching::events::{self, Event, Receiver};

/// As JSON objects. A table's columns get the names that the profiles use.
pub fn first_events(profiles: &ProfileSet, mut file: &[u8]) -> Result<Vec<Map<String, Json>>> {
    // A faulty profile is reported with the rest of the request.
    let filter =
        Filter::new(profiles, Options { algorithm: Algorithm::Scan, ..Options::default() }).unwrap_or_default();
    let texts = filter.attributes().filter(|attribute| attribute.as_text).map(|attribute| attribute.name).collect();
    let mut first = First { texts, events: Vec::new() };
    events::read(&mut file, &filter.attributes().collect::<Vec<_>>(), &mut first)?;
    Ok(first.events)
}

struct First<'a> {
    /// The attributes that profiles compare with texts.
    texts: HashSet<&'a str>,
    events: Vec<Map<String, Json>>,
}

impl First<'_> {
    fn member(&self, name: &str, value: Value) -> Option<(String, Json)> {
        let value = match value {
            Value::Missing => return None,
            Value::Both(_, text) if self.texts.contains(name) => text.into(),
            Value::Number(number) | Value::Both(number, _) => Json::Number(number.to_string().parse().ok()?),
            Value::Text(text) => text.into(),
        };
        Some((name.to_owned(), value))
    }
}

impl Receiver for First<'_> {
    fn receive(&mut self, event: Event) -> Result<bool> {
        let not_json = |cause| Error::invalid(format!("the event is not a JSON object: {cause}"));
        self.events.push(match event {
            Event::Json(text) => serde_json::from_str(text).map_err(not_json)?,
            Event::Row(cells) => cells.iter().filter_map(|&(name, value)| self.member(name, value)).collect(),
        });
        Ok(self.events.len() < EVENTS)
    }
}
