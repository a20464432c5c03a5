use std::borrow::Cow;
use std::io::{self, Write};

use polars::prelude::{
    CsvWriter, DataFrame, DataType, IntoColumn, JsonFormat, JsonWriter, NewChunkedArray, ParquetWriter, PolarsError,
    SerWriter, StringChunked,
};

use crate::cells::{needs_guard, unguard};
use crate::{Column, Error, Format, Result, Table};

impl Table {
    /// Writes the table. In CSV, text that a spreadsheet would run as a formula gets an apostrophe before it, which
    /// the reader takes off again.
    pub fn write(&self, format: Format, output: &mut dyn Write) -> io::Result<()> {
        self.write_followed_by(&mut std::iter::empty(), format, output)
    }

    /// Writes this table and then more rows of the same columns, so that they need never be in memory at once.
    pub fn write_followed_by(
        &self,
        more: &mut dyn Iterator<Item = Table>,
        format: Format,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        let first = self.frame(format)?;
        let schema = first.schema().clone();
        let mut frames = std::iter::once(Ok(first)).chain(more.map(|table| table.frame(format)));
        match format {
            Format::Csv => frames.enumerate().try_for_each(|(index, frame)| {
                // With one column, an empty cell would be an empty line, which readers skip.
                let empty = if schema.len() == 1 { "\"\"" } else { "" };
                CsvWriter::new(&mut *output)
                    .with_null_value(empty.into())
                    .include_header(index == 0)
                    .finish(&mut frame?)
                    .map_err(failed)
            }),
            Format::JsonLines => frames.try_for_each(|frame| {
                JsonWriter::new(&mut *output)
                    .with_json_format(JsonFormat::JsonLines)
                    .finish(&mut frame?)
                    .map_err(failed)
            }),
            Format::Parquet => {
                let mut writer = ParquetWriter::new(output).batched(&schema).map_err(failed)?;
                frames.try_for_each(|frame| writer.write_batch(&frame?).map_err(failed))?;
                writer.finish().map(drop).map_err(failed)
            }
        }
    }

    fn frame(&self, format: Format) -> io::Result<DataFrame> {
        let columns =
            self.columns().map(|column| outgoing(column, format)).collect::<Result<_>>().map_err(io::Error::other)?;
        let mut frame = DataFrame::new(self.rows(), columns).map_err(failed)?;
        frame.align_chunks();
        Ok(frame)
    }

    /// As [`Table::write`], into memory.
    pub fn to_bytes(&self, format: Format) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write(format, &mut bytes)
            .map_err(|cause| Error::new("", format!("the table cannot be written: {cause}")))?;
        Ok(bytes)
    }
}

fn outgoing(column: Column<'_>, format: Format) -> Result<polars::prelude::Column> {
    let spell = |text| guard(text, format);
    let name = spell(column.name()).as_ref().into();
    if *column.stored.series.dtype() != DataType::String {
        return Ok(column.stored.series.clone().with_name(name).into_column());
    }
    let from_csv = column.table.format == Some(Format::Csv);
    let texts = column.cells()?.map(|cell| cell.map(|text| spell(if from_csv { unguard(text) } else { text })));
    Ok(StringChunked::from_iter_options(name, texts).into_column())
}

fn guard(text: &str, format: Format) -> Cow<'_, str> {
    if format == Format::Csv && needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// A full disk or a closed pipe keeps its kind, which the caller acts on.
fn failed(cause: PolarsError) -> io::Error {
    match &cause {
        PolarsError::IO { error, .. } => io::Error::new(error.kind(), cause),
        _ => io::Error::other(cause),
    }
}
