//! Turns changes of the catalog and of the prefilter's matches into each feed's changes.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;

use super::FeedKind;
use super::causes::{Causes, causes};
use super::log::append;
use crate::catalog::{Difference, Resource, Resources, describe};
use crate::database::{Connection, Value, values};
use crate::rules::in_time;
use crate::writer::Writer;
use crate::{Result, Rule, prefilter};

/// Resources, each with whether it is selected or only referenced.
type Members = BTreeMap<String, bool>;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Added,
    Changed,
    Removed,
}

/// A part of a feed's members before and after a write.
#[derive(Default)]
struct Transition {
    had: Members,
    has: Members,
    with_references: bool,
}

/// Tells every feed what a write means for it. `flipped` began or ceased to match some dependent rule.
pub(crate) async fn announce(
    writer: &mut Writer,
    mut flipped: BTreeSet<String>,
    difference: &Difference,
) -> Result<()> {
    let database = &mut writer.database;
    let causes = causes(database, &difference.ids).await?;
    flipped.extend(difference.ids.iter().chain(causes.keys()).cloned());
    let sql = "SELECT f.name, f.with_references, x.resource, x.selected, x.is_new FROM (
                   SELECT m.feed, m.resource, m.selected, 0 AS is_new FROM LIST($1)
                   CROSS JOIN members m ON [m.resource || '' = list.value]
                 UNION
                   SELECT r.feed, m.resource, 1, 1 FROM LIST($1)
                   CROSS JOIN matches m ON [m.resource = list.value]
                   CROSS JOIN feed_rules r ON [r.rule + 0 = m.rule + 0]
               ) AS x CROSS JOIN feeds f ON [f.name = x.feed]";
    let mut transitions: BTreeMap<String, Transition> = BTreeMap::new();
    for mut row in database.run(sql, values![Value::list(flipped)]).await? {
        let transition = transitions.entry(row.text()).or_default();
        transition.with_references = row.flag();
        let (resource, selected) = (row.text(), row.flag());
        if row.flag() { &mut transition.has } else { &mut transition.had }.insert(resource, selected);
    }
    let mut known = Resources::new();
    for (feed, mut transition) in transitions {
        if transition.with_references {
            transition = follow_references(&mut writer.database, &feed, transition, difference).await?;
            // Such a feed announces the referenced resources themselves.
            publish(writer, &feed, transition, difference, &Causes::new(), &mut known).await?;
        } else {
            publish(writer, &feed, transition, difference, &causes, &mut known).await?;
        }
    }
    Ok(())
}

/// Gives a feed another rule, and announces the difference that this makes.
pub(super) async fn follow(writer: &mut Writer, feed: &str, rule: &Rule, with_references: bool) -> Result<()> {
    let database = &mut writer.database;
    set_rule(database, feed, rule).await?;
    let sql = "UPDATE feeds SET with_references = $2 WHERE name = $1 AND with_references <> $2";
    database.run(sql, values![feed, with_references]).await?;
    let transition = whole_transition(database, feed, with_references).await?;
    publish(writer, feed, transition, &Difference::default(), &Causes::new(), &mut Resources::new()).await
}

pub(super) async fn set_rule(database: &mut Connection, feed: &str, rule: &Rule) -> Result<()> {
    let old = database.run("DELETE FROM feed_rules WHERE feed = $1 RETURNING rule", values![feed]).await?;
    let registration = async {
        let mut rows = Vec::new();
        for conjunction in &rule.conjunctions {
            rows.push(values![feed, prefilter::register(database, conjunction).await?]);
        }
        database.insert_missing("feed_rules", rows).await
    };
    in_time(registration).await?;
    for mut row in old {
        prefilter::release(database, row.integer()).await?;
    }
    Ok(())
}

pub(super) async fn all_members(database: &mut Connection, feed: &str) -> Result<Members> {
    let rows = database.run("SELECT resource, selected FROM members WHERE feed = $1", values![feed]).await?;
    Ok(rows.into_iter().map(|mut row| (row.text(), row.flag())).collect())
}

async fn whole_transition(database: &mut Connection, feed: &str, with_references: bool) -> Result<Transition> {
    let sql = "SELECT m.resource FROM feed_rules r CROSS JOIN matches m ON [m.rule + 0 = r.rule + 0] WHERE r.feed = $1";
    let mut has: Members = database.texts(sql, values![feed]).await?.into_iter().map(|id| (id, true)).collect();
    if with_references {
        // No feed has the empty name, so nothing stops the walk.
        for id in reachable(database, "", Value::list(has.keys())).await? {
            has.entry(id).or_insert(false);
        }
    }
    Ok(Transition { had: all_members(database, feed).await?, has, with_references })
}

