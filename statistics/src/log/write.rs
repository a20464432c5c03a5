//! Rows back to a file.

use std::io::{self, Write};

use breakeven_tables::{Format, Table};

use super::{Log, NAME_COLUMNS, Row, SIZE_COLUMNS, known};

const BATCH_CELLS: usize = 1 << 22;

impl Log {
    /// Writes the columns that the files had, ours for those that were mapped, and any normalized times.
    pub fn write(&self, format: Format, output: &mut dyn Write) -> io::Result<()> {
        let mut columns = self.column_order.clone();
        let any_row = |has: &dyn Fn(&Row) -> bool| self.rows.iter().any(has);
        let named = NAME_COLUMNS.iter().enumerate().filter(|&(at, _)| any_row(&|row| row.names()[at].number() > 0));
        let sized = SIZE_COLUMNS.iter().enumerate().filter(|&(at, _)| any_row(&|row| !row.sizes[at].is_nan()));
        columns.extend(named.chain(sized).map(|(_, name)| (*name).to_owned()));
        columns.extend(self.is_normalized.then(|| "normalized_ms".to_owned()));
        let spans = columns.contains("start_ms") && columns.contains("end_ms");
        if !spans || any_row(&|row| row.start_ms.is_nan()) || !self.is_normalized {
            columns.insert("duration_ms".to_owned());
        }
        let is_whole = |size: f64| size.is_nan() || (size.fract() == 0.0 && size < 9e15);
        let whole_sizes = std::array::from_fn(|at| !any_row(&|row| !is_whole(row.sizes[at])));

        let table =
            |rows| columns.iter().fold(Table::new(), |table, name| self.with_column(table, name, rows, whole_sizes));
        let batch_rows = BATCH_CELLS.div_ceil(columns.len());
        let (first, later) = self.rows.split_at(self.rows.len().min(batch_rows));
        table(first).write_followed_by(&mut later.chunks(batch_rows).map(table), format, output)
    }

    fn with_column(&self, table: Table, name: &str, rows: &[Row], whole_sizes: [bool; 6]) -> Table {
        let numbers =
            |table: Table, value: &dyn Fn(&Row) -> Option<f64>| table.with_numbers(name, rows.iter().map(value));
        // Adding and subtracting times leaves noise in the last digits, far below a nanosecond.
        let tidy = |time: f64| known(if time.abs() < 1e9 { (time * 1e9).round() / 1e9 } else { time });
        if let Some(at) = NAME_COLUMNS.iter().position(|ours| *ours == name) {
            return table.with_texts(name, rows.iter().map(|row| self.names.get(row.names()[at])));
        }
        if let Some(at) = SIZE_COLUMNS.iter().position(|ours| *ours == name) {
            if whole_sizes[at] {
                return table.with_integers(name, rows.iter().map(|row| known(row.sizes[at]).map(|size| size as i64)));
            }
            return numbers(table, &|row| known(row.sizes[at]));
        }
        if let Some(values) = name.strip_prefix("at.").and_then(|parameter| self.parameters.get(parameter)) {
            return numbers(table, &|row| Log::parameter(values, row));
        }
        if let Some(values) = self.other_columns.as_ref().and_then(|columns| columns.get(name)) {
            return table.with_texts(name, rows.iter().map(|row| self.names.get(*values.get(row.source as usize)?)));
        }
        numbers(table, &|row| match name {
            "start_ms" => known(row.start_ms),
            "end_ms" => tidy(row.start_ms + row.duration_ms),
            "duration_ms" => tidy(row.duration_ms),
            "wait_ms" => known(row.wait_ms),
            "max_share" => known(row.max_share),
            _ => tidy(row.normalized_ms),
        })
    }
}
