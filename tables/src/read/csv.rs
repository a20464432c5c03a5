//! CSV. Every column is read as text: a type guessed from the first rows fails on a later one, and loses digits.

use std::io::Cursor;
use std::sync::Arc;

use polars::prelude::{CsvReadOptions, DataType, Field, PolarsResult, Schema, SerReader, Series};

use super::layout::Layout;
use super::records::{Quoting, Record};
use super::{BatchSize, Receiver, limits};
use crate::column::Stored;
use crate::{Error, Format, Result, Table};

pub(super) fn read(text: &str, file: &str, size: BatchSize, receive: Receiver<'_>) -> Result<()> {
    let mut layout = Layout::find(text, file)?;
    let width = layout.names.len();
    let (rows, mut block, mut cells) = (size.rows_of(width), Vec::new(), 0);
    loop {
        block.clear();
        let mut lines = Vec::new();
        while lines.len() < rows {
            let Some(record) = layout.body.next() else { break };
            if append(record, &layout, &mut block).map_err(|cause| Error::new(file, cause).at_line(record.line))? {
                lines.push(record.line as u32);
                cells += width;
                limits::check_cells(file, cells, text.len() - layout.body.rest.len())?;
            }
        }
        let columns = split(&block, &layout).map_err(|cause| Error::new(file, format!("this is not CSV: {cause}")))?;
        if columns.iter().any(|column| column.len() != lines.len()) {
            return Err(Error::new(file, "this is not CSV: its quotation marks do not pair up"));
        }
        let columns = columns.into_iter().zip(&layout.decimal_marks).map(|(series, &mark)| Stored::new(series, mark));
        let table = Table::of_file(file, Format::Csv, columns, lines);
        let left = layout.body.rest.len();
        if !receive(table, 1.0 - left as f64 / text.len() as f64) || left == 0 {
            return Ok(());
        }
    }
}

/// Adds the record to the block as strict CSV of the header's width, unless it is no row of data.
fn append(record: Record<'_>, layout: &Layout<'_>, block: &mut Vec<u8>) -> std::result::Result<bool, String> {
    let (separator, columns) = (layout.separator, layout.names.len());
    if record.quoting == Quoting::Unclosed {
        return Err("a quotation mark opens here and never closes".to_owned());
    }
    let width = record.width(separator);
    let is_comment = record.text.starts_with('#') && width < columns;
    // Files that were joined end to end repeat their header.
    let is_header = columns > 1 && record.text.trim_start_matches('\u{feff}') == layout.header.text;
    let is_empty_cell = columns == 1 && record.text == "\"\"";
    if is_comment || is_header || (record.is_blank(separator) && !is_empty_cell) {
        return Ok(false);
    }
    if width == columns && record.quoting != Quoting::Loose && !record.text.starts_with('\u{feff}') {
        block.extend_from_slice(record.text.as_bytes());
    } else {
        let fields = record.fields(separator);
        if fields.len() > columns {
            let mark = char::from(separator).escape_default();
            return Err(format!(
                "this row has {width} fields and the header {columns}; put a value that holds `{mark}` in quotation marks"
            ));
        }
        let quoted: Vec<String> = fields.iter().map(|field| format!("\"{}\"", field.replace('"', "\"\""))).collect();
        block.extend_from_slice(quoted.join(&char::from(separator).to_string()).as_bytes());
        if fields.is_empty() {
            block.extend_from_slice(b"\"\"");
        }
        block.resize(block.len() + columns - fields.len().max(1), separator);
    }
    block.push(b'\n');
    Ok(true)
}

fn split(block: &[u8], layout: &Layout<'_>) -> PolarsResult<Vec<Series>> {
    let names = layout.names.iter();
    if block.is_empty() {
        return Ok(names.map(|name| Series::new_empty(name.into(), &DataType::String)).collect());
    }
    let schema: Schema = names.map(|name| Field::new(name.into(), DataType::String)).collect();
    let frame = CsvReadOptions::default()
        .with_has_header(false)
        // This sets only the number of parts, 16 a thread, which all threads share. Each part allocates every column.
        .with_n_threads(Some(1))
        .with_schema(Some(Arc::new(schema)))
        .map_parse_options(|options| options.with_separator(layout.separator))
        .into_reader_with_file_handle(Cursor::new(block))
        .finish()?;
    Ok(frame.into_columns().into_iter().map(|column| column.take_materialized_series()).collect())
}