/// Completes a transition with what is referenced. Growth is followed from where it starts. After a loss, anything
/// might still be reachable another way, so the whole feed is walked.
async fn follow_references(
    database: &mut Connection,
    feed: &str,
    mut transition: Transition,
    difference: &Difference,
) -> Result<Transition> {
    let lost_link = |id: &String| {
        let kept: HashSet<&String> = difference.after.get(id).into_iter().flat_map(Resource::links).collect();
        difference.before.get(id).is_some_and(|before| before.links().any(|link| !kept.contains(link)))
    };
    if transition.had.iter().any(|(id, selected)| (*selected && !transition.has.contains_key(id)) || lost_link(id)) {
        return whole_transition(database, feed, true).await;
    }
    let starts = Value::list(transition.had.keys().chain(transition.has.keys()));
    for id in reachable(database, feed, starts).await? {
        transition.has.entry(id).or_insert(false);
    }
    Ok(transition)
}

/// The starts and all that links lead to from them, without entering a feed's members.
async fn reachable(database: &mut Connection, feed: &str, starts: Value) -> Result<Vec<String>> {
    let sql = "WITH RECURSIVE reached(resource) AS (
                   SELECT list.value FROM LIST($2)
                 UNION
                   SELECT a.key FROM reached CROSS JOIN atoms a ON [a.subject = reached.resource AND a.is_link = 1]
                   WHERE (SELECT 1 FROM members m WHERE m.feed = $1 AND m.resource = a.key) IS NULL)
               SELECT resource FROM reached";
    database.texts(sql, values![feed, starts]).await
}

/// Stores a transition and appends its changes; a watch becomes due instead. `known` saves describing a resource
/// once for each feed. A referenced member may not exist, and is announced only while it does.
async fn publish(
    writer: &mut Writer,
    feed: &str,
    Transition { had, has, .. }: Transition,
    difference: &Difference,
    causes: &Causes<'_>,
    known: &mut Resources,
) -> Result<()> {
    let database = &mut writer.database;
    let moved = |id: &String| had.get(id) != has.get(id);
    let ids = had.keys().chain(has.keys());
    let ids: BTreeSet<_> =
        ids.filter(|id| moved(id) || difference.ids.contains(*id) || causes.contains_key(*id)).collect();
    if ids.is_empty() {
        return Ok(());
    }
    let gone: Vec<_> = had.keys().filter(|id| moved(id)).collect();
    if !gone.is_empty() {
        database
            .run("DELETE FROM members WHERE feed = $1 AND resource IN LIST($2)", values![feed, Value::list(gone)])
            .await?;
    }
    let come = has.iter().filter(|(id, _)| moved(id)).map(|(id, selected)| values![feed, id, *selected]).collect();
    database.insert("members", come).await?;
    if feed.starts_with(FeedKind::Watch.collection()) {
        return database
            .run("UPDATE feeds SET due = $2 WHERE name = $1", values![feed, writer.revision])
            .await
            .map(drop);
    }

    let unknown: Vec<_> = ids.iter().filter(|id| !difference.ids.contains(**id) && !known.contains_key(**id)).collect();
    known.extend(describe(database, &unknown).await?);
    let mut entries = Vec::new();
    for id in ids {
        let (before, after) =
            if difference.ids.contains(id) { (&difference.before, &difference.after) } else { (&*known, &*known) };
        let via = causes.get(id).map_or(&[][..], Vec::as_slice);
        entries.push(match (before.get(id).zip(had.get(id)), after.get(id).zip(has.get(id))) {
            (None, Some((resource, selected))) => entry(Kind::Added, resource, *selected, &[]),
            (Some(_), Some((resource, selected))) => entry(Kind::Changed, resource, *selected, via),
            (Some((resource, selected)), None) => entry(Kind::Removed, resource, *selected, &[]),
            (None, None) => continue,
        });
    }
    append(writer, feed, entries).await
}

/// A change as JSON, without its number.
pub(super) fn entry(kind: Kind, resource: &Resource, selected: bool, via: &[&str]) -> String {
    #[derive(Serialize)]
    struct Entry<'a> {
        r#type: Kind,
        resource: &'a Resource,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        referenced: bool,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        via: &'a [&'a str],
    }
    serde_json::to_string(&Entry { r#type: kind, resource, referenced: !selected, via }).unwrap_or_default()
}
