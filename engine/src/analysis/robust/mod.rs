//! The plans that hold up when the parameters are not known.

mod regret;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::{Robust, RobustPlan, RobustRequest, excess};
use crate::algebra::{Algebra, is_possible};
use crate::error::{Code, Error, Result};
use crate::optimizer::choices::Choices;
use crate::optimizer::frontier::{Criterion, Rivalry, frontier};
use crate::optimizer::graph::{Graph, Lanes};
use crate::optimizer::search::Search;
use crate::optimizer::{Problem, over_budget};
use crate::question::Objective;
use crate::sweep::check_range;

/// The most points, and so the most parameters whose ends can all be combined.
const MAX_POINTS: usize = 4_096;
const MAX_STEPS: usize = 33;
/// The most plans that are priced at every point in search of the least mean.
const MAX_CANDIDATES: usize = 4_096;

/// The points that a plan must hold up at.
struct Trial<'t> {
    problem: &'t Problem<'t>,
    free: Vec<usize>,
    points: Vec<Vec<f64>>,
    search: Search<'t>,
    /// Without start-ups.
    graph: Graph,
    /// By point, what its best plan costs.
    least: Vec<f64>,
}

/// How a plan does at all points.
struct Record {
    plan: Choices,
    /// Infinite if it cannot run somewhere.
    worst_regret: f64,
    worst_point: usize,
    mean_time: f64,
    mean_money: f64,
}

impl Record {
    fn mean(&self, objective: Objective) -> f64 {
        if objective == Objective::Time { self.mean_time } else { self.mean_money }
    }
}

impl Problem<'_> {
    /// The plan with the least worst-case regret over ranges of the parameters, and the one with the least mean cost.
    pub fn robust(&self, request: &RobustRequest) -> Result<Robust> {
        if self.deadline_ms.is_some() {
            return Err(Error::invalid("a robust choice takes no deadline; look at its plans' times with `plan`")
                .at("deadline_ms"));
        }
        let parameters = self.process.parameters();
        let mut ranges = request.ranges.clone();
        if ranges.is_empty() {
            let open = parameters.iter().filter(|(name, _)| !self.question.at.contains_key(*name));
            ranges.extend(open.map(|(name, parameter)| (name.clone(), [parameter.min, parameter.max])));
        }
        let fits = |steps: &usize| steps.checked_pow(ranges.len() as u32).is_some_and(|points| points <= MAX_POINTS);
        let steps = (2..=MAX_STEPS).rev().find(fits).ok_or_else(|| {
            Error::too_large(format!("give ranges for {} parameters at most", MAX_POINTS.ilog2())).at("ranges")
        })?;
        let (mut free, mut points) = (Vec::new(), vec![Vec::new()]);
        for (name, &[min, max]) in &ranges {
            let place = |error: Error| error.at(format!("ranges.{name}"));
            let parameter = self.process.parameter(name).map_err(place)?;
            let scale = parameters[parameter].scale;
            check_range([min, max], scale).map_err(place)?;
            let values = (0..steps).map(|step| scale.between(min, max, step as f64 / (steps - 1) as f64));
            points = values
                .flat_map(|value| points.iter().map(move |point: &Vec<f64>| [&point[..], &[value]].concat()))
                .collect();
            free.push(parameter);
        }
        let open = self.without_plan();
        let trial = Trial::new(&open, free, points)?;
        let least_expected = trial.least_expected()?;
        let least_regret = trial.least_regret(trial.record(least_expected.plan.clone())?)?;
        Ok(Robust {
            least_regret: trial.describe(&least_regret, &ranges)?,
            least_expected: trial.describe(&least_expected, &ranges)?,
            ranges,
            steps,
        })
    }
}

impl<'t> Trial<'t> {
    fn new(problem: &'t Problem<'t>, free: Vec<usize>, points: Vec<Vec<f64>>) -> Result<Self> {
        let search = Search::new(problem, Algebra::around(&problem.point, &free))?;
        let least = |point: &Vec<f64>| {
            problem.cancel.check()?;
            let least = search.least(&search.space.algebra.values(point))?;
            let there = || Problem { point: problem.moved(&free, point), ..problem.clone() };
            Some(least)
                .filter(|&cost| is_possible(cost))
                .ok_or_else(|| there().best().err().unwrap_or_else(|| there().no_plan()))
        };
        let least: Vec<Result<f64>> = points.par_iter().map(least).collect();
        let least = least.into_iter().collect::<Result<_>>()?;
        Ok(Self { problem, least, free, points, graph: search.space.open_graph(), search })
    }

