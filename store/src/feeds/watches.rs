//! The bookkeeping of watches. The store cannot answer a question: it marks a watch as due in the transaction that
//! changes one of its inputs, and any server then evaluates it and settles it, exactly once.

use serde_json::Value as Json;

use super::log::append;
use super::{Feed, FeedKind, SELECT_FEEDS, define, members};
use crate::database::{Value, values};
use crate::writer::Writer;
use crate::{Condition, Result, Rule, Store, Written};

/// What a watch's answer depends on.
#[derive(Debug, Clone, Default)]
pub struct WatchInputs {
    /// Stored documents, as `COLLECTION/NAME`.
    pub documents: Vec<String>,
    /// The resources of the catalog.
    pub rule: Rule,
    /// Whether all that those reference counts too, at any distance.
    pub with_references: bool,
}

/// The outcome of evaluating a watch.
#[derive(Debug, Clone)]
pub struct WatchOutcome {
    /// What to remember for the next evaluation.
    pub state: String,
    /// What to tell the feed's readers, each a JSON object.
    pub changes: Vec<Json>,
    /// The inputs, if they are not those of the last evaluation.
    pub inputs: Option<WatchInputs>,
}

impl Store {
    /// Creates or replaces a watch, with the outcome of its first evaluation.
    pub async fn put_watch(
        &self,
        name: &str,
        definition: &str,
        condition: &Condition,
        outcome: WatchOutcome,
    ) -> Result<Written> {
        let mut writer = self.writer().await?;
        let written = define(&mut writer, FeedKind::Watch, name, definition, condition).await?;
        record(&mut writer, &FeedKind::Watch.key(name), outcome, 0).await?;
        writer.commit().await.map(|()| written)
    }

    /// The watches that have waited longest since an input changed. Every [`Cache`](crate::Cache) sees those changes.
    pub async fn due_watches(&self, limit: u32) -> Result<Vec<Feed>> {
        let sql = format!("{SELECT_FEEDS} AND due > 0 ORDER BY state_revision LIMIT $1");
        let rows = self.connection().await?.run(&sql, values![i64::from(limit)]).await?;
        if !rows.is_empty() {
            self.0.lease.expire().await;
        }
        Ok(rows.into_iter().map(Feed::from_row).collect())
    }

    /// Records the outcomes of watches that were due, except where another server has been faster.
    /// A watch stays due if an input changed again while it was evaluated.
    pub async fn settle_watches(&self, outcomes: Vec<(Feed, WatchOutcome)>) -> Result<()> {
        let mut writer = self.writer().await?;
        for (watch, outcome) in outcomes {
            let key = FeedKind::Watch.key(&watch.name);
            let current = Feed::find(&mut writer.database, &key).await?;
            if current.is_some_and(|current| current.state_revision == watch.state_revision) {
                record(&mut writer, &key, outcome, watch.due).await?;
            }
        }
        writer.commit().await
    }
}

async fn record(writer: &mut Writer, feed: &str, outcome: WatchOutcome, seen_due: i64) -> Result<()> {
    let sql = "UPDATE feeds SET state = $2, state_revision = $3, due = CASE WHEN due = $4 THEN 0 ELSE due END WHERE name = $1";
    writer.database.run(sql, values![feed, outcome.state, writer.revision, seen_due]).await?;
    if let Some(inputs) = outcome.inputs {
        members::follow(writer, feed, &inputs.rule, inputs.with_references).await?;
        writer.database.run("DELETE FROM feed_documents WHERE feed = $1", values![feed]).await?;
        writer
            .database
            .insert("feed_documents", inputs.documents.into_iter().map(|name| values![feed, name]).collect())
            .await?;
        // Until now, a change of the new inputs would have gone unnoticed.
        writer.database.run("UPDATE feeds SET due = $2 WHERE name = $1", values![feed, writer.revision]).await?;
    }
    append(writer, feed, outcome.changes.iter().map(Json::to_string).collect()).await
}

/// Marks the watches that read these documents.
pub(crate) async fn mark_readers_due(writer: &mut Writer, documents: Vec<String>) -> Result<()> {
    let readers = "SELECT feed FROM feed_documents WHERE document IN LIST($1)";
    let readers = writer.database.texts(readers, values![Value::list(documents)]).await?;
    let mark = "UPDATE feeds SET due = $2 WHERE name IN LIST($1)";
    writer.database.run(mark, values![Value::list(readers), writer.revision]).await.map(drop)
}
