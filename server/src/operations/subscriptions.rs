//! Subscriptions to the catalog and to events.

use std::collections::BTreeMap;
use std::sync::Arc;

use breakeven_filter::{Filter, Profile};
use breakeven_store::{Feed, Resource, Rule, Subscription, Written};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::catalog::parse_rule;
use crate::context::Context;
use crate::error::{Code, Error, Result};

/// The most notifications that one request may cause.
const MAX_DELIVERIES: usize = 200_000;

/// What a subscription follows: resources of the catalog, events, or both.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"rule": "search System s register s where s.type = 'dbms'"})))]
pub struct SubscriptionRequest {
    /// The rule that selects the resources.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// Further rules. A resource counts if any rule selects it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<Vec<String>>,
    /// Whether to follow all that the selected resources reference too, at any distance.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub references: bool,
    /// Event profiles by name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profiles: Option<IndexMap<String, Profile>>,
}

/// A stored subscription.
#[derive(Serialize, ToSchema)]
#[schema(as = Subscription)]
pub struct SubscriptionView {
    name: String,
    /// The revision of its last change.
    revision: i64,
    /// As in the request.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<String>,
    /// As in the request.
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Vec<String>>,
    /// As in the request.
    references: bool,
    /// As in the request.
    #[serde(skip_serializing_if = "Option::is_none")]
    profiles: Option<IndexMap<String, Profile>>,
}

impl SubscriptionView {
    pub fn of(feed: Feed) -> Result<Self> {
        let SubscriptionRequest { rule, rules, references, profiles } = definition(&feed)?;
        Ok(Self { name: feed.name, revision: feed.revision, rule, rules, references, profiles })
    }
}

/// One change of a subscription's feed.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct SubscriptionChange {
    /// Its number. A feed counts its changes without gaps.
    pub revision: i64,
    /// Changes with the same number here happened together.
    pub write: i64,
    /// When it happened.
    #[schema(format = DateTime)]
    time: String,
    #[serde(rename = "type")]
    pub change_type: ChangeType,
    /// The resource as it is now or, if it was removed, as it last was. An event has none.
    pub resource: Option<Resource>,
    /// Set if no rule selects the resource, but a selected one leads to it.
    referenced: Option<bool>,
    /// The referenced resources whose change this reports.
    via: Option<Vec<String>>,
    /// The event as it was posted.
    #[schema(value_type = Option<Object>)]
    event: Option<Value>,
    /// The subscription's profiles that the event matches.
    profiles: Option<Vec<String>>,
}

/// What happened to a subscription.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = SubscriptionChangeType)]
pub enum ChangeType {
    Added,
    Changed,
    Removed,
    Event,
}

/// What became of posted events.
#[derive(Serialize, ToSchema)]
pub struct Published {
    /// The number of events that were read.
    events: usize,
    /// The number of changes that they added to subscriptions' feeds.
    notifications: usize,
}

fn definition(feed: &Feed) -> Result<SubscriptionRequest> {
    serde_json::from_str(&feed.definition).map_err(Error::internal)
}

pub async fn put(
    context: &Context,
    name: String,
    request: SubscriptionRequest,
    if_match: Option<String>,
) -> Result<Written> {
    let subscription = context.quick.run(move |_| {
        if request.rule.is_none() && request.rules.is_none() && request.profiles.is_none() {
            return Err(Error::invalid("a subscription needs a `rule` or `profiles`").at("rule"));
        }
        let listed = request
            .rules
            .iter()
            .flatten()
            .enumerate()
            .map(|(index, rule)| parse_rule(rule, &format!("rules[{index}]")));
        let rules =
            request.rule.iter().map(|rule| parse_rule(rule, "rule")).chain(listed).collect::<Result<Vec<_>>>()?;
        let mut trial = Filter::default();
        for (name, profile) in request.profiles.iter().flatten() {
            trial.add(name, profile)?;
        }
        let (definition, rule) = (json!(request).to_string(), Rule::any(rules));
        Ok(Subscription {
            name,
            definition,
            rule,
            with_references: request.references,
            has_profiles: !trial.is_empty(),
            if_match,
        })
    });
    Ok(context.store.subscribe(&[subscription.await?]).await?.pop().unwrap_or_default())
}

/// All subscriptions' profiles in one filter, each named `SUBSCRIPTION/PROFILE`, and the revision that they are of.
#[derive(Default)]
pub struct EventFilter(tokio::sync::Mutex<(i64, Arc<Filter>)>);

impl EventFilter {
    async fn current(&self, context: &Context) -> Result<(i64, Arc<Filter>)> {
        let revision = context.store.profiles_revision().await?;
        let mut known = self.0.lock().await;
        if known.0 != revision {
            let feeds = context.store.event_subscriptions().await?;
            let filter = context.quick.run(move |_| {
                let mut profiles = Vec::new();
                for feed in &feeds {
                    let own = definition(feed)?.profiles.into_iter().flatten();
                    profiles.extend(own.map(|(name, profile)| (format!("{}/{name}", feed.name), profile)));
                }
                Ok(Filter::with_profiles(&Default::default(), profiles, Default::default())?)
            });
            *known = (revision, Arc::new(filter.await?));
        }
        Ok(known.clone())
    }
}

/// Delivers events, given as JSON objects or lists of them, to the subscriptions whose profiles they match.
pub async fn publish(context: &Context, text: Arc<str>) -> Result<Published> {
    loop {
        let ((revision, filter), text) = (context.event_filter.current(context).await?, text.clone());
        let (published, changes) = context.quick.run(move |_| deliveries(&filter, &text)).await?;
        if changes.is_empty() || context.store.deliver(revision, changes).await? {
            return Ok(published);
        }
    }
}

fn deliveries(filter: &Filter, text: &str) -> Result<(Published, BTreeMap<String, Vec<Value>>)> {
    let unreadable = |error: serde_json::Error| Error::new(Code::Syntax, format!("the events are not JSON: {error}"));
    let (mut matcher, mut changes) = (filter.matcher(), BTreeMap::<String, Vec<Value>>::new());
    let (mut published, mut bytes) = (Published { events: 0, notifications: 0 }, 0);
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.map_err(unreadable)?;
        let events = if value.get().starts_with('[') {
            serde_json::from_str(value.get()).map_err(unreadable)?
        } else {
            vec![value]
        };
        for event in events {
            let matches =
                matcher.match_json(event.get()).map_err(|error| error.at(format!("[{}]", published.events)))?;
            let mut profiles: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
            for (subscription, profile) in matches.names().filter_map(|name| name.split_once('/')) {
                profiles.entry(subscription).or_default().push(profile);
            }
            published.events += 1;
            published.notifications += profiles.len();
            bytes += profiles.len() * event.get().len();
            if published.notifications > MAX_DELIVERIES || bytes > 64 << 20 {
                let message = format!(
                    "one request may cause {MAX_DELIVERIES} notifications of 64 MB in all; send fewer events at once"
                );
                return Err(Error::too_large(message));
            }
            for (subscription, profiles) in profiles {
                let event: Value = serde_json::from_str(event.get()).map_err(unreadable)?;
                changes
                    .entry(subscription.to_owned())
                    .or_default()
                    .push(json!({"type": "event", "event": event, "profiles": profiles}));
            }
        }
    }
    Ok((published, changes))
}
