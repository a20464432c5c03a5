//! Files a conjunction in the prefilter's tables, and takes it out again.

use xxhash_rust::xxh3::xxh3_64;

use super::remember;
use super::trigger::{Kind, NEEDLE_CHARACTERS};
use crate::Result;
use crate::catalog::{CLASS, MAX_NAME_BYTES};
use crate::database::{Connection, Value, values};
use crate::rules::{Conjunction, Constant, Operand, Operator, Step};

/// A triggering rule that this many others equal is probably not selective, so another is tried.
const CROWD: i64 = 4;
const MAX_CHOICES: usize = 8;

/// Makes a conjunction a dependent rule with current matches, unless it is one, and returns its id.
pub(crate) async fn register(database: &mut Connection, conjunction: &Conjunction) -> Result<i64> {
    let text = serde_json::json!(conjunction).to_string();
    let rule = id_of(&text);
    let insert = "INSERT INTO rules VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING id";
    if database.row(insert, values![rule, text]).await?.is_none() {
        return Ok(rule);
    }
    let mut paths = Vec::new();
    for comparison in &conjunction.comparisons {
        let right = if let Operand::Path(path) = &comparison.right { Some(path) } else { None };
        for steps in right.into_iter().chain([&comparison.left]).map(|path| &path.steps) {
            for (index, step) in steps.iter().enumerate() {
                paths.push(values![path_id(&steps[..=index]), path_id(&steps[..index]), &step.name, &step.predicate]);
            }
        }
    }
    database.insert_missing("paths", paths).await?;
    for variable in 0..conjunction.variables {
        if let Some(trigger) = least_crowded(database, choices(conjunction, variable)).await? {
            let Trigger { anchor, test } = trigger;
            let group = values![trigger.group(), anchor.path, anchor.key, test.path, test.kind.name(), test.span];
            database.insert_missing("trigger_groups", vec![group]).await?;
            database
                .insert("triggers", vec![values![rule, variable as i64, trigger.group(), test.key, test.number]])
                .await?;
        }
    }
    let matches = conjunction.search(database).await?;
    remember(database, rule, matches).await?;
    Ok(rule)
}

/// Removes a dependent rule if no feed holds it. Its paths stay: they are as few as the schema's properties.
pub(crate) async fn release(database: &mut Connection, rule: i64) -> Result<()> {
    let unused =
        "DELETE FROM rules WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM feed_rules WHERE rule + 0 = $1) RETURNING id";
    if database.row(unused, values![rule]).await?.is_some() {
        database.run("DELETE FROM matches WHERE rule + 0 = $1", values![rule]).await?;
        for mut row in
            database.run("DELETE FROM triggers WHERE rule = $1 RETURNING trigger_group", values![rule]).await?
        {
            let empty = "DELETE FROM trigger_groups WHERE id = $1
                         AND NOT EXISTS (SELECT 1 FROM triggers WHERE trigger_group = $1)";
            database.run(empty, values![row.integer()]).await?;
        }
    }
    Ok(())
}

/// Ids are hashes, so that equal parts of rules meet without a look-up.
fn id_of(text: &str) -> i64 {
    xxh3_64(text.as_bytes()) as i64
}

fn path_id(steps: &[Step]) -> i64 {
    steps.iter().fold(0, |parent, step| id_of(&format!("{parent}\n{}\n{}", step.name, step.predicate)))
}

/// A condition that is weaker than one or two of a rule's tests, in the form that an index answers.
#[derive(Clone, Copy, PartialEq)]
struct Test<'a> {
    kind: Kind,
    path: i64,
    key: &'a str,
    number: Option<f64>,
    span: Option<f64>,
}

#[derive(Clone, Copy)]
struct Trigger<'a> {
    /// An equality.
    anchor: Test<'a>,
    test: Test<'a>,
}

impl Trigger<'_> {
    fn group(&self) -> i64 {
        let Self { anchor, test } = self;
        id_of(&format!(
            "{} {} {} {} {}",
            anchor.path,
            test.path,
            test.kind.name(),
            test.span.unwrap_or(-1.0),
            anchor.key
        ))
    }
}

