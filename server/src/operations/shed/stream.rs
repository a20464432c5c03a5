//! Reads a table as the rows of streams.

use breakeven_shed::{Recording, Row, Schema};
use breakeven_tables::{Column, Table, fold_name};

use super::items;
use crate::error::{Error, Result};

const BATCH_ROWS: usize = 1 << 15;

/// Which columns of the table are what. Lists are separated by commas.
#[derive(Default)]
pub struct Columns<'a> {
    pub attributes: Option<&'a str>,
    pub keys: Option<&'a str>,
    pub stream: Option<&'a str>,
    /// The column, and the milliseconds in 1 if it holds numbers.
    pub time: Option<(&'a str, f64)>,
}

/// What the first rows have shown.
pub struct Found {
    schema: Schema,
    pub has_numbers_as_times: bool,
}

impl Columns<'_> {
    /// Without a list, the attributes are the columns of numbers that have no other role.
    fn found_in(&self, table: &Table) -> Found {
        let keys: Vec<String> = items(self.keys).map(str::to_owned).collect();
        let is_among = |name: &str, others: &mut dyn Iterator<Item = &str>| {
            others.map(fold_name).any(|other| other == fold_name(name))
        };
        let is_free = |column: &Column| {
            let mut taken = self.stream.into_iter().chain(self.time.map(|time| time.0));
            !is_among(column.name(), &mut taken) && column.holds_numbers()
        };
        let mut attributes: Vec<&str> = match self.attributes {
            Some(list) => items(Some(list)).collect(),
            None => table.columns().filter(is_free).map(Column::name).collect(),
        };
        attributes.retain(|name| !is_among(name, &mut items(self.keys)));
        Found {
            schema: Schema { stream_column: self.stream.map(str::to_owned), keys, ..Schema::of(attributes) },
            has_numbers_as_times: self.time.and_then(|(name, _)| table.column(name)).is_some_and(Column::holds_numbers),
        }
    }
}

/// Says whether to go on. The schema is the same in every call.
type Receive<'a> = &'a mut dyn FnMut(&Schema, &Row) -> Result<bool, breakeven_shed::Error>;

/// Hands each row to `receive`, and gives a refused one its line.
pub fn read(
    bytes: &[u8],
    file: &str,
    columns: &Columns,
    check: &dyn Fn() -> Result<()>,
    receive: Receive,
) -> Result<Found> {
    let (mut found, mut outcome, mut rows) = (None, Ok(true), 0);
    Table::in_batches(bytes, file, BATCH_ROWS, &mut |table, _| {
        let found = found.get_or_insert_with(|| columns.found_in(&table));
        rows += table.rows();
        outcome = check().and_then(|()| read_batch(&table, found, columns, receive));
        matches!(outcome, Ok(true))
    })?;
    outcome?;
    found.filter(|_| rows > 0).ok_or_else(|| placed(Error::invalid("the stream has no rows"), file))
}

/// The first `most_values` values or so, for timing.
pub fn read_recording(bytes: &[u8], file: &str, columns: &Columns, most_values: usize) -> Result<Recording> {
    let mut recording = Recording::default();
    read(bytes, file, columns, &|| Ok(()), &mut |schema, row| {
        if recording.schema != *schema {
            recording.schema = schema.clone();
        }
        recording.push(row);
        Ok(recording.values.len() < most_values)
    })?;
    Ok(recording)
}

fn read_batch(table: &Table, found: &Found, columns: &Columns, receive: Receive) -> Result<bool> {
    let schema = &found.schema;
    let texts = |name: &String| table.require(name)?.texts();
    let streams = schema.stream_column.as_ref().map(texts).transpose()?;
    let key_columns: Vec<_> = schema.keys.iter().map(texts).collect::<Result<_, _>>()?;
    let times = columns
        .time
        .map(|(name, unit_ms)| times_ms(table.require(name)?, unit_ms, found.has_numbers_as_times))
        .transpose()?;
    let width = schema.attributes.len();
    let mut values = vec![0.0; table.rows() * width];
    for (at, name) in schema.attributes.iter().enumerate() {
        for (row, number) in values.chunks_exact_mut(width).zip(table.require(name)?.numbers()?) {
            row[at] = number.unwrap_or(f64::NAN);
        }
    }
    let mut keys = vec![String::new(); key_columns.len()];
    for at in 0..table.rows() {
        for (key, column) in keys.iter_mut().zip(&key_columns) {
            column[at].unwrap_or_default().clone_into(key);
        }
        let row = Row {
            stream: streams.as_ref().and_then(|streams| streams[at]).unwrap_or_default(),
            time_ms: times.as_ref().map_or(0.0, |times| times[at]),
            keys: &keys,
            values: &values[at * width..][..width],
        };
        match receive(schema, &row) {
            Ok(true) => {}
            Ok(false) => return Ok(false),
            Err(breakeven_shed::Error::Row { message, .. }) => return Err(table.error(at, message).into()),
            Err(error) => return Err(error.into()),
        }
    }
    Ok(true)
}

fn times_ms(column: Column, unit_ms: f64, are_numbers: bool) -> Result<Vec<f64>> {
    // Whole milliseconds apart from the rest, so that a time on a window's edge stays on it.
    let from_ns = |ns: i64| (ns / 1_000_000) as f64 + (ns % 1_000_000) as f64 / 1e6;
    let times: Vec<Option<f64>> = if are_numbers {
        column.numbers()?.into_iter().map(|time| Some(time? * unit_ms)).collect()
    } else {
        column.timestamps()?.into_iter().map(|time| time.map(from_ns)).collect()
    };
    let present =
        |(row, time): (usize, Option<f64>)| time.ok_or_else(|| column.error(row, "the time is missing").into());
    times.into_iter().enumerate().map(present).collect()
}

/// An upload has no name.
fn placed(error: Error, file: &str) -> Error {
    if file.is_empty() { error } else { error.in_file(file) }
}
