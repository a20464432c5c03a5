//! Files to rows, a batch at a time.

use breakeven_engine::{Error, Result};
use breakeven_tables::{self as tables, Column, Table, fold_name, is_missing};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::mapping::{Source, our_columns};
use super::{Log, MAX_ROWS, Mapping, NAME_COLUMNS, Name, Names, Row, SIZE_COLUMNS};
use crate::progress::{Progress, Stage};

/// Few enough for a batch to stay in the processor's cache.
const BATCH_ROWS: usize = 32_768;
/// Far above any real count or time, and far enough below overflow for products of three.
const LARGEST_VALUE: f64 = 1e30;
const GOOD_STATUSES: [&str; 9] =
    ["ok", "success", "succeeded", "successful", "completed", "complete", "done", "finished", "passed"];

impl Log {
    /// Adds the rows of a CSV, Parquet or JSON Lines file. `file` is the name that errors give.
    pub fn read(&mut self, bytes: &[u8], file: &str, mapping: &Mapping, progress: Progress<'_>) -> Result<()> {
        if self.files.len() > usize::from(u16::MAX) {
            return Err(Error::too_large(format!("there are more than {} logs; join some of them", u16::MAX)));
        }
        self.files.push(file.to_owned());
        let rows_before = self.rows.len();
        let add = |(table, done): (Table, f64)| {
            if self.rows.len() == rows_before && done > 0.0 {
                // Growing by doubling would at times hold the rows three times over.
                self.rows.reserve(((1.1 * table.rows() as f64 / done) as usize).min(MAX_ROWS / 8));
            }
            self.add(&table, mapping).map_err(refusal)?;
            if self.rows.len() > MAX_ROWS {
                return Err(Error::too_large(format!("the logs have more than {MAX_ROWS} rows")).in_file(file));
            }
            Stage::Reading.report(done, progress)
        };
        // One thread splits the next batch while this one turns the last into rows.
        let (sender, batches) = std::sync::mpsc::sync_channel(2);
        std::thread::scope(|scope| {
            let split = move || {
                Table::in_batches(bytes, file, BATCH_ROWS, &mut |table, done| sender.send((table, done)).is_ok())
            };
            let splitter = scope.spawn(split);
            batches.into_iter().try_for_each(add)?;
            splitter.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(refusal)
        })
    }

    fn add(&mut self, table: &Table, mapping: &Mapping) -> tables::Result<()> {
        mapping.check(table)?;
        for required in ["system", "kind"] {
            mapping.source(table, required).map_or_else(|| table.require(required).map(drop), |_| Ok(()))?;
        }
        let (names, numbers) = rayon::join(|| names(table, mapping, &mut self.names), || Numbers::read(table, mapping));
        let (names, numbers) = (names?, numbers?);
        let first = self.rows.len();
        self.add_further_columns(table, mapping, first)?;
        let mut kinds = FxHashMap::default();

        let mut failures = FxHashMap::default();
        for at in 0..table.rows() {
            let [system, process, instance, operator, kind, variant, host, status] =
                names.each_ref().map(|column| column.get(at).copied().unwrap_or_default());
            if system == Name::NONE || kind == Name::NONE {
                let column = if system == Name::NONE { "system" } else { "kind" };
                return Err(table.error(at, format!("column `{column}` is empty, and every row needs it")));
            }
            let kind = if kind.is_neutral_kind() {
                kind
            } else {
                *kinds.entry(kind).or_insert_with(|| early_kind(kind, &self.names))
            };

            let is_good = || GOOD_STATUSES.iter().any(|good| good.eq_ignore_ascii_case(self.names.text(status)));
            let value = |column: &Vec<f64>| column.get(at).copied().unwrap_or(f64::NAN);
            self.rows.push(Row {
                system,
                process,
                instance,
                operator,
                kind,
                variant,
                host,
                status,
                source: (first + at) as u32,
                line: table.line(at) as u32,
                file: (self.files.len() - 1) as u16,
                failed: status != Name::NONE && *failures.entry(status).or_insert_with(|| !is_good()),
                is_estimated: false,
                start_ms: value(&numbers.start_ms),
                duration_ms: value(&numbers.duration_ms),
                wait_ms: value(&numbers.wait_ms),
                max_share: value(&numbers.max_share),
                normalized_ms: f64::NAN,
                sizes: std::array::from_fn(|size| value(&numbers.sizes[size])),
            });
        }
        Ok(())
    }

