//! Costs along one parameter.

use indexmap::IndexMap;

use crate::algebra::{Algebra, is_possible};
use crate::answer::Direction;
use crate::error::Result;
use crate::optimizer::Problem;
use crate::optimizer::choices::Choices;
use crate::optimizer::search::Search;
use crate::sweep::{CostCurve, Curves, SweepRequest};

/// The most break-evens along one axis that are listed.
const MAX_BREAK_EVENS: usize = 200;
/// How many values along the axis the plans that stay on one system are looked for at.
const PROBES: usize = 16;

impl Problem<'_> {
    /// Along the request's x axis, the cost of each choice that wins somewhere and of staying on each system. A
    /// curve is the least of the plans that were found for its choice.
    pub fn curves(&self, request: &SweepRequest) -> Result<Curves> {
        let open = self.without_plan();
        let (parameter, x) = open.single_axis(request)?;
        let algebra = || Algebra::around(&self.point, &[parameter]);
        let search = Search::new(&open, algebra())?;
        let mut choices = IndexMap::<u64, (bool, f64, Vec<Choices>)>::new();
        let mut add = |plan: Option<Choices>, value: f64, wins: bool| {
            if let Some(plan) = plan {
                let plans = &mut choices.entry(open.identity(&plan)).or_insert((wins, value, Vec::new())).2;
                plans.extend(Some(plan).filter(|plan| !plans.contains(plan)));
            }
        };
        for &value in &x.values {
            self.cancel.check()?;
            let functions = search.space.algebra.values(&[value]);
            search.space.guards.iter().try_for_each(|guard| guard.check(guard.size.value(&functions), self.process))?;
            add(search.best(&[value])?, value, true);
        }
        let (line, mut from, end) = (open.line(parameter)?, x.values[0], x.values[x.values.len() - 1]);
        let mut break_evens = Vec::new();
        for _ in 0..MAX_BREAK_EVENS {
            let Some(change) =
                line.first_change(from, end)?.filter(|change| !open.is_closing_tie(parameter, change, end))
            else {
                break;
            };
            break_evens.extend(open.break_even(parameter, Direction::Above, &change)?);
            from = change.value;
            add(change.plan, from, true);
        }
        for staying in (0..self.model.systems.len()).filter_map(|system| open.staying_on(system)) {
            let search = Search::new(&staying, algebra())?;
            let probes = if self.level == crate::Level::Plan { 1 } else { PROBES };
            for value in (0..probes).map(|probe| x.values[(2 * probe + 1) * x.values.len() / (2 * probes)]) {
                add(search.best(&[value])?, value, false);
            }
        }
        if choices.is_empty() {
            return Err(Problem { point: self.moved(&[parameter], &x.values[..1]), ..open.clone() }.no_plan());
        }
        let priced =
            choices.values().map(|(_, value, plans)| open.price(&plans[0], &self.moved(&[parameter], &[*value])));
        let priced: Vec<_> = priced.collect::<Result<_>>()?;
        let mut curves = Vec::new();
        for (((wins, _, plans), plan), label) in
            choices.values().zip(&priced).zip(open.labels(&Vec::from_iter(&priced)))
        {
            let (bills, algebra) = open.bills(plans, &[parameter])?;
            let costs: Vec<_> = bills.iter().map(|bill| bill.cost(self.objective)).collect();
            let least = |&value: &f64| {
                let functions = algebra.values(&[value]);
                costs.iter().map(|cost| cost.value(&functions)).filter(|&cost| is_possible(cost)).reduce(f64::min)
            };
            curves.push(CostCurve {
                key: open.key(plan),
                label,
                wins: *wins,
                costs: x.values.iter().map(least).collect(),
            });
        }
        Ok(Curves { x, curves, break_evens })
    }
}
