//! Reads events as JSON, CSV or Parquet, with every digit of their numbers, and matches them.

use std::io::{self, BufRead, BufReader, Read};

use breakeven_engine::document;
use breakeven_filter::{Filter, Matcher, Number, UsedAttribute, Value};
use breakeven_tables::{Column, Table, is_missing};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::Output;
use crate::error::{Code, Error, Result};

/// The longest line of JSON Lines.
const LINE_BYTES: u64 = 64 << 20;
const BATCH_ROWS: usize = 1 << 14;
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// As an event this would have no usable attribute, so it cannot be meant as one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Batch<'a> {
    #[serde(borrow)]
    events: Vec<&'a RawValue>,
}

/// Matches all events of a file, whose content tells its format. JSON Lines are matched as they arrive.
pub fn match_file(filter: &Filter, file: &mut dyn Read, output: &mut Output) -> Result<()> {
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
        return match_lines(&mut filter.matcher(), first.to_vec(), lines, reader, output);
    }
    bytes.splice(..0, std::iter::repeat_n(b'\n', lines as usize - 1));
    reader.read_to_end(&mut bytes).map_err(unreadable)?;
    if !bytes.starts_with(b"PAR1") {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if !is_malformed && starts_as_json(&text) {
            return match_document(filter, &text, output);
        }
    }
    match_table(filter, &bytes, output)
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
fn match_lines(
    matcher: &mut Matcher,
    mut line: Vec<u8>,
    mut number: u64,
    mut rest: BufReader<&mut dyn Read>,
    output: &mut Output,
) -> Result<()> {
    loop {
        let not_text = |_| Error::new(Code::Syntax, "this is not UTF-8 text; save the file as UTF-8").on_line(number);
        let event = std::str::from_utf8(without_mark(&line).trim_ascii()).map_err(not_text)?;
        if !event.is_empty() {
            output.push(matcher.match_json(event).map_err(|error| error.on_line(number))?)?;
        }
        // The next line may be long in coming.
        if !rest.buffer().contains(&b'\n') {
            output.flush()?;
        }
        line.clear();
        number += 1;
        match rest.by_ref().take(LINE_BYTES).read_until(b'\n', &mut line).map_err(unreadable)? as u64 {
            0 => break,
            LINE_BYTES => {
                return Err(Error::too_large(format!("a line may have {} MB", LINE_BYTES >> 20)).on_line(number));
            }
            _ => {}
        }
    }
    output.note_misfits(matcher);
    Ok(())
}

/// An array of events, `{"events": […]}`, or objects that are not one to a line.
fn match_document(filter: &Filter, text: &str, output: &mut Output) -> Result<()> {
    let events = if text.trim_start().starts_with('[') {
        document::parse_json(text.as_bytes())?
    } else if let Ok(Batch { events }) = serde_json::from_str(text) {
        events
    } else {
        let objects: Result<_, _> = serde_json::Deserializer::from_str(text).into_iter().collect();
        objects.map_err(|cause| Error::new(Code::Syntax, format!("the events are not valid JSON: {cause}")))?
    };
    match_objects(filter, &events, text, output)
}

/// Matches events that are parts of `text`.
pub fn match_objects(filter: &Filter, events: &[&RawValue], text: &str, output: &mut Output) -> Result<()> {
    let mut matcher = filter.matcher();
    for (index, event) in events.iter().map(|event| event.get()).enumerate() {
        let line = || 1 + text[..event.as_ptr().addr() - text.as_ptr().addr()].matches('\n').count() as u64;
        output
            .push(matcher.match_json(event).map_err(|error| error.at(format!("events[{index}]")).on_line(line()))?)?;
    }
    output.note_misfits(&matcher);
    Ok(())
}

fn match_table(filter: &Filter, bytes: &[u8], output: &mut Output) -> Result<()> {
    let (mut matcher, mut outcome) = (filter.matcher(), Ok(Vec::new()));
    Table::in_batches(bytes, "", BATCH_ROWS, &mut |table, _| {
        outcome = match_rows(filter, &mut matcher, &table, output);
        outcome.is_ok()
    })?;
    let absent = outcome?;
    if !absent.is_empty() {
        output.notes.push(format!("the events have no column for {:.400}", absent.join(", ")));
    }
    output.note_misfits(&matcher);
    Ok(())
}

/// Returns the filter's attributes for which the table has no column.
fn match_rows(filter: &Filter, matcher: &mut Matcher, table: &Table, output: &mut Output) -> Result<Vec<String>> {
    let (mut columns, mut absent) = (Vec::new(), Vec::new());
    for attribute in filter.attributes() {
        match table.column(attribute.name) {
            Some(column) => columns.push((attribute.name, values(column, attribute)?)),
            None => absent.push(attribute.name.to_owned()),
        }
    }
    for row in 0..table.rows() {
        let matches = matcher.match_event(columns.iter().map(|(name, values)| (*name, values[row])));
        output.push(matches.map_err(|error| error.on_line(table.line(row) as u64))?)?;
    }
    Ok(absent)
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
