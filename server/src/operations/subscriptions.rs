//! Subscriptions to the catalog and to events.

use breakeven_filter::{Filter, Profile};
use breakeven_store::{Condition, Feed, Resource, Rule, Subscription, Written};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::catalog::parse_rule;
use crate::context::Context;
use crate::error::{Error, Result};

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

pub fn definition(feed: &Feed) -> Result<SubscriptionRequest> {
    serde_json::from_str(&feed.definition).map_err(Error::internal)
}

pub async fn put(
    context: &Context,
    name: String,
    request: SubscriptionRequest,
    condition: Condition,
) -> Result<Written> {
    let subscription = context.quick.run(move |_| request.validated(name, condition)).await?;
    Ok(context.store.subscribe(vec![subscription]).await?.pop().unwrap_or_default())
}

impl SubscriptionRequest {
    fn validated(self, name: String, condition: Condition) -> Result<Subscription> {
        if self.rule.is_none() && self.rules.is_none() && self.profiles.is_none() {
            return Err(Error::invalid("a subscription needs a `rule` or `profiles`").at("rule"));
        }
        let listed = self.rules.iter().flatten().enumerate();
        let listed = listed.map(|(index, rule)| parse_rule(rule, &format!("rules[{index}]")));
        let rule = Rule::any(self.rule.iter().map(|rule| parse_rule(rule, "rule")).chain(listed))?;
        let profiles = self.profiles.iter().flatten().map(|(name, profile)| (name.as_str(), profile));
        Filter::default().check(profiles)?;
        let has_profiles = self.profiles.as_ref().is_some_and(|profiles| !profiles.is_empty());
        let (definition, with_references) = (json!(self).to_string(), self.references);
        Ok(Subscription { name, definition, rule, with_references, has_profiles, condition })
    }
}
