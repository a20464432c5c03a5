//! Finds the resources that change along with others, because they reference them directly or through blank nodes.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::Result;
use crate::catalog::is_blank;
use crate::database::{Connection, Value, values};

/// Each cell of an RDF list leads to all later ones, so naming every cause would be quadratic.
const MAX_CAUSES: usize = 100;

/// The links that lead to some resources, directly or through blank nodes, other than to a class.
const LINKS: &str = "
    WITH RECURSIVE up(target, referrer) AS (
        SELECT a.key, a.subject FROM LIST($1)
        CROSS JOIN atoms a ON [a.key = list.value AND a.is_link = 1 AND a.name <> '#type']
      UNION
        SELECT a.key, a.subject FROM up
        CROSS JOIN atoms a ON [a.key = up.referrer AND a.is_link = 1 AND a.name <> '#type']
        WHERE substr(up.referrer, 1, 2) = '_:')
    SELECT target, referrer FROM up";

/// For each resource that references changed ones, the first of those by id.
pub(super) type Causes<'a> = BTreeMap<String, Vec<&'a str>>;

pub(super) async fn causes<'a>(database: &mut Connection, changed: &'a BTreeSet<String>) -> Result<Causes<'a>> {
    let mut referrers: HashMap<String, Vec<String>> = HashMap::new();
    for mut row in database.run(LINKS, values![Value::list(changed)]).await? {
        referrers.entry(row.text()).or_default().push(row.text());
    }
    let mut causes: HashMap<&String, Vec<&str>> = HashMap::new();
    for cause in changed {
        let mut pending = vec![cause];
        while let Some(target) = pending.pop() {
            for referrer in referrers.get(target).into_iter().flatten().filter(|referrer| *referrer != cause) {
                let known = causes.entry(referrer).or_default();
                // What lies above a full blank node is full too.
                if known.len() < MAX_CAUSES && known.last() != Some(&cause.as_str()) {
                    known.push(cause);
                    pending.extend(is_blank(referrer).then_some(referrer));
                }
            }
        }
    }
    Ok(causes.into_iter().map(|(referrer, causes)| (referrer.clone(), causes)).collect())
}
