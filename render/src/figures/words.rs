//! Phrases that several pictures share.

use breakeven_engine::answer::Step;
use breakeven_engine::sweep::{Grid, SweepRequest};
use breakeven_engine::{Level, Objective, Plan, Problem};
use indexmap::IndexMap;

use crate::canvas::{Quantity, rounded};

/// What a picture is of.
#[derive(Clone, Default)]
pub struct Subject<'a> {
    /// The process's name, or nothing where the page says it already.
    pub process: &'a str,
    /// The point of the question.
    pub at: IndexMap<String, f64>,
    pub objective: Objective,
    /// The sweep's `reduce`.
    pub reduce: Option<f64>,
    /// The names of the model's systems.
    pub systems: Vec<String>,
}

impl<'a> Subject<'a> {
    pub fn new(problem: &Problem<'a>, sweep: &SweepRequest) -> Self {
        Self {
            process: problem.process().name(),
            at: problem.at(),
            objective: problem.question().objective,
            reduce: sweep.reduce,
            systems: problem.model().file().systems.keys().cloned().collect(),
        }
    }

    /// `enrich-orders: the fastest plan`, or `The fastest plan`.
    pub fn title(&self, topic: &str) -> String {
        match self.process {
            "" => capitalized(topic),
            process => format!("{}: {topic}", clipped(process)),
        }
    }

    /// A sentence with the values of the parameters that are on no axis, or nothing.
    pub fn fixed(&self, axes: &[&str]) -> String {
        match values(self.at.iter().filter(|(name, _)| !axes.contains(&name.as_str()))) {
            values if values.is_empty() => values,
            values => format!("At {values}. "),
        }
    }

    /// What a grid holds fixed, and how far it was reduced.
    pub fn slice(&self, grid: &Grid) -> String {
        let fixed = self.fixed(&[&grid.x.parameter, &grid.y.parameter]);
        match self.reduce.filter(|&reduce| reduce > 0.0) {
            Some(reduce) => format!("{fixed}Reduced: no cell costs over {} more than its best. ", percent(reduce)),
            None => fixed,
        }
    }

    pub fn best(&self) -> &'static str {
        match self.objective {
            Objective::Time => "fastest",
            Objective::Money => "cheapest",
        }
    }

    pub fn cost(&self) -> &'static str {
        cost(self.objective)
    }

    pub fn quantity(&self) -> Quantity {
        Quantity::of(self.objective)
    }
}

pub fn cost(objective: Objective) -> &'static str {
    match objective {
        Objective::Time => "time",
        Objective::Money => "price",
    }
}

/// A name short enough to leave room for the words around it.
pub fn clipped(name: &str) -> String {
    match name.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.to_owned(),
    }
}

pub fn capitalized(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

pub fn percent(share: f64) -> String {
    Quantity::Percent.show(share)
}

pub fn time(milliseconds: f64) -> String {
    Quantity::Time.show(milliseconds)
}

pub fn plain(value: f64) -> String {
    Quantity::Plain.show(value)
}

/// A parameter's value: whole if a person may have typed it, and else to four digits.
pub fn given(value: f64) -> String {
    Quantity::Plain.show_to(value, if rounded(value, 9) == rounded(value, 13) { 9 } else { 4 })
}

/// `orders = 100k, recent = 0.1`.
pub fn values<'a>(at: impl IntoIterator<Item = (&'a String, &'a f64)>) -> String {
    let value = |(name, &value): (&String, &f64)| format!("{} = {}", clipped(name), given(value));
    at.into_iter().map(value).collect::<Vec<_>>().join(", ")
}

/// What wins at a level.
pub fn choices(level: Level) -> &'static str {
    match level {
        Level::Plan => "plan",
        Level::System => "systems",
        Level::Type => "types of system",
    }
}

pub fn systems(plan: &Plan) -> String {
    plan.systems.join(" + ")
}

/// A plan's time with its interval and its price, as far as it has them.
pub fn costs(plan: &Plan) -> String {
    let interval = plan.interval_ms.map(|interval| format!(" (90%: {})", time_range(interval)));
    let money = plan.money.map(|money| format!(", price {}", plain(money)));
    format!("{}{}{}", time(plan.time_ms), interval.unwrap_or_default(), money.unwrap_or_default())
}

pub fn time_range([least, most]: [f64; 2]) -> String {
    format!("{} to {}", time(least), time(most))
}

/// `polars`, or `polars (hash)`.
pub fn placement(step: &Step) -> String {
    match &step.variant {
        Some(variant) => format!("{} ({variant})", step.system),
        None => step.system.clone(),
    }
}

/// A region's label as its systems and what sets its plan apart. A system's name may hold a colon too.
pub fn split_label<'a>(label: &'a str, level: Level, systems: &[String]) -> (&'a str, &'a str) {
    let mut splits = label.match_indices(": ").map(|(at, colon)| (&label[..at], &label[at + colon.len()..]));
    let follows_name = |(head, _): &(&str, &str)| systems.iter().any(|name| head.ends_with(name));
    splits.find(follows_name).filter(|_| level == Level::Plan).unwrap_or((label, ""))
}
