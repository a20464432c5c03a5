//! A local node, which mirrors a part of an upstream catalog.
//!
//! It holds one subscription upstream, with all of its rules. Each upstream write becomes one local write, which
//! also moves the cursor, so a kill at any moment neither loses nor repeats a change.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use breakeven_store::{Mirrored, Store, Write};
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::documents::JSON;
use super::remote::{LONG_POLL_SECONDS, Remote, RemotePage};
use super::subscriptions::{ChangeType, SubscriptionChange};
use crate::context::Context;
use crate::error::{Code, Error, Result};

/// The collection of the upstream rules, each a document of its text.
pub const RULES: &str = "upstream-rules";
const PROGRESS: (&str, &str) = ("node", "progress");
const RETRY: Duration = Duration::from_millis(500);

pub struct Node {
    upstream: Remote,
    /// Why the last exchange failed, if it did.
    error: parking_lot::Mutex<Option<String>>,
}

/// A local node's tie to its backbone.
#[derive(Serialize, ToSchema)]
pub struct UpstreamStatus {
    /// The backbone's URL.
    url: String,
    /// The name of the node's subscription there.
    subscription: String,
    /// Whether the last exchange with it went well.
    connected: bool,
    /// If not, why.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    /// The revision of that subscription's feed that the node has reached.
    revision: i64,
    /// The rules by name.
    rules: BTreeMap<String, String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Progress {
    subscription: String,
    /// `None` when the copy is to be replaced as a whole.
    cursor: Option<i64>,
}

impl Progress {
    async fn load(store: &Store) -> Result<Self> {
        serde_json::from_slice(&store.get(PROGRESS.0, PROGRESS.1).await?.body).map_err(Error::internal)
    }

    fn saved(&self) -> Write {
        Write::put(PROGRESS.0, PROGRESS.1, JSON, json!(self).to_string())
    }
}

/// Makes this server a local node, if it has an upstream URL.
pub async fn spawn(context: Context, upstream: Option<String>, token: Option<String>) -> Result<()> {
    let Some(url) = upstream else { return Ok(()) };
    let upstream = Remote::new(&url, token).map_err(|error| error.at("--upstream"))?;
    let known = match Progress::load(&context.store).await {
        Err(error) if error.code == Code::NotFound => None,
        known => Some(known?),
    };
    // Another URL is often another server of the same backbone, which then knows the subscription.
    let fresh = || Progress { subscription: format!("node-{:016x}", fastrand::u64(..)), cursor: None };
    context.store.write_one(known.unwrap_or_else(fresh).saved()).await?;

    let node = context
        .node
        .get_or_init(|| Arc::new(Node { upstream, error: Some("not reached yet".to_owned()).into() }))
        .clone();
    tokio::spawn(async move {
        loop {
            let outcome = tokio::select! {
                outcome = node.follow(&context.store) => outcome,
                () = context.stopped() => return,
            };
            if let Err(error) = outcome {
                if node.error.lock().replace(error.to_string()) != Some(error.to_string()) {
                    tracing::warn!(%error, "cannot follow the upstream server; answering from the local copy");
                }
                tokio::time::sleep(RETRY).await;
            }
        }
    });
    Ok(())
}

impl Node {
    pub fn of(context: &Context) -> Result<&Self> {
        let absent = || Error::new(Code::NotFound, "this server is not a local node; start it with --upstream");
        context.node.get().map(Arc::as_ref).ok_or_else(absent)
    }

    pub async fn status(&self, store: &Store) -> Result<UpstreamStatus> {
        let (Progress { subscription, cursor }, error) = (Progress::load(store).await?, self.error.lock().clone());
        let (url, revision) = (self.upstream.name(), cursor.unwrap_or(0));
        Ok(UpstreamStatus {
            url,
            subscription,
            connected: error.is_none(),
            error,
            revision,
            rules: rules(store).await?,
        })
    }

