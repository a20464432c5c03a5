//! The filter through its public interface.

mod agreement;
mod declarations;
mod examples;
mod json;
mod language;
mod measure;
mod numbers;
mod order;
mod size;

use breakeven_filter::{Algorithm, Filter, Options};

fn options(algorithm: Algorithm) -> Options {
    Options { algorithm, ..Options::default() }
}

fn names(filter: &Filter, json: &str) -> Vec<String> {
    filter.matcher().match_json(json).unwrap().names().map(str::to_owned).collect()
}

/// The matches of an event, which every algorithm must agree on.
#[track_caller]
fn matches(document: &str, json: &str) -> Vec<String> {
    let [scan, tree, index] = Algorithm::ALL.map(|each| names(&Filter::parse(document, options(each)).unwrap(), json));
    assert_eq!((&tree, &index), (&scan, &scan));
    scan
}

#[track_caller]
fn holds(predicates: &str, json: &str) -> bool {
    !matches(&serde_json::json!({"profiles": {"P": predicates}}).to_string(), json).is_empty()
}

#[track_caller]
fn refusal(document: &str) -> String {
    Filter::parse(document, Options::default()).unwrap_err().to_string()
}
