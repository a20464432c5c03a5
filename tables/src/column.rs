use std::borrow::Cow;
use std::sync::OnceLock;

use chrono::DateTime;
use polars::prelude::{DataType, Series, StringChunked, TimeUnit};

use crate::cells::number::{self, DecimalMark, Evidence, Fault};
use crate::cells::timestamp::{Order, Reader, is_iso_8601};
use crate::cells::{is_missing, unguard};
use crate::{Error, Format, Result, Table};

/// The values that tell what a column holds. Times get fewer, since a text is tried in every spelling.
const SAMPLED_NUMBERS: usize = 1000;
const SAMPLED_TIMES: usize = 9;

/// A column's values as the file held them: text for CSV and JSON Lines, any type for Parquet.
#[derive(Debug, Clone)]
pub(crate) struct Stored {
    pub(crate) series: Series,
    decimal_mark: DecimalMark,
    as_text: OnceLock<Option<StringChunked>>,
}

impl Stored {
    pub(crate) fn new(series: Series, decimal_mark: DecimalMark) -> Self {
        Self { series, decimal_mark, as_text: OnceLock::new() }
    }
}

impl From<Series> for Stored {
    fn from(series: Series) -> Self {
        Self::new(series, DecimalMark::Unknown)
    }
}

/// One column of a [`Table`]. The caller says what it should hold; a cell that does not is an error with its line.
#[derive(Debug, Clone, Copy)]
pub struct Column<'a> {
    pub(crate) table: &'a Table,
    pub(crate) stored: &'a Stored,
}

