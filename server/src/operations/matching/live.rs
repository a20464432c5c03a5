//! The filters of stored profile sets, built once and then kept up with the store.

use std::collections::HashMap;
use std::sync::Arc;

use breakeven_filter::{Filter, Options};
use breakeven_store::Cache;
use parking_lot::{Mutex, RwLock};

use super::head::{ATTEMPTS, Change, HEADS, Head, Position, contended, not_stored};
use crate::context::Context;
use crate::error::{Code, Result};
use crate::operations::documents::text_of;

/// Past this many, a filter is dropped, and built again when it is next needed.
const MOST_SETS: usize = 256;

pub struct LiveSets {
    heads: Cache<Head>,
    entries: Mutex<HashMap<String, Arc<Entry>>>,
}

#[derive(Default)]
pub(super) struct Entry {
    live: Mutex<Option<Arc<Live>>>,
    /// Held while the filter catches up, so that requests wait for one build instead of each making its own.
    updating: tokio::sync::Mutex<()>,
    /// Held while this server changes the set, so that its writers do not overtake each other.
    pub editing: tokio::sync::Mutex<()>,
}

pub struct Live {
    /// Changes wait for the batches that are being matched, so only lock it in a job.
    pub filter: RwLock<Filter>,
    /// Set while the filter is locked for writing.
    position: Mutex<Position>,
}

impl Default for LiveSets {
    fn default() -> Self {
        Self { heads: Cache::new(HEADS), entries: Mutex::default() }
    }
}

impl LiveSets {
    pub(super) fn entry(&self, set: &str) -> Arc<Entry> {
        let mut entries = self.entries.lock();
        if let Some(entry) = entries.get(set) {
            return entry.clone();
        }
        if entries.len() >= MOST_SETS {
            entries.extract_if(|_, _| true).next();
        }
        entries.entry(set.to_owned()).or_default().clone()
    }

    pub(super) fn install(&self, set: &str, filter: Filter, position: Position) -> Arc<Live> {
        let live = Arc::new(Live { filter: filter.into(), position: position.into() });
        *self.entry(set).live.lock() = Some(live.clone());
        live
    }

    pub(super) fn forget(&self, set: &str) {
        self.entries.lock().remove(set);
    }
}

pub(super) async fn head(context: &Context, set: &str) -> Result<Arc<Head>> {
    match context.profile_sets.heads.get(&context.store, set, |head| std::future::ready(Head::parse(&head))).await {
        Err(error) if error.code == Code::NotFound => {
            context.profile_sets.forget(set);
            Err(not_stored(context, set).await)
        }
        outcome => outcome,
    }
}

/// The set's filter, with every change that had been answered before this call, and the head that it has reached.
pub(super) async fn current(context: &Context, set: &str) -> Result<(Arc<Live>, Arc<Head>)> {
    let stored = head(context, set).await?;
    let entry = context.profile_sets.entry(set);
    if let Some(live) = entry.live.lock().clone().filter(|live| live.has_reached(&stored)) {
        return Ok((live, stored));
    }
    let _updating = entry.updating.lock().await;
    for _ in 0..ATTEMPTS {
        let stored = head(context, set).await?;
        let known = entry.live.lock().clone();
        if let Some(live) = known {
            let (behind, target) = (live.clone(), stored.clone());
            if live.has_reached(&stored) || context.quick.run(move |_| Ok(behind.catch_up(&target))).await? {
                return Ok((live, stored));
            }
        }
        let Some(base) = stored.base(context, set).await? else {
            superseded().await;
            continue;
        };
        let target = stored.clone();
        let build = move |_: &_| {
            let text = text_of(&base)?;
            drop(base);
            let mut filter = Filter::parse(text, Options::default())?;
            apply(&mut filter, target.after_base())?;
            Ok(filter)
        };
        let filter = context.heavy.run(build).await?;
        return Ok((context.profile_sets.install(set, filter, stored.position), stored));
    }
    Err(contended(set))
}

/// Waits a little after finding that a head is out of date, since the cache may hold it for a few milliseconds more.
pub(super) async fn superseded() {
    tokio::time::sleep(std::time::Duration::from_millis(fastrand::u64(2..20))).await;
}

impl Live {
    fn has_reached(&self, head: &Head) -> bool {
        *self.position.lock() == head.position
    }

    /// False if the filter has to be built again.
    fn catch_up(&self, head: &Head) -> bool {
        let mut filter = self.filter.write();
        let position = *self.position.lock();
        let has_caught_up = head.since(position).is_some_and(|changes| apply(&mut filter, changes).is_ok());
        if has_caught_up {
            *self.position.lock() = head.position;
        }
        has_caught_up
    }
}

fn apply(filter: &mut Filter, changes: &[Change]) -> Result<()> {
    for (name, profile) in changes {
        match profile {
            Some(profile) => filter.add(name, profile)?,
            None => _ = filter.remove(name),
        }
    }
    Ok(())
}
