//! Creates and replaces subscriptions.

use super::{FeedKind, define, events, members};
use crate::{Condition, Result, Rule, Store, Written};

/// What a subscription follows.
#[derive(Debug, Clone, Default)]
pub struct Subscription {
    /// Its name.
    pub name: String,
    /// Any text but the empty one, which comes back as [`Feed::definition`](super::Feed::definition).
    pub definition: String,
    /// The resources to follow. The default selects none.
    pub rule: Rule,
    /// Whether to follow all that those reference too, at any distance.
    pub with_references: bool,
    /// Whether the definition holds event profiles.
    pub has_profiles: bool,
    /// What is expected of a subscription that has this name already.
    pub condition: Condition,
}

impl Store {
    /// Creates or replaces subscriptions, all or none. A new feed starts with the current matches, and a replaced
    /// one goes on with the difference between the two rules' matches.
    pub async fn subscribe(&self, subscriptions: Vec<Subscription>) -> Result<Vec<Written>> {
        let mut writer = self.writer().await?;
        let subscribing = async move {
            let mut outcomes = Vec::new();
            for Subscription { name, definition, rule, with_references, has_profiles, condition } in subscriptions {
                let key = FeedKind::Subscription.key(&name);
                let written = define(&mut writer, FeedKind::Subscription, &name, &definition, &condition).await?;
                if has_profiles || !written.created {
                    events::set_profiles(&mut writer, &key, has_profiles).await?;
                }
                members::follow(&mut writer, &key, &rule, with_references).await?;
                outcomes.push(written);
            }
            Ok((writer, outcomes))
        };
        let (writer, outcomes) = self.aside(subscribing).await?;
        writer.commit().await.map(|()| outcomes)
    }
}
