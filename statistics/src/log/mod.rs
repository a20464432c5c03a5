//! Run logs in memory: one compact row per execution, whatever the files looked like.

mod instances;
mod mapping;
mod names;
mod numbers;
mod read;
mod write;

use indexmap::IndexMap;

pub(crate) use instances::Instances;
pub use mapping::Mapping;
pub(crate) use names::{Name, Names};

/// The most rows of all logs together.
pub const MAX_ROWS: usize = 100_000_000;

pub(crate) const NAME_COLUMNS: [&str; 8] =
    ["system", "process", "instance", "operator", "kind", "variant", "host", "status"];
/// In the order of the engine's measures.
pub(crate) const SIZE_COLUMNS: [&str; 6] = ["rows_in", "rows_in2", "rows_out", "bytes_in", "bytes_in2", "bytes_out"];
pub(crate) const IN: usize = 0;
pub(crate) const IN2: usize = 1;
pub(crate) const OUT: usize = 2;
/// How far a side's bytes lie after its rows in [`Row::sizes`].
pub(crate) const BYTES: usize = 3;

/// The rows of one or more run logs.
#[derive(Debug, Default)]
pub struct Log {
    pub(crate) rows: Vec<Row>,
    pub(crate) names: Names,
    pub(crate) files: Vec<String>,
    /// The `at.NAME` columns, by [`Row::source`]. They may be shorter than the log.
    pub(crate) parameters: IndexMap<String, Vec<f64>>,
    /// Columns that mean nothing to us, likewise, where they are kept.
    other_columns: Option<IndexMap<String, Vec<Name>>>,
    pub(crate) is_normalized: bool,
    /// Every column that the files had, in their order.
    column_order: indexmap::IndexSet<String>,
}

/// One run that was timed as a whole.
#[derive(Clone, Debug, PartialEq)]
pub struct WholeRun {
    /// Where it ran.
    pub system: String,
    /// The parameters that the log gives.
    pub at: IndexMap<String, f64>,
    /// How long it took.
    pub time_ms: f64,
}

/// One execution. An unknown number is NaN, which halves the memory that `Option` would take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub system: Name,
    pub process: Name,
    pub instance: Name,
    pub operator: Name,
    pub kind: Name,
    pub variant: Name,
    pub host: Name,
    pub status: Name,
    /// Its position among all rows read.
    pub source: u32,
    pub line: u32,
    pub file: u16,
    pub failed: bool,
    /// A row count was interpolated, so it is a guess.
    pub is_estimated: bool,
    pub start_ms: f64,
    pub duration_ms: f64,
    pub wait_ms: f64,
    pub max_share: f64,
    /// NaN for a row that is not to be fitted.
    pub normalized_ms: f64,
    pub sizes: [f64; 6],
}

/// The number, unless it is unknown.
pub(crate) fn known(value: f64) -> Option<f64> {
    (!value.is_nan()).then_some(value)
}

impl Row {
    pub fn names(&self) -> [Name; 8] {
        [self.system, self.process, self.instance, self.operator, self.kind, self.variant, self.host, self.status]
    }

    /// Whether it is an operator or a transfer, and so has row counts.
    pub fn moves_rows(&self) -> bool {
        self.kind != Name::PROCESS && self.kind != Name::STARTUP
    }

    pub fn is_usable(&self) -> bool {
        !self.normalized_ms.is_nan()
    }
}

impl Log {
    /// An empty log that keeps only the columns that a fit needs.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty log that keeps every column, to be written again.
    pub fn keeping_all_columns() -> Self {
        Self { other_columns: Some(IndexMap::new()), ..Self::default() }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// The processes that the rows name.
    pub fn processes(&self) -> Vec<&str> {
        let mut names = indexmap::IndexSet::<Name, rustc_hash::FxBuildHasher>::default();
        names.extend(self.rows.iter().map(|row| row.process));
        names.into_iter().filter_map(|name| self.names.get(name)).collect()
    }

    /// Names the process of the last file's rows that name none.
    pub fn assume_process(&mut self, name: &str) {
        let (process, files) = (self.names.add(name), self.files.len());
        let of_last_file = self.rows.iter_mut().rev().take_while(|row| usize::from(row.file) + 1 == files);
        of_last_file.filter(|row| row.process == Name::NONE).for_each(|row| row.process = process);
    }

    /// The successful `process` rows of that process, or of none, with the times as they were logged.
    pub fn whole_runs(&self, process: &str) -> Vec<WholeRun> {
        let is_wanted = |row: &&Row| {
            let is_ours =
                process.is_empty() || self.names.get(row.process).is_none_or(|name| name.eq_ignore_ascii_case(process));
            row.kind == Name::PROCESS && !row.failed && !row.duration_ms.is_nan() && is_ours
        };
        let run = |row: &Row| WholeRun {
            system: self.names.text(row.system).to_owned(),
            at: self
                .parameters
                .iter()
                .filter_map(|(name, values)| Some((name.clone(), Self::parameter(values, row)?)))
                .collect(),
            time_ms: row.duration_ms,
        };
        self.rows.iter().filter(is_wanted).map(run).collect()
    }

    pub(crate) fn parameter(values: &[f64], row: &Row) -> Option<f64> {
        values.get(row.source as usize).copied().and_then(known)
    }

    /// Places an error at a row.
    pub(crate) fn blame(&self, row: &Row, error: breakeven_engine::Error) -> breakeven_engine::Error {
        error.in_file(&self.files[usize::from(row.file)]).on_line(row.line.into())
    }
}
