//! The parsers' messages, in the words of a file's author.

use crate::error::{Code, Error, suggestion};

pub(super) fn without_position(message: &str) -> &str {
    message.rsplit_once(" at line ").map_or(message, |(cause, _)| cause)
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
