//! A process file from one run, with the cardinalities that were seen as its parameters' defaults.

use std::collections::HashMap;

use breakeven_engine::Error;
use breakeven_engine::process::MAX_OPERATORS;

use crate::import::Run;
use crate::meaning::Operator;
use crate::names::UniqueNames;
use crate::{Engine, Options};

const ASSUMED_WIDTH: f64 = 100.0;
/// A grouping that keeps less than this share has a fixed set of keys, as a rule; a weaker one grows with its input.
const FIXED_GROUPS_BELOW: f64 = 0.1;
/// Beyond this many, a product of parameters is no help to the reader.
const MAX_FACTORS: usize = 6;

#[derive(Clone)]
struct Parameter {
    name: String,
    value: f64,
}

/// How an operator's rows come about: a table's or a grouping's size, times shares.
#[derive(Clone, Default)]
struct Size {
    rows: f64,
    /// The size, then the shares. Empty if there are too many to write out.
    factors: Vec<Parameter>,
    /// The shares that come from filters, which thin out whatever is joined with these rows.
    filters: Vec<Parameter>,
}

impl Size {
    fn unfiltered(&self) -> f64 {
        self.rows / value(&self.filters).max(f64::MIN_POSITIVE)
    }

    fn times(&self, rows: f64, shares: &[Parameter], filters: &[Parameter]) -> Self {
        let writable = !self.factors.is_empty() && self.factors.len() + shares.len() <= MAX_FACTORS;
        let factors = if writable { [&self.factors, shares].concat() } else { Vec::new() };
        Self { rows, factors, filters: self.filters.iter().chain(filters).take(MAX_FACTORS).cloned().collect() }
    }
}

fn value(factors: &[Parameter]) -> f64 {
    factors.iter().map(|factor| factor.value).product()
}

fn product(factors: &[Parameter]) -> String {
    Vec::from_iter(factors.iter().map(|factor| factor.name.as_str())).join(" * ")
}

#[derive(Default)]
struct Draft {
    /// Sizes come first, so that they are the first choice for a diagram's axes.
    table_sizes: Vec<(f64, String)>,
    shares: Vec<String>,
    other_sizes: Vec<String>,
    names: UniqueNames,
    /// By table and rows, so that a table that is read twice has one size.
    tables: HashMap<(String, u64), Parameter>,
}

pub(crate) fn write(run: &Run, options: &Options, engine: Engine) -> Result<String, Error> {
    let flow = data_flow(run);
    if flow.len() > MAX_OPERATORS {
        let cause = format!("the slowest run has {} operators, and a process may have {MAX_OPERATORS}", flow.len());
        return Err(Error::too_large(cause));
    }
    let mut draft = Draft::default();
    let mut sizes = vec![Size::default(); run.operators.len()];
    let mut lines = String::new();
    for (position, inputs) in flow {
        let (operator, id) = (&run.operators[position], &run.ids[position]);
        let target = &operator.target;
        let mut fields = vec![format!("id: {}", quoted(id)), format!("kind: {}", target.kind)];
        if target.is_endpoint() || inputs.is_empty() {
            fields.extend(target.variant.iter().map(|variant| format!("variant: {}", quoted(variant))));
            fields.push(format!("systems: [{}]", quoted(run.system(operator, options, engine))));
        }
        // A subquery's result is an input too, or it could be computed elsewhere and arrive for free.
        let names = Vec::from_iter(inputs.iter().chain(&operator.subqueries).map(|&input| quoted(&run.ids[input])));
        if !names.is_empty() {
            fields.push(format!("inputs: [{}]", names.join(", ")));
        }

        let mut remarks = Vec::new();
        let received: Vec<&Size> = inputs.iter().map(|&input| &sizes[input]).collect();
        let (size, cardinality) = if inputs.is_empty() {
            // The next operator of the same scan knows a lower bound.
            let at_least = run
                .operators
                .get(position + 1)
                .filter(|next| next.main == operator.main)
                .and_then(|next| next.output.rows);
            remarks.extend(operator.output.rows.is_none().then_some("rows not measured"));
            draft.source(
                id,
                run.native.operators[operator.main].subject.as_deref(),
                operator.output.rows.or(at_least).unwrap_or(1.0),
            )
        } else {
            draft.step(operator, id, &received, run.native.operators[operator.main].keeps_unmatched)
        };
        fields.extend(cardinality);
        let inherited =
            inputs.first().filter(|_| target.kind != "join").and_then(|&input| run.operators[input].output.width);
        match operator.output.width {
            Some(width) if Some(width) != inherited => fields.push(format!("width: {}", width.round().max(1.0))),
            None if inputs.is_empty() => {
                fields.push(format!("width: {ASSUMED_WIDTH}"));
                remarks.push("width not measured");
            }
            _ => {}
        }
        let remarks = if remarks.is_empty() { String::new() } else { format!("  # {}", remarks.join("; ")) };
        lines += &format!("  - {{{}}}{remarks}\n", fields.join(", "));
        sizes[position] = size;
    }

    draft.table_sizes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let parameters = draft.table_sizes.into_iter().map(|(_, line)| line).chain(draft.shares).chain(draft.other_sizes);
    let text = format!(
        "# The defaults are what one run measured; the ranges are guesses.\n\
         # `systems` ties each source and sink to where its data lives: add any other system that can reach it.\n\
         name: {}\nparameters:\n{}operators:\n{lines}",
        quoted(run.process.as_deref().unwrap_or("draft")),
        parameters.collect::<String>(),
    );
    breakeven_engine::Process::parse(&text)?;
    Ok(first_line(&text) + &text)
}

