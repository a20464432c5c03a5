//! `breakeven ask`.

use std::path::PathBuf;

use breakeven_engine::answer::{Direction, Event, Forecast, Work};
use breakeven_engine::{Answer, Cancel, Plan};
use serde::Serialize;
use serde_json::json;

use super::files;
use super::plans::{choice, point, steps, summary};
use super::print::{Printer, number, percent, section, time};
use super::request::Asking;
use super::values::{as_map, named_number};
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
