//! `breakeven ask`, and plans in words.

use std::path::PathBuf;

use breakeven_engine::answer::{Direction, Event, Forecast, Step, Work};
use breakeven_engine::{Answer, Cancel, Level, Plan};
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::json;

use super::files;
use super::print::{Printer, number, percent, section, table, time};
use super::request::{Asking, as_map, named_number};
use crate::error::Result;
use crate::operations::question::WhatIf;

/// Find the best plan at one point, the runners-up and the break-evens
#[derive(clap::Args)]
pub struct Ask {
    /// Also save the answer as JSON, for `check --deployed` or `--plan`
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    asking: Asking,
    #[command(flatten)]
    detail: Detail,
}

#[derive(clap::Args, Serialize)]
#[command(next_help_heading = "Answer")]
struct Detail {
    /// How many next best choices to list [default: 3]
    #[arg(long, value_name = "N")]
    alternatives: Option<usize>,
    /// Give the best plan alone
    #[arg(long)]
    best_only: bool,
    /// A parameter's growth per month, such as orders=10%, to forecast what it leads to
    #[arg(long, value_name = "NAME=RATE", value_parser = named_number)]
    #[serde(serialize_with = "as_map")]
    growth: Vec<(String, f64)>,
}

impl Ask {
    pub fn run(self, printer: Printer) -> Result<()> {
        self.asking.protect_inputs(self.output.as_deref())?;
        let request: WhatIf = self.asking.request(&[json!(self.detail)])?;
        let asked = self.asking.inputs.resolve(&request, printer)?;
        let answer = asked.solve(&Cancel::default(), |problem| problem.answer())?;
        if let Some(path) = &self.output {
            files::write_json(path, &answer)?;
        }
        let subject = if asked.question.plan.is_some() { "The given plan" } else { "Best" };
        printer.beside(self.output.as_deref()).print(&answer, || describe(&answer, subject))
    }
}

fn describe(answer: &Answer, subject: &str) -> String {
    let best = &answer.best;
    let mut text = format!("{subject}: {}\n", summary(best));
    if !answer.at.is_empty() {
        text += &format!("At {}\n", point(&answer.at));
    }
    text += &format!("\n{}", steps(best));

    let choice = |plan: &Plan| choice(plan, best, answer.level);
    let priced = |name: String, plan: &Plan| {
        let margin = plan.margin.map(|margin| format!("{}{}", if margin < 5e-4 { "" } else { "+" }, percent(margin)));
        let optional = [plan.money.map(number), margin, plan.chance.map(percent)].map(Option::unwrap_or_default);
        [name, time(plan.time_ms)].into_iter().chain(optional).collect()
    };
    let header = |first| [first, "time", "price", "margin", "chance it is better"];
    let alternatives = answer.alternatives.iter().map(|plan| priced(choice(plan), plan));
    text += &section("Next best", &header("choice"), alternatives);
    let per_system = answer.per_system.iter().map(|own| priced(own.system.clone(), &own.plan));
    text += &section("Staying on one system as far as the process allows", &header("system"), per_system);

    let break_evens = answer.break_evens.iter().map(|change| {
        let side = if change.direction == Direction::Above { "above" } else { "below" };
        vec![change.parameter.clone(), side.to_owned(), number(change.value), choice(&change.plan)]
    });
    text += &section("Break-evens", &["parameter", "", "value", "then the best is"], break_evens);

    let expenses = answer.breakdown.iter().take(5).map(|expense| {
        let operator = expense.operator.as_deref().unwrap_or_default();
        let work = match expense.work {
            Work::Startup => "start-up".to_owned(),
            Work::Operator => operator.to_owned(),
            Work::Transfer => format!("transfer of {operator}"),
            Work::WholeRun => "the whole run".to_owned(),
        };
        vec![work, expense.system.clone(), time(expense.time_ms), percent(expense.share)]
    });
    text += &section("Where most time goes", &["work", "system", "time", "share"], expenses);

    let forecast = answer.forecast.iter().map(|Forecast { event, months, at, plan }| {
        let event = match event {
            Event::BreakEven => "a break-even",
            Event::MemoryLimit => "a memory limit",
            Event::Deadline => "the deadline",
        };
        vec![number(*months), event.to_owned(), point(at), plan.as_ref().map_or("no plan".to_owned(), choice)]
    });
    text += &section("Forecast", &["months", "reaches", "at", "then the best is"], forecast);

    let excluded = answer
        .excluded
        .iter()
        .map(|out| vec![format!("{}{}", out.system, if out.partly { " (in part)" } else { "" }), out.reason.clone()]);
    text += &section("Left out", &["system", "reason"], excluded);

    let guesses = best.extrapolations.iter().map(|beyond| {
        let measured = format!("{} to {}", number(beyond.measured[0]), number(beyond.measured[1]));
        let entry = format!("{} {}", beyond.system, beyond.entry);
        vec![beyond.operator.clone().unwrap_or_default(), entry, beyond.size.clone(), number(beyond.value), measured]
    });
    text + &section("Beyond the measured data", &["operator", "entry", "size", "here", "measured"], guesses)
}

