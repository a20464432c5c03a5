//! Runs statements on one connection of either database.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use sqlx::pool::PoolConnection;
use sqlx::postgres::{PgConnection, PgRow};
use sqlx::sqlite::{SqliteConnection, SqliteRow};
use sqlx::{AssertSqlSafe, Executor, Postgres, Row as _, Sqlite, Transaction, TypeInfo, ValueRef};

use super::batch::{Column, batches, columns, placeholders};
use super::{Dialect, Row, Value};
use crate::{Error, ErrorKind, Result};

/// How long a statement that was built from a user's rule may run.
pub(crate) const RULE_TIME_LIMIT: Duration = Duration::from_secs(20);
/// So that no product of rules, feeds and resources takes all memory.
const MAX_RESULT_ROWS: usize = 4_000_000;
/// A statement that takes longer is logged, without its arguments.
const SLOW: Duration = Duration::from_millis(50);

/// A connection, in a transaction or not. Dropping a transaction rolls it back.
pub(crate) enum Connection {
    Sqlite(PoolConnection<Sqlite>),
    SqliteTransaction(Transaction<'static, Sqlite>),
    Postgres(PoolConnection<Postgres>),
    PostgresTransaction(Transaction<'static, Postgres>),
}

enum Driver<'a> {
    Sqlite(&'a mut SqliteConnection),
    Postgres(&'a mut PgConnection),
}

/// Users' text only ever travels in the arguments, which is what `AssertSqlSafe` asserts.
macro_rules! bound {
    ($sql:expr, $arguments:expr) => {
        $arguments.into_iter().fold(sqlx::query(AssertSqlSafe($sql)), |query, argument| match argument {
            Value::Integer(value) => query.bind(value),
            Value::Real(value) => query.bind(value),
            Value::Text(value) => query.bind(value),
            Value::Bytes(value) => query.bind(value),
        })
    };
}

macro_rules! decoded {
    ($row:expr) => {{
        let mut cells = Vec::with_capacity($row.len());
        for index in 0..$row.len() {
            let raw = $row.try_get_raw(index)?;
            cells.push(match raw.type_info().name() {
                _ if raw.is_null() => Value::Real(None),
                "INTEGER" | "INT8" => Value::Integer($row.try_get_unchecked(index)?),
                "INT4" => Value::Integer($row.try_get_unchecked::<i32, _>(index)?.into()),
                "REAL" | "FLOAT8" => Value::Real(Some($row.try_get_unchecked(index)?)),
                "BLOB" | "BYTEA" => Value::Bytes($row.try_get_unchecked(index)?),
                _ => Value::Text($row.try_get_unchecked(index)?),
            });
        }
        Ok(Row(cells.into_iter()))
    }};
}

impl Connection {
    pub fn dialect(&self) -> Dialect {
        match self {
            Self::Sqlite(_) | Self::SqliteTransaction(_) => Dialect::Sqlite,
            Self::Postgres(_) | Self::PostgresTransaction(_) => Dialect::Postgres,
        }
    }

    fn driver(&mut self) -> Driver<'_> {
        match self {
            Self::Sqlite(connection) => Driver::Sqlite(connection),
            Self::SqliteTransaction(transaction) => Driver::Sqlite(transaction),
            Self::Postgres(connection) => Driver::Postgres(connection),
            Self::PostgresTransaction(transaction) => Driver::Postgres(transaction),
        }
    }

    /// Runs one statement, written as [`Dialect::translate`] describes, with arguments `$1`, `$2`, ….
    pub async fn run(&mut self, sql: &str, arguments: Vec<Value>) -> Result<Vec<Row>> {
        refuse_zero(&arguments)?;
        let (text, started) = (self.dialect().translate(sql), Instant::now());
        let rows = match self.driver() {
            Driver::Sqlite(connection) => gather(bound!(text, arguments).fetch(connection), sqlite_row).await,
            Driver::Postgres(connection) => gather(bound!(text, arguments).fetch(connection), postgres_row).await,
        };
        note_time(sql, started);
        rows
    }

    /// As [`run`](Self::run), for at most one row.
    pub async fn row(&mut self, sql: &str, arguments: Vec<Value>) -> Result<Option<Row>> {
        Ok(self.run(sql, arguments).await?.pop())
    }

    /// As [`run`](Self::run), for one number; 0 without a row.
    pub async fn integer(&mut self, sql: &str, arguments: Vec<Value>) -> Result<i64> {
        Ok(self.row(sql, arguments).await?.map_or(0, |mut row| row.integer()))
    }

    /// As [`run`](Self::run), for one column of text.
    pub async fn texts(&mut self, sql: &str, arguments: Vec<Value>) -> Result<Vec<String>> {
        Ok(self.run(sql, arguments).await?.iter_mut().map(Row::text).collect())
    }

    /// As [`run`](Self::run), for a statement whose cost a user decides: it ends at the time limit.
    pub async fn run_limited(&mut self, sql: &str, arguments: Vec<Value>) -> Result<Vec<Row>> {
        // PostgreSQL has the limit as a setting of the session.
        let Driver::Sqlite(connection) = self.driver() else { return self.run(sql, arguments).await };
        let deadline = Instant::now() + RULE_TIME_LIMIT;
        // The statement also ends when this call is dropped.
        let wanted = Arc::new(());
        let caller = Arc::downgrade(&wanted);
        let goes_on = move || caller.strong_count() > 0 && Instant::now() < deadline;
        connection.lock_handle().await?.set_progress_handler(100_000, goes_on);
        let rows = self.run(sql, arguments).await;
        if let Driver::Sqlite(connection) = self.driver() {
            connection.lock_handle().await?.remove_progress_handler();
        }
        rows
    }

    /// Runs a statement without arguments whose word `ROWS` stands for `VALUES` with these rows, a batch at a time.
    pub async fn run_over(&mut self, sql: &str, rows: Vec<Vec<Value>>) -> Result<Vec<Row>> {
        let (dialect, started, mut results) = (self.dialect(), Instant::now(), Vec::new());
        rows.iter().try_for_each(|row| refuse_zero(row))?;
        for batch in batches(dialect, rows) {
            let text = dialect.translate(sql).replace("ROWS", &placeholders(dialect, &batch));
            results.extend(match self.driver() {
                Driver::Sqlite(connection) => {
                    let query = bound!(text, batch.into_iter().flatten());
                    gather(query.fetch(connection), sqlite_row).await?
                }
                Driver::Postgres(connection) => {
                    let mut query = sqlx::query(AssertSqlSafe(text));
                    for column in columns(batch) {
                        query = match column {
                            Column::Integers(values) => query.bind(values),
                            Column::Reals(values) => query.bind(values),
                            Column::Texts(values) => query.bind(values),
                            Column::Bytes(values) => query.bind(values),
                        };
                    }
                    gather(query.fetch(connection), postgres_row).await?
                }
            });
            refuse_excess(&results)?;
        }
        note_time(sql, started);
        Ok(results)
    }

    /// Inserts new rows that have a value for each of the table's columns.
    pub async fn insert(&mut self, table: &str, rows: Vec<Vec<Value>>) -> Result<()> {
        // Any error ends the transaction, so SQLite need not copy pages to be able to undo this statement alone.
        let on_error = if self.dialect() == Dialect::Sqlite { "OR FAIL" } else { "" };
        self.run_over(&format!("INSERT {on_error} INTO {table} ROWS"), rows).await.map(drop)
    }

    /// As [`insert`](Self::insert), but skips the rows whose key exists.
    pub async fn insert_missing(&mut self, table: &str, rows: Vec<Vec<Value>>) -> Result<()> {
        let sql = match self.dialect() {
            Dialect::Sqlite => format!("INSERT OR IGNORE INTO {table} ROWS"),
            Dialect::Postgres => format!("INSERT INTO {table} ROWS ON CONFLICT DO NOTHING"),
        };
        self.run_over(&sql, rows).await.map(drop)
    }

    /// Runs several statements without arguments, as they are written.
    pub async fn script(&mut self, sql: &str) -> Result<()> {
        match self.driver() {
            Driver::Sqlite(connection) => _ = connection.execute(AssertSqlSafe(sql)).await?,
            Driver::Postgres(connection) => _ = connection.execute(AssertSqlSafe(sql)).await?,
        }
        Ok(())
    }

    pub async fn commit(self) -> Result<()> {
        match self {
            Self::SqliteTransaction(transaction) => Ok(transaction.commit().await?),
            Self::PostgresTransaction(transaction) => Ok(transaction.commit().await?),
            Self::Sqlite(_) | Self::Postgres(_) => Ok(()),
        }
    }
}

fn sqlite_row(row: SqliteRow) -> Result<Row> {
    decoded!(row)
}

fn postgres_row(row: PgRow) -> Result<Row> {
    decoded!(row)
}

async fn gather<R>(mut stream: BoxStream<'_, sqlx::Result<R>>, decode: fn(R) -> Result<Row>) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    while let Some(row) = stream.next().await {
        rows.push(decode(row?)?);
        refuse_excess(&rows)?;
    }
    Ok(rows)
}

fn refuse_excess(rows: &[Row]) -> Result<()> {
    if rows.len() > MAX_RESULT_ROWS {
        let message = format!("one step of this request has more than {MAX_RESULT_ROWS} results; split the request");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}

/// PostgreSQL cannot store this character, and both databases are to behave alike.
fn refuse_zero(values: &[Value]) -> Result<()> {
    if values.iter().any(|value| matches!(value, Value::Text(text) if text.contains('\0'))) {
        return Err(Error::new(ErrorKind::InvalidArgument, "a name or text holds the character U+0000"));
    }
    Ok(())
}

fn note_time(sql: &str, started: Instant) {
    let elapsed = started.elapsed();
    if elapsed > SLOW {
        tracing::debug!(duration_ms = elapsed.as_millis() as u64, sql, "a slow statement");
    }
}
