//! A feed's history. It is written in the transaction of its cause, and readers only read, so none holds up a writer.

use serde_json::{Value as Json, json};

use super::FeedKind;
use super::members::{Kind, all_members, entry};
use crate::catalog::describe;
use crate::database::{Value, values};
use crate::documents::not_found;
use crate::store::Writer;
use crate::{Error, ErrorKind, Result, Store};

/// One change of a feed.
#[derive(Debug, Clone)]
pub struct Change {
    /// Its number. A feed counts its changes without gaps.
    pub revision: i64,
    /// A JSON object with `revision`, `write` (the store's revision), `time`, `type` and whatever else the change has.
    pub json: String,
}

/// A run of a feed's changes.
#[derive(Debug, Clone)]
pub struct Page {
    /// The changes, in order.
    pub changes: Vec<Change>,
    /// The cursor for the following page.
    pub next: i64,
    /// Whether the feed has more already.
    pub more: bool,
    /// Whether the changes are the current matches, all under one revision, since the history's start is gone.
    pub snapshot: bool,
}

impl Store {
    /// The changes that follow the revision `after`. A new reader starts with 0, which is never refused.
    pub async fn changes(&self, kind: FeedKind, name: &str, after: i64, limit: u32) -> Result<Page> {
        let _place = self.0.feed_reads.acquire().await;
        let (mut database, key) = (self.0.pool.snapshot().await?, kind.key(name));
        let sql = "SELECT origin, floor, head, (SELECT 1 FROM feed_rules WHERE feed = $1 LIMIT 1) FROM feeds
                   WHERE name = $1 AND definition <> ''";
        let mut row = database.row(sql, values![&key]).await?.ok_or_else(|| not_found(kind.collection(), name))?;
        let (origin, floor, head, has_rule) = (row.integer(), row.integer(), row.integer(), row.flag());
        if after == 0 && floor > origin && has_rule && kind == FeedKind::Subscription {
            let write = database.integer("SELECT revision FROM store_state", values![]).await?;
            let members = all_members(&mut database, &key).await?;
            let resources = describe(&mut database, Value::list(members.keys())).await?;
            let entries = resources.iter().map(|(id, resource)| entry(Kind::Added, resource, members[id], &[]));
            let changes = entries.map(|entry| Change { revision: head, json: stamped(head, write, entry) }).collect();
            return Ok(Page { changes, next: head, more: false, snapshot: true });
        }
        let after = if after == 0 { floor } else { after };
        if !(floor..=head).contains(&after) {
            let message =
                format!("`{name}` can go on after revisions {floor} to {head}, not after {after}; start again with 0");
            return Err(Error::new(ErrorKind::CursorGone, message));
        }
        let next = head.min(after + i64::from(limit));
        let mut changes = Vec::new();
        if next > after {
            let sql = "SELECT revision, body FROM changes WHERE feed = $1 AND revision > $2 AND revision <= $3 ORDER BY revision";
            let rows = database.run(sql, values![key, after, next]).await?;
            changes.extend(rows.into_iter().map(|mut row| Change { revision: row.integer(), json: row.text() }));
        }
        Ok(Page { changes, next, more: next < head, snapshot: false })
    }
}

/// Numbers and stores changes, each a JSON object, and drops the oldest once there are a tenth too many.
pub(super) async fn append(writer: &mut Writer, feed: &str, entries: Vec<Json>) -> Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    let (database, count) = (&mut writer.database, entries.len() as i64);
    let advance = "UPDATE feeds SET head = head + $2 WHERE name = $1 RETURNING floor, head";
    let Some(mut row) = database.row(advance, values![feed, count]).await? else { return Ok(()) };
    let (floor, head) = (row.integer(), row.integer());
    let rows = (head - count + 1..)
        .zip(entries)
        .map(|(revision, entry)| values![feed, revision, stamped(revision, writer.revision, entry)]);
    database.insert("changes", rows.collect()).await?;

    // One large write stays whole, so that it does not cut off a reader that was up to date.
    let history = i64::from(writer.store.0.options.history).max(count);
    if head - floor > history + history / 10 {
        database.run("DELETE FROM changes WHERE feed = $1 AND revision <= $2", values![feed, head - history]).await?;
        database.run("UPDATE feeds SET floor = $2 WHERE name = $1", values![feed, head - history]).await?;
    }
    Ok(())
}

fn stamped(revision: i64, write: i64, entry: Json) -> String {
    let time = chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Millis, true);
    let mut change = json!({"revision": revision, "write": write, "time": time});
    if let (Json::Object(change), Json::Object(entry)) = (&mut change, entry) {
        change.extend(entry);
    }
    change.to_string()
}
