//! The thin layer that lets the same SQL run on SQLite and PostgreSQL.

mod batch;
mod connection;
mod dialect;
mod migrations;
mod pool;
mod value;

pub(crate) use connection::{Connection, RULE_TIME_LIMIT};
pub(crate) use dialect::Dialect;
pub(crate) use migrations::migrate;
pub(crate) use pool::Pool;
pub use pool::redact;
pub(crate) use value::{Row, Value, values};
