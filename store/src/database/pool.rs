//! Opens a database by its URL and hands out connections.

use std::path::Path;
use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPool, PgPoolOptions};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePool, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection as _, Executor};

use super::{Connection, RULE_TIME_LIMIT};
use crate::{Error, ErrorKind, Result};

const CONNECTIONS: u32 = 10;
const CACHED_STATEMENTS: usize = 500;

#[derive(Clone)]
pub(crate) enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

/// A URL that is safe to show: without its credentials and its query, either of which may hold a password.
pub fn redact(url: &str) -> String {
    // Cut as text, since a password with an unescaped `/` or `#` makes a parser misread the URL.
    let Some((scheme, rest)) = url.split_once("://").filter(|(scheme, _)| scheme.chars().all(char::is_alphanumeric))
    else {
        return "(not a URL)".to_owned();
    };
    if scheme == "sqlite" {
        return url.to_owned();
    }
    let start = rest.rfind('@').map_or(0, |at| at + 1);
    let end = rest.find(['?', '#', ' ']).unwrap_or(rest.len());
    format!("{scheme}://{}", rest.get(start..end).unwrap_or("…"))
}

impl Pool {
    pub async fn open(url: &str) -> Result<Self> {
        match url.split_once("://") {
            Some(("sqlite", path)) if !path.is_empty() && path != ":memory:" => open_sqlite(Path::new(path)).await,
            Some(("postgres" | "postgresql", _)) => open_postgres(url).await,
            _ => Err(Error::new(
                ErrorKind::InvalidArgument,
                "a store's URL is sqlite://PATH or postgres://USER:PASSWORD@HOST/DATABASE",
            )),
        }
    }

    /// A connection for single statements.
    pub async fn connection(&self) -> Result<Connection> {
        Ok(match self {
            Self::Sqlite(pool) => Connection::Sqlite(pool.acquire().await?),
            Self::Postgres(pool) => Connection::Postgres(pool.acquire().await?),
        })
    }

    /// A transaction whose reads all see the same moment.
    pub async fn snapshot(&self) -> Result<Connection> {
        self.begin("BEGIN", "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await
    }

    /// A transaction that will write.
    pub async fn transaction(&self) -> Result<Connection> {
        self.begin("BEGIN IMMEDIATE", "BEGIN ISOLATION LEVEL READ COMMITTED").await
    }

    async fn begin(&self, sqlite: &'static str, postgres: &'static str) -> Result<Connection> {
        let pool = self.clone();
        // In a task of its own: cancelled halfway, BEGIN would leave an open transaction in the pool.
        let begun = tokio::spawn(async move {
            Ok(match pool {
                Self::Sqlite(pool) => Connection::SqliteTransaction(pool.begin_with(sqlite).await?),
                Self::Postgres(pool) => Connection::PostgresTransaction(pool.begin_with(postgres).await?),
            })
        });
        begun.await.map_err(|_| Error::new(ErrorKind::Unavailable, "the store is closing"))?
    }

    pub async fn close(&self) {
        match self {
            Self::Sqlite(pool) => pool.close().await,
            Self::Postgres(pool) => pool.close().await,
        }
    }
}

async fn open_sqlite(path: &Path) -> Result<Pool> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder).map_err(|error| Error::new(ErrorKind::Unavailable, error.to_string()))?;
    }
    let options = SqliteConnectOptions::new()
        .filename(path)
        .create_if_missing(true)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
        .busy_timeout(Duration::from_secs(30))
        .pragma("temp_store", "MEMORY")
        .pragma("cache_size", "-16000")
        // The log would otherwise keep the size of the largest write.
        .pragma("journal_size_limit", "67108864")
        .statement_cache_capacity(CACHED_STATEMENTS)
        .row_buffer_size(1024)
        .disable_statement_logging();
    let pool = SqlitePoolOptions::new().max_connections(CONNECTIONS).test_before_acquire(false);
    // A cancelled call leaves its time limit behind.
    let pool = pool.after_release(|connection, _| {
        Box::pin(async move {
            connection.lock_handle().await.map(|mut handle| handle.remove_progress_handler()).map(|()| true)
        })
    });
    Ok(Pool::Sqlite(pool.connect_with(options).await?))
}

async fn open_postgres(url: &str) -> Result<Pool> {
    // The parser's own message may quote a part of the password.
    let unreadable = || {
        Error::new(
            ErrorKind::InvalidArgument,
            "the URL cannot be read; write special characters of a password as %XX, such as %2F for /",
        )
    };
    let parsed = url::Url::parse(url).map_err(|_| unreadable())?;
    if parsed.path().contains('@') || parsed.fragment().is_some() {
        return Err(unreadable());
    }
    let options = PgConnectOptions::from_url(&parsed).map_err(|_| unreadable())?;
    let options = options.statement_cache_capacity(CACHED_STATEMENTS).disable_statement_logging();
    // A pool would retry until its timeout and then hide the cause.
    let first = tokio::time::timeout(Duration::from_secs(10), options.connect()).await;
    first.map_err(|_| sqlx::Error::PoolTimedOut)??.close().await?;

    let pool = PgPoolOptions::new().max_connections(CONNECTIONS).acquire_timeout(Duration::from_secs(5));
    let pool = pool.after_connect(|connection, _| {
        // Every query here is written as index look-ups, and must stay so when a table outgrows its statistics.
        let settings = format!(
            "SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off;
             SET plan_cache_mode = force_generic_plan; SET client_min_messages = error;
             SET statement_timeout = {}; SET lock_timeout = '15s';
             SET idle_in_transaction_session_timeout = '60s'",
            RULE_TIME_LIMIT.as_millis()
        );
        Box::pin(async move { connection.execute(AssertSqlSafe(settings)).await.map(drop) })
    });
    Ok(Pool::Postgres(pool.connect_lazy_with(options)))
}
