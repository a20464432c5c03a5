//! Load balancing: the split of several processes' runs that keeps the busiest system least loaded.
//!
//! The linear program has a variable for every plan, which are far too many to list. So it starts with a few, and the
//! optimizer adds the plan that is cheapest when each system's work is priced by how scarce it is (column generation).

use indexmap::IndexMap;
use microlp::{ComparisonOp, OptimizationDirection};

use super::{Balance, PlanShare, Split};
use crate::algebra::Algebra;
use crate::error::{Error, Result, non_negative};
use crate::model::Model;
use crate::optimizer::choices::Choices;
use crate::optimizer::search::Search;
use crate::optimizer::{Problem, over_budget};
use crate::question::Objective;

const MAX_ROUNDS: usize = 2_000;
/// The weight of all systems' load beside the busiest one's, so that no spare capacity is wasted.
const THRIFT: f64 = 1e-7;

/// A process that arrives again and again.
#[derive(Clone, Debug)]
pub struct Workload<'a> {
    /// The process, and the plans that it may take. All workloads share one model.
    pub problem: Problem<'a>,
    /// Runs per second.
    pub rate: f64,
}

/// A plan of one workload, and by system the load if it took all of the workload's runs.
struct Column {
    workload: usize,
    plan: Choices,
    loads: Vec<f64>,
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
        Ok(Column { workload: at, plan, loads })
    };
    let even = vec![1.0 / capacities.len() as f64; capacities.len()];
    let mut columns: Vec<Column> = (0..workloads.len()).map(|at| cheapest(at, &even)).collect::<Result<_>>()?;
    for _ in 0..MAX_ROUNDS {
        let (shares, scarcity) = solve(&columns, workloads.len())?;
        let price = |column: &Column| {
            column.loads.iter().zip(&scarcity).map(|(load, scarcity)| load * (scarcity + THRIFT)).sum::<f64>()
        };
        let known = columns.len();
        for at in 0..workloads.len() {
            let column = cheapest(at, &scarcity)?;
            if columns
                .iter()
                .filter(|other| other.workload == at)
                .all(|other| price(&column) < price(other) * (1.0 - 1e-9))
            {
                columns.push(column);
            }
        }
        if columns.len() == known {
            return describe(workloads, &columns, &shares);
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

/// Each column's share of its workload, and how scarce each system is (the dual values, which add up to 1).
fn solve(columns: &[Column], workloads: usize) -> Result<(Vec<f64>, Vec<f64>)> {
    let failed =
        |cause: &dyn std::fmt::Display| Error::invalid(format!("the loads are too far apart to balance: {cause}"));
    // The solver's tolerances are absolute, so the first columns' load counts as 1.
    let unit = columns[..workloads].iter().flat_map(|column| &column.loads).sum::<f64>().max(f64::MIN_POSITIVE);
    if !unit.is_finite() {
        return Err(failed(&"a load is not finite"));
    }
    let mut program = microlp::Problem::new(OptimizationDirection::Minimize);
    let busiest = program.add_var(1.0, (0.0, f64::INFINITY));
    let shares: Vec<_> = columns
        .iter()
        .map(|column| program.add_var(THRIFT * column.loads.iter().sum::<f64>() / unit, (0.0, f64::INFINITY)))
        .collect();
    let mut limits = Vec::new();
    for system in 0..columns[0].loads.len() {
        let loads = shares
            .iter()
            .zip(columns)
            .map(|(&share, column)| (share, column.loads[system] / unit))
            .filter(|load| load.1 > 1e-12);
        limits.push(program.add_constraint(
            Vec::from_iter([(busiest, -1.0)].into_iter().chain(loads)),
            ComparisonOp::Le,
            0.0,
        ));
    }
    for workload in 0..workloads {
        let own = shares.iter().zip(columns).filter(|(_, column)| column.workload == workload);
        program.add_constraint(Vec::from_iter(own.map(|(&share, _)| (share, 1.0))), ComparisonOp::Eq, 1.0);
    }
    let solution = program
        .solve()
        .map_err(|cause| failed(&cause))?
        .into_solution()
        .map_err(|_| failed(&"the solver stopped early"))?;
    let scarcity = limits.into_iter().map(|limit| solution.dual(limit).map_or(0.0, f64::abs)).collect();
    Ok((shares.into_iter().map(|share| solution.var_value(share)).collect(), scarcity))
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
            used().filter(|(column, _)| column.workload == at).map(priced).collect::<Result<_>>()?;
        plans.sort_by(|a, b| b.share.total_cmp(&a.share));
        Ok(Split { process: problem.process.name().to_owned(), plans })
    };
    let splits = workloads.iter().enumerate().map(split).collect::<Result<_>>()?;
    Ok(Balance { busiest_load: loads.values().copied().fold(0.0, f64::max), loads, splits })
}
