//! A feed's history. It is written in the transaction of its cause, and readers only read, so none holds up a writer.

use super::FeedKind;
use super::members::{Kind, all_members, entry};
use crate::catalog::describe;
use crate::database::{Connection, values};
use crate::writer::Writer;
use crate::{Error, ErrorKind, Result, Store};

/// A page ends with the change that brings it to this size.
const PAGE_BYTES: i64 = 16 << 20;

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
        let mut row =
            database.row(sql, values![&key]).await?.ok_or_else(|| Error::not_found(kind.collection(), name))?;
        let (origin, floor, head, has_rule) = (row.integer(), row.integer(), row.integer(), row.flag());
        if after == 0 && floor > origin && has_rule && kind == FeedKind::Subscription {
            return self.aside(snapshot(database, key, head)).await;
        }
        let after = if after == 0 { floor } else { after };
        if !(floor..=head).contains(&after) {
            let message =
                format!("`{name}` can go on after revisions {floor} to {head}, not after {after}; start again with 0");
            return Err(Error::new(ErrorKind::CursorGone, message));
        }
        let mut changes = Vec::new();
        if head > after {
            let sql = "SELECT c.revision, c.body FROM (
                           SELECT revision, SUM(octet_length(body)) OVER (ORDER BY revision) - octet_length(body) AS earlier
                           FROM changes WHERE feed = $1 AND revision > $2 AND revision <= $3) AS sized
                       CROSS JOIN changes c ON [c.feed = $1 AND c.revision = sized.revision] WHERE sized.earlier < $4";
            let rows = database.run(sql, values![key, after, after + i64::from(limit), PAGE_BYTES]).await?;
            changes.extend(rows.into_iter().map(|mut row| Change { revision: row.integer(), json: row.text() }));
            changes.sort_by_key(|change| change.revision);
        }
        let next = changes.last().map_or(after, |change| change.revision);
        Ok(Page { changes, next, more: next < head, snapshot: false })
    }
}

/// A feed's current members, as if its newest change had added them all.
async fn snapshot(mut database: Connection, feed: String, head: i64) -> Result<Page> {
    let stamp = Stamp::new(database.integer("SELECT revision FROM store_state", values![]).await?);
    let members = all_members(&mut database, &feed).await?;
    let resources = describe(&mut database, &Vec::from_iter(members.keys())).await?;
    let entries = resources.iter().map(|(id, resource)| entry(Kind::Added, resource, members[id], &[]));
    let changes = entries.map(|entry| Change { revision: head, json: stamp.on(head, &entry) }).collect();
    Ok(Page { changes, next: head, more: false, snapshot: true })
}

/// Numbers and stores changes, each a JSON object with fields, and drops the oldest once there are a tenth too many.
pub(super) async fn append(writer: &mut Writer, feed: &str, entries: Vec<String>) -> Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    let (database, count) = (&mut writer.database, entries.len() as i64);
    let advance = "UPDATE feeds SET head = head + $2 WHERE name = $1 RETURNING floor, head";
    let Some(mut row) = database.row(advance, values![feed, count]).await? else { return Ok(()) };
    let (floor, head) = (row.integer(), row.integer());
    let (stamp, numbered) = (Stamp::new(writer.revision), (head - count + 1..).zip(entries));
    let rows = numbered.map(|(revision, entry)| values![feed, revision, stamp.on(revision, &entry)]);
    database.insert("changes", rows.collect()).await?;

    // One large write stays whole, so that it does not cut off a reader that was up to date.
    let history = i64::from(writer.store.0.options.history).max(count);
    if head - floor > history + history / 10 {
        database.run("DELETE FROM changes WHERE feed = $1 AND revision <= $2", values![feed, head - history]).await?;
        database.run("UPDATE feeds SET floor = $2 WHERE name = $1", values![feed, head - history]).await?;
    }
    Ok(())
}

/// The fields that all changes of one write share.
struct Stamp(String);

impl Stamp {
    fn new(write: i64) -> Self {
        let time = chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Millis, true);
        Self(format!(r#""write":{write},"time":"{time}""#))
    }

    fn on(&self, revision: i64, entry: &str) -> String {
        format!(r#"{{"revision":{revision},{},{}"#, self.0, entry.strip_prefix('{').unwrap_or(entry))
    }
}