/// Whether a process file is still as it was drafted, so that replacing it loses nobody's work.
pub fn is_unedited_draft(text: &str) -> bool {
    text.split_once('\n').is_some_and(|(_, rest)| text.starts_with(&first_line(rest)))
}

fn first_line(rest: &str) -> String {
    format!("# Draft {:08x}, from `breakeven import`.\n", xxhash_rust::xxh3::xxh3_64(rest.as_bytes()) >> 32)
}

/// The operators of the process, each with its inputs.
fn data_flow(run: &Run) -> Vec<(usize, Vec<usize>)> {
    let is_step = |(_, operator): &(usize, &Operator)| !matches!(operator.target.kind.as_str(), "transfer" | "startup");
    let steps = run.operators.iter().enumerate().filter(is_step);
    if run.native.operators.iter().all(|operator| operator.record.is_none()) {
        return steps.map(|(position, operator)| (position, operator.inputs.clone())).collect();
    }
    // Spans have only an order. One that brings rows in starts a branch, and a join ends the last two.
    let mut unread: Vec<usize> = Vec::new();
    let wire = |(position, operator): (usize, &Operator)| {
        let is_source =
            operator.target.is_endpoint() && operator.received[0].rows.is_none() && operator.output.rows.is_some();
        let wanted = if is_source { 0 } else { 1 + usize::from(operator.target.combines()) };
        let inputs = unread.split_off(unread.len().saturating_sub(wanted));
        unread.push(position);
        (position, inputs)
    };
    steps.map(wire).collect()
}

impl Draft {
    fn source(&mut self, id: &str, table: Option<&str>, rows: f64) -> (Size, Vec<String>) {
        let key = (table.unwrap_or(id).to_owned(), rows.to_bits());
        let parameter = self.tables.get(&key).cloned().unwrap_or_else(|| {
            let (parameter, line) = self.size(id.strip_prefix("read_").unwrap_or(id), rows);
            self.table_sizes.push((rows, line));
            self.tables.insert(key, parameter.clone());
            parameter
        });
        let field = format!("rows: {}", parameter.name);
        (Size { rows: parameter.value, factors: vec![parameter], filters: Vec::new() }, vec![field])
    }

