//! Parquet, whose columns keep their types.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use polars::prelude::{ParquetReader, PolarsResult, SerReader};

use super::{BatchSize, Receiver, limits};
use crate::{Error, Format, Result, Table};

/// Each read decodes the row groups that it touches from their start, so short reads would repeat much of the work.
const LEAST_DECODED: BatchSize = BatchSize { rows: 1 << 20, cells: 1 << 25 };

pub(super) fn starts(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PAR1") && (bytes.ends_with(b"PAR1") || bytes.contains(&0))
}

pub(super) fn count_rows(bytes: &[u8], file: &str) -> Result<usize> {
    decode(file, || ParquetReader::new(Cursor::new(bytes)).num_rows())
}

/// The rows and the columns that the file declares, if they are within the limits.
fn declared_size(bytes: &[u8], file: &str) -> Result<(usize, usize)> {
    let mut reader = ParquetReader::new(Cursor::new(bytes));
    let (metadata, width) = decode(file, || Ok((reader.get_metadata()?.clone(), reader.schema()?.len())))?;
    let (mut values, mut unpacked) = (0_usize, 0_usize);
    for chunk in metadata.row_groups.iter().flat_map(|group| group.parquet_columns()) {
        values = values.saturating_add(chunk.num_values() as usize);
        unpacked = unpacked.saturating_add(chunk.uncompressed_size() as usize);
    }
    limits::check_columns(file, width)?;
    limits::check_cells(file, values.max(metadata.num_rows.saturating_mul(width.max(1))), bytes.len())?;
    limits::check_unpacked(file, unpacked, bytes.len())?;
    Ok((metadata.num_rows, width))
}

pub(super) fn read(bytes: &[u8], file: &str, size: BatchSize, receive: Receiver<'_>) -> Result<()> {
    let (total, width) = declared_size(bytes, file)?;
    let rows = size.rows_of(width);
    let decoded_rows = rows.max(LEAST_DECODED.rows_of(width));
    for first in (0..total.max(1)).step_by(decoded_rows) {
        let slice = Some((first, decoded_rows.min(total - first)));
        let frame = decode(file, || ParquetReader::new(Cursor::new(bytes)).with_slice(slice).finish())?;
        if frame.height() < decoded_rows.min(total - first) {
            return Err(Error::new(file, "this Parquet file is damaged: it holds fewer rows than it declares"));
        }
        for offset in (0..frame.height().max(1)).step_by(rows) {
            let part = frame.slice(offset as i64, rows.min(frame.height()));
            let (start, end) = (first + offset, first + offset + part.height());
            let columns = part.into_columns().into_iter().map(|column| column.take_materialized_series().into());
            let table =
                Table::of_file(file, Format::Parquet, columns, (start..end).map(|row| row as u32 + 1).collect());
            if !receive(table, end as f64 / total.max(1) as f64) {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// polars panics on some damaged files and on column types that it was built without.
fn decode<T>(file: &str, work: impl FnOnce() -> PolarsResult<T>) -> Result<T> {
    let cause = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(cause)) => cause.to_string(),
        Err(_) => "it is damaged, or has a column of an unsupported type".to_owned(),
    };
    Err(Error::new(file, format!("this Parquet file cannot be read: {cause}")))
}
