//! Runs statements on one connection of either database.

use std::fmt::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sqlx::pool::PoolConnection;
use sqlx::postgres::{PgConnection, PgRow};
use sqlx::sqlite::{SqliteConnection, SqliteRow};
use sqlx::{AssertSqlSafe, Executor, Postgres, Row as _, Sqlite, Transaction, TypeInfo, ValueRef};

use super::{Dialect, Row, Value};
use crate::{Error, ErrorKind, Result};

/// How long a statement that was built from a user's rule may run.
pub(super) const STATEMENT_TIME_LIMIT: Duration = Duration::from_secs(20);
const ROWS_PER_STATEMENT: usize = 40;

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
        // PostgreSQL cannot store this character, and both databases are to behave alike.
        if arguments.iter().any(|argument| matches!(argument, Value::Text(text) if text.contains('\0'))) {
            return Err(Error::new(ErrorKind::InvalidArgument, "a name or text holds the character U+0000"));
        }
        let sql = self.dialect().translate(sql);
        match self.driver() {
            Driver::Sqlite(connection) => {
                let rows = bound!(sql, arguments).fetch_all(connection).await?;
                rows.into_iter().map(|row: SqliteRow| decoded!(row)).collect()
            }
            Driver::Postgres(connection) => {
                let rows = bound!(sql, arguments).fetch_all(connection).await?;
                rows.into_iter().map(|row: PgRow| decoded!(row)).collect()
            }
        }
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
        let deadline = Instant::now() + STATEMENT_TIME_LIMIT;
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

    /// Runs a statement whose word `ROWS` stands for `VALUES` with these rows, a few of them at a time.
    pub async fn run_over(&mut self, sql: &str, rows: Vec<Vec<Value>>) -> Result<Vec<Row>> {
        let (mut rows, mut results) = (rows.into_iter().peekable(), Vec::new());
        while rows.peek().is_some() {
            let mut table = String::from("VALUES ");
            let mut arguments = Vec::new();
            for row in rows.by_ref().take(ROWS_PER_STATEMENT) {
                table.push_str(if arguments.is_empty() { "(" } else { ",(" });
                for value in row {
                    arguments.push(value);
                    let _ = write!(table, "${},", arguments.len());
                }
                table.pop();
                table.push(')');
            }
            results.extend(self.run(&sql.replace("ROWS", &table), arguments).await?);
        }
        Ok(results)
    }

    /// Inserts rows that have a value for each of the table's columns, skipping those whose key exists.
    pub async fn insert(&mut self, table: &str, rows: Vec<Vec<Value>>) -> Result<()> {
        self.run_over(&format!("INSERT INTO {table} ROWS ON CONFLICT DO NOTHING"), rows).await.map(drop)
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
