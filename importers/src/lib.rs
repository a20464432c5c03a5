//! Turns the statistics of PostgreSQL, DuckDB, Spark and OpenTelemetry into run logs and draft processes.
//!
//! A reader in `engines` gives a run in its engine's own words, with elapsed times. The Meaning step maps it to the
//! neutral operators by rules. From those come the rows of the log and the draft.

mod draft;
mod engines;
mod import;
mod log_row;
mod meaning;
mod names;
mod native;
mod notes;
mod source;

pub use draft::is_unedited_draft;
pub use engines::{Engine, detect};
pub use import::{Import, Options, import};
pub use log_row::LogRow;
pub use meaning::{Rules, Translated, abstract_cost};
pub use source::Source;
