//! Delivers events to subscriptions. The caller matches them; the store makes sure that it used the current profiles.

use std::collections::BTreeMap;

use super::log::append;
use super::{Feed, FeedKind, SELECT_FEEDS};
use crate::database::values;
use crate::writer::Writer;
use crate::{Result, Store};

const PROFILES_REVISION: &str = "SELECT profiles_revision FROM store_state";

impl Store {
    /// A number that differs whenever any subscription's profiles do.
    pub async fn profiles_revision(&self) -> Result<i64> {
        self.connection().await?.integer(PROFILES_REVISION, values![]).await
    }

    /// The subscriptions that hold profiles.
    pub async fn event_subscriptions(&self) -> Result<Vec<Feed>> {
        let sql = format!("{SELECT_FEEDS} AND has_profiles = 1");
        Ok(self.connection().await?.run(&sql, values![]).await?.into_iter().map(Feed::from_row).collect())
    }

    /// Appends changes, each a JSON object on one line, to the subscriptions that they are listed under.
    /// Does nothing and returns `false` if the profiles have changed since `profiles_revision`.
    pub async fn deliver(&self, profiles_revision: i64, changes: BTreeMap<String, Vec<String>>) -> Result<bool> {
        let mut writer = self.writer().await?;
        if writer.database.integer(PROFILES_REVISION, values![]).await? != profiles_revision {
            return Ok(false);
        }
        let delivery = async move {
            for (name, entries) in changes {
                append(&mut writer, &FeedKind::Subscription.key(&name), entries).await?;
            }
            Ok(writer)
        };
        self.aside(delivery).await?.commit().await.map(|()| true)
    }
}

/// Notes that a feed's profiles were replaced or removed.
pub(super) async fn set_profiles(writer: &mut Writer, feed: &str, has_profiles: bool) -> Result<()> {
    let sql = "UPDATE feeds SET has_profiles = $2 WHERE name = $1 AND has_profiles + $2 > 0 RETURNING name";
    if writer.database.row(sql, values![feed, has_profiles]).await?.is_some() {
        writer.database.run("UPDATE store_state SET profiles_revision = revision", values![]).await?;
    }
    Ok(())
}