    /// Sends the rules up and applies changes, until the rules change or something fails.
    async fn follow(&self, store: &Store) -> Result<()> {
        let (rules, mut progress) = (rules(store).await?, Progress::load(store).await?);
        let body = json!({"rules": rules.values().collect::<Vec<_>>(), "references": true});
        // A subscription that had to be made anew has a new feed, in which the cursor would mean something else.
        let (name, must_exist) = (progress.subscription.clone(), progress.cursor.is_some());
        let mut outcome =
            self.call(move |upstream| upstream.put(&["subscriptions", &name], &body, must_exist)).await.map(drop);
        while outcome.is_ok() {
            *self.error.lock() = None;
            outcome = tokio::select! {
                page = self.fetch(&progress) => match page {
                    Ok(page) => apply(store, &mut progress, page).await,
                    Err(error) => Err(error),
                },
                edited = rules_edited(store, &rules) => return edited,
            };
        }
        match outcome {
            Err(error)
                if progress.cursor.is_some() && matches!(error.code, Code::CursorGone | Code::PreconditionFailed) =>
            {
                Ok(store.write_one(Progress { cursor: None, ..progress }.saved()).await.map(drop)?)
            }
            outcome => outcome,
        }
    }

    /// The next changes, up to the end of an upstream write.
    async fn fetch(&self, progress: &Progress) -> Result<RemotePage<SubscriptionChange>> {
        let Progress { subscription, cursor } = progress.clone();
        self.call(move |upstream| {
            let changes =
                |after, wait| upstream.changes::<SubscriptionChange>("subscriptions", &subscription, after, wait);
            let mut page = changes(cursor.unwrap_or(0), cursor.map_or(0, |_| LONG_POLL_SECONDS))?;
            while page.more {
                let last_write = page.changes.last().map(|change| change.write);
                let start = page.changes.partition_point(|change| Some(change.write) < last_write);
                if start > 0 && cursor.is_some() {
                    page.changes.truncate(start);
                    page.next = page.changes[start - 1].revision;
                    break;
                }
                let following = changes(page.next, 0)?;
                page.changes.extend(following.changes);
                (page.next, page.more) = (following.next, following.more);
            }
            Ok(page)
        })
        .await
    }

    async fn call<T: Send + 'static>(&self, call: impl FnOnce(&Remote) -> Result<T> + Send + 'static) -> Result<T> {
        let upstream = self.upstream.clone();
        tokio::task::spawn_blocking(move || call(&upstream)).await.map_err(Error::internal)?
    }
}

async fn apply(store: &Store, progress: &mut Progress, page: RemotePage<SubscriptionChange>) -> Result<()> {
    let is_whole = progress.cursor.is_none() || page.snapshot;
    let writes: Vec<&[SubscriptionChange]> = if is_whole {
        vec![&page.changes]
    } else {
        page.changes.chunk_by(|first, second| first.write == second.write).collect()
    };
    for changes in writes {
        let resources = changes.iter().filter_map(|change| {
            let resource = change.resource.clone()?;
            Some((resource.id.clone(), (change.change_type != ChangeType::Removed).then_some(resource)))
        });
        progress.cursor = Some(changes.last().map_or(page.next, |change| change.revision));
        store.mirror(Mirrored { resources: resources.collect(), is_whole }, progress.saved()).await?;
    }
    Ok(())
}

async fn rules(store: &Store) -> Result<BTreeMap<String, String>> {
    let mut rules = BTreeMap::new();
    for entry in store.list(RULES).await? {
        if let Some(document) = store.find(RULES, &entry.name).await? {
            rules.insert(entry.name, String::from_utf8_lossy(&document.body).into_owned());
        }
    }
    Ok(rules)
}

/// Completes when the stored rules are not these any more.
async fn rules_edited(store: &Store, sent: &BTreeMap<String, String>) -> Result<()> {
    let mut writes = store.writes();
    while rules(store).await? == *sent {
        writes.changed().await.map_err(Error::internal)?;
    }
    Ok(())
}