/// A variable's possible triggering rules, those that are likely to fire least often first.
fn choices(conjunction: &Conjunction, variable: usize) -> Vec<Trigger<'_>> {
    let mut tests: Vec<(u8, Test)> = Vec::new();
    for (steps, operator, constant) in conjunction.tests(variable) {
        let Some(test) = indexed(conjunction, variable, steps, operator, constant) else { continue };
        let rank = match test.kind {
            _ if steps[0].name == CLASS => 3,
            Kind::Equal => 0,
            _ if test.span.is_some() => 1,
            _ => 2,
        };
        tests.push((rank, test));
    }
    tests.sort_by_key(|(rank, _)| *rank);
    let mut pairs = Vec::new();
    for (index, (second_rank, second)) in tests.iter().enumerate() {
        for (_, first) in &tests[..index] {
            // A class pairs only with a test that has no better partner.
            match (first.kind, second.kind) {
                _ if *second_rank == 3 && tests.len() > 2 && tests[0].0 == 0 => {}
                (_, Kind::Equal) => pairs.push(Trigger { anchor: *second, test: *first }),
                (Kind::Equal, _) => pairs.push(Trigger { anchor: *first, test: *second }),
                _ => {}
            }
        }
    }
    if pairs.is_empty() {
        pairs.extend(tests.first().map(|(_, only)| Trigger { anchor: *only, test: *only }));
    }
    pairs.truncate(MAX_CHOICES);
    pairs
}

fn indexed<'a>(
    conjunction: &Conjunction,
    variable: usize,
    steps: &[Step],
    operator: Operator,
    constant: &'a Constant,
) -> Option<Test<'a>> {
    let is_upper = |operator| matches!(operator, Operator::Less | Operator::LessOrEqual);
    // Only an id can be longer than a key, and then no resource has it.
    let key = &constant.text[..constant.text.floor_char_boundary(MAX_NAME_BYTES + 32)];
    let test = |kind| Test { kind, path: path_id(steps), key, number: None, span: None };
    Some(match (operator, constant.number()) {
        (Operator::NotEqual, _) => return None,
        (Operator::Equal, _) => test(Kind::Equal),
        (Operator::Contains, _) => {
            // Rules that differ at all tend to differ at the end.
            let (start, _) = key.char_indices().rev().take(NEEDLE_CHARACTERS).last()?;
            Test { key: &key[start..], span: Some(key[start..].chars().count() as f64), ..test(Kind::Contains) }
        }
        (_, None) => test(if is_upper(operator) { Kind::TextAtMost } else { Kind::TextAtLeast }),
        (_, number) if is_upper(operator) => Test { number, ..test(Kind::AtMost) },
        (_, Some(low)) => {
            // With an upper bound too, the group says how far below a value its lower bounds need to be looked for.
            let uppers = conjunction.tests(variable).filter(|other| other.0 == steps && is_upper(other.1));
            let width = uppers.filter_map(|other| other.2.number()).reduce(f64::min).map(|high| (high - low).max(0.0));
            let span = width.map(|width| 4f64.powf((width * 1.01).log(4.0).ceil())).filter(|span| span.is_finite());
            Test { number: Some(low), span, ..test(Kind::AtLeast) }
        }
    })
}

async fn least_crowded<'a>(database: &mut Connection, choices: Vec<Trigger<'a>>) -> Result<Option<Trigger<'a>>> {
    let count = "SELECT COUNT(*) FROM (SELECT 1 FROM triggers WHERE trigger_group = $1 AND key = $2 LIMIT $3) AS equal";
    let Some((last, others)) = choices.split_last() else { return Ok(None) };
    for trigger in others.iter().chain((!others.is_empty()).then_some(last)) {
        let arguments: Vec<Value> = values![trigger.group(), trigger.test.key, CROWD];
        if database.integer(count, arguments).await? < CROWD {
            return Ok(Some(*trigger));
        }
    }
    Ok(choices.first().copied())
}
