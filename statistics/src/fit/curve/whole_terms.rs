//! The formulas that may explain a whole run's time: the rows that flow through its operators.

use breakeven_engine::model::Term;
use breakeven_engine::process::{Base, Expression, Formula, OperatorFile};
use breakeven_engine::{Kind, Process};
use indexmap::{IndexMap, IndexSet};

use super::{Candidate, FREE, PLAIN, POINTS_FOR_CURVES, POINTS_FOR_SIZES, Part, Point, STEEP, Terms, bends, distinct};

/// Longer formulas would make the model file unreadable, and more would leave too few runs for each.
const LONGEST_FORMULA: usize = 160;
const MOST_FORMULAS: usize = 16;

#[derive(Clone, Debug)]
pub(in crate::fit) struct WholeTerms {
    parameters: Vec<String>,
    /// The rows of the sources, of the later operators, and those that the joins could compare.
    sources: Vec<String>,
    flows: Vec<String>,
    products: Vec<String>,
}

impl WholeTerms {
    pub fn of(process: &Process) -> Self {
        let operators = &process.file().operators;
        let mut rows: IndexMap<&str, String> = IndexMap::new();
        let (mut sources, mut flows, mut products) = (IndexSet::new(), IndexSet::new(), IndexSet::new());
        // Operators may be listed in any order, so each pass takes those whose inputs are done.
        loop {
            let done = rows.len();
            for operator in operators {
                let inputs: Option<Vec<String>> =
                    operator.inputs.iter().map(|id| rows.get(id.as_str()).cloned()).collect();
                let Some(inputs) = inputs.filter(|_| !rows.contains_key(operator.id.as_str())) else { continue };
                let formula = output_rows(operator, &inputs);
                if formula.len() <= LONGEST_FORMULA {
                    if inputs.is_empty() { &mut sources } else { &mut flows }.insert(formula.clone());
                    products.extend((operator.kind == Kind::Join).then(|| product(&inputs)));
                    rows.insert(&operator.id, formula);
                }
            }
            if rows.len() == done {
                break;
            }
        }
        // A parameter may also count rounds or set a width.
        let parameters: Vec<String> = process.parameters().keys().cloned().collect();
        let repeats =
            operators.iter().flat_map(|operator| [&operator.count, &operator.width, &operator.adds_width]).flatten();
        let repeated = repeats.flat_map(|factor| sources.iter().map(|rows| product(&[rows.clone(), text(factor)])));
        flows.extend(repeated.chain(parameters.iter().cloned()).collect::<Vec<_>>());
        let varying = |formulas: IndexSet<String>| {
            let uses = |formula: &String| {
                formula
                    .split(|it: char| !it.is_alphanumeric() && it != '_')
                    .any(|word| parameters.iter().any(|it| it == word))
            };
            formulas.into_iter().filter(uses).take(MOST_FORMULAS).collect()
        };
        Self { sources: varying(sources), flows: varying(flows), products: varying(products), parameters }
    }

    fn candidate(&self, formulas: &[String], price: f64) -> Candidate {
        let names: Vec<&str> = self.parameters.iter().map(String::as_str).collect();
        let part = |formula: &String| Some(Part::Formula(formula.clone(), Expression::parse(formula, &names).ok()?));
        Candidate { parts: formulas.iter().filter_map(part).collect(), price }
    }
}

impl Terms for WholeTerms {
    fn candidates(&self, points: &[Point]) -> Vec<Candidate> {
        let one = |formula: String, price: f64| self.candidate(&[formula], price);
        let mut candidates = vec![self.candidate(&self.sources, FREE), Candidate::free(Term::fixed())];
        let points_apart = distinct(points);
        if points_apart >= POINTS_FOR_SIZES || self.sources.is_empty() {
            candidates.extend(self.sources.iter().chain(&self.flows).map(|rows| one(rows.clone(), PLAIN)));
        }
        if points_apart >= POINTS_FOR_CURVES {
            for rows in &self.sources {
                candidates.extend(["sqrt", "nlogn"].map(|curve| one(format!("{curve}({rows})"), PLAIN)));
            }
            candidates.extend(self.products.iter().map(|pairs| one(pairs.clone(), STEEP)));
        }
        for rows in self.sources.iter().take(3) {
            let sizes = bends(one(rows.clone(), FREE).values(points));
            candidates.extend(sizes.into_iter().map(|size| one(format!("max(0, {rows} - {size})"), PLAIN)));
        }
        candidates
    }
}

fn text(formula: &Formula) -> String {
    match formula {
        Formula::Number(number) => number.to_string(),
        Formula::Text(text) => text.trim().to_owned(),
    }
}

fn product(factors: &[String]) -> String {
    let bracketed =
        |factor: &String| if factor.contains(['+', '-', '/']) { format!("({factor})") } else { factor.clone() };
    factors.iter().map(bracketed).collect::<Vec<_>>().join(" * ")
}

/// An operator's output rows as a formula. It only proposes a term, so the fine points of control flow are left out.
fn output_rows(operator: &OperatorFile, inputs: &[String]) -> String {
    let (None, Some(first)) = (&operator.rows, inputs.first()) else {
        return operator.rows.as_ref().map_or_else(|| "1".to_owned(), text);
    };
    let usual = match operator.kind {
        Kind::Join => Base::Larger,
        Kind::SetOperation => Base::Sum,
        _ => Base::Left,
    };
    let base = match operator.of.unwrap_or(usual) {
        Base::Left => first.clone(),
        Base::Right => inputs.get(1).unwrap_or(first).clone(),
        Base::Larger => inputs[1..].iter().fold(first.clone(), |larger, next| format!("max({larger}, {next})")),
        Base::Sum => inputs.join(" + "),
        Base::Product => product(inputs),
    };
    match &operator.selectivity {
        // A constant factor is the coefficient's business.
        Some(selectivity @ Formula::Text(_)) => product(&[base, text(selectivity)]),
        _ => base,
    }
}
