//! Delivers events to the subscriptions whose profiles they match.

use std::collections::BTreeMap;
use std::sync::Arc;

use breakeven_engine::Cancel;
use breakeven_filter::Filter;
use breakeven_store::Feed;
use serde::Serialize;
use serde_json::json;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::subscriptions::definition;
use crate::context::Context;
use crate::error::{Code, Error, Result};

/// The most notifications that one request may cause.
const MAX_DELIVERIES: usize = 200_000;
const MAX_DELIVERED_MB: usize = 64;
const MAX_EVENT_MB: usize = 1;

/// What became of posted events.
#[derive(Serialize, ToSchema)]
pub struct Published {
    /// The number of events that were read.
    events: usize,
    /// The number of changes that they added to subscriptions' feeds.
    notifications: usize,
}

/// All subscriptions' profiles, each named `SUBSCRIPTION/PROFILE`, and the revision that they are of.
#[derive(Default)]
pub struct EventFilters(tokio::sync::Mutex<(i64, Arc<[Filter]>)>);

impl EventFilters {
    async fn current(&self, context: &Context) -> Result<(i64, Arc<[Filter]>)> {
        let revision = context.store.profiles_revision().await?;
        let mut known = self.0.lock().await;
        if known.0 != revision {
            let feeds = context.store.event_subscriptions().await?;
            *known = (revision, context.quick.run(move |_| filters(&feeds)).await?.into());
        }
        Ok(known.clone())
    }
}

/// One filter, or several where the subscriptions are past a filter's limits together. Each is within them alone.
fn filters(feeds: &[Feed]) -> Result<Vec<Filter>> {
    let mut profiles = Vec::new();
    for feed in feeds {
        let own = definition(feed)?.profiles.into_iter().flatten();
        profiles.extend(own.map(|(name, profile)| (format!("{}/{name}", feed.name), profile)));
    }
    match Filter::with_profiles(&Default::default(), profiles, Default::default()).map_err(Error::from) {
        Err(error) if error.code == Code::TooLarge && feeds.len() > 1 => {
            let (first, second) = feeds.split_at(feeds.len() / 2);
            Ok(filters(first)?.into_iter().chain(filters(second)?).collect())
        }
        filter => Ok(vec![filter?]),
    }
}

/// The events are JSON objects or lists of them.
pub async fn publish(context: &Context, text: Arc<str>) -> Result<Published> {
    loop {
        let ((revision, filters), text) = (context.event_filters.current(context).await?, text.clone());
        let (published, changes) = context.quick.run(move |cancel| deliveries(&filters, &text, cancel)).await?;
        if changes.is_empty() || context.store.deliver(revision, changes).await? {
            return Ok(published);
        }
    }
}

/// Each subscription's new changes.
fn deliveries(filters: &[Filter], text: &str, cancel: &Cancel) -> Result<(Published, BTreeMap<String, Vec<String>>)> {
    let mut matchers: Vec<_> = filters.iter().map(Filter::matcher).collect();
    let mut changes = BTreeMap::<String, Vec<String>>::new();
    let (mut published, mut bytes) = (Published { events: 0, notifications: 0 }, 0);
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(unreadable)?;
        let is_list = value.get().starts_with('[');
        let events = if is_list { serde_json::from_str(value.get()).map_err(unreadable)? } else { vec![value] };
        for event in events.into_iter().map(RawValue::get) {
            cancel.check()?;
            let (position, earlier) = (published.events, published.notifications);
            let place = || format!("[{position}]");
            for matcher in &mut matchers {
                let matches = matcher.match_json(event).map_err(|error| error.at(place()))?;
                let mut profiles: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
                for (subscription, profile) in matches.names().filter_map(|name| name.split_once('/')) {
                    profiles.entry(subscription).or_default().push(profile);
                }
                for (subscription, profiles) in profiles {
                    let change = change(event, &profiles);
                    (published.notifications, bytes) = (published.notifications + 1, bytes + change.len());
                    if published.notifications > MAX_DELIVERIES || bytes > MAX_DELIVERED_MB << 20 {
                        let most = format!("{MAX_DELIVERIES} notifications of {MAX_DELIVERED_MB} MB in all");
                        return Err(Error::too_large(format!(
                            "one request may cause {most}; send fewer events at once"
                        )));
                    }
                    changes.entry(subscription.to_owned()).or_default().push(change);
                }
            }
            if published.notifications > earlier {
                check_readable(event).map_err(|error| error.at(place()))?;
            }
            published.events += 1;
        }
    }
    Ok((published, changes))
}

fn unreadable(cause: serde_json::Error) -> Error {
    Error::new(Code::Syntax, format!("the events are not JSON: {cause}"))
}

/// The filter skips what no profile tests, but a reader that fails on one event could never get past it.
fn check_readable(event: &str) -> Result<()> {
    if event.len() > MAX_EVENT_MB << 20 {
        return Err(Error::too_large(format!("an event that goes into a feed has {MAX_EVENT_MB} MB at most")));
    }
    serde_json::from_str::<serde_json::Value>(event).map(drop).map_err(unreadable)
}

/// The event stays the text that was posted, which keeps every digit. In JSON, a line break is only ever white space.
fn change(event: &str, profiles: &[&str]) -> String {
    format!(r#"{{"type":"event","event":{},"profiles":{}}}"#, event.replace(['\r', '\n'], " "), json!(profiles))
}
