//! Parsed documents that are never stale, at almost no cost.
//!
//! A reader trusts what it has learned of the documents for the length of a lease, and a writer waits that long
//! between committing and returning. So whoever is told of a write finds it on every server, and yet a busy
//! server asks the database only once for each lease.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::RwLock;
use tokio::time::timeout;

use super::{Document, ETAG};
use crate::database::values;
use crate::{Error, Result, Store};

pub(super) const LEASE: Duration = Duration::from_millis(10);
const CAPACITY: usize = 1024;

#[derive(Default)]
pub(crate) struct Lease {
    /// The documents' revision, and when the query that read it began.
    known: RwLock<Option<(i64, Instant)>>,
    renewal: tokio::sync::Mutex<()>,
}

impl Lease {
    /// For a reader that has learned of a write before its writer returned.
    pub async fn expire(&self) {
        let _renewal = self.renewal.lock().await;
        *self.known.write() = None;
    }
}

impl Store {
    /// A number that differs after each finished write of documents outside the catalog, on any server.
    pub async fn documents_revision(&self) -> Result<i64> {
        let (lease, asked) = (&self.0.lease, Instant::now());
        let valid = || lease.known.read().filter(|(_, since)| asked < *since + LEASE).map(|(revision, _)| revision);
        if let Some(revision) = valid() {
            return Ok(revision);
        }
        // Without a limit, requests would fail one after the other while the database is down.
        let _renewal =
            timeout(Duration::from_secs(5), lease.renewal.lock()).await.map_err(|_| sqlx::Error::PoolTimedOut)?;
        if let Some(revision) = valid() {
            return Ok(revision);
        }
        let mut database = self.connection().await?;
        let since = Instant::now();
        let revision = database.integer("SELECT documents_revision FROM store_state", values![]).await?;
        *lease.known.write() = Some((revision, since));
        Ok(revision)
    }
}

/// The parsed documents of one collection.
pub struct Cache<T> {
    collection: &'static str,
    entries: RwLock<HashMap<String, Entry<T>>>,
}

struct Entry<T> {
    checked_at: i64,
    etag: String,
    value: Arc<T>,
}

impl<T> Cache<T> {
    /// An empty cache.
    pub fn new(collection: &'static str) -> Self {
        Self { collection, entries: RwLock::default() }
    }

    /// The current document of that name. `parse` runs only when its content has changed.
    pub async fn get<E: From<Error>, F: Future<Output = std::result::Result<T, E>>>(
        &self,
        store: &Store,
        name: &str,
        parse: impl FnOnce(Document) -> F,
    ) -> std::result::Result<Arc<T>, E> {
        let revision = store.documents_revision().await?;
        let known = match self.entries.read().get(name) {
            Some(entry) if entry.checked_at == revision => return Ok(entry.value.clone()),
            entry => entry.map(|entry| (entry.etag.clone(), entry.value.clone())),
        };
        let Some(current) = store.connection().await?.texts(ETAG, values![self.collection, name]).await?.pop() else {
            self.entries.write().remove(name);
            return Err(Error::not_found(self.collection, name).into());
        };
        let (etag, value) = match known.filter(|(etag, _)| *etag == current) {
            Some(known) => known,
            None => {
                let document = store.get(self.collection, name).await?;
                (document.etag.clone(), Arc::new(parse(document).await?))
            }
        };
        let mut entries = self.entries.write();
        if entries.len() >= CAPACITY {
            entries.clear();
        }
        entries.insert(name.to_owned(), Entry { checked_at: revision, etag, value: value.clone() });
        Ok(value)
    }
}
