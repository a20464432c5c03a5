//! Many rows as the arguments of few statements: a list of `VALUES` for SQLite, an array a column for PostgreSQL.

use super::{Dialect, Value};

const POSTGRES_ROWS: usize = 10_000;
/// Each number of rows is another prepared statement, so there is one large size, and small ones for the rest.
const SQLITE_ROWS: [usize; 2] = [250, 40];
const BATCH_BYTES: usize = 16 << 20;

type Rows = Vec<Vec<Value>>;

/// Cuts rows into batches, none of them empty.
pub(super) fn batches(dialect: Dialect, rows: Rows) -> Vec<Rows> {
    let (mut rows, mut batches) = (rows.into_iter(), Vec::new());
    while rows.len() > 0 {
        let most = match dialect {
            Dialect::Postgres => POSTGRES_ROWS,
            Dialect::Sqlite => SQLITE_ROWS[usize::from(rows.len() < SQLITE_ROWS[0])],
        };
        let mut bytes = 0;
        let fitting = rows.as_slice().iter().take(most).take_while(|row| {
            let has_room = bytes < BATCH_BYTES;
            bytes += row.iter().map(Value::size).sum::<usize>();
            has_room
        });
        let count = fitting.count();
        batches.push(rows.by_ref().take(count).collect());
    }
    batches
}

/// A query whose columns `column1`, `column2`, … are a batch.
pub(super) fn placeholders(dialect: Dialect, batch: &Rows) -> String {
    let numbered = |prefix: &str| (1..=batch[0].len()).map(|number| format!("{prefix}{number}")).collect::<Vec<_>>();
    match dialect {
        // Binding `$1`, `$2`, … would look each name up among all the others.
        Dialect::Sqlite => {
            let row = format!("({})", vec!["?"; batch[0].len()].join(","));
            format!("VALUES {}", vec![row.as_str(); batch.len()].join(","))
        }
        Dialect::Postgres => {
            format!("SELECT * FROM unnest({}) AS batch({})", numbered("$").join(","), numbered("column").join(","))
        }
    }
}

pub(super) enum Column {
    Integers(Vec<i64>),
    Reals(Vec<Option<f64>>),
    Texts(Vec<String>),
    Bytes(Vec<Vec<u8>>),
}

/// A batch by columns, each of the kind of its first value.
pub(super) fn columns(batch: Rows) -> Vec<Column> {
    let empty = |value: &Value| match value {
        Value::Integer(_) => Column::Integers(Vec::new()),
        Value::Real(_) => Column::Reals(Vec::new()),
        Value::Text(_) => Column::Texts(Vec::new()),
        Value::Bytes(_) => Column::Bytes(Vec::new()),
    };
    let mut columns: Vec<Column> = batch[0].iter().map(empty).collect();
    for mut row in batch.into_iter().map(|values| super::Row(values.into_iter())) {
        for column in &mut columns {
            match column {
                Column::Integers(values) => values.push(row.integer()),
                Column::Reals(values) => values.push(row.real()),
                Column::Texts(values) => values.push(row.text()),
                Column::Bytes(values) => values.push(row.bytes()),
            }
        }
    }
    columns
}
