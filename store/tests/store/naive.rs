//! Random catalogs and rules, and the plainest way to evaluate them: every binding, in memory.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

const CLASSES: [&str; 3] = ["x:A", "x:B", "y:A"];
const LITERAL_PROPERTIES: [&str; 3] = ["x:size", "y:size", "x:name"];
const LINK_PROPERTIES: [&str; 2] = ["x:next", "x:part"];
const LITERALS: [&str; 9] = ["-1", "1", "1.0", "2", "10", "300", "a", "ab", "b"];
const TYPE: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type";
const SUBCLASS_OF: &str = "http://www.w3.org/2000/01/rdf-schema#subClassOf";

/// A subject, a predicate and a value, which is a link if it has a colon.
pub type Triple = (String, &'static str, String);

fn pick(random: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[random.usize(..choices.len())]
}

fn resource(random: &mut Rng) -> String {
    format!("r:{}", random.usize(..7))
}

pub fn random_triple(random: &mut Rng) -> Triple {
    match random.usize(..20) {
        0 => (pick(random, &CLASSES).into(), SUBCLASS_OF, pick(random, &CLASSES).into()),
        1..6 => (resource(random), TYPE, pick(random, &CLASSES).into()),
        6..11 => (resource(random), pick(random, &LINK_PROPERTIES), resource(random)),
        _ => (resource(random), pick(random, &LITERAL_PROPERTIES), pick(random, &LITERALS).into()),
    }
}

pub fn turtle(triples: &[Triple]) -> String {
    let object = |value: &str| if value.contains(':') { format!("<{value}>") } else { format!("'{value}'") };
    triples.iter().fold("# Random.\n".to_owned(), |text, (subject, predicate, value)| {
        text + &format!("<{subject}> <{predicate}> {} .\n", object(value))
    })
}

enum Operand {
    Constant(String),
    Path(usize, Vec<&'static str>),
}

enum Condition {
    Compare(Operand, &'static str, Operand),
    Both(Box<Condition>, &'static str, Box<Condition>),
}

pub struct NaiveRule {
    classes: Vec<&'static str>,
    registered: usize,
    condition: Condition,
}

/// A full name or, more often, its local part.
fn name(random: &mut Rng, choices: &[&'static str]) -> &'static str {
    let full = pick(random, choices);
    if random.usize(..3) == 0 { full } else { &full[2..] }
}

fn fits(name: &str, full: &str) -> bool {
    name == full || name == &full[2..]
}

impl Operand {
    fn path(random: &mut Rng, variables: usize, to_literal: bool) -> Self {
        let links = random.usize(..6).saturating_sub(if to_literal { 3 } else { 2 });
        let mut steps: Vec<_> = (0..links).map(|_| name(random, &LINK_PROPERTIES)).collect();
        steps.extend(to_literal.then(|| name(random, &LITERAL_PROPERTIES)));
        Self::Path(random.usize(..variables), steps)
    }

    fn text(&self) -> String {
        match self {
            Self::Constant(text) => format!("'{text}'"),
            Self::Path(variable, steps) => {
                steps.iter().fold(format!("v{variable}"), |path, step| format!("{path}.<{step}>"))
            }
        }
    }

    fn values<'a>(&'a self, triples: &'a [Triple], binding: &[&'a str]) -> Vec<&'a str> {
        match self {
            Self::Constant(text) => vec![text],
            Self::Path(variable, steps) => steps.iter().fold(vec![binding[*variable]], |subjects, step| {
                let found = triples
                    .iter()
                    .filter(|(subject, predicate, _)| subjects.contains(&&**subject) && fits(step, predicate));
                found.map(|(.., value)| &**value).collect()
            }),
        }
    }
}

impl Condition {
    fn random(random: &mut Rng, variables: usize, depth: usize) -> Self {
        if depth > 0 && random.usize(..3) > 0 {
            let [left, right] = [(); 2].map(|()| Box::new(Self::random(random, variables, depth - 1)));
            return Self::Both(left, pick(random, &["and", "and", "or"]), right);
        }
        let to_literal = random.usize(..4) > 0;
        let left = Operand::path(random, variables, to_literal);
        let right = match random.usize(..6) < variables {
            true => Operand::path(random, variables, to_literal),
            false => Operand::Constant(if to_literal { pick(random, &LITERALS).into() } else { resource(random) }),
        };
        if let (Operand::Path(variable, steps), 0) = (&left, random.usize(..8)) {
            let bound = |operator, random: &mut Rng| {
                let constant = Operand::Constant(pick(random, &LITERALS[..6]).into());
                Box::new(Self::Compare(Operand::Path(*variable, steps.clone()), operator, constant))
            };
            return Self::Both(bound(">=", random), "and", bound("<=", random));
        }
        Self::Compare(left, pick(random, &["=", "=", "=", "!=", "<", "<=", ">", ">=", "contains"]), right)
    }

    fn text(&self) -> String {
        match self {
            Self::Compare(left, operator, right) => format!("{} {operator} {}", left.text(), right.text()),
            Self::Both(left, word, right) => format!("({} {word} {})", left.text(), right.text()),
        }
    }

    fn holds(&self, triples: &[Triple], binding: &[&str]) -> bool {
        match self {
            Self::Both(left, "and", right) => left.holds(triples, binding) && right.holds(triples, binding),
            Self::Both(left, _, right) => left.holds(triples, binding) || right.holds(triples, binding),
            Self::Compare(left, operator, right) => {
                let rights = right.values(triples, binding);
                left.values(triples, binding)
                    .iter()
                    .any(|left| rights.iter().any(|right| compare(left, operator, right)))
            }
        }
    }
}

fn compare(left: &str, operator: &str, right: &str) -> bool {
    use std::cmp::Ordering::{Equal, Greater, Less};
    let order = match (left.parse::<f64>(), right.parse::<f64>()) {
        (Ok(left), Ok(right)) => left.partial_cmp(&right),
        (Err(_), Err(_)) => Some(left.cmp(right)),
        _ => None,
    };
    match operator {
        "contains" => left.contains(right),
        "!=" => order != Some(Equal),
        _ => matches!(
            (operator, order),
            ("=" | "<=" | ">=", Some(Equal)) | ("<" | "<=", Some(Less)) | (">" | ">=", Some(Greater))
        ),
    }
}

impl NaiveRule {
    pub fn random(random: &mut Rng) -> Self {
        let variables = [1, 1, 1, 2, 2, 3][random.usize(..6)];
        let classes =
            (0..variables).map(|_| if random.usize(..4) == 0 { "Resource" } else { name(random, &CLASSES) }).collect();
        Self { classes, registered: random.usize(..variables), condition: Condition::random(random, variables, 2) }
    }

    pub fn text(&self) -> String {
        let declarations: Vec<_> =
            self.classes.iter().enumerate().map(|(index, class)| format!("<{class}> v{index}")).collect();
        format!("search {} register v{} where {}", declarations.join(", "), self.registered, self.condition.text())
    }

    pub fn search(&self, triples: &[Triple]) -> BTreeSet<String> {
        let mut bindings = vec![Vec::new()];
        for class in &self.classes {
            let has_class = |subject: &&str| {
                let stated = triples.iter().filter(|triple| triple.0 == *subject && triple.1 == TYPE);
                let classes = closure(triples, stated.map(|triple| triple.2.clone()).collect(), Some(SUBCLASS_OF));
                *class == "Resource" || classes.iter().any(|full| fits(class, full))
            };
            let instances: BTreeSet<&str> = triples.iter().map(|triple| &*triple.0).filter(has_class).collect();
            bindings = bindings
                .iter()
                .flat_map(|bound| instances.iter().map(move |id| [&bound[..], &[*id]].concat()))
                .collect();
        }
        let holding = bindings.iter().filter(|binding| self.condition.holds(triples, binding));
        holding.map(|binding| binding[self.registered].to_owned()).collect()
    }
}

/// Adds all that links lead to, by one predicate or by any.
pub fn closure(triples: &[Triple], mut ids: BTreeSet<String>, predicate: Option<&str>) -> BTreeSet<String> {
    let follows = |triple: &&Triple| triple.2.contains(':') && predicate.is_none_or(|only| only == triple.1);
    while let Some(link) = triples.iter().filter(follows).find(|link| ids.contains(&link.0) && !ids.contains(&link.2)) {
        ids.insert(link.2.clone());
    }
    ids
}

pub fn merged(documents: &BTreeMap<String, Vec<Triple>>) -> Vec<Triple> {
    documents.values().flatten().cloned().collect()
}
