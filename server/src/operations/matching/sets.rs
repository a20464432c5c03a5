//! Writing, changing and reading stored profile sets.

use std::sync::Arc;

use breakeven_filter::{Filter, Options, Profile, ProfileSet};
use breakeven_store::{Write, Written};
use indexmap::IndexMap;

use super::head::{ATTEMPTS, HEADS, Head, clear_base, contended};
use super::live::{self, Live};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::operations::documents::text_of;

/// A head that grows past this is folded into the base. Each change rewrites the head, and a fold the whole set.
const HEAD_BYTES: usize = 32 * 1024;

/// Adds the request's `If-Match` or `If-None-Match` to a write.
pub type Condition<'a> = &'a dyn Fn(Write) -> Write;

/// Each stored set's name and `ETag`, and when it last changed.
pub async fn list(context: &Context) -> Result<Vec<breakeven_store::DocumentEntry>> {
    Ok(context.store.list(HEADS).await?)
}

/// Stores a set from its YAML or JSON text. Also returns the number of its profiles.
pub async fn put(context: &Context, set: &str, text: Vec<u8>, condition: Condition<'_>) -> Result<(Written, usize)> {
    let build = move |cancel: &_| Ok((Filter::parse_until(&text_of(&text)?, Options::default(), cancel)?, text));
    let (filter, text) = context.heavy.run(build).await?;
    let (head, profiles) = (Head::new(), filter.len());
    let writes = [condition(head.write(set)?)].into_iter().chain(head.write_base(set, text));
    let written = context.store.write(writes.collect()).await?.swap_remove(0);
    context.profile_sets.install(set, filter, head.position);
    Ok((written, profiles))
}

pub async fn delete(context: &Context, set: &str, condition: Condition<'_>) -> Result<()> {
    live::head(context, set).await?;
    context.store.write(vec![condition(Write::delete(HEADS, set)), clear_base(set)]).await?;
    context.profile_sets.forget(set);
    Ok(())
}

/// The set's filter, with every change that had been answered before this call.
pub async fn filter(context: &Context, set: &str) -> Result<Arc<Live>> {
    Ok(live::current(context, set).await?.0)
}

/// What `look` makes of the whole set, and the set's `ETag`.
pub async fn read<T: Send + 'static>(
    context: &Context,
    set: &str,
    look: impl FnOnce(ProfileSet) -> Result<T> + Send + 'static,
) -> Result<(T, String)> {
    for _ in 0..ATTEMPTS {
        let head = live::head(context, set).await?;
        if let Some(base) = head.base(context, set).await? {
            let etag = head.etag.clone();
            return Ok((context.heavy.run(move |_| look(head.merged(&base)?)).await?, etag));
        }
        live::superseded().await;
    }
    Err(contended(set))
}

/// What [`change`] did.
pub struct Changed {
    pub etag: String,
    pub added: usize,
    pub removed: usize,
    /// How many profiles the set now has.
    pub profiles: usize,
}

/// Adds or replaces profiles, and removes those given as `None`: all of them, or after an error none.
pub async fn change(
    context: &Context,
    set: &str,
    changes: IndexMap<String, Option<Profile>>,
    condition: Condition<'_>,
) -> Result<Changed> {
    live::head(context, set).await?;
    let (entry, changes) = (context.profile_sets.entry(set), Arc::new(changes));
    let _editing = entry.editing.lock().await;
    for _ in 0..ATTEMPTS {
        let (live, head) = live::current(context, set).await?;
        let (lane, asked) = (if changes.len() > 1000 { &context.heavy } else { &context.quick }, changes.clone());
        let (next, changed) = lane.run(move |_| plan(&live.filter.read(), &head, &asked)).await?;
        let Some(next) = next else {
            context.store.write_one(condition(Write::check(HEADS, set))).await?;
            return Ok(changed);
        };
        let Some(writes) = writes(context, set, next).await? else {
            live::superseded().await;
            continue;
        };
        let checks = [Write::check(HEADS, set).if_match(Some(&changed.etag)), condition(Write::check(HEADS, set))];
        match context.store.write(checks.into_iter().chain(writes).collect()).await.map_err(Error::from) {
            Ok(mut written) => return Ok(Changed { etag: written.swap_remove(2).etag, ..changed }),
            Err(error) if error.code == Code::PreconditionFailed => {
                // Either the client's condition failed, which this reports, or another server was first.
                context.store.write_one(condition(Write::check(HEADS, set))).await?;
                live::superseded().await;
            }
            Err(error) => return Err(error),
        }
    }
    Err(contended(set))
}

/// Checks the changes, and makes the head that has them. `None` if they change nothing.
fn plan(filter: &Filter, head: &Head, changes: &IndexMap<String, Option<Profile>>) -> Result<(Option<Head>, Changed)> {
    filter.check(changes.iter().filter_map(|(name, profile)| Some((name.as_str(), profile.as_ref()?))))?;
    let (mut next, mut added, mut removed) = (head.clone(), 0, 0);
    for (name, profile) in changes.iter().filter(|(name, profile)| profile.is_some() || filter.contains(name)) {
        added += usize::from(!filter.contains(name));
        removed += usize::from(profile.is_none());
        next.latest.push((name.clone(), profile.clone()));
        next.position.changes += 1;
    }
    let changed = Changed { etag: head.etag.clone(), added, removed, profiles: filter.len() + added - removed };
    Ok(((next.position != head.position).then_some(next), changed))
}

/// The head's write, and a new base's if the head has grown too large. `None` if its base is gone.
async fn writes(context: &Context, set: &str, mut head: Head) -> Result<Option<Vec<Write>>> {
    let size = |change: &_| serde_json::to_vec(change).map_or(0, |json| json.len());
    if head.latest.iter().try_fold(0, |sum, change| Some(sum + size(change)).filter(|&sum| sum <= HEAD_BYTES)).is_some()
    {
        return Ok(Some(vec![head.write(set)?]));
    }
    let Some(base) = head.base(context, set).await? else { return Ok(None) };
    let set = set.to_owned();
    let fold = move |_: &_| {
        let text = serde_json::to_vec(&head.merged(&base)?).map_err(Error::internal)?;
        head.in_base = head.position.changes;
        // The newest changes stay, so that filters that are a little behind need not be built again.
        let mut sum = 0;
        let too_old = head.latest.iter().rposition(|change| {
            sum += size(change);
            sum > HEAD_BYTES / 4
        });
        head.latest.drain(..too_old.map_or(0, |at| at + 1));
        Ok(Some([head.write(&set)?].into_iter().chain(head.write_base(&set, text)).collect()))
    };
    context.heavy.run(fold).await
}
