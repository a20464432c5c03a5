//! A batch's times and sizes, in our units.

use breakeven_tables::{self as tables, Table};
use rayon::prelude::*;

use super::mapping::Source;
use super::{Mapping, SIZE_COLUMNS};

/// Far above any real count or time, and far enough below overflow for products of three.
pub(super) const LARGEST_VALUE: f64 = 1e30;

/// A batch's numbers in our units. A column that the file lacks is empty.
pub(super) struct Numbers {
    pub start_ms: Vec<f64>,
    pub duration_ms: Vec<f64>,
    pub wait_ms: Vec<f64>,
    pub max_share: Vec<f64>,
    pub sizes: Vec<Vec<f64>>,
}

impl Numbers {
    pub fn read(table: &Table, mapping: &Mapping) -> tables::Result<Self> {
        let source = |ours: &str| mapping.source(table, ours);
        let amounts = |ours: &str| scaled(source(ours), 0.0..=LARGEST_VALUE);
        let (start, end) = (source("start_ms"), source("end_ms"));
        let has_span = start.is_some() && end.is_some();
        // Beside a start and an end, a column that merely looks like a duration is not needed.
        let duration = source("duration_ms").filter(|it| !has_span || it.factor.is_some());
        if duration.is_none() && !has_span {
            let message = "the log has no times: it needs `duration_ms`, or `start_ms` and `end_ms`. \
                           Map another name or unit, as in duration_ms=elapsed:s";
            return Err(tables::Error { line: None, ..table.error(0, message) });
        }
        let sizes: Vec<_> = SIZE_COLUMNS.par_iter().map(|ours| amounts(ours)).collect();
        let mut duration_ms = scaled(duration, 0.0..=LARGEST_VALUE)?;
        duration_ms.resize(table.rows(), f64::NAN);
        let instants = |source: Option<Source>| match source {
            // Beside a duration, a column such as `begin` that holds no times and has no unit means something else.
            Some(source) if has_span || source.factor.is_some() || source.column.holds_times() => instants(source),
            _ => Ok(Vec::new()),
        };
        let (starts, ends) = (instants(start)?, instants(end)?);
        let mut start_ms = Vec::with_capacity(table.rows());
        for (at, duration) in duration_ms.iter_mut().enumerate() {
            let [from, to] = [&starts, &ends].map(|column| column.get(at).copied().unwrap_or([f64::NAN; 2]));
            let span = (to[0] - from[0]) + (to[1] - from[1]);
            if span < 0.0 {
                return Err(table.error(at, format!("this row ends {} ms before it starts", -span)));
            }
            if duration.is_nan() {
                *duration = span;
            }
            start_ms.push(if from[0].is_nan() { to[0] + to[1] - *duration } else { from[0] + from[1] });
        }
        Ok(Self {
            start_ms,
            duration_ms,
            wait_ms: amounts("wait_ms")?,
            max_share: scaled(source("max_share"), 0.0..=1.0)?,
            sizes: sizes.into_iter().collect::<tables::Result<_>>()?,
        })
    }
}

/// A column in our unit, with NaN for an empty cell.
pub(super) fn scaled(source: Option<Source<'_>>, allowed: std::ops::RangeInclusive<f64>) -> tables::Result<Vec<f64>> {
    let Some(Source { column, factor }) = source else { return Ok(Vec::new()) };
    let values: Vec<f64> =
        column.numbers()?.into_iter().map(|cell| cell.unwrap_or(f64::NAN) * factor.unwrap_or(1.0)).collect();
    for (at, value) in values.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
        if factor.is_none() {
            let name = column.name();
            return Err(
                column.error(at, format!("its unit is unknown; rename it to `{name}_ms` or `{name}_s`, or map it"))
            );
        }
        if !allowed.contains(value) {
            let fault = if *value < 0.0 { "negative".to_owned() } else { format!("more than {:?}", allowed.end()) };
            return Err(column.error(at, format!("{value:?} is {fault}")));
        }
    }
    Ok(values)
}

/// Points in time as whole milliseconds and a rest: since 1970, one float cannot hold the nanoseconds.
fn instants(source: Source<'_>) -> tables::Result<Vec<[f64; 2]>> {
    let split = |nanoseconds: Vec<Option<i64>>| {
        let parts = |count: i64| [(count / 1_000_000) as f64, (count % 1_000_000) as f64 / 1e6];
        nanoseconds.into_iter().map(|cell| cell.map_or([f64::NAN; 2], parts)).collect()
    };
    if let Some(nanoseconds) =
        source.factor.filter(|&factor| factor == 1e-6).and_then(|_| source.column.integers().ok())
    {
        return Ok(split(nanoseconds));
    }
    match scaled(Some(source), -LARGEST_VALUE..=LARGEST_VALUE) {
        Ok(values) => Ok(values.into_iter().map(|value| [value, 0.0]).collect()),
        Err(as_number) => source.column.timestamps().map(split).map_err(|as_time| {
            let holds_numbers = source.column.holds_numbers();
            let as_time = tables::Error {
                message: as_time.message.replace("is not a time", "is neither a number nor a time"),
                ..as_time
            };
            if holds_numbers { as_number } else { as_time }
        }),
    }
}
