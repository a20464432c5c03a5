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

use crate::catalog::{ANY_CLASS, CLASS};
use crate::database::{Connection, Value, values};
use crate::rules::{Conjunction, Match};
use crate::{Error, ErrorKind, Result};

/// For each dependent rule and variable, the resources to try it with.
type Candidates = BTreeMap<i64, BTreeMap<usize, BTreeSet<String>>>;

/// What a resource costs in the prefilter, and what searching a rule costs at least, in candidates of a search.
const RESOURCE_COST: i64 = 12;
const SEARCH_COST: i64 = 500;
/// A smaller write is not worth weighing.
const MANY_RESOURCES: i64 = 500;

/// Brings the matches up to date after the atoms of `touched` changed.
/// Returns the resources that began or ceased to match some dependent rule.
pub(crate) async fn run(database: &mut Connection, touched: &BTreeSet<String>) -> Result<BTreeSet<String>> {
    let mut candidates = if searching_is_cheaper(database, touched.len() as i64).await? {
        None
    } else {
        narrow(database, touched).await?
    };
    let rules = match &candidates {
        None => database.run("SELECT id, conjunction FROM rules", values![]).await?,
        Some(candidates) => {
            let load = "SELECT r.id, r.conjunction FROM (ROWS) AS wanted CROSS JOIN rules r ON [r.id = wanted.column1]";
            database.run_over(load, candidates.keys().map(|rule| values![*rule]).collect()).await?
        }
    };
    let mut flipped = BTreeSet::new();
    for mut row in rules {
        let (rule, conjunction) = (row.integer(), stored(&row.text())?);
        let own = candidates.as_mut().map(|candidates| candidates.remove(&rule).unwrap_or_default());
        match evaluate(database, rule, &conjunction, own).await {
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

fn stored(conjunction: &str) -> Result<Conjunction> {
    serde_json::from_str(conjunction)
        .map_err(|error| Error::new(ErrorKind::Internal, format!("a stored rule: {error}")))
}

/// After a write to half of the catalog, the rules may find their matches sooner than the resources their rules.
async fn searching_is_cheaper(database: &mut Connection, touched: i64) -> Result<bool> {
    let resources = "SELECT COUNT(*) FROM (SELECT 1 FROM atoms WHERE key = $2 AND name = $3 LIMIT $1) AS counted";
    if touched < MANY_RESOURCES
        || database.integer(resources, values![2 * touched, ANY_CLASS, CLASS]).await? == 2 * touched
    {
        return Ok(false);
    }
    let mut budget = touched * RESOURCE_COST;
    let rules = database.texts("SELECT conjunction FROM rules LIMIT $1", values![budget / SEARCH_COST + 1]).await?;
    budget -= rules.len() as i64 * SEARCH_COST;
    for rule in rules {
        if budget <= 0 {
            break;
        }
        budget -= stored(&rule)?.breadth(database, budget).await?;
    }
    Ok(budget > 0)
}

/// What a write can have changed for each rule, or `None` if finding that out is more work than it saves.
async fn narrow(database: &mut Connection, touched: &BTreeSet<String>) -> Result<Option<Candidates>> {
    let ancestors = ancestors(database, Value::list(touched)).await?;
    let affected: Vec<&String> = touched.union(&ancestors).collect();
    let mut candidates = Candidates::new();
    for resources in affected.chunks(1000) {
        let resources = Value::list(resources);
        if !trigger::fire(database, resources.clone(), &mut candidates).await? {
            return Ok(None);
        }
        let witnessed =
            "SELECT m.rule, m.resource FROM LIST($1) CROSS JOIN matches m ON [m.witness || '' = list.value]";
        for mut row in database.run(witnessed, values![resources]).await? {
            candidates.entry(row.integer()).or_default().entry(0).or_default().insert(row.text());
        }
    }
    Ok(Some(candidates))
}

/// Enough of a rule to find its subscription by: the classes and the constants.
fn sketch(conjunction: &Conjunction) -> String {
    let tests = (0..conjunction.variables).flat_map(|variable| conjunction.tests(variable));
    let constants: Vec<String> = tests.take(12).map(|(_, _, constant)| format!("`{:.60}`", constant.text)).collect();
    format!("the one that names {}", constants.join(", "))
}

/// The resources from which a part of some rule's path leads to a touched one. The links up to the first
/// touched resource on a path are unchanged, so this finds the paths that were broken as well as those that are new.
async fn ancestors(database: &mut Connection, touched: Value) -> Result<BTreeSet<String>> {
    let sql = "WITH RECURSIVE back(resource, path) AS (
                   SELECT a.subject, p.parent FROM LIST($1)
                   CROSS JOIN atoms a ON [a.key = list.value AND a.is_link = 1]
                   CROSS JOIN paths p ON [p.name || '' = a.name || '' AND p.predicate IN ('', a.predicate)]
                   WHERE (SELECT 1 FROM paths child WHERE child.parent = p.id LIMIT 1) = 1
                 UNION
                   SELECT a.subject, p.parent FROM back
                   CROSS JOIN paths p ON [p.id = back.path]
                   CROSS JOIN atoms a ON [a.key = back.resource AND a.name = p.name AND a.is_link = 1]
                   WHERE p.predicate IN ('', a.predicate))
               SELECT resource FROM back WHERE path = 0";
    Ok(database.texts(sql, values![touched]).await?.into_iter().collect())
}

/// Evaluates one dependent rule for its candidates, or else for all resources. Stores the outcome and returns the
/// resources that flipped.
async fn evaluate(
    database: &mut Connection,
    rule: i64,
    conjunction: &Conjunction,
    candidates: Option<BTreeMap<usize, BTreeSet<String>>>,
) -> Result<Vec<String>> {
    let resources = match candidates {
        Some(candidates) => registered(database, conjunction, candidates).await?,
        None => None,
    };
    let (matches, before) = match resources {
        Some(resources) => {
            let forget = "DELETE FROM matches WHERE resource IN LIST($2) AND rule = $1 RETURNING resource";
            let matches = conjunction.verify(database, resources.clone()).await?;
            (matches, database.texts(forget, values![rule, resources]).await?)
        }
        None => {
            let forget = "DELETE FROM matches WHERE rule + 0 = $1 RETURNING resource";
            (conjunction.search(database).await?, database.texts(forget, values![rule]).await?)
        }
    };
    let before: BTreeSet<String> = before.into_iter().collect();
    let after: BTreeSet<String> = matches.iter().map(|found| found.resource.clone()).collect();
    remember(database, rule, matches).await?;
    Ok(before.symmetric_difference(&after).cloned().collect())
}

/// From every variable's candidates to those of the registered one, or `None` if any resource may be one.
async fn registered(
    database: &mut Connection,
    conjunction: &Conjunction,
    mut candidates: BTreeMap<usize, BTreeSet<String>>,
) -> Result<Option<Value>> {
    let mut resources = candidates.remove(&0).unwrap_or_default();
    for (variable, bound) in candidates {
        let Some(partners) = conjunction.partners(database, variable, Value::list(bound)).await? else {
            return Ok(None);
        };
        resources.extend(partners);
    }
    Ok(Some(Value::list(resources)))
}

async fn remember(database: &mut Connection, rule: i64, matches: Vec<Match>) -> Result<()> {
    let rows =
        matches.iter().flat_map(|found| found.witnesses.iter().map(|witness| values![&found.resource, rule, witness]));
    database.insert_missing("matches", rows.collect()).await
}
