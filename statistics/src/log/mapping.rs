//! Which of a file's columns holds what, and in which unit.

use breakeven_engine::{Error, Result};
use breakeven_tables::{Column, Table, fold_name};
use indexmap::IndexMap;

use super::{NAME_COLUMNS, SIZE_COLUMNS};

const TIME_COLUMNS: [&str; 4] = ["start_ms", "end_ms", "duration_ms", "wait_ms"];

/// Each unit with what it is in milliseconds, in bytes, or as a plain number.
type Units = &'static [(&'static str, f64)];
const TIME_UNITS: Units =
    &[("ms", 1.0), ("ns", 1e-6), ("us", 1e-3), ("s", 1e3), ("sec", 1e3), ("seconds", 1e3), ("min", 6e4), ("h", 3.6e6)];
const BYTE_UNITS: Units = &[
    ("b", 1.0),
    ("kb", 1e3),
    ("mb", 1e6),
    ("gb", 1e9),
    ("kib", 1024.0),
    ("mib", 1_048_576.0),
    ("gib", 1_073_741_824.0),
];
const COUNT_UNITS: Units = &[("thousands", 1e3), ("millions", 1e6), ("percent", 0.01)];

/// Other words for the time columns. They count only with a unit after them, or as timestamps.
const TIME_WORDS: [&[&str]; 4] = [
    &["start", "start_time", "started", "started_at", "begin"],
    &["end", "end_time", "ended", "ended_at", "finished", "finished_at"],
    &["duration", "elapsed", "time", "total", "total_time", "runtime"],
    &["wait", "wait_time"],
];

/// Other names and units for a log's columns.
#[derive(Clone, Debug, Default)]
pub struct Mapping(IndexMap<String, (String, Option<f64>)>);

/// A file's column for one of ours.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub column: Column<'a>,
    /// What its numbers are multiplied by; `None` for a time whose unit nobody has stated.
    pub factor: Option<f64>,
}

impl Mapping {
    /// Reads entries of the form `OURS=THEIRS` or `OURS=THEIRS:UNIT`, such as `duration_ms=Elapsed:s`.
    pub fn parse<'a>(entries: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        entries.into_iter().map(parse_entry).collect::<Result<_>>().map(Self).map_err(|error| error.at("column"))
    }

    /// The mapped columns that this table lacks although it lacks ours too: most likely a slip in the mapping.
    pub(super) fn check(&self, table: &Table) -> breakeven_tables::Result<()> {
        let unmet = self.0.iter().filter(|(ours, _)| table.column(ours).is_none());
        unmet.into_iter().try_for_each(|(_, (theirs, _))| table.require(theirs).map(drop))
    }

    pub(super) fn source<'a>(&self, table: &'a Table, ours: &str) -> Option<Source<'a>> {
        let source = |name: &str, factor| Some(Source { column: table.column(name)?, factor });
        let mapped = self.0.get(ours).and_then(|(theirs, factor)| source(theirs, factor.or(Some(1.0))));
        mapped.or_else(|| source(ours, Some(1.0))).or_else(|| {
            let words = TIME_WORDS[TIME_COLUMNS.iter().position(|name| *name == ours)?];
            let with_unit = table.columns().find_map(|column| {
                let name = fold_name(&column.name().replace(['(', ')', '[', ']'], " "));
                let (_, unit) = name.rsplit_once('_').filter(|(word, _)| words.contains(word))?;
                Some(Source { column, factor: Some(TIME_UNITS.iter().find(|known| known.0 == unit)?.1) })
            });
            with_unit.or_else(|| words.iter().find_map(|word| source(word, None)))
        })
    }

    /// The parameters that this table has a column for.
    pub(super) fn parameters<'a>(&'a self, table: &'a Table) -> impl Iterator<Item = &'a str> {
        let names = self.0.keys().map(String::as_str).chain(table.columns().map(Column::name));
        names.filter_map(parameter_of)
    }
}

/// The NAME of a column `at.NAME`.
pub(super) fn parameter_of(column: &str) -> Option<&str> {
    let (prefix, name) = column.trim().split_at_checked(3)?;
    prefix.eq_ignore_ascii_case("at.").then_some(name)
}

/// The columns that a log may have, beside `at.NAME`.
pub(super) fn our_columns() -> impl Iterator<Item = &'static str> {
    NAME_COLUMNS.into_iter().chain(TIME_COLUMNS).chain(SIZE_COLUMNS).chain(["max_share"])
}

fn parse_entry(entry: &str) -> Result<(String, (String, Option<f64>))> {
    let malformed = || Error::invalid(format!("`{entry}` is not of the form OURS=THEIRS or OURS=THEIRS:UNIT"));
    let (ours, theirs) = entry.split_once('=').map(|(a, b)| (a.trim(), b.trim())).ok_or_else(malformed)?;
    if !ours.starts_with("at.") && !our_columns().any(|name| name == ours) {
        return Err(Error::unknown("log column", ours, our_columns()));
    }
    let units = match ours {
        _ if NAME_COLUMNS.contains(&ours) => return Ok((ours.to_owned(), (theirs.to_owned(), None))),
        _ if TIME_COLUMNS.contains(&ours) => TIME_UNITS,
        _ if ours.starts_with("bytes_") => BYTE_UNITS,
        _ => COUNT_UNITS,
    };
    let Some((column, unit)) = theirs.rsplit_once(':') else { return Ok((ours.to_owned(), (theirs.to_owned(), None))) };
    match units.iter().find(|known| known.0.eq_ignore_ascii_case(unit.trim())) {
        Some(&(_, factor)) => Ok((ours.to_owned(), (column.trim().to_owned(), Some(factor)))),
        None => Err(Error::unknown("unit", unit, units.iter().map(|known| known.0))),
    }
}
