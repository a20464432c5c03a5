//! JSON Lines, or one JSON array of objects. Values keep their text, as in CSV: polars' own reader would round a
//! large integer in a column that also holds a fraction, and names no line in its errors.

use std::borrow::Cow;

use indexmap::IndexMap;
use polars::prelude::{IntoSeries, NewChunkedArray, StringChunked};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{BatchSize, Receiver, limits};
use crate::{Error, Format, Result, Table};

const MOST_TITLE_LINES: usize = 3;

/// Whether the text starts as JSON objects do, rather than as a CSV title in brackets.
pub(super) fn starts(text: &str) -> bool {
    let text = text.trim_start();
    text.strip_prefix('[').unwrap_or(text).trim_start().starts_with('{')
}

/// Whether a whole JSON object starts on one of the next lines. Such a file would else be read as CSV.
pub(super) fn starts_below_a_title(text: &str) -> bool {
    let is_object = |rest: &str| {
        let first = rest.trim_start().trim_start_matches('[');
        let mut objects = serde_json::Deserializer::from_str(first).into_iter::<Object>();
        let has_members = objects.next().is_some_and(|object| object.is_ok_and(|object| !object.0.is_empty()));
        let after = first[objects.byte_offset()..].trim_start_matches([',', ']', ' ']);
        has_members && (after.is_empty() || after.starts_with(['\r', '\n']))
    };
    let title = text.split('"').next().unwrap_or_default();
    title.match_indices('\n').take(MOST_TITLE_LINES).any(|(at, _)| starts(&text[at..]) && is_object(&text[at..]))
}

pub(super) fn read(text: &str, file: &str, size: BatchSize, receive: Receiver<'_>) -> Result<()> {
    let mut batch = Batch { file, cells: IndexMap::new(), lines: Vec::new() };
    let in_array = text.trim_start().starts_with('[');
    let between = |letter: char| letter.is_whitespace() || letter == ',' || (in_array && "[]".contains(letter));
    let (mut rest, mut line, mut cells) = (text, 1, 0);
    let skip = |rest: &mut &str, line: &mut usize, length: usize| {
        *line += memchr::memchr_iter(b'\n', &rest.as_bytes()[..length]).count();
        *rest = &rest[length..];
    };
    loop {
        let gap = rest.len() - rest.trim_start_matches(between).len();
        skip(&mut rest, &mut line, gap);
        let mut objects = serde_json::Deserializer::from_str(rest).into_iter::<Object>();
        let Some(object) = objects.next() else { break };
        let object = object.map_err(|cause| {
            let message = cause.to_string();
            let reason = message.rsplit_once(" at line ").map_or(message.as_str(), |(reason, _)| reason);
            let faulty = rest.lines().nth(cause.line().saturating_sub(1)).unwrap_or_default();
            let is_not_finite = faulty.contains("NaN") || faulty.contains("Infinity");
            let hint = if is_not_finite { "; write null for NaN and Infinity" } else { "" };
            Error::new(file, format!("the row that starts here is not a JSON object: {reason}{hint}")).at_line(line)
        })?;
        // At worst, all of the row's keys are new.
        let is_full = batch.lines.len() >= size.rows_of(batch.cells.len() + object.0.len());
        if is_full && !receive(batch.take(), 1.0 - rest.len() as f64 / text.len() as f64) {
            return Ok(());
        }
        batch.push(object, line)?;
        skip(&mut rest, &mut line, objects.byte_offset());
        cells += batch.cells.len();
        limits::check_cells(file, cells.max(batch.cells.len() * batch.lines.len()), text.len() - rest.len())?;
    }
    receive(batch.take(), 1.0);
    Ok(())
}

struct Batch<'a> {
    file: &'a str,
    cells: IndexMap<Cow<'a, str>, Vec<Option<Cow<'a, str>>>>,
    lines: Vec<u32>,
}

impl<'a> Batch<'a> {
    fn push(&mut self, object: Object<'a>, line: usize) -> Result<()> {
        let row = self.lines.len();
        for (position, (Text(key), value)) in object.0.into_iter().enumerate() {
            // Rows mostly list their keys in one order, which saves the look-up.
            let index = match self.cells.get_index(position) {
                Some((name, _)) if *name == key => position,
                _ => {
                    let entry = self.cells.entry(key);
                    let index = entry.index();
                    entry.or_default();
                    index
                }
            };
            limits::check_columns(self.file, self.cells.len())?;
            let refuse = |message: String| Error::new(self.file, message).at_line(line);
            let cell = match value.get() {
                "null" => None,
                quoted if quoted.starts_with('"') => {
                    Some(serde_json::from_str::<Text>(quoted).map_err(|cause| refuse(cause.to_string()))?.0)
                }
                other => Some(other.into()),
            };
            if let Some((name, _)) = self.cells.get_index(index).filter(|(_, cells)| cells.len() > row) {
                return Err(refuse(format!("this row has the key `{name:.60}` twice")));
            }
            self.cells[index].resize(row, None);
            self.cells[index].push(cell);
        }
        self.lines.push(line as u32);
        Ok(())
    }

    fn take(&mut self) -> Table {
        let rows = self.lines.len();
        let columns = self.cells.iter_mut().map(|(name, cells)| {
            cells.resize(rows, None);
            StringChunked::from_iter_options(name.as_ref().into(), std::mem::take(cells).into_iter())
                .into_series()
                .into()
        });
        Table::of_file(self.file, Format::JsonLines, columns, std::mem::take(&mut self.lines))
    }
}

/// A JSON string, borrowed unless it holds escapes.
#[derive(serde::Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's members in order, with their values unparsed. Of too many, enough are kept to show that.
struct Object<'a>(Vec<(Text<'a>, &'a RawValue)>);

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Object(Vec::with_capacity(16)))
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut members: M) -> std::result::Result<Self, M::Error> {
        while let Some(member) = members.next_entry()? {
            if self.0.len() <= limits::MAX_COLUMNS {
                self.0.push(member);
            }
        }
        Ok(self)
    }
}
