//! Reads events as JSON, CSV or Parquet, with every digit of their numbers.

use std::io::{self, BufRead, BufReader, Read};

use breakeven_engine::document;
use breakeven_filter::{Number, UsedAttribute, Value};
use breakeven_tables::{Column, Table, is_missing};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::error::{Code, Error, Result};

/// The longest line of JSON Lines.
const LINE_BYTES: u64 = 64 << 20;
const BATCH_ROWS: usize = 1 << 14;
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub enum Event<'a> {
    /// An object's text.
    Json(&'a str),
    /// A table's cells, under the names of their attributes.
    Row(&'a [(&'a str, Value<'a>)]),
}

pub trait Receiver {
    /// Returns whether to go on. An error is placed at the event.
    fn receive(&mut self, event: Event) -> Result<bool>;

    /// The next event may be long in coming.
    fn pause(&mut self) -> Result<()> {
        Ok(())
    }

    /// A table lacks these attributes.
    fn note_absent(&mut self, _: &[&str]) {}
}

/// As an event this would have no usable attribute, so it cannot be meant as one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Batch<'a> {
    #[serde(borrow)]
    events: Vec<&'a RawValue>,
}

/// Reads a file, whose content tells its format. JSON Lines are handed on as they arrive. Of a table, only the
/// columns of the `attributes` are read.
pub fn read(file: &mut dyn Read, attributes: &[UsedAttribute], receiver: &mut dyn Receiver) -> Result<()> {
    let (mut reader, mut bytes, mut lines) = (BufReader::with_capacity(1 << 16, file), Vec::new(), 0);
    while without_mark(&bytes).trim_ascii().is_empty() {
        bytes.clear();
        if reader.read_until(b'\n', &mut bytes).map_err(unreadable)? == 0 {
            return Ok(());
        }
        lines += 1;
    }
    let first = without_mark(&bytes).trim_ascii();
    let is_event = first.starts_with(b"{")
        && !first.contains(&b'\r')
        && serde_json::from_slice::<Batch>(first).is_err()
        && !serde_json::from_slice::<IgnoredAny>(first).is_err_and(|cause| cause.is_eof());
    if is_event {
        return read_lines(bytes, lines, reader, receiver);
    }
    bytes.splice(..0, std::iter::repeat_n(b'\n', lines as usize - 1));
    reader.read_to_end(&mut bytes).map_err(unreadable)?;
    if !bytes.starts_with(b"PAR1") {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if !is_malformed && starts_as_json(&text) {
            return read_document(&text, receiver);
        }
    }
    read_table(&bytes, attributes, receiver)
}

fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(bytes)
}

fn unreadable(cause: io::Error) -> Error {
    Error::new(Code::Io, format!("cannot read it: {cause}"))
}

/// A table's title may also start with a bracket.
fn starts_as_json(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with('{') || text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', ']']))
}

/// `line`, whose number is `number`, was read already.
fn read_lines(
    mut line: Vec<u8>,
    mut number: u64,
    mut rest: BufReader<&mut dyn Read>,
    receiver: &mut dyn Receiver,
) -> Result<()> {
    while !line.is_empty() {
        if line.len() as u64 > LINE_BYTES {
            return Err(Error::too_large(format!("a line may have {} MB", LINE_BYTES >> 20)).on_line(number));
        }
        let not_text = |_| Error::new(Code::Syntax, "this is not UTF-8 text; save the file as UTF-8").on_line(number);
        let event = std::str::from_utf8(without_mark(&line).trim_ascii()).map_err(not_text)?;
        if !event.is_empty() && !receiver.receive(Event::Json(event)).map_err(|error| error.on_line(number))? {
            break;
        }
        if !rest.buffer().contains(&b'\n') {
            receiver.pause()?;
        }
        line.clear();
        number += 1;
        rest.by_ref().take(LINE_BYTES + 1).read_until(b'\n', &mut line).map_err(unreadable)?;
    }
    Ok(())
}

/// An array of events, `{"events": […]}`, or objects that are not one to a line.
fn read_document(text: &str, receiver: &mut dyn Receiver) -> Result<()> {
    let events = if text.trim_start().starts_with('[') {
        document::parse_json(text.as_bytes())?
    } else if let Ok(Batch { events }) = serde_json::from_str(text) {
        events
    } else {
        let objects: Result<_, _> = serde_json::Deserializer::from_str(text).into_iter().collect();
        objects.map_err(|cause| Error::new(Code::Syntax, format!("the events are not valid JSON: {cause}")))?
    };
    read_objects(&events, text, receiver)
}

/// Hands on events that are parts of `text`.
pub(super) fn read_objects(events: &[&RawValue], text: &str, receiver: &mut dyn Receiver) -> Result<()> {
    for (index, event) in events.iter().map(|event| event.get()).enumerate() {
        let line = || 1 + text[..event.as_ptr().addr() - text.as_ptr().addr()].matches('\n').count() as u64;
        if !receiver
            .receive(Event::Json(event))
            .map_err(|error| error.at(format!("events[{index}]")).on_line(line()))?
        {
            break;
        }
    }
    Ok(())
}

fn read_table(bytes: &[u8], attributes: &[UsedAttribute], receiver: &mut dyn Receiver) -> Result<()> {
    let (mut outcome, mut absent) = (Ok(true), Vec::new());
    Table::in_batches(bytes, "", BATCH_ROWS, &mut |table, _| {
        absent =
            attributes.iter().map(|attribute| attribute.name).filter(|name| table.column(name).is_none()).collect();
        outcome = with_dates_respelled(table, attributes).and_then(|table| read_rows(&table, attributes, receiver));
        matches!(outcome, Ok(true))
    })?;
    receiver.note_absent(&absent);
    outcome.map(drop)
}

/// Profiles compare dates as texts, so a column of `13.03.2024` must be spelled as they are.
fn with_dates_respelled(mut table: Table, attributes: &[UsedAttribute]) -> Result<Table> {
    for attribute in attributes {
        if let Some((separator, column)) = attribute.date_separator.zip(table.column(attribute.name))
            && let Some(dates) = column.respelled_times(separator)?
        {
            table = table.with_texts(attribute.name, dates);
        }
    }
    Ok(table)
}

/// Returns whether to go on.
fn read_rows(table: &Table, attributes: &[UsedAttribute], receiver: &mut dyn Receiver) -> Result<bool> {
    let (mut columns, mut cells) = (Vec::new(), Vec::new());
    for &attribute in attributes {
        if let Some(column) = table.column(attribute.name) {
            columns.push((attribute.name, values(column, attribute)?));
        }
    }
    for row in 0..table.rows() {
        cells.clear();
        cells.extend(columns.iter().map(|(name, values)| (*name, values[row])));
        if !receiver.receive(Event::Row(&cells)).map_err(|error| error.on_line(table.line(row) as u64))? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A cell is a text, and also a number if it reads as one. Going through the text keeps all digits.
fn values<'a>(column: Column<'a>, attribute: UsedAttribute) -> Result<Vec<Value<'a>>> {
    let value = |(row, cell): (usize, Option<&'a str>)| {
        let Some(text) = cell else { return Ok(Value::Missing) };
        let plain = if attribute.as_number { column.plain_number(row, text)? } else { None };
        Ok(match plain.and_then(|plain| Number::parse(&plain)) {
            Some(number) => Value::Both(number, text),
            None if attribute.as_number && !attribute.as_text && is_missing(text) => Value::Missing,
            None => Value::Text(text),
        })
    };
    column.texts()?.into_iter().enumerate().map(value).collect()
}
