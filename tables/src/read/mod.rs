//! Bytes to tables. The format is told from the content, since uploads and pipes have no extension.

mod csv;
mod json_lines;
mod layout;
mod limits;
mod parquet;
mod records;

use std::sync::Arc;

use crate::{Error, Result, Table};

/// Receives each batch with the share of the file read so far, and says whether to go on.
type Receiver<'a> = &'a mut dyn FnMut(Table, f64) -> bool;

/// How much a batch may hold.
#[derive(Clone, Copy)]
struct BatchSize {
    rows: usize,
    cells: usize,
}

impl BatchSize {
    fn rows_of(self, columns: usize) -> usize {
        self.rows.min(self.cells / columns.max(1)).max(1)
    }
}

impl Table {
    /// Reads a whole table from memory. `file` is the name that errors give.
    pub fn from_bytes(bytes: &[u8], file: &str) -> Result<Self> {
        let mut whole = Table::new();
        read(bytes, file, BatchSize { rows: usize::MAX, cells: usize::MAX }, &mut |table, _| {
            whole = table;
            true
        })?;
        Ok(whole)
    }

    /// Reads a large table at most `rows` at a time, so that it is never in memory as a whole. `receive` gets each
    /// batch with the share of the file read so far, and returns whether to go on. There is always one batch, even
    /// with no rows. A batch of JSON Lines has the columns met so far.
    pub fn in_batches(bytes: &[u8], file: &str, rows: usize, receive: Receiver<'_>) -> Result<()> {
        let date_order = Arc::default();
        read(bytes, file, BatchSize { rows, cells: limits::BATCH_CELLS }, &mut |mut table, done| {
            table.date_order = Arc::clone(&date_order);
            receive(table, done)
        })
    }

    /// About how many rows a file has, without reading them: those that Parquet declares, or else its line feeds.
    pub fn count_rows(bytes: &[u8], file: &str) -> Result<usize> {
        if parquet::starts(bytes) {
            return parquet::count_rows(bytes, file);
        }
        Ok(memchr::memchr_iter(b'\n', bytes).count().saturating_sub(1))
    }
}

fn read(bytes: &[u8], file: &str, size: BatchSize, receive: Receiver<'_>) -> Result<()> {
    if parquet::starts(bytes) {
        return parquet::read(bytes, file, size, receive);
    }
    refuse_archives(bytes, file)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed || memchr::memchr(0, text.as_bytes()).is_some() {
        let line = 1 + text.split(['\u{fffd}', '\0']).next().unwrap_or_default().matches('\n').count();
        return Err(Error::new(file, "this is not UTF-8 text; save the file as UTF-8").at_line(line));
    }
    if text.trim_start().is_empty() {
        Err(Error::new(file, "the file is empty"))
    } else if json_lines::starts(&text) {
        json_lines::read(&text, file, size, receive)
    } else if json_lines::starts_below_a_title(&text) {
        Err(Error::new(file, "JSON cannot have a title or a comment; remove what stands above it").at_line(1))
    } else {
        csv::read(&text, file, size, receive)
    }
}

fn refuse_archives(bytes: &[u8], file: &str) -> Result<()> {
    let message = match bytes {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => "this is a workbook or an archive; save it as CSV",
        [0x1f, 0x8b, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] => "this file is compressed; unpack it first",
        _ => return Ok(()),
    };
    Err(Error::new(file, message))
}
