//! Finding plans in what people save: bare JSON, psql's tables, CSV, and the three kinds of server log.

use breakeven_engine::Error;
use serde_json::value::RawValue;

use crate::engines::json::{MAX_NUMBER, Object, check_nesting, line_of, syntax_error, without_frame};

/// Takes an object with a `Plan`, the duration that the log gives for it, and a way to learn its line.
pub(super) type Visit<'v> = dyn FnMut(&Object, Option<f64>, &dyn Fn() -> u64) -> Result<(), Error> + 'v;

/// The keys with which an explained query can begin; `jsonb` and some clients reorder them.
const FIRST_KEYS: [&str; 10] = [
    "Plan",
    "Query Text",
    "Query Identifier",
    "Planning",
    "Planning Time",
    "Execution Time",
    "Triggers",
    "JIT",
    "Settings",
    "Serialization",
];

pub(super) fn plans(text: &str, visit: &mut Visit) -> Result<(), Error> {
    let first_mention = text.find("Node Type\"").or_else(|| text.find("Node Type\\"));
    let text = match first_mention.map(|position| &text[position + "Node Type".len()..]) {
        Some(after) if after.starts_with("\"\"") => without_frame(&text.replace("\"\"", "\"")),
        Some(after) if after.starts_with('\\') => return quoted(text, visit),
        _ => without_frame(text),
    };
    bare(&text, visit)
}

/// Plans inside JSON strings: `jsonlog`, and the exports of hosted services.
fn quoted(text: &str, visit: &mut Visit) -> Result<(), Error> {
    let mut rest = text;
    while let Some(found) = rest.find("Node Type\\") {
        let opens = |&position: &usize| !rest[..position].ends_with('\\');
        let Some(start) = rest[..found].rmatch_indices('"').map(|(position, _)| position).find(opens) else { break };
        let line = || line_of(text, &rest[start..]);
        let mut strings = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<String>();
        let Some(string) = strings.next() else { break };
        let string = string.map_err(|error| syntax_error(&error, line()))?;
        bare(&string, &mut |plan, logged_ms, _| visit(plan, logged_ms, &line))
            .map_err(|error| error.on_line(line()))?;
        rest = &rest[start + strings.byte_offset()..];
    }
    Ok(())
}

fn bare(text: &str, visit: &mut Visit) -> Result<(), Error> {
    let mut position = 0;
    while let Some(found) = text[position..].find('{') {
        let (before, rest) = (&text[position..position + found], &text[position + found..]);
        position += found + 1;
        let first_key = rest[1..].trim_start().strip_prefix('"').and_then(|key| key.split('"').next());
        if !first_key.is_some_and(|key| FIRST_KEYS.contains(&key)) {
            continue;
        }
        let line = || line_of(text, rest);
        let Some(value) = serde_json::Deserializer::from_str(rest).into_iter::<&RawValue>().next() else { break };
        let value = value.map_err(|error| syntax_error(&error, line()))?;
        position += value.get().len() - 1;
        check_nesting(value.get()).map_err(|error| error.on_line(line()))?;
        for explained in Object::all_in(value).unwrap_or_default().iter().filter(|object| object.has("Plan")) {
            visit(explained, logged_duration(before), &line).map_err(|error| error.on_line(line()))?;
        }
    }
    Ok(())
}

/// The 12.3 of `LOG:  duration: 12.3 ms  plan:`.
fn logged_duration(before: &str) -> Option<f64> {
    let before = before.trim_end().strip_suffix("plan:")?.trim_end().strip_suffix("ms")?.trim_end();
    before.rsplit(' ').next()?.parse().ok().filter(|duration| (0.0..=MAX_NUMBER).contains(duration))
}