/// Its systems and its cost, in one line.
pub fn summary(plan: &Plan) -> String {
    let interval = plan.interval_ms.map(|[least, most]| format!(" (90% of runs: {} to {})", time(least), time(most)));
    let money = plan.money.map(|money| format!(", for {} a run", number(money)));
    let [interval, money] = [interval, money].map(Option::unwrap_or_default);
    format!("{} in {}{interval}{money}", plan.systems.join(" + "), time(plan.time_ms))
}

pub fn point(at: &IndexMap<String, f64>) -> String {
    at.iter().map(|(name, &value)| format!("{name} = {}", number(value))).collect::<Vec<_>>().join(", ")
}

/// Each operator, followed by the transfers of its output.
pub fn steps(plan: &Plan) -> String {
    let mut rows = Vec::new();
    if plan.startup_ms > 0.0 {
        rows.push(vec!["start-up".to_owned(), String::new(), String::new(), String::new(), time(plan.startup_ms)]);
    }
    for step in &plan.steps {
        let (variant, own_time) =
            (step.variant.clone().unwrap_or_default(), step.time_ms.map(time).unwrap_or_default());
        rows.push(vec![step.operator.clone(), step.system.clone(), variant, number(step.rows_out), own_time]);
        for transfer in plan.transfers.iter().filter(|transfer| transfer.operator == step.operator) {
            let route = format!("{} → {}", transfer.from, transfer.to);
            rows.push(vec![
                "  transfer".to_owned(),
                route,
                String::new(),
                number(transfer.rows),
                time(transfer.time_ms),
            ]);
        }
    }
    table(&["operator", "system", "variant", "rows out", "time"], rows)
}

/// A plan's systems and, where they do not tell plans apart, how it differs from `base`.
pub fn choice(plan: &Plan, base: &Plan, level: Level) -> String {
    const LISTED: usize = 4;
    let systems = plan.systems.join(" + ");
    if level != Level::Plan || plan.id == base.id {
        return systems;
    }
    let changed: Vec<_> = plan.steps.iter().filter_map(|step| Some((&step.operator, change(step, base)?))).collect();
    let mut operators = IndexMap::<&str, Vec<&str>>::new();
    for (operator, change) in changed.iter().take(LISTED) {
        operators.entry(change).or_default().push(operator);
    }
    let mut parts: Vec<_> = operators.iter().map(|(change, ids)| format!("{} {change}", ids.join(", "))).collect();
    match changed.len() {
        0 => parts.push("other transfers".to_owned()),
        count if count > LISTED => parts.push(format!("{} more", count - LISTED)),
        _ => {}
    }
    format!("{systems}: {}", parts.join("; "))
}

fn change(step: &Step, base: &Plan) -> Option<String> {
    match base.steps.iter().find(|other| other.operator == step.operator) {
        Some(other) if other.system != step.system => Some(format!("on {}", step.system)),
        Some(other) if other.variant != step.variant => {
            Some(format!("as {}", step.variant.as_deref().unwrap_or("plain")))
        }
        Some(other) if other.inputs != step.inputs => Some(format!("after {}", step.inputs.first()?)),
        Some(other) if other.path_order != step.path_order => Some("in another order".to_owned()),
        Some(_) => None,
        None => Some("added".to_owned()),
    }
}
