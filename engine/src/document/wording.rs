//! The parsers' messages, in the words of a file's author.

use serde_saphyr::budget::BudgetBreach;

use super::{MAX_ALIAS_EVENTS, MAX_DEPTH};
use crate::error::{Code, Error, suggestion};

pub(super) fn without_position(message: &str) -> &str {
    message.rsplit_once(" at line ").map_or(message, |(cause, _)| cause)
}

/// The limit that a YAML document is past, if that is its fault.
pub(super) fn broken_limit(cause: &serde_saphyr::Error, message: &str) -> Option<String> {
    let too_deep = || format!("the document nests more than {MAX_DEPTH} deep");
    match cause.budget_breach() {
        Some(BudgetBreach::Depth { .. }) => Some(too_deep()),
        Some(BudgetBreach::Aliases { aliases: count } | BudgetBreach::Anchors { anchors: count }) => {
            Some(format!("the document has more than {} anchors or aliases; write some of them out", count - 1))
        }
        Some(BudgetBreach::Documents { .. }) => Some("the file has many documents; give one".to_owned()),
        Some(_) => Some(format!("its aliases expand to more than {MAX_ALIAS_EVENTS} nodes, or to too much text")),
        None => message.starts_with("recursion limit").then(too_deep),
    }
}

/// How the YAML reader's messages start, and what they mean to the author of a file.
const PLAINER: [(&str, &str); 4] = [
    ("cannot deserialize null", "this field has no value; give it one, or leave the field out"),
    ("invalid floating point", "expected a number such as 2500 or 0.25, without quotation marks or a unit"),
    ("expected mapping start", "expected fields, each written as `name: value` with a plain space after the colon"),
    ("expected sequence start", "expected a list, such as [a, b]"),
];

/// Turns serde's wording into a code and, for a misspelt name, a repair.
pub(super) fn explain(message: &str, path: &serde_path_to_error::Path) -> Error {
    let misspelt = |prefix: &str| {
        let (name, expected) = message.strip_prefix(prefix)?.split_once("`, ")?;
        let known = expected.split([',', ' ', '`']).filter(|word| !["", "expected", "one", "or"].contains(word));
        let skipped = usize::from(expected.starts_with("expected one of"));
        Some((name, suggestion(name, known.skip(skipped))))
    };
    let error = if let Some((name, repair)) = misspelt("unknown field `") {
        Error::new(Code::UnknownField, format!("unknown field `{name}`; {repair}"))
    } else if let Some((name, repair)) = misspelt("unknown variant `") {
        Error::new(Code::UnknownName, format!("unknown value `{name}`; {repair}"))
    } else {
        Error::invalid(
            PLAINER.iter().find(|wording| message.starts_with(wording.0)).map_or(message, |wording| wording.1),
        )
    };
    match path.to_string().trim_end_matches(['?', '.']) {
        "" => error,
        path => error.at(path),
    }
}
