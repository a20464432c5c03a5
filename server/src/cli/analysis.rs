//! `breakeven pareto`, `robust` and `balance`.

use breakeven_engine::analysis::RobustPlan;
use breakeven_engine::{Cancel, Level, Process};
use serde_json::{Value, json};

use super::inputs::Inputs;
use super::plans::{choice, point, steps};
use super::print::{Printer, number, percent, section, table, time};
use super::request::{Asking, QuestionFlags, Request, overlay, share_out};
use super::values::{named_number, named_range};
use crate::error::Result;
use crate::operations::analysis::{BalanceRequest, RobustQuestion, pareto};
use crate::operations::flat::Flat;
use crate::operations::question::WhatIf;

/// List the plans that trade time for money
#[derive(clap::Args)]
pub struct Pareto {
    #[command(flatten)]
    asking: Asking,
}

impl Pareto {
    pub fn run(self, printer: Printer) -> Result<()> {
        let request: WhatIf = self.asking.request(&[])?;
        let front = pareto(&self.asking.inputs.resolve(&request, printer)?, &Cancel::default())?;
        let rows = front.plans.iter().map(|plan| {
            let price = plan.money.map(number).unwrap_or_default();
            vec![time(plan.time_ms), price, choice(plan, &front.plans[0], Level::Plan)]
        });
        printer.print(&front, || table(&["time", "price", "plan"], rows))
    }
}

/// Find the plans that hold up best over ranges of the parameters
#[derive(clap::Args)]
pub struct Robust {
    /// A parameter's range [default: min to max of every parameter that --at does not fix]
    #[arg(long, value_name = "NAME=MIN..MAX", value_parser = named_range)]
    range: Vec<(String, [f64; 2])>,
    #[command(flatten)]
    asking: Asking,
}

impl Robust {
    pub fn run(self, printer: Printer) -> Result<()> {
        let ranges: Value = self.range.iter().cloned().collect();
        let request: RobustQuestion = self.asking.request(&[json!({"ranges": ranges})])?;
        let asked = self.asking.inputs.resolve(&request.what_if, printer)?;
        let robust = asked.solve(&Cancel::default(), |problem| problem.robust(&request.ranges))?;
        let describe = |title: &str, RobustPlan { plan, worst_regret, worst_at, expected_time_ms, .. }: &RobustPlan| {
            let (systems, mean, regret) = (plan.systems.join(" + "), time(*expected_time_ms), percent(*worst_regret));
            let worst = format!("At worst it costs {regret} more than the best, at {}:", point(worst_at));
            format!("{title}: {systems}, in {mean} on average\n{worst}\n\n{}\n", steps(plan))
        };
        printer.print(&robust, || match robust.least_regret.plan.id == robust.least_expected.plan.id {
            true => describe("Least regret and least expected cost", &robust.least_regret),
            false => {
                describe("Least regret", &robust.least_regret)
                    + &describe("Least expected cost", &robust.least_expected)
            }
        })
    }
}

/// Split several processes over the systems so that the busiest is least loaded
#[derive(clap::Args)]
pub struct Balance {
    /// A process and its runs per second
    #[arg(value_name = "PROCESS=RATE", value_parser = named_number, required_unless_present = "request")]
    workloads: Vec<(String, f64)>,
    /// How many runs a system can work on at once [default: 1]
    #[arg(long, value_name = "SYSTEM=N", value_parser = named_number)]
    capacity: Vec<(String, f64)>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    question: QuestionFlags,
}

impl Balance {
    pub fn run(self, printer: Printer) -> Result<()> {
        let workloads: Value =
            self.workloads.iter().map(|(name, rate)| json!({"process": name, "rate": rate})).collect();
        let capacity: Value = self.capacity.iter().cloned().collect();
        let mut body = self.inputs.request([&json!({"workloads": workloads, "capacity": capacity})])?;

        let plain = BalanceRequest::from_value(body.clone().into())?;
        let processes: Vec<_> =
            plain.questions().map(|one| self.inputs.process(&one.sources)).collect::<Result<_>>()?;
        let mut flags = Request::new();
        overlay(&mut flags, &self.question.fields()?);
        let mut shares = vec![flags; processes.len()];
        share_out(&mut shares, &processes.iter().map(|process| &**process).collect::<Vec<&Process>>())?;
        let workloads = body["workloads"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut);
        workloads.zip(shares).for_each(|(workload, share)| overlay(workload, &share.into()));

        let request = BalanceRequest::from_value(body.into())?;
        let asked: Vec<_> = request.questions().map(|one| self.inputs.resolve(&one, printer)).collect::<Result<_>>()?;
        let balance = request.run(&asked, &Cancel::default())?;
        let loads = balance.loads.iter().map(|(system, &load)| vec![system.clone(), percent(load)]);
        let splits = balance.splits.iter().flat_map(|split| {
            split.plans.iter().map(|part| {
                let plan = choice(&part.plan, &split.plans[0].plan, Level::Plan);
                vec![split.process.clone(), percent(part.share), number(part.rate), time(part.plan.time_ms), plan]
            })
        });
        printer.print(&balance, || {
            let warning = if balance.busiest_load > 1.0 { ", so the systems cannot keep up" } else { "" };
            format!("The busiest system is loaded to {}{warning}.\n", percent(balance.busiest_load))
                + &section("Loads", &["system", "load"], loads)
                + &section("Split", &["process", "share", "runs/s", "time", "plan"], splits)
        })
    }
}
