//! Keeps a small file from standing for a huge table, as sparse rows and compression let it.

use crate::{Error, Result};

pub(super) const MAX_COLUMNS: usize = 10_000;
/// A batch of a wide table gets fewer rows, so that it holds about this many cells.
pub(super) const BATCH_CELLS: usize = 2_000_000;
/// Real Parquet files hold a few cells a byte. The floor leaves small files alone.
const CELLS_PER_BYTE: usize = 100;
const CELLS_FLOOR: usize = 10_000_000;
const UNPACKED_PER_BYTE: usize = 300;
const UNPACKED_FLOOR: usize = 256 << 20;

pub(super) fn check_columns(file: &str, columns: usize) -> Result<()> {
    if columns > MAX_COLUMNS {
        return Err(Error::new(file, format!("there are more than {MAX_COLUMNS} columns")));
    }
    Ok(())
}

/// `cells` came from the file's first `bytes`.
pub(super) fn check_cells(file: &str, cells: usize, bytes: usize) -> Result<()> {
    if cells > CELLS_FLOOR + bytes.saturating_mul(CELLS_PER_BYTE) {
        let cause = format!("the table has more than {CELLS_PER_BYTE} cells for each byte of the file");
        return Err(Error::new(file, format!("{cause}; split it, or leave out its empty and constant columns")));
    }
    Ok(())
}

pub(super) fn check_unpacked(file: &str, unpacked: usize, bytes: usize) -> Result<()> {
    if unpacked > UNPACKED_FLOOR + bytes.saturating_mul(UNPACKED_PER_BYTE) {
        let cause = format!("the file unpacks to more than {UNPACKED_PER_BYTE} times its size");
        return Err(Error::new(file, format!("{cause}; save it without compression")));
    }
    Ok(())
}
