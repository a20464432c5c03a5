//! Copies a whole store, such as from SQLite into PostgreSQL.

use crate::database::{Value, values};
use crate::{Error, ErrorKind, Result, Store};

/// Every table but that of the migrations, with a column that an index starts with, to read it in pieces by.
const TABLES: [(&str, &str); 13] = [
    ("store_state", "revision"),
    ("documents", "collection"),
    ("atoms", "subject"),
    ("paths", "id"),
    ("trigger_groups", "id"),
    ("triggers", "rule"),
    ("rules", "id"),
    ("matches", "resource"),
    ("feeds", "name"),
    ("feed_rules", "feed"),
    ("feed_documents", "feed"),
    ("members", "resource"),
    ("changes", "feed"),
];

impl Store {
    /// Copies this store, as it is at one moment, into one that has never been written to, in one transaction.
    /// Cursors and `ETag`s stay valid. Returns the number of documents and the number of feeds.
    pub async fn copy_into(&self, target: &Store) -> Result<(i64, i64)> {
        let mut source = self.0.pool.snapshot().await?;
        let mut writer = target.writer().await?;
        if writer.revision != 1 {
            let message = "the target store is in use; copy into a new database, before any server starts on it";
            return Err(Error::new(ErrorKind::PreconditionFailed, message));
        }
        writer.database.run("DELETE FROM store_state", values![]).await?;
        for (table, column) in TABLES {
            // Few documents or changes at a time, since those can be large.
            let step = if matches!(table, "documents" | "changes") { 1 } else { 2000 };
            let keys = source.run(&format!("SELECT DISTINCT {column} FROM {table} ORDER BY 1"), values![]).await?;
            let keys: Vec<Value> = keys.into_iter().flat_map(|row| row.0).collect();
            for keys in keys.chunks(step) {
                let sql = format!("SELECT * FROM {table} WHERE {column} >= $1 AND {column} <= $2");
                let rows = source.run(&sql, vec![keys[0].clone(), keys[keys.len() - 1].clone()]).await?;
                writer.database.insert(table, rows.into_iter().map(|row| row.0.collect()).collect()).await?;
            }
        }
        let documents = source.integer("SELECT COUNT(*) FROM documents", values![]).await?;
        let feeds = source.integer("SELECT COUNT(*) FROM feeds WHERE definition <> ''", values![]).await?;
        writer.commit().await.map(|()| (documents, feeds))
    }
}
