//! Wakes the readers of those feeds that a write changed, with one query for all of them.

use std::collections::HashMap;
use std::sync::Weak;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;

use super::FeedKind;
use crate::database::{Value, values};
use crate::store::Shared;
use crate::{Result, Store};

/// The last known revision of each feed that someone waits for.
pub(crate) type Heads = Mutex<HashMap<String, watch::Sender<i64>>>;

impl Store {
    /// Changes soon after a feed grows or is deleted, on any server. Call it before reading the feed.
    pub fn growth(&self, kind: FeedKind, name: &str) -> watch::Receiver<i64> {
        let mut heads = self.0.heads.lock();
        if heads.len() == heads.capacity() {
            heads.retain(|_, head| !head.is_closed());
        }
        heads.entry(kind.key(name)).or_insert_with(|| watch::Sender::new(-1)).subscribe()
    }

    async fn refresh_heads(&self) -> Result<()> {
        let names = {
            let mut heads = self.0.heads.lock();
            heads.retain(|_, head| !head.is_closed());
            if heads.is_empty() {
                return Ok(());
            }
            Value::list(heads.keys())
        };
        let sql = "SELECT f.name, f.head FROM LIST($1) CROSS JOIN feeds f ON [f.name = list.value]";
        let rows = self.connection().await?.run(sql, values![names]).await?;
        let heads = self.0.heads.lock();
        for mut row in rows {
            if let (Some(head), revision) = (heads.get(&row.text()), row.integer()) {
                head.send_if_modified(|known| std::mem::replace(known, revision) != revision);
            }
        }
        Ok(())
    }
}

pub(crate) async fn wake_readers(shared: Weak<Shared>, mut writes: watch::Receiver<i64>) {
    while writes.changed().await.is_ok() {
        let Some(store) = shared.upgrade().map(Store) else { return };
        if store.refresh_heads().await.is_err() {
            tokio::time::sleep(Duration::from_millis(250)).await;
            writes.mark_changed();
        }
    }
}
