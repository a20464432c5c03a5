use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use polars::prelude::{Float64Chunked, Int64Chunked, IntoSeries, NewChunkedArray, PlSmallStr, StringChunked};

use crate::cells::timestamp::Order;
use crate::column::Stored;
use crate::{Column, Error, Format, Result};

/// Named columns of one length, read from a file or built to be written.
///
/// ```
/// use breakeven_tables::{Format, Table};
///
/// let table = Table::from_bytes(b"Readings\n\nSensor;Mean Value\n=a;1,5\n", "readings.csv")?;
/// assert_eq!(table.require("mean_value")?.numbers()?, [Some(1.5)]);
/// assert_eq!(table.line(0), 4);
///
/// let sensors = Table::new().with_texts("sensor", table.require("sensor")?.texts()?);
/// assert_eq!(sensors.to_bytes(Format::Csv)?, b"sensor\n'=a\n");
/// # Ok::<(), breakeven_tables::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Table {
    file: String,
    /// The format that it was read from.
    pub(crate) format: Option<Format>,
    columns: IndexMap<PlSmallStr, Stored>,
    /// The first column of each folded name.
    folded: OnceLock<HashMap<String, usize>>,
    /// Each row's line in the file; empty for a table made in memory.
    lines: Vec<u32>,
    /// Shared by a file's batches: once a date has shown whether the day comes first, that holds for all later ones.
    pub(crate) date_order: Arc<OnceLock<Order>>,
}

/// A column's name as it is compared: in lower case, with `_` for spaces and hyphens.
pub fn fold_name(name: &str) -> String {
    let words = name.split(|letter: char| letter.is_whitespace() || letter == '-').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

impl Table {
    /// A table with no columns, to add some to.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn of_file(file: &str, format: Format, columns: impl Iterator<Item = Stored>, lines: Vec<u32>) -> Self {
        columns.fold(Self { file: file.to_owned(), format: Some(format), lines, ..Self::default() }, Self::with)
    }

    /// The number of rows, without the header and empty rows.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(self.lines.len(), |(_, column)| column.series.len())
    }

    /// The line on which a row starts, from 1. For Parquet it is the row's number.
    pub fn line(&self, row: usize) -> usize {
        self.lines.get(row).map_or(row + 1, |&line| line as usize)
    }

    /// The columns in the file's order.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = Column<'_>> {
        self.columns.values().map(|stored| Column { table: self, stored })
    }

    /// The column of that name, or else the one whose name differs only as [`fold_name`] allows.
    pub fn column(&self, name: &str) -> Option<Column<'_>> {
        let fold_all = || self.columns.keys().enumerate().rev().map(|(at, name)| (fold_name(name), at)).collect();
        let alike = || self.folded.get_or_init(fold_all).get(&fold_name(name)).copied();
        let at = self.columns.get_index_of(name).or_else(alike)?;
        Some(Column { table: self, stored: &self.columns[at] })
    }

    /// As [`Table::column`], with an error that suggests the nearest name or lists those there are.
    pub fn require(&self, name: &str) -> Result<Column<'_>> {
        self.column(name).ok_or_else(|| {
            let names: Vec<&str> = self.columns().map(Column::name).collect();
            let likeness = |other: &str| strsim::jaro_winkler(&fold_name(name), &fold_name(other));
            let hint = match names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
                Some(nearest) if likeness(nearest) > 0.88 => format!("did you mean `{nearest}`?"),
                Some(_) => format!("the columns are {:.400}", names.join(", ")),
                None => "the file has no columns".to_owned(),
            };
            let error = Error::new(&self.file, format!("there is no column `{name}`; {hint}"));
            Error { column: Some(name.to_owned()), ..error }
        })
    }

    /// An error about one row, with its file and line.
    pub fn error(&self, row: usize, message: impl ToString) -> Error {
        Error::new(&self.file, message).at_line(self.line(row))
    }

    /// Adds a column of text, in place of any column of that name.
    pub fn with_texts<S: AsRef<str>>(self, name: &str, values: impl IntoIterator<Item = Option<S>>) -> Self {
        self.with(StringChunked::from_iter_options(name.into(), values.into_iter()).into_series().into())
    }

    /// Adds a column of numbers. One that is not finite becomes an empty cell.
    pub fn with_numbers(self, name: &str, values: impl IntoIterator<Item = Option<f64>>) -> Self {
        let finite = values.into_iter().map(|cell| cell.filter(|value| value.is_finite()));
        self.with(Float64Chunked::from_iter_options(name.into(), finite).into_series().into())
    }

    /// Adds a column of whole numbers.
    pub fn with_integers(self, name: &str, values: impl IntoIterator<Item = Option<i64>>) -> Self {
        self.with(Int64Chunked::from_iter_options(name.into(), values.into_iter()).into_series().into())
    }

    fn with(mut self, column: Stored) -> Self {
        self.columns.insert(column.series.name().clone(), column);
        self.folded.take();
        self
    }
}