    /// The weighted mean of every function over some points. Costs are sums of functions, so they have that mean too.
    fn means(&self, weights: &[(usize, f64)]) -> Vec<f64> {
        let algebra = &self.search.space.algebra;
        let (mut means, total) = (vec![0.0; algebra.len()], weights.iter().map(|each| each.1).sum::<f64>());
        for &(at, weight) in weights {
            let values = algebra.values(&self.points[at]);
            means.iter_mut().zip(values).for_each(|(mean, value)| *mean += value * (weight / total));
        }
        means
    }

    fn criterion(&self, functions: &[f64]) -> Criterion<'_> {
        Criterion::new(&self.graph, functions, self.search.space.lanes, self.search.space.all_tolls())
    }

    fn record(&self, plan: Choices) -> Result<Record> {
        let (bills, algebra) = self.problem.bills(std::slice::from_ref(&plan), &self.free)?;
        let cost = bills[0].cost(self.problem.objective);
        let mut record = Record { plan, worst_regret: -1.0, worst_point: 0, mean_time: 0.0, mean_money: 0.0 };
        for (at, point) in self.points.iter().enumerate() {
            let functions = algebra.values(point);
            let regret = Some(cost.value(&functions))
                .filter(|&cost| is_possible(cost))
                .and_then(|cost| excess(cost, self.least[at]));
            let regret = regret.unwrap_or(f64::INFINITY).max(0.0);
            if regret > record.worst_regret {
                (record.worst_regret, record.worst_point) = (regret, at);
            }
            record.mean_time += bills[0].time.value(&functions) / self.points.len() as f64;
            record.mean_money += bills[0].money.value(&functions) / self.points.len() as f64;
        }
        Ok(record)
    }

    /// The mean of a sum is the sum of the means. That of the slowest lane is only bounded by the lanes' means, so
    /// with parallel lanes, plans are tried in the order of that bound until none can do better.
    fn least_expected(&self) -> Result<Record> {
        let means = self.means(&Vec::from_iter((0..self.points.len()).map(|at| (at, 1.0))));
        let (first, objective) = (self.search.cheapest(&means)?, self.problem.objective);
        let mut best = self.record(first.ok_or_else(|| {
            Error::new(Code::NoPlan, "no one plan can run over all of these ranges; narrow them").at("ranges")
        })?)?;
        if self.search.space.lanes == Lanes::Sum || best.mean(objective) <= self.search.least(&means)? * (1.0 + 1e-9) {
            return Ok(best);
        }
        let (mut criterion, mut count) = ([self.criterion(&means)], 16);
        loop {
            criterion[0].ceiling = best.mean(objective) * (1.0 - 1e-9);
            let candidates = frontier(self.problem, &self.graph, &criterion, Rivalry::Top(count))?;
            let is_complete = candidates.len() < count;
            for plan in candidates.into_iter().filter_map(|(_, decisions)| self.problem.plan_from(decisions)) {
                best =
                    std::cmp::min_by(best, self.record(plan)?, |a, b| a.mean(objective).total_cmp(&b.mean(objective)));
            }
            count *= 4;
            if is_complete {
                return Ok(best);
            } else if count > MAX_CANDIDATES {
                return Err(over_budget(
                    "too many plans with parallel lanes have nearly the same mean",
                    "pin operators in the lanes",
                ));
            }
        }
    }

    fn describe(&self, record: &Record, ranges: &IndexMap<String, [f64; 2]>) -> Result<RobustPlan> {
        let point = &self.points[record.worst_point];
        // A search adds a trace to every price, to break ties, so `least` does not show a plan that is free.
        let there = Problem { point: self.problem.moved(&self.free, point), ..self.problem.clone() };
        if !record.worst_regret.is_finite() || (record.worst_regret > 0.0 && there.best()?.cost(there.objective) == 0.0)
        {
            return Err(Error::invalid(
                "the best plan costs nothing at some point, so regret is not finite; narrow the ranges",
            )
            .at("ranges"));
        }
        Ok(RobustPlan {
            plan: self.problem.price(&record.plan, &there.point)?,
            worst_regret: record.worst_regret,
            worst_at: ranges.keys().cloned().zip(point.iter().copied()).collect(),
            expected_time_ms: record.mean_time,
            expected_money: self.problem.model.has_prices().then_some(record.mean_money),
        })
    }
}
