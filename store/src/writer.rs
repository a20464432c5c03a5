//! The transaction that every write goes through.

use tokio::sync::OwnedMutexGuard;

use crate::catalog::{self, Edit};
use crate::database::{Connection, Dialect, values};
use crate::{Result, Store, feeds, prefilter};

/// A transaction that holds the store's one write lock.
pub(crate) struct Writer {
    pub database: Connection,
    pub revision: i64,
    pub store: Store,
    _turn: OwnedMutexGuard<()>,
}

impl Store {
    pub(crate) async fn writer(&self) -> Result<Writer> {
        let turn = self.0.turn.clone().lock_owned().await;
        let mut database = self.0.pool.transaction().await?;
        // A sequence would not do: its values do not commit in order, so a reader could miss one for good.
        let bump = "UPDATE store_state SET revision = revision + 1 RETURNING revision";
        let revision = database.integer(bump, values![]).await?;
        Ok(Writer { database, revision, store: self.clone(), _turn: turn })
    }
}

impl Writer {
    /// Changes the catalog, then the rules' matches, then the feeds.
    pub async fn revise(&mut self, edits: Vec<Edit>) -> Result<()> {
        let difference = catalog::update(&mut self.database, edits).await?;
        if difference.touched.is_empty()
            || self.database.row("SELECT id FROM rules LIMIT 1", values![]).await?.is_none()
        {
            return Ok(());
        }
        let flipped = prefilter::run(&mut self.database, &difference.touched).await?;
        feeds::announce(self, flipped, &difference).await
    }

    pub async fn commit(mut self) -> Result<()> {
        if self.database.dialect() == Dialect::Postgres {
            self.database.script(&format!("NOTIFY breakeven, '{}'", self.revision)).await?;
        }
        self.database.commit().await?;
        self.store.0.hear(self.revision);
        Ok(())
    }
}