impl<'a> Column<'a> {
    /// The name as the file spells it.
    pub fn name(self) -> &'a str {
        self.stored.series.name()
    }

    /// Whether it is meant as numbers: at least half of its first values are, or it has none. So one faulty cell is
    /// refused by [`Column::numbers`], rather than hiding the whole column.
    pub fn holds_numbers(self) -> bool {
        let mut evidence = Evidence::default();
        let sampled = self.values().map(|values| values.take(SAMPLED_NUMBERS).for_each(|text| evidence.add(text)));
        sampled.is_ok() && evidence.is_numeric()
    }

    /// Whether it is meant as times: most of its first values are.
    pub fn holds_times(self) -> bool {
        let mut readers = [Order::DayFirst, Order::MonthFirst].map(Reader::new);
        let vote = |text| if readers.iter_mut().any(|reader| reader.read(text).is_some()) { 1 } else { -1 };
        self.values().is_ok_and(|values| values.take(SAMPLED_TIMES).map(vote).sum::<i32>() > 0)
    }

    /// Every cell's text without surrounding spaces; `None` for an empty cell.
    pub fn texts(self) -> Result<Vec<Option<&'a str>>> {
        let from_csv = self.table.format == Some(Format::Csv);
        let mut texts = Vec::with_capacity(self.table.rows());
        texts.extend(self.cells()?.map(|cell| {
            let text = Some(cell?.trim()).filter(|text| !text.is_empty())?;
            Some(if from_csv { unguard(text) } else { text })
        }));
        Ok(texts)
    }

    /// Every cell as a finite number; `None` for an empty cell, `NA`, `NULL`, `NaN` and the like.
    pub fn numbers(self) -> Result<Vec<Option<f64>>> {
        let dtype = self.stored.series.dtype();
        // A 32-bit float goes through its text, so that 0.1 stays 0.1.
        if !(dtype.is_integer() || *dtype == DataType::Float64) {
            return self.parse(|text| number::parse(text, self.stored.decimal_mark).map_err(describe));
        }
        let floats = self.cast(&DataType::Float64)?;
        let cells = floats.f64().map_err(|_| self.unreadable())?.downcast_iter().flat_map(|chunk| chunk.iter());
        let values: Vec<Option<f64>> = cells.map(|cell| cell.copied().filter(|value| !value.is_nan())).collect();
        match values.iter().position(|cell| cell.is_some_and(f64::is_infinite)) {
            Some(row) => Err(self.error(row, "the value is infinite")),
            None => Ok(values),
        }
    }

    /// Every cell as an exact whole number, also past 2⁵³. `12.0` counts as 12.
    pub fn integers(self) -> Result<Vec<Option<i64>>> {
        if self.stored.series.dtype().is_signed_integer() {
            return self.physical_integers(&self.stored.series);
        }
        self.parse(|text| {
            text.parse().or_else(|_| {
                let plain = number::plain(text, self.stored.decimal_mark).map_err(describe)?;
                let exact = |value: &f64| value.fract() == 0.0 && value.abs() < 2f64.powi(53);
                let from_float = || plain.parse().ok().filter(exact).map(|value| value as i64);
                plain.parse().ok().or_else(from_float).ok_or("is not a whole number of at most 64 bits")
            })
        })
    }

    /// Every cell as nanoseconds since 1970 in UTC. A time without a zone is taken as UTC.
    pub fn timestamps(self) -> Result<Vec<Option<i64>>> {
        let nanoseconds_each = match self.stored.series.dtype() {
            DataType::Date => 86_400_000_000_000,
            DataType::Datetime(TimeUnit::Milliseconds, _) => 1_000_000,
            DataType::Datetime(TimeUnit::Microseconds, _) => 1_000,
            DataType::Datetime(TimeUnit::Nanoseconds, _) => 1,
            _ => return self.timestamps_from_text(),
        };
        let scale = |row, count: i64| {
            count.checked_mul(nanoseconds_each).ok_or_else(|| self.error(row, "the year is outside 1678 to 2261"))
        };
        let counts = self.physical_integers(&self.stored.series)?;
        counts.into_iter().enumerate().map(|(row, cell)| cell.map(|count| scale(row, count)).transpose()).collect()
    }

    /// Times in another spelling than `2024-03-01`, as texts in that one, with `separator` before any time of day.
    /// `None` if the column is spelled so already, or holds no times.
    pub fn respelled_times(self, separator: char) -> Result<Option<Vec<Option<String>>>> {
        if self.values()?.next().is_none_or(is_iso_8601) || !self.holds_times() {
            return Ok(None);
        }
        let with_time = format!("%F{separator}%T%.f");
        let spell = |(time, text): (Option<i64>, Option<&str>)| {
            let pattern = if text?.contains(':') { &with_time } else { "%F" };
            Some(DateTime::from_timestamp_nanos(time?).format(pattern).to_string())
        };
        Ok(Some(self.timestamps()?.into_iter().zip(self.cells()?).map(spell).collect()))
    }

    /// A cell's `text` as Rust spells numbers, with all its digits; `None` if it is no number.
    pub fn plain_number<'t>(self, row: usize, text: &'t str) -> Result<Option<Cow<'t, str>>> {
        let mark = self.stored.decimal_mark;
        if mark.expects_point() && text.parse::<f64>().is_ok_and(f64::is_finite) {
            return Ok(Some(text.into()));
        }
        match number::plain(text, mark) {
            Err(Fault::Ambiguous) => Err(self.error(row, format!("`{text}` {}", describe(Fault::Ambiguous)))),
            other => Ok(other.ok()),
        }
    }

    /// An error about one cell, with its file, line and column.
    pub fn error(self, row: usize, message: impl std::fmt::Display) -> Error {
        let error = self.table.error(row, format!("column `{}`: {message}", self.name()));
        Error { column: Some(self.name().to_owned()), ..error }
    }

    fn timestamps_from_text(self) -> Result<Vec<Option<i64>>> {
        let read = |order| {
            let (mut reader, mut relied_on_order) = (Reader::new(order), false);
            let times = self.parse(|text| {
                let (time, relied) = reader.read(text).ok_or("is not a time such as 2024-03-01 12:00:00.250")?;
                relied_on_order |= relied;
                Ok(time)
            });
            times.map(|times| (times, relied_on_order))
        };
        if let Some(&order) = self.table.date_order.get() {
            return Ok(read(order)?.0);
        }
        let day_first = match read(Order::DayFirst) {
            Ok((times, false)) => return Ok(times),
            other => other,
        };
        let (order, times) = match (day_first, read(Order::MonthFirst)) {
            (Ok((one, _)), Ok((other, _))) => {
                let Some(row) = one.iter().zip(&other).position(|(a, b)| a != b) else { return Ok(one) };
                let text = self.texts()?[row].unwrap_or_default();
                let cause = format!("`{text}` may give the day or the month first; write year-month-day");
                return Err(self.error(row, cause));
            }
            (Ok((times, _)), Err(_)) => (Order::DayFirst, times),
            (Err(_), Ok((times, _))) => (Order::MonthFirst, times),
            (Err(one), Err(other)) => return Err(if one.line >= other.line { one } else { other }),
        };
        self.table.date_order.get_or_init(|| order);
        Ok(times)
    }

    fn parse<T>(self, mut read: impl FnMut(&str) -> std::result::Result<T, &'static str>) -> Result<Vec<Option<T>>> {
        let mut values = Vec::with_capacity(self.table.rows());
        for cell in self.cells()? {
            let text = cell.unwrap_or_default().trim();
            if !text.starts_with(|first: char| first.is_ascii_digit()) && is_missing(text) {
                values.push(None);
                continue;
            }
            let refuse = |fault| self.error(values.len(), format!("`{text:.60}` {fault}"));
            values.push(Some(read(text).map_err(refuse)?));
        }
        Ok(values)
    }

    fn physical_integers(self, series: &Series) -> Result<Vec<Option<i64>>> {
        let wide = series.to_physical_repr().cast(&DataType::Int64).map_err(|_| self.unreadable())?;
        let chunks = wide.i64().map_err(|_| self.unreadable())?.downcast_iter();
        Ok(chunks.flat_map(|chunk| chunk.iter().map(Option::<&i64>::copied)).collect())
    }

    /// Every cell as text, just as it stands.
    pub(crate) fn cells(self) -> Result<impl Iterator<Item = Option<&'a str>>> {
        let cast = || self.cast(&DataType::String).ok()?.str().ok().cloned();
        let strings = self.stored.as_text.get_or_init(cast).as_ref().ok_or_else(|| self.unreadable())?;
        Ok(strings.downcast_iter().flat_map(|chunk| chunk.iter()))
    }

    /// The cells that are not missing.
    fn values(self) -> Result<impl Iterator<Item = &'a str>> {
        Ok(self.cells()?.flatten().map(str::trim).filter(|text| !is_missing(text)))
    }

    fn cast(self, dtype: &DataType) -> Result<Series> {
        self.stored.series.cast(dtype).map_err(|_| self.unreadable())
    }

    fn unreadable(self) -> Error {
        let dtype = self.stored.series.dtype();
        Error { line: None, ..self.error(0, format!("it holds {dtype}, not numbers, times or text")) }
    }
}

fn describe(fault: Fault) -> &'static str {
    match fault {
        Fault::NotANumber => "is not a number",
        Fault::Ambiguous => {
            "may have decimals or grouped thousands; write it without grouping, or with a fourth decimal"
        }
    }
}
