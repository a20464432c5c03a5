//! Change feeds: subscriptions, which follow rules and events, and watches, which follow a question's answer.

mod causes;
mod events;
mod log;
mod members;
mod mirror;
mod subscriptions;
mod waking;
mod watches;

pub use log::{Change, Page};
pub(crate) use members::announce;
pub use mirror::Mirrored;
pub use subscriptions::Subscription;
pub(crate) use waking::{Heads, wake_readers};
pub(crate) use watches::mark_readers_due;
pub use watches::{WatchInputs, WatchOutcome};

use crate::condition::etag_of;
use crate::database::{Connection, Row, values};
use crate::documents::check_name;
use crate::writer::Writer;
use crate::{Condition, Error, Result, Rule, Store, Written};

/// The two kinds of feed. Each has its own names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FeedKind {
    /// Follows a rule's matches, events, or both.
    Subscription,
    /// Follows the answer to a question.
    Watch,
}

impl FeedKind {
    fn collection(self) -> &'static str {
        match self {
            Self::Subscription => "subscriptions",
            Self::Watch => "watches",
        }
    }

    fn key(self, name: &str) -> String {
        format!("{}/{name}", self.collection())
    }
}

/// A subscription or watch as it is stored.
#[derive(Debug, Clone)]
pub struct Feed {
    /// Its name.
    pub name: String,
    /// What its owner stored to describe it. The store does not read it.
    pub definition: String,
    /// The revision of its last change.
    pub revision: i64,
    /// What a watch's evaluator remembers. The store does not read it.
    pub state: String,
    state_revision: i64,
    /// The store's revision when an input of a watch last changed, or 0 if it has been evaluated since.
    due: i64,
}

const SELECT_FEEDS: &str =
    "SELECT name, definition, head, state, state_revision, due FROM feeds WHERE definition <> ''";

impl Feed {
    /// The `ETag` of its definition.
    pub fn etag(&self) -> String {
        etag_of("", self.definition.as_bytes())
    }

    fn from_row(mut row: Row) -> Self {
        let name = row.text().split_once('/').unwrap_or_default().1.to_owned();
        let (definition, revision, state) = (row.text(), row.integer(), row.text());
        Self { name, definition, revision, state, state_revision: row.integer(), due: row.integer() }
    }

    async fn find(database: &mut Connection, key: &str) -> Result<Option<Self>> {
        Ok(database.row(&format!("{SELECT_FEEDS} AND name = $1"), values![key]).await?.map(Self::from_row))
    }
}

impl Store {
    /// One feed, which must exist.
    pub async fn feed(&self, kind: FeedKind, name: &str) -> Result<Feed> {
        let feed = Feed::find(&mut self.connection().await?, &kind.key(name)).await?;
        feed.ok_or_else(|| Error::not_found(kind.collection(), name))
    }

    /// At most `limit` feeds of a kind whose names come after `after`, by name.
    pub async fn feeds(&self, kind: FeedKind, after: &str, limit: u32) -> Result<Vec<Feed>> {
        let sql = format!("{SELECT_FEEDS} AND name > $1 AND name < $2 ORDER BY name LIMIT $3");
        // `0` is the character after `/`.
        let arguments = values![kind.key(after), format!("{}0", kind.collection()), i64::from(limit)];
        Ok(self.connection().await?.run(&sql, arguments).await?.into_iter().map(Feed::from_row).collect())
    }

    /// Deletes a feed with its history.
    pub async fn delete_feed(&self, kind: FeedKind, name: &str, condition: &Condition) -> Result<()> {
        let (mut writer, key) = (self.writer().await?, kind.key(name));
        let feed =
            Feed::find(&mut writer.database, &key).await?.ok_or_else(|| Error::not_found(kind.collection(), name))?;
        condition.check(name, Some(&feed.etag()))?;
        events::set_profiles(&mut writer, &key, false).await?;
        members::set_rule(&mut writer.database, &key, &Rule::default()).await?;
        for table in ["changes", "members", "feed_documents"] {
            writer.database.run(&format!("DELETE FROM {table} WHERE feed = $1"), values![&key]).await?;
        }
        let bury = "UPDATE feeds SET definition = '', state = '', due = 0, with_references = 0,
                    origin = head + 1, floor = head + 1, head = head + 1 WHERE name = $1";
        writer.database.run(bury, values![key]).await?;
        writer.commit().await
    }
}

/// Creates a feed or replaces its definition. A replaced feed goes on where it was.
async fn define(
    writer: &mut Writer,
    kind: FeedKind,
    name: &str,
    definition: &str,
    condition: &Condition,
) -> Result<Written> {
    check_name(name)?;
    let old = Feed::find(&mut writer.database, &kind.key(name)).await?;
    condition.check(name, old.as_ref().map(Feed::etag).as_deref())?;
    let sql =
        "INSERT INTO feeds VALUES ($1, $2, 0, 0, 0, 0, 0, '', 0, 0) ON CONFLICT (name) DO UPDATE SET definition = $2";
    writer.database.run(sql, values![kind.key(name), definition]).await?;
    Ok(Written { etag: etag_of("", definition.as_bytes()), created: old.is_none() })
}
