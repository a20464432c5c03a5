//! Reads and writes CSV, Parquet and JSON Lines as people save them.
//!
//! The reader takes a byte-order mark, any line end, commas, semicolons, tabs or bars, decimal commas, grouped
//! digits, a title above the header, empty rows and other letter case in names. What could mean two things
//! (`01/02/2024`, a lone `1,234`) is refused with its line. Start at [`Table`].

mod cells;
mod column;
mod error;
mod format;
mod read;
mod table;
mod write;

pub use cells::is_missing;
pub use column::Column;
pub use error::{Error, Result};
pub use format::Format;
pub use table::{Table, fold_name};
