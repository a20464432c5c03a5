//! Parquet, whose columns keep their types.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use polars::prelude::{ParquetReader, PolarsResult, SerReader};

use super::{Receiver, check_size};
use crate::{Error, Format, Result, Table};

/// Each read decodes the row groups that it touches from their start, so short reads would repeat much of the work.
const LEAST_ROWS_DECODED: usize = 1 << 20;

pub(super) fn read(bytes: &[u8], file: &str, rows: usize, receive: Receiver<'_>) -> Result<()> {
    let reader = || ParquetReader::new(Cursor::new(bytes));
    let (total, width) = decode(file, || Ok((reader().num_rows()?, reader().schema()?.len())))?;
    let decoded_rows = rows.max(LEAST_ROWS_DECODED);
    check_size(file, width, total.min(decoded_rows))?;
    for first in (0..total.max(1)).step_by(decoded_rows) {
        let slice = Some((first, decoded_rows.min(total - first)));
        let frame = decode(file, || reader().with_slice(slice).finish())?;
        if frame.height() < decoded_rows.min(total - first) {
            return Err(Error::new(file, "this Parquet file is damaged: it holds fewer rows than it declares"));
        }
        for offset in (0..frame.height().max(1)).step_by(rows) {
            let part = frame.slice(offset as i64, rows.min(frame.height()));
            let (start, end) = (first + offset, first + offset + part.height());
            let table = Table {
                file: file.to_owned(),
                format: Some(Format::Parquet),
                columns: part.into_columns().into_iter().map(|it| it.take_materialized_series().into()).collect(),
                lines: (start..end).map(|row| row as u32 + 1).collect(),
                ..Table::new()
            };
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