    fn add_further_columns(&mut self, table: &Table, mapping: &Mapping, first: usize) -> tables::Result<()> {
        for parameter in mapping.parameters(table) {
            let values = scaled(mapping.source(table, &format!("at.{parameter}")), f64::MIN..=LARGEST_VALUE)?;
            let all = self.parameters.entry(parameter.to_owned()).or_default();
            all.resize(first, f64::NAN);
            all.extend(values);
        }
        for column in table.columns() {
            let (name, folded) = (column.name(), fold_name(column.name()));
            if our_columns().any(|ours| ours == folded) {
                self.column_order.insert(folded);
            } else if folded.starts_with("at.") {
                self.column_order.insert(format!("at.{}", &name[3..]));
            } else if let Some(other_columns) = self.other_columns.as_mut().filter(|_| folded != "normalized_ms") {
                self.column_order.insert(name.to_owned());
                let all = other_columns.entry(name.to_owned()).or_default();
                all.resize(first, Name::NONE);
                all.extend(interned(column, &mut self.names, str::is_empty)?);
            }
        }
        self.column_order.extend(our_columns().filter(|ours| mapping.source(table, ours).is_some()).map(str::to_owned));
        self.column_order.extend(mapping.parameters(table).map(|parameter| format!("at.{parameter}")));
        Ok(())
    }
}

fn refusal(error: tables::Error) -> Error {
    let refusal = Error::invalid(error.message).in_file(error.file);
    error.line.into_iter().fold(refusal, |refusal, line| refusal.on_line(line as u64))
}

/// `Join` is our `join`. But `Filter` is a selection in most engines, so the Meaning step sees that one first.
fn early_kind(kind: Name, names: &Names) -> Name {
    names.neutral_kind(kind).filter(|&neutral| names.text(neutral) != "filter").unwrap_or(kind)
}

fn names(table: &Table, mapping: &Mapping, names: &mut Names) -> tables::Result<[Vec<Name>; 8]> {
    let mut columns: [Vec<Name>; 8] = Default::default();
    for (values, ours) in columns.iter_mut().zip(NAME_COLUMNS) {
        // R and databases write NA or NULL for no variant. A system may really be called that.
        let is_absent = if ours == "system" { str::is_empty } else { is_missing };
        if let Some(source) = mapping.source(table, ours) {
            *values = interned(source.column, names, is_absent)?;
        }
    }
    Ok(columns)
}

fn interned(column: Column<'_>, names: &mut Names, is_absent: fn(&str) -> bool) -> tables::Result<Vec<Name>> {
    // The table of all names outgrows the cache, and a batch uses few of them.
    let mut seen = FxHashMap::default();
    let mut name =
        |text| *seen.entry(text).or_insert_with(|| if is_absent(text) { Name::NONE } else { names.add(text) });
    Ok(column.texts()?.into_iter().map(|cell| cell.map_or(Name::NONE, &mut name)).collect())
}

/// A batch's numbers in our units. A column that the file lacks is empty.
struct Numbers {
    start_ms: Vec<f64>,
    duration_ms: Vec<f64>,
    wait_ms: Vec<f64>,
    max_share: Vec<f64>,
    sizes: Vec<Vec<f64>>,
}

impl Numbers {
    fn read(table: &Table, mapping: &Mapping) -> tables::Result<Self> {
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
            Some(source) if has_span || source.factor.is_some() => instants(source),
            // Beside a duration, a start that cannot be read costs only the overlap step.
            Some(source) => Ok(instants(source).unwrap_or_default()),
            None => Ok(Vec::new()),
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

fn scaled(source: Option<Source<'_>>, allowed: std::ops::RangeInclusive<f64>) -> tables::Result<Vec<f64>> {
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
            let holds_numbers = as_number.line > as_time.line || source.column.numbers().is_ok();
            let as_time = tables::Error {
                message: as_time.message.replace("is not a time", "is neither a number nor a time"),
                ..as_time
            };
            if holds_numbers { as_number } else { as_time }
        }),
    }
}
