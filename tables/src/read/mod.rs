//! Bytes to tables. The format is told from the content, since uploads and pipes have no extension.

mod csv;
mod json_lines;
mod layout;
mod parquet;
mod records;

use std::path::Path;

use crate::{Error, Result, Table};

/// The most columns that a table may have.
pub const MAX_COLUMNS: usize = 10_000;

/// The most cells that one table, or one batch, may hold once sparse or compressed rows are spelled out.
pub const MAX_CELLS: usize = 500_000_000;

/// Receives each batch with the share of the file read so far, and says whether to go on.
type Receiver<'a> = &'a mut dyn FnMut(Table, f64) -> bool;

impl Table {
    /// Reads a whole file.
    pub fn read(path: &Path) -> Result<Self> {
        let file = path.display().to_string();
        let bytes = std::fs::read(path).map_err(|cause| Error::new(&file, format!("cannot be read: {cause}")))?;
        Self::from_bytes(&bytes, &file)
    }

    /// Reads a whole table from memory. `file` is the name that errors give.
    pub fn from_bytes(bytes: &[u8], file: &str) -> Result<Self> {
        let mut whole = Table::new();
        Self::in_batches(bytes, file, usize::MAX, &mut |table, _| {
            whole = table;
            true
        })?;
        Ok(whole)
    }

    /// Reads a large table `rows` at a time, so that it is never in memory as a whole. `receive` gets each batch
    /// with the share of the file read so far, and returns whether to go on. There is always one batch, even with no
    /// rows. A batch of JSON Lines has the columns met so far.
    pub fn in_batches(bytes: &[u8], file: &str, rows: usize, receive: Receiver<'_>) -> Result<()> {
        let rows = rows.max(1);
        if bytes.starts_with(b"PAR1") && (bytes.ends_with(b"PAR1") || bytes.contains(&0)) {
            return parquet::read(bytes, file, rows, receive);
        }
        refuse_archives(bytes, file)?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if malformed || memchr::memchr(0, text.as_bytes()).is_some() {
            let line = 1 + text.split(['\u{fffd}', '\0']).next().unwrap_or_default().matches('\n').count();
            return Err(Error::new(file, "this is not UTF-8 text; save the file as UTF-8").at_line(line));
        }
        match text.trim_start().as_bytes() {
            [] => Err(Error::new(file, "the file is empty")),
            _ if json_lines::starts(&text) => json_lines::read(&text, file, rows, receive),
            _ => csv::read(&text, file, rows, receive),
        }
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

fn check_size(file: &str, columns: usize, rows: usize) -> Result<()> {
    if columns > MAX_COLUMNS {
        return Err(Error::new(file, format!("there are more than {MAX_COLUMNS} columns")));
    }
    if columns.saturating_mul(rows) > MAX_CELLS {
        return Err(Error::new(file, format!("there are more than {MAX_CELLS} cells; split the file")));
    }
    Ok(())
}
