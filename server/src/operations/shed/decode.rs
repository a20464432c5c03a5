//! A wire or a synopsis back to a table.

use std::ops::RangeInclusive;

use breakeven_engine::Cancel;
use breakeven_shed::{Decoder, Recording, Schema};
use breakeven_tables::{Format, Table};
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use super::{find, items};
use crate::error::{Error, Result};

const BATCH_CELLS: usize = 1 << 18;
/// A few bytes of wire can stand for very many rows. A text counts as a cell, and one more for each 8 bytes.
const MOST_CELLS_IN_MEMORY: usize = 32_000_000;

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

/// Hands the table to `write` piece by piece. Its size is limited if the caller `collects` the pieces.
pub fn decode(
    wire: &[u8],
    request: &DecodeRequest,
    format: Format,
    collects: bool,
    cancel: &Cancel,
    write: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<Decoded> {
    let mut decoder = Decoder::new(wire)?;
    let (wanted, chosen) = (request.rows()?, request.attributes(decoder.schema())?);
    let attributes = chosen.iter().map(|&at| decoder.schema().attributes[at].clone()).collect();
    let schema = Schema { attributes, ..decoder.schema().clone() };
    let mut batch = Recording { schema: schema.clone(), ..Recording::default() };
    // Parquet is written in one piece, and CSV has its header in the first piece only.
    let is_whole = format == Format::Parquet;
    let header_bytes = if format == Format::Csv { table(&batch).to_bytes(format)?.len() } else { 0 };
    let (mut position, mut rows, mut cells, mut cells_written, mut values) = (0, 0, 0, 0, Vec::new());
    let mut flush = |batch: &mut Recording, is_first: bool| {
        let bytes = table(batch).to_bytes(format)?;
        *batch = Recording { schema: schema.clone(), ..Recording::default() };
        write(&bytes[if is_first { 0 } else { header_bytes }..])
    };
    while position <= *wanted.end() {
        let Some(row) = decoder.next_row()? else { break };
        if position % 1024 == 0 {
            cancel.check()?;
        }
        position += 1;
        if position <= *wanted.start() {
            continue;
        }
        values.clear();
        values.extend(chosen.iter().map(|&at| row.values[at]));
        batch.push(&breakeven_shed::Row { values: &values, ..row });
        rows += 1;
        let text_cells = |text: &str| 1 + text.len() / 8;
        cells += values.len() + text_cells(row.stream) + row.keys.iter().map(|key| text_cells(key)).sum::<usize>();
        if (collects || is_whole) && cells > MOST_CELLS_IN_MEMORY {
            let cause = format!("at most {} such rows can be rebuilt at once; ask for a range of rows", rows - 1);
            return Err(Error::too_large(cause).at("rows"));
        }
        if !is_whole && cells >= cells_written + BATCH_CELLS {
            flush(&mut batch, cells_written == 0)?;
            cells_written = cells;
        }
    }
    if rows == 0 {
        return Err(Error::invalid(format!("there are only {position} rows, counted from 0")).at("rows"));
    }
    if !batch.is_empty() {
        flush(&mut batch, cells_written == 0)?;
    }
    Ok(Decoded { rows, columns: schema.columns().cloned().collect() })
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
