//! The plan with the least worst regret.
//!
//! It finds the plan with the least regret at a few points, adds the point where that does worst, and repeats until
//! those few points tell the whole truth about it.

use super::{Record, Trial};
use crate::analysis::excess;
use crate::analysis::mixture::{Column, Mixture, THRIFT};
use crate::error::Result;
use crate::optimizer::choices::Choices;
use crate::optimizer::frontier::{Rivalry, frontier};

/// The most plans that are tried in search of the best weights for the points.
const MAX_COLUMNS: usize = 200;

impl Trial<'_> {
    pub(super) fn least_regret(&self, mut best: Record) -> Result<Record> {
        let (mut chosen, mut next) = (Vec::new(), best.worst_point);
        // No plan has less worst regret.
        let mut floor = 0.0;
        while best.worst_regret > floor + 1e-9 && !chosen.contains(&next) {
            chosen.push(next);
            let Some((bound, plan)) = self.leader(&chosen, &best, floor)? else { break };
            let record = self.record(plan)?;
            (floor, next) = (bound, record.worst_point);
            best = std::cmp::min_by(best, record, |a, b| a.worst_regret.total_cmp(&b.worst_regret));
        }
        Ok(best)
    }

    /// The least worst regret at the `chosen` points, which is at least `floor`, and its plan.
    fn leader(&self, chosen: &[usize], best: &Record, floor: f64) -> Result<Option<(f64, Choices)>> {
        let weights = self.weights(chosen, &best.plan)?;
        let (blend, blend_unit) = (self.means(&weights), weights.iter().map(|each| each.1).sum::<f64>().recip());
        let at_points = chosen.iter().map(|&at| self.criterion(&self.search.space.algebra.values(&self.points[at])));
        let mut criteria = Vec::from_iter([self.criterion(&blend)].into_iter().chain(at_points));
        let regret = |costs: &[f64]| {
            let regrets = costs[1..].iter().zip(chosen).map(|(&cost, &at)| excess(cost, self.least[at]));
            regrets.map(|regret| regret.unwrap_or(f64::INFINITY)).fold(0.0, f64::max)
        };
        // A low ceiling keeps the search small, so it rises from the bound in growing steps.
        let floor = floor.max(self.search.least(&blend)? / blend_unit - 1.0);
        let (mut allowance, mut step) = (floor, 1e-4 * (1.0 + floor));
        loop {
            (allowance, step) = (f64::min(allowance + step, best.worst_regret), 1.5 * step);
            allowance = if allowance > 1e6 { best.worst_regret } else { allowance };
            let units = [blend_unit].into_iter().chain(chosen.iter().map(|&at| self.least[at].max(f64::MIN_POSITIVE)));
            criteria.iter_mut().zip(units).for_each(|(criterion, unit)| criterion.ceiling = unit * (1.0 + allowance));
            let plans = frontier(self.problem, &self.graph, &criteria, Rivalry::Open)?;
            let regrets = plans.into_iter().map(|(costs, decisions)| (regret(&costs), decisions));
            let leader = regrets.min_by(|a, b| a.0.total_cmp(&b.0));
            if leader.is_some() || allowance >= best.worst_regret {
                return Ok(leader.and_then(|(bound, decisions)| Some((bound, self.problem.plan_from(decisions)?))));
            }
        }
    }

    /// The `chosen` points, with weights for a mean of a plan's costs there as multiples of the least.
    ///
    /// No such mean exceeds the worst multiple, so it bounds the search. The weights of the best mix of plans make the
    /// bound as tight as it can be (Lagrangian relaxation).
    fn weights(&self, chosen: &[usize], start: &Choices) -> Result<Vec<(usize, f64)>> {
        // The floor keeps the weights finite where the best plan costs nothing.
        let unit = |at: usize| self.least[at].max(1e-30);
        let weights = |scarcity: &[f64]| {
            let total: f64 = scarcity.iter().map(|scarcity| scarcity + THRIFT).sum();
            let weight = |(&at, scarcity): (&usize, &f64)| (at, (scarcity + THRIFT) / total / unit(at));
            Vec::from_iter(chosen.iter().zip(scarcity).map(weight))
        };
        let column = |plan: Choices| -> Result<Column> {
            let (bills, algebra) = self.problem.bills(std::slice::from_ref(&plan), &self.free)?;
            let cost = bills[0].cost(self.problem.objective);
            let loads = chosen.iter().map(|&at| cost.value(&algebra.values(&self.points[at])) / unit(at)).collect();
            Ok(Column { group: 0, plan, loads })
        };
        let (mut columns, mut latest) = (vec![column(start.clone())?], weights(&vec![1.0; chosen.len()]));
        // Any weights give a valid bound, so the latest will do if the solver fails.
        while let Some(mixture) = Mixture::of(&columns, 1).ok().filter(|_| columns.len() < MAX_COLUMNS) {
            self.problem.cancel.check()?;
            latest = weights(&mixture.scarcity);
            match self.search.cheapest(&self.means(&latest))?.map(column).transpose()? {
                Some(column) if mixture.gains_by(&column, &columns) => columns.push(column),
                _ => break,
            }
        }
        Ok(latest)
    }
}
