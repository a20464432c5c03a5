//! Names for operators and processes that come out the same whichever engine ran the query.

use std::collections::{BTreeSet, HashMap};

use crate::meaning::Operator;
use crate::native::NativeRun;

const MAX_SLUG_CHARACTERS: usize = 60;

/// `text` as lower-case words joined by underscores.
pub(crate) fn slug(text: &str) -> String {
    let words: Vec<&str> =
        text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() {
        "unnamed".into()
    } else {
        words.join("_").to_lowercase().chars().take(MAX_SLUG_CHARACTERS).collect()
    }
}

/// Hands out each name once, and numbers its repeats.
#[derive(Default)]
pub(crate) struct UniqueNames(HashMap<String, usize>);

impl UniqueNames {
    pub fn take(&mut self, wanted: String) -> String {
        let mut name = wanted.clone();
        while self.0.contains_key(&name) {
            let repeats = self.0.entry(wanted.clone()).or_insert(1);
            *repeats += 1;
            name = format!("{wanted}_{repeats}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}

/// An id for each operator, from what it does and the tables that it does it to.
pub(crate) fn operator_ids(run: &NativeRun, operators: &[Operator]) -> Vec<String> {
    let mut unique = UniqueNames::default();
    // Up to three of the tables behind each operator: a name lists two at most.
    let mut tables: Vec<BTreeSet<String>> = Vec::with_capacity(operators.len());
    let mut ids = Vec::with_capacity(operators.len());
    for operator in operators {
        let main = &run.operators[operator.main];
        let subject = main.subject.as_deref().map(slug).filter(|_| operator.target.is_endpoint());
        let inherited = operator.inputs.iter().flat_map(|&input| tables[input].iter().cloned());
        let behind: BTreeSet<String> = subject.clone().into_iter().chain(inherited).take(3).collect();
        let listed = Vec::from_iter(behind.iter().map(String::as_str)).join("_");
        let wanted = match (operator.target.kind.as_str(), subject, behind.len()) {
            _ if main.record.is_some() => slug(&main.name),
            (_, Some(subject), _) if operator.inputs.is_empty() => format!("read_{subject}"),
            (_, Some(subject), _) => format!("write_{subject}"),
            ("invoke", ..) => operator.target.variant.as_deref().map_or("invoke".into(), slug),
            ("selection", _, 1) => format!("filter_{listed}"),
            ("join", _, 1 | 2) => format!("join_{listed}"),
            ("selection", ..) => "filter".into(),
            ("groupby", ..) => "group".into(),
            ("orderby", ..) => "sort".into(),
            ("setoperation", ..) => "combine".into(),
            (kind, ..) => kind.into(),
        };
        ids.push(unique.take(wanted));
        tables.push(behind);
    }
    ids
}

/// A name that runs share if they have the same operators on the same tables, such as `orders-3f9a1c`.
pub(crate) fn process_name(ids: &[String]) -> String {
    let mut sorted: Vec<&str> = ids.iter().map(String::as_str).collect();
    sorted.sort_unstable();
    let table = sorted.iter().find_map(|id| id.strip_prefix("read_")).unwrap_or("query");
    format!("{table}-{:06x}", xxhash_rust::xxh3::xxh3_64(sorted.join(" ").as_bytes()) >> 40)
}
