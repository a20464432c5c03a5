//! Files to rows, a batch at a time.

use breakeven_engine::{Error, Result};
use breakeven_tables::{self as tables, Column, Table, fold_name, is_missing};
use rustc_hash::FxHashMap;

use super::mapping::{our_columns, parameter_of};
use super::numbers::{LARGEST_VALUE, Numbers, scaled};
use super::{Log, MAX_ROWS, Mapping, NAME_COLUMNS, Name, Names, Row};
use crate::progress::{Progress, Stage};

/// Few enough for a batch to stay in the processor's cache.
const BATCH_ROWS: usize = 32_768;
const GOOD_STATUSES: [&str; 9] =
    ["ok", "success", "succeeded", "successful", "completed", "complete", "done", "finished", "passed"];

impl Log {
    /// Adds the rows of a CSV, Parquet or JSON Lines file. `file` is the name that errors give.
    pub fn read(&mut self, bytes: &[u8], file: &str, mapping: &Mapping, progress: Progress<'_>) -> Result<()> {
        if self.files.len() > usize::from(u16::MAX) {
            return Err(Error::too_large(format!("there are more than {} logs; join some of them", u16::MAX)));
        }
        let too_long = || Error::too_large(format!("the logs have more than {MAX_ROWS} rows")).in_file(file);
        if self.rows.len().saturating_add(Table::count_rows(bytes, file).map_err(refusal)?) > MAX_ROWS {
            return Err(too_long());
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
                return Err(too_long());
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
        let (mut kinds, mut failures) = (FxHashMap::default(), FxHashMap::default());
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
            let values = scaled(mapping.source(table, &format!("at.{parameter}")), -LARGEST_VALUE..=LARGEST_VALUE)?;
            let all = self.parameters.entry(parameter.to_owned()).or_default();
            all.resize(first, f64::NAN);
            all.extend(values);
        }
        for column in table.columns() {
            let (name, folded) = (column.name(), fold_name(column.name()));
            if our_columns().any(|ours| ours == folded) {
                self.column_order.insert(folded);
            } else if let Some(parameter) = parameter_of(name) {
                self.column_order.insert(format!("at.{parameter}"));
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
