//! A wire or a synopsis back to a table.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use breakeven_engine::Cancel;
use breakeven_shed::{Decoder, Recording, Schema};
use breakeven_tables::{Format, Table};
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use super::{find, items};
use crate::error::{Error, Result};

/// A text counts as a cell, and one more for each 8 bytes.
const BATCH_CELLS: usize = 1 << 20;

/// What to rebuild.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct DecodeRequest {
    /// Only these rows, counted from 0: `100`, `100-199` or `100-`.
    pub rows: Option<String>,
    /// Only these attributes, separated by commas. The stream column and the keys always come.
    pub attributes: Option<String>,
}

/// What was rebuilt.
#[derive(Serialize)]
pub struct Decoded {
    pub rows: u64,
    pub columns: Vec<String>,
}

/// A wire that is being rebuilt, a batch at a time.
pub struct Rebuilding<'a> {
    decoder: Decoder<&'a [u8]>,
    wanted: RangeInclusive<u64>,
    /// The positions of the wanted attributes in the wire, and the schema that has only those.
    chosen: Vec<usize>,
    schema: Schema,
    cancel: &'a Cancel,
    rows_read: u64,
    rows: u64,
    /// A few bytes of wire can stand for very many rows, so a caller that keeps them sets a limit.
    cells_left: usize,
}

impl<'a> Rebuilding<'a> {
    pub fn new(wire: &'a [u8], request: &DecodeRequest, most_cells: usize, cancel: &'a Cancel) -> Result<Self> {
        let decoder = Decoder::new(wire)?;
        let (wanted, chosen) = (request.rows()?, request.attributes(decoder.schema())?);
        let attributes = chosen.iter().map(|&at| decoder.schema().attributes[at].clone()).collect();
        let schema = Schema { attributes, ..decoder.schema().clone() };
        Ok(Self { decoder, wanted, chosen, schema, cancel, rows_read: 0, rows: 0, cells_left: most_cells })
    }

    /// The outer error is the output's, and the inner one the wire's or the request's.
    pub fn write(mut self, format: Format, output: &mut dyn Write) -> io::Result<Result<Decoded>> {
        let mut fault = None;
        let mut batches = std::iter::from_fn(|| self.next_batch().map_err(|error| fault = Some(error)).ok()?);
        if let Some(first) = batches.next() {
            first.write_followed_by(&mut batches, format, output)?;
        }
        Ok(match fault {
            Some(error) => Err(error),
            None if self.rows == 0 => {
                Err(Error::invalid(format!("there are only {} rows, counted from 0", self.rows_read)).at("rows"))
            }
            None => Ok(Decoded { rows: self.rows, columns: self.schema.columns().cloned().collect() }),
        })
    }

    fn next_batch(&mut self) -> Result<Option<Table>> {
        let mut batch = Recording { schema: self.schema.clone(), ..Recording::default() };
        let (mut cells, mut values) = (0, Vec::new());
        while cells < BATCH_CELLS && self.rows_read <= *self.wanted.end() {
            self.cancel.check()?;
            let Some(row) = self.decoder.next_row()? else { break };
            self.rows_read += 1;
            if self.rows_read <= *self.wanted.start() {
                continue;
            }
            let text_cells = |text: &str| 1 + text.len() / 8;
            cells +=
                self.chosen.len() + text_cells(row.stream) + row.keys.iter().map(|key| text_cells(key)).sum::<usize>();
            if cells > self.cells_left {
                let cause = format!("at most {} such rows can be rebuilt at once; ask for a range of rows", self.rows);
                return Err(Error::too_large(cause).at("rows"));
            }
            values.clear();
            values.extend(self.chosen.iter().map(|&at| row.values[at]));
            batch.push(&breakeven_shed::Row { values: &values, ..row });
            self.rows += 1;
        }
        self.cells_left -= cells;
        Ok((!batch.is_empty()).then(|| table(&batch)))
    }
}

fn table(batch: &Recording) -> Table {
    let schema = &batch.schema;
    let mut table = Table::new();
    if let Some(name) = &schema.stream_column {
        table = table.with_texts(name, batch.streams.iter().map(cell));
    }
    for (at, name) in schema.keys.iter().enumerate() {
        table = table.with_texts(name, batch.keys.iter().skip(at).step_by(schema.keys.len()).map(cell));
    }
    for (at, name) in schema.attributes.iter().enumerate() {
        table =
            table.with_numbers(name, batch.values.iter().skip(at).step_by(schema.attributes.len()).copied().map(Some));
    }
    table
}

fn cell(text: &String) -> Option<&String> {
    (!text.is_empty()).then_some(text)
}

impl DecodeRequest {
    fn rows(&self) -> Result<RangeInclusive<u64>> {
        let text = self.rows.as_deref().unwrap_or("0-");
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let last = if last.trim().is_empty() { Ok(u64::MAX) } else { last.trim().parse() };
        match (first.trim().parse(), last) {
            (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
            _ => Err(Error::invalid(format!("`{text}` is not a range such as 100, 100-199 or 100-")).at("rows")),
        }
    }

    fn attributes(&self, schema: &Schema) -> Result<Vec<usize>> {
        let mut chosen = Vec::new();
        for name in items(self.attributes.as_deref()).filter(|name| find(&schema.keys, name).is_none()) {
            let unknown =
                || breakeven_engine::Error::unknown("attribute", name, schema.attributes.iter().map(String::as_str));
            let at = find(&schema.attributes, name).ok_or_else(|| unknown().at("attributes"))?;
            chosen.extend((!chosen.contains(&at)).then_some(at));
        }
        Ok(if chosen.is_empty() { (0..schema.attributes.len()).collect() } else { chosen })
    }
}
