//! Joins the values of affected resources with the triggering rules, one join for each kind of operator.

use std::collections::{BTreeSet, HashMap};

use super::Candidates;
use crate::Result;
use crate::database::{Connection, Value, values};

/// `contains` is filed under at most this many characters of what it looks for.
pub(super) const NEEDLE_CHARACTERS: usize = 12;
/// The pieces of a value up to this long are looked up. A longer one is searched for each needle.
const SHORT_VALUE_BYTES: usize = 80;
/// Many resources that lead to one with many values reach their product.
const MAX_REACHED: usize = 500_000;

/// How a triggering rule tests a value. Bounds count as inclusive: the dependent rule has the last word.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Equal,
    AtLeast,
    AtMost,
    TextAtLeast,
    TextAtMost,
    Contains,
}

impl Kind {
    const ALL: [Self; 6] =
        [Self::Equal, Self::AtLeast, Self::AtMost, Self::TextAtLeast, Self::TextAtMost, Self::Contains];

    pub fn name(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::AtLeast => ">=",
            Self::AtMost => "<=",
            Self::TextAtLeast => "text >=",
            Self::TextAtMost => "text <=",
            Self::Contains => "contains",
        }
    }
}

/// Every value at the end of every rule's path from each resource, with the groups that are anchored at it.
const REACH: &str = "
    WITH RECURSIVE reached(resource, path, key, number, is_link, value) AS (
        SELECT list.value, p.id, a.key, a.number, a.is_link, a.value FROM LIST($1)
        CROSS JOIN atoms a ON [a.subject = list.value]
        CROSS JOIN paths p ON [p.parent = 0 AND p.name = a.name AND p.predicate IN ('', a.predicate)]
      UNION
        SELECT r.resource, p.id, a.key, a.number, a.is_link, a.value FROM reached r
        CROSS JOIN paths p ON [p.parent = r.path AND r.is_link = 1]
        CROSS JOIN atoms a ON [a.subject = r.key AND a.name = p.name AND p.predicate IN ('', a.predicate)])
    SELECT r.resource, r.path, r.key, r.number, r.value, g.operator, g.id, g.path, g.span FROM reached r
    LEFT JOIN trigger_groups g ON [g.anchor_path = r.path AND g.anchor_key = r.key] LIMIT $2";

struct Reached {
    key: String,
    number: Option<f64>,
    value: String,
}

struct Group {
    id: i64,
    kind: Kind,
    path: i64,
    span: Option<f64>,
}

/// Rows of a resource, a group and what to look up in it, for each join.
#[derive(Default)]
struct Probes {
    equal: Vec<Vec<Value>>,
    between: Vec<Vec<Value>>,
    text_below: Vec<Vec<Value>>,
    text_above: Vec<Vec<Value>>,
    within: Vec<Vec<Value>>,
}

/// Adds the dependent rules whose triggering rules hold for these resources. Returns `false` if they reach too much.
pub(super) async fn fire(database: &mut Connection, resources: Value, candidates: &mut Candidates) -> Result<bool> {
    let rows = database.run(REACH, values![resources, MAX_REACHED as i64]).await?;
    if rows.len() == MAX_REACHED {
        return Ok(false);
    }
    let mut reached: HashMap<(String, i64), Vec<Reached>> = HashMap::new();
    let mut groups = Vec::new();
    for mut row in rows {
        let resource = row.text();
        let known = reached.entry((resource.clone(), row.integer())).or_default();
        let value = Reached { key: row.text(), number: row.real(), value: row.text() };
        if known
            .last()
            .is_none_or(|last| (&last.key, &last.value, last.number) != (&value.key, &value.value, value.number))
        {
            known.push(value);
        }
        let operator = row.text();
        if let Some(kind) = Kind::ALL.into_iter().find(|kind| kind.name() == operator) {
            groups.push((resource, Group { id: row.integer(), kind, path: row.integer(), span: row.real() }));
        }
    }
    let mut probes = Probes::default();
    for (resource, group) in groups {
        if let Some(values) = reached.get(&(resource.clone(), group.path)) {
            probes.add(&resource, &group, values);
        }
    }
    let joins = [
        ("t.key = probe.column3", probes.equal),
        ("t.number >= probe.column3 AND t.number <= probe.column4", probes.between),
        ("t.key <= probe.column3", probes.text_below),
        ("t.key >= probe.column3", probes.text_above),
        ("instr(probe.column3, t.key) > 0", probes.within),
    ];
    for (condition, rows) in joins {
        let sql = format!(
            "SELECT t.rule, t.variable, probe.column1 FROM (ROWS) AS probe
             CROSS JOIN triggers t ON [t.trigger_group = probe.column2 AND {condition}]"
        );
        for mut row in database.run_over(&sql, rows).await? {
            candidates.entry(row.integer()).or_default().entry(row.integer() as usize).or_default().insert(row.text());
        }
    }
    Ok(true)
}

impl Probes {
    fn add(&mut self, resource: &str, group: &Group, values: &[Reached]) {
        let probe = |text: &str| values![resource, group.id, text];
        let numbers = || values.iter().filter_map(|value| value.number);
        let texts = || values.iter().filter(|value| value.number.is_none()).map(|value| value.key.as_str());
        match group.kind {
            Kind::Equal => self.equal.extend(values.iter().map(|value| probe(&value.key))),
            Kind::AtLeast | Kind::AtMost => {
                let Some((least, most)) = numbers().reduce(f64::min).zip(numbers().reduce(f64::max)) else { return };
                let (low, high) = match group.kind {
                    Kind::AtLeast => (least - group.span.unwrap_or(f64::INFINITY), most),
                    _ => (least, f64::INFINITY),
                };
                self.between.push(values![resource, group.id, Some(low), Some(high)]);
            }
            Kind::TextAtLeast => self.text_below.extend(texts().max().map(probe)),
            Kind::TextAtMost => self.text_above.extend(texts().min().map(probe)),
            Kind::Contains => {
                let (mut pieces, length) = (BTreeSet::new(), group.span.unwrap_or_default() as usize);
                for Reached { value, .. } in values {
                    if value.len() > SHORT_VALUE_BYTES {
                        self.within.push(probe(value));
                        continue;
                    }
                    let borders: Vec<usize> =
                        value.char_indices().map(|(index, _)| index).chain([value.len()]).collect();
                    pieces.extend(borders.windows(length + 1).map(|window| &value[window[0]..window[length]]));
                }
                self.equal.extend(pieces.into_iter().map(probe));
            }
        }
    }
}