    fn step(&mut self, operator: &Operator, id: &str, inputs: &[&Size], keeps_unmatched: bool) -> (Size, Vec<String>) {
        let (kind, first) = (operator.target.kind.as_str(), inputs[0]);
        let rows_in = if kind == "setoperation" { inputs.iter().map(|input| input.rows).sum() } else { first.rows };
        let rows = operator.output.rows.unwrap_or(rows_in);
        match (kind, inputs) {
            ("join", &[left, right]) => {
                // The larger table sets the scale, and the other's filters decide how many of its rows find a match.
                let (side, main, other) =
                    if right.unfiltered() > left.unfiltered() { ("right", right, left) } else { ("left", left, right) };
                let thinning = if keeps_unmatched || value(&other.filters) < 1e-12 { &[][..] } else { &other.filters };
                let shares = [&[self.share(id, rows, main.rows * value(thinning))][..], thinning].concat();
                (
                    main.times(rows, &shares, thinning),
                    vec![format!("selectivity: {}", product(&shares)), format!("of: {side}")],
                )
            }
            _ if operator.target.is_endpoint() && rows == 0.0 => (Size::default(), vec!["rows: 0".into()]),
            ("groupby", _) if rows == 1.0 => {
                let one = Parameter { name: "1".into(), value: 1.0 };
                (Size { rows, factors: vec![one], filters: Vec::new() }, vec!["rows: 1".into()])
            }
            ("groupby" | "orderby", _)
                if rows < rows_in * FIXED_GROUPS_BELOW || kind == "orderby" && rows < rows_in =>
            {
                let (parameter, line) = self.size(id, rows);
                self.other_sizes.push(line);
                let field = match first.factors.as_slice() {
                    [] => format!("rows: {}", parameter.name),
                    factors => format!("rows: \"min({}, {})\"", parameter.name, product(factors)),
                };
                (Size { rows, factors: vec![parameter], filters: Vec::new() }, vec![field])
            }
            ("setoperation", _) if rows == rows_in => (Size { rows, ..Default::default() }, Vec::new()),
            _ if rows == rows_in && kind != "selection" => (first.clone(), Vec::new()),
            _ => {
                let share = [self.share(id, rows, rows_in)];
                let mut size = first.times(rows, &share, if kind == "selection" { &share } else { &[] });
                if kind == "setoperation" {
                    size.factors.clear();
                }
                (size, vec![format!("selectivity: {}", share[0].name)])
            }
        }
    }

    fn size(&mut self, stem: &str, rows: f64) -> (Parameter, String) {
        let (name, value) = (self.name(stem, "rows"), rows.round().max(1.0));
        let decade = value.log10().round() as i32;
        let (min, max) = (10_f64.powi(decade - 3).max(1.0), 10_f64.powi(decade + 1));
        let line = format!("  {name}: {{min: {min}, max: {max}, scale: log, default: {value}}}\n");
        (Parameter { name, value }, line)
    }

    fn share(&mut self, stem: &str, rows: f64, of: f64) -> Parameter {
        let exact = Some(rows / of).filter(|share| share.is_finite()).unwrap_or(1.0);
        let (name, value) = (self.name(stem, "selectivity"), format!("{exact:.5e}").parse().unwrap_or(exact));
        let max = if value <= 1.0 { 1.0 } else { (2.0 * value).ceil() };
        self.shares.push(format!("  {name}: {{min: 0, max: {max}, default: {value}}}\n"));
        Parameter { name, value }
    }

    /// A name that an expression can hold.
    fn name(&mut self, stem: &str, suffix: &str) -> String {
        let stem: String = stem.chars().filter(char::is_ascii).collect();
        let prefix = if stem.starts_with(|first: char| first.is_ascii_alphabetic()) { "" } else { "table" };
        self.names.take(format!("{prefix}{stem}_{suffix}"))
    }
}

/// `text` as a YAML string: bare if it cannot be read as anything else.
fn quoted(text: &str) -> String {
    let is_word = text.starts_with(|first: char| first.is_ascii_lowercase())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
        && !["null", "true", "false", "yes", "no", "on", "off", "y", "n", "inf", "nan"]
            .contains(&text.to_ascii_lowercase().as_str());
    if is_word { text.into() } else { serde_json::Value::from(text).to_string() }
}
