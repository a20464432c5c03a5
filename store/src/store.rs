//! The handle to an open store, and how it hears of writes.

use std::sync::{Arc, Weak};
use std::time::Duration;

use sqlx::postgres::PgListener;
use tokio::sync::{Mutex, Semaphore, oneshot, watch};
use tracing::Instrument;

use crate::database::{Connection, Pool, migrate, redact, values};
use crate::documents::Lease;
use crate::feeds::{Heads, wake_readers};
use crate::{Error, ErrorKind, Result};

/// How often a store looks for other servers' writes, in case no notification comes.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// Gives the metadata by which a stored document appears in the catalog, in the catalog's JSON form.
/// Its arguments are the collection, the name and the body.
pub type Describe = fn(&str, &str, &[u8]) -> Option<serde_json::Value>;

/// How a [`Store`] behaves.
#[derive(Debug, Clone)]
pub struct Options {
    /// How many changes each feed keeps at least.
    pub history: u32,
    /// How long one write or search may take.
    pub time_limit: Duration,
    /// Makes stored documents appear in the catalog, in the transaction that writes them.
    pub describe: Describe,
}

impl Default for Options {
    fn default() -> Self {
        Self { history: 100_000, time_limit: Duration::from_secs(300), describe: |_, _, _| None }
    }
}

/// An open store. Clones share it, and any number of programs may open the same database.
#[derive(Clone)]
pub struct Store(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub pool: Pool,
    pub options: Options,
    pub lease: Lease,
    pub heads: Heads,
    /// Searches and readers of feeds each get a part of the pool, so that no crowd of them holds up a writer.
    pub searches: Arc<Semaphore>,
    pub feed_reads: Semaphore,
    /// A parsed document takes many times the memory of its text, so few large ones may wait for their turn.
    pub large_writes: Arc<Semaphore>,
    /// The newest revision that this program has heard of.
    revision: watch::Sender<i64>,
    /// This program's writers queue here, so that they leave the pool's connections to readers.
    pub turn: Arc<Mutex<()>>,
}

impl Store {
    /// Opens `sqlite://PATH`, creating the file and its folder, or `postgres://…`, and migrates it.
    /// The store works for as long as the Tokio runtime of this call does.
    pub async fn open(url: &str, options: Options) -> Result<Self> {
        let opened = async {
            let pool = Pool::open(url).await?;
            migrate(&pool).await?;
            Ok(pool)
        };
        let pool = opened.await.map_err(|error: Error| {
            Error::new(error.kind, format!("cannot open the store {}: {error}", redact(url)))
        })?;
        let shared = Arc::new(Shared {
            pool,
            options,
            lease: Lease::default(),
            heads: Heads::default(),
            searches: Arc::new(Semaphore::new(4)),
            feed_reads: Semaphore::new(2),
            large_writes: Arc::new(Semaphore::new(2)),
            revision: watch::Sender::new(0),
            turn: Arc::default(),
        });
        tokio::spawn(wake_readers(Arc::downgrade(&shared), shared.revision.subscribe()));
        tokio::spawn(poll(Arc::downgrade(&shared)));
        if let Pool::Postgres(pool) = &shared.pool {
            tokio::spawn(listen(pool.clone(), Arc::downgrade(&shared)));
        }
        Ok(Self(shared))
    }

    /// Succeeds when the database answers.
    pub async fn ready(&self) -> Result<()> {
        self.revision().await.map(drop)
    }

    /// The number of the last write.
    pub async fn revision(&self) -> Result<i64> {
        self.connection().await?.integer("SELECT revision FROM store_state", values![]).await
    }

    /// Changes soon after each write, by this program or another.
    pub fn writes(&self) -> watch::Receiver<i64> {
        self.0.revision.subscribe()
    }

    /// Waits for running statements and closes the connections.
    pub async fn close(&self) {
        self.0.pool.close().await;
    }

    pub(crate) async fn connection(&self) -> Result<Connection> {
        self.0.pool.connection().await
    }

    /// Runs work that can be large on a thread of its own, so that the caller's goes on serving requests. The work
    /// ends at the time limit, and when this call is dropped.
    pub(crate) async fn aside<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        let (mut sender, outcome) = oneshot::channel();
        let (runtime, limit) = (tokio::runtime::Handle::current(), self.0.options.time_limit);
        let wanted = async move {
            tokio::select! {
                outcome = tokio::time::timeout(limit, work) => drop(sender.send(outcome)),
                () = sender.closed() => {}
            }
        };
        let wanted = wanted.in_current_span();
        tokio::task::spawn_blocking(move || runtime.block_on(wanted));
        let outcome = outcome.await.map_err(|_| Error::new(ErrorKind::Internal, "the store's work broke off"))?;
        let too_long = format!("the store gave up after {} s and changed nothing; split the request", limit.as_secs());
        outcome.map_err(|_| Error::new(ErrorKind::Limit, too_long))?
    }
}

impl Shared {
    pub fn hear(&self, revision: i64) {
        self.revision.send_if_modified(|known| std::mem::replace(known, revision) != revision);
    }
}

async fn poll(shared: Weak<Shared>) {
    loop {
        tokio::time::sleep(POLL_INTERVAL).await;
        let Some(store) = shared.upgrade().map(Store) else { return };
        if let Ok(revision) = store.revision().await {
            store.0.hear(revision);
        }
    }
}

/// Notifications only shorten the wait: those that a lost connection swallows are made up for by [`poll`].
async fn listen(pool: sqlx::PgPool, shared: Weak<Shared>) {
    while shared.strong_count() > 0 && !pool.is_closed() {
        if let Ok(mut listener) = PgListener::connect_with(&pool).await
            && listener.listen("breakeven").await.is_ok()
        {
            while let Ok(notification) = listener.recv().await {
                let Some(shared) = shared.upgrade() else { return };
                shared.hear(notification.payload().parse().unwrap_or_default());
            }
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}
