//! Load balancing: the split of several processes' runs that keeps the busiest system least loaded.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::mixture::{Column, Mixture, THRIFT};
use super::{Balance, PlanShare, Split};
use crate::algebra::Algebra;
use crate::error::{Error, Result, non_negative};
use crate::model::Model;
use crate::optimizer::search::Search;
use crate::optimizer::{Problem, over_budget};
use crate::question::Objective;

const MAX_ROUNDS: usize = 2_000;

/// A process that arrives again and again.
#[derive(Clone, Debug)]
pub struct Workload<'a> {
    /// The process, and the plans that it may take. All workloads share one model.
    pub problem: Problem<'a>,
    /// Runs per second.
    pub rate: f64,
}

/// Splits the workloads' runs over plans. `capacity` has, by system, how many runs it can work on at once; 1 unless
/// stated.
pub fn balance(workloads: &[Workload], capacity: &IndexMap<String, f64>) -> Result<Balance> {
    let model =
        workloads.first().ok_or_else(|| Error::invalid("give at least one process").at("processes"))?.problem.model;
    let capacities = capacities(model, capacity)?;
    for (at, workload) in workloads.iter().enumerate() {
        non_negative(workload.rate, || format!("processes[{at}].rate"))?;
        if !workload.problem.model.systems.iter().map(|each| &each.name).eq(model.systems.iter().map(|each| &each.name))
        {
            return Err(Error::invalid("all processes must use the same model").at(format!("processes[{at}]")));
        }
    }
    // A column's loads are those of the systems, if its plan took all of its workload's runs.
    let cheapest = |at: usize, scarcity: &[f64]| -> Result<Column> {
        let Workload { problem, rate } = &workloads[at];
        let prices =
            scarcity.iter().zip(&capacities).map(|(scarcity, capacity)| (scarcity + THRIFT) / capacity).collect();
        let priced = Problem { objective: Objective::Money, shadow_prices: Some(prices), ..problem.clone() };
        let plan = Search::new(&priced, Algebra::at(&problem.point))?.best(&[])?.ok_or_else(|| problem.no_plan())?;
        let mut loads = vec![0.0; capacities.len()];
        for item in problem.bill_at(&plan, &problem.point)?.items {
            loads[item.system] += item.charge.time.fixed / 1000.0 * rate / capacities[item.system];
        }
        Ok(Column { group: at, plan, loads })
    };
    let cheapest_of_each = |scarcity: &[f64]| -> Result<Vec<Column>> {
        let columns: Vec<Result<Column>> =
            (0..workloads.len()).into_par_iter().map(|at| cheapest(at, scarcity)).collect();
        columns.into_iter().collect()
    };
    let mut columns = cheapest_of_each(&vec![1.0 / capacities.len() as f64; capacities.len()])?;
    for _ in 0..MAX_ROUNDS {
        let (mixture, known) = (Mixture::of(&columns, workloads.len())?, columns.len());
        for column in cheapest_of_each(&mixture.scarcity)? {
            if mixture.gains_by(&column, &columns) {
                columns.push(column);
            }
        }
        if columns.len() == known {
            return describe(workloads, &columns, &mixture.shares);
        }
    }
    Err(over_budget("the split keeps improving", "pin operators, or balance fewer processes at once"))
}

fn capacities(model: &Model, stated: &IndexMap<String, f64>) -> Result<Vec<f64>> {
    let mut capacities = vec![1.0; model.systems.len()];
    for (name, &capacity) in stated {
        let place = |error: Error| error.at(format!("capacity.{name}"));
        if !(1e-6..=1e9).contains(&capacity) {
            return Err(place(Error::invalid(
                "a capacity lies between 1e-6 and 1e9; leave a system out with `without`",
            )));
        }
        capacities[model.system(name).map_err(place)?] = capacity;
    }
    Ok(capacities)
}

fn describe(workloads: &[Workload], columns: &[Column], shares: &[f64]) -> Result<Balance> {
    let used = || columns.iter().zip(shares.iter().copied()).filter(|(_, share)| *share > 1e-9);
    let load = |system: usize| used().map(|(column, share)| share * column.loads[system]).sum::<f64>();
    let systems = workloads[0].problem.model.systems.iter().enumerate();
    let loads: IndexMap<String, f64> = systems.map(|(at, system)| (system.name.clone(), load(at))).collect();
    let split = |(at, Workload { problem, rate }): (usize, &Workload)| {
        let priced = |(column, share): (&Column, f64)| {
            Ok(PlanShare { share, rate: share * rate, plan: problem.price(&column.plan, &problem.point)? })
        };
        let mut plans: Vec<PlanShare> =
            used().filter(|(column, _)| column.group == at).map(priced).collect::<Result<_>>()?;
        plans.sort_by(|a, b| b.share.total_cmp(&a.share));
        Ok(Split { process: problem.process.name().to_owned(), plans })
    };
    let splits = workloads.iter().enumerate().map(split).collect::<Result<_>>()?;
    Ok(Balance { busiest_load: loads.values().copied().fold(0.0, f64::max), loads, splits })
}
