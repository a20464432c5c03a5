//! An index over all subscribed rules, so that a write evaluates only those that it can affect. After the
//! prefilter of Keidl, Kreutz, Kemper and Kossmann (BTW 2001).
//!
//! A rule's conjunctions are its *dependent rules*, shared by all feeds that hold them. Each variable of each has
//! a *triggering rule*: two of its tests against constants, filed by operator. A write finds the resources from
//! which some rule's path leads to a changed atom, joins their values with the triggering rules, and evaluates the
//! dependent rules above those that fired, for these resources alone. Rules have no negation, so a match can only
//! end when a resource of the binding that proved it is affected; those matches are evaluated again as well.

mod register;
mod trigger;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use register::{register, release};

use crate::database::{Connection, Value, values};
use crate::rules::{Conjunction, Match};
use crate::{Error, ErrorKind, Result};

/// For each dependent rule and variable, the resources to try it with.
type Candidates = BTreeMap<i64, BTreeMap<usize, BTreeSet<String>>>;

/// Brings the matches up to date after the atoms of `touched` changed.
/// Returns the resources that began or ceased to match some dependent rule.
pub(crate) async fn run(database: &mut Connection, touched: BTreeSet<String>) -> Result<BTreeSet<String>> {
    let affected = Value::list(with_ancestors(database, touched).await?);
    let mut candidates = trigger::fire(database, affected.clone()).await?;
    let witnessed = "SELECT m.rule, m.resource FROM LIST($1) CROSS JOIN matches m ON [m.witness || '' = list.value]";
    for mut row in database.run(witnessed, values![affected]).await? {
        candidates.entry(row.integer()).or_default().entry(0).or_default().insert(row.text());
    }
    let load = "SELECT r.id, r.conjunction FROM (ROWS) AS wanted CROSS JOIN rules r ON [r.id = wanted.column1]";
    let mut flipped = BTreeSet::new();
    for mut row in database.run_over(load, candidates.keys().map(|rule| values![*rule]).collect()).await? {
        let rule = row.integer();
        let conjunction = serde_json::from_str(&row.text());
        let conjunction =
            conjunction.map_err(|error| Error::new(ErrorKind::Internal, format!("a stored rule: {error}")))?;
        match evaluate(database, rule, &conjunction, candidates.remove(&rule).unwrap_or_default()).await {
            Ok(resources) => flipped.extend(resources),
            Err(error) if error.kind == ErrorKind::Limit => {
                let message = format!("a subscribed rule is too costly to evaluate: {}", sketch(&conjunction));
                return Err(Error::new(error.kind, message));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(flipped)
}

/// Enough of a rule to find its subscription by: the classes and the constants.
fn sketch(conjunction: &Conjunction) -> String {
    let tests = (0..conjunction.variables).flat_map(|variable| conjunction.tests(variable));
    format!(
        "the one that names {}",
        tests.map(|(_, _, constant)| format!("`{}`", constant.text)).collect::<Vec<_>>().join(", ")
    )
}

/// Adds the resources from which a part of some rule's path leads to a touched one. The links up to the first
/// touched resource on a path are unchanged, so this finds the paths that were broken as well as those that are new.
async fn with_ancestors(database: &mut Connection, mut touched: BTreeSet<String>) -> Result<BTreeSet<String>> {
    let sql = "WITH RECURSIVE back(resource, path) AS (
                   SELECT a.subject, p.parent FROM LIST($1)
                   CROSS JOIN atoms a ON [a.key = list.value AND a.is_link = 1]
                   CROSS JOIN paths p ON [p.name || '' = a.name AND p.predicate IN ('', a.predicate)]
                   WHERE (SELECT 1 FROM paths child WHERE child.parent = p.id LIMIT 1) = 1
                 UNION
                   SELECT a.subject, p.parent FROM back
                   CROSS JOIN paths p ON [p.id = back.path]
                   CROSS JOIN atoms a ON [a.key = back.resource AND a.name = p.name AND a.is_link = 1]
                   WHERE p.predicate IN ('', a.predicate))
               SELECT resource FROM back WHERE path = 0";
    touched.extend(database.texts(sql, values![Value::list(&touched)]).await?);
    Ok(touched)
}

/// Evaluates one dependent rule for its candidates, stores the outcome and returns the resources that flipped.
async fn evaluate(
    database: &mut Connection,
    rule: i64,
    conjunction: &Conjunction,
    mut candidates: BTreeMap<usize, BTreeSet<String>>,
) -> Result<Vec<String>> {
    let mut resources = candidates.remove(&0).unwrap_or_default();
    for (variable, bound) in candidates {
        match conjunction.partners(database, variable, Value::list(bound)).await? {
            Some(partners) => resources.extend(partners),
            None => resources.extend(conjunction.search(database).await?.into_iter().map(|found| found.resource)),
        }
    }
    let resources = Value::list(resources);
    let matches = conjunction.verify(database, resources.clone()).await?;
    let forget = "DELETE FROM matches WHERE resource IN LIST($2) AND rule = $1 RETURNING resource";
    let before: BTreeSet<String> = database.texts(forget, values![rule, resources]).await?.into_iter().collect();
    let after: BTreeSet<String> = matches.iter().map(|found| found.resource.clone()).collect();
    remember(database, rule, matches).await?;
    Ok(before.symmetric_difference(&after).cloned().collect())
}

async fn remember(database: &mut Connection, rule: i64, matches: Vec<Match>) -> Result<()> {
    let rows =
        matches.iter().flat_map(|found| found.witnesses.iter().map(|witness| values![&found.resource, rule, witness]));
    database.insert("matches", rows.collect()).await
}
