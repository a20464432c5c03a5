//! What all requests to one server share.

use std::num::NonZero;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use breakeven_engine::{Model, Process};
use breakeven_store::{Cache, Options, Store};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};

use crate::error::{Code, Error, Result};
use crate::jobs::Lane;
use crate::operations::documents::{Loaded, Stored};
use crate::operations::events::EventFilters;
use crate::operations::matching::LiveSets;
use crate::operations::node::Node;

/// All request bodies together may take as much memory as this many of the largest.
const BODIES_AT_ONCE: usize = 4;

/// A fitted model of a dozen systems is smaller.
const QUICK_DOCUMENT: usize = 256 * 1024;

/// Limits that an operator may change.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Sweeps, diagrams, fits and other heavy jobs that run at once [default: the number of cores]
    #[arg(long, env = "BREAKEVEN_JOBS", value_name = "N")]
    pub jobs: Option<NonZero<u16>>,
    /// Heavy jobs that may wait; further ones get 429
    #[arg(long, env = "BREAKEVEN_QUEUE", value_name = "N", default_value_t = 64)]
    pub queue: u16,
    /// How long one job may run
    #[arg(long, env = "BREAKEVEN_JOB_SECONDS", value_name = "N", default_value = "300")]
    pub job_seconds: NonZero<u32>,
    /// The largest question, process or model, in megabytes
    #[arg(long, env = "BREAKEVEN_MAX_DOCUMENT_MB", value_name = "N", default_value_t = 16)]
    pub max_document_mb: u16,
    /// The largest run log, stream or other upload, in megabytes
    #[arg(long, env = "BREAKEVEN_MAX_UPLOAD_MB", value_name = "N", default_value_t = 256)]
    pub max_upload_mb: u16,
    /// The changes that each feed keeps; an older cursor gets 410
    #[arg(long, env = "BREAKEVEN_HISTORY", value_name = "N", default_value_t = Options::default().history)]
    pub history: u32,
}

impl Limits {
    /// In bytes.
    pub fn largest_body(&self) -> usize {
        usize::from(self.max_upload_mb.max(self.max_document_mb)) << 20
    }
}

/// A handle to the shared state. Clones are cheap, and a handler takes it as an argument.
#[derive(Clone)]
pub struct Context(Arc<Shared>);

pub struct Shared {
    pub store: Store,
    pub limits: Limits,
    /// For work of about a millisecond, which must not wait behind a sweep.
    pub quick: Lane,
    /// For work that may take seconds or much memory.
    pub heavy: Lane,
    /// The memory that large request bodies may still take.
    body_kilobytes: Arc<Semaphore>,
    pub processes: Cache<Loaded<Process>>,
    pub models: Cache<Loaded<Model>>,
    pub event_filters: EventFilters,
    /// Set on a local node.
    pub node: OnceLock<Arc<Node>>,
    pub profile_sets: LiveSets,
    stopping: watch::Sender<bool>,
}

impl Context {
    pub fn new(store: Store, limits: Limits) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let patience = std::time::Duration::from_secs(limits.job_seconds.get().into());
        Self(Arc::new(Shared {
            store,
            quick: Lane::new(4 * cores, 4096, patience),
            heavy: Lane::new(limits.jobs.map_or(cores, |jobs| jobs.get().into()), limits.queue.into(), patience),
            body_kilobytes: Arc::new(Semaphore::new(BODIES_AT_ONCE * (limits.largest_body() / 1024))),
            limits,
            processes: Cache::new(Process::COLLECTION),
            models: Cache::new(Model::COLLECTION),
            event_filters: EventFilters::default(),
            node: OnceLock::new(),
            profile_sets: LiveSets::default(),
            stopping: watch::Sender::new(false),
        }))
    }

    /// Where to parse a document of that size.
    pub fn lane_for(&self, bytes: usize) -> &Lane {
        if bytes <= QUICK_DOCUMENT { &self.quick } else { &self.heavy }
    }

    /// A share of the memory for request bodies.
    pub fn reserve(&self, kilobytes: usize) -> Result<OwnedSemaphorePermit> {
        let share = self.body_kilobytes.clone().try_acquire_many_owned(kilobytes as u32);
        share.map_err(|_| Error::new(Code::Busy, "too many large bodies are being handled; try again"))
    }

    /// Tells streams, long polls and background tasks to end.
    pub fn stop(&self) {
        self.stopping.send_replace(true);
    }

    /// Completes once the server has been asked to stop.
    pub async fn stopped(&self) {
        drop(self.stopping.subscribe().wait_for(|stopping| *stopping).await);
    }
}

impl Deref for Context {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}
