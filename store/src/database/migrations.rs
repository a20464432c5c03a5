//! Brings a database's tables to the version that this program expects.

use super::{Dialect, Pool, values};
use crate::{Error, ErrorKind, Result};

/// In order; a store's version is the number of these that it has had. They are written for SQLite.
const MIGRATIONS: &[&str] = &[include_str!("migrations/1_initial.sql")];

pub(crate) async fn migrate(pool: &Pool) -> Result<()> {
    let mut transaction = pool.transaction().await?;
    let dialect = transaction.dialect();
    if dialect == Dialect::Postgres {
        // Servers that start together take turns. The number is arbitrary.
        transaction.script("SELECT pg_advisory_xact_lock(7093843727)").await?;
    }
    transaction.script("CREATE TABLE IF NOT EXISTS breakeven_migrations (version BIGINT PRIMARY KEY)").await?;
    let version = transaction.integer("SELECT MAX(version) FROM breakeven_migrations", values![]).await?;
    if version > MIGRATIONS.len() as i64 {
        let message = format!("it has version {version}, and this program knows only {}", MIGRATIONS.len());
        return Err(Error::new(ErrorKind::InvalidArgument, message + "; upgrade Breakeven"));
    }
    for (number, sql) in (1i64..).zip(MIGRATIONS).skip(version as usize) {
        let sql = match dialect {
            Dialect::Sqlite => sql.to_string(),
            // The collation makes text sort by its bytes, as in SQLite.
            Dialect::Postgres => {
                sql.replace(" BLOB", " BYTEA").replace(" TEXT", " TEXT COLLATE \"C\"").replace(" WITHOUT ROWID", "")
            }
        };
        transaction.script(&sql).await?;
        transaction.insert("breakeven_migrations", vec![values![number]]).await?;
    }
    transaction.commit().await
}
