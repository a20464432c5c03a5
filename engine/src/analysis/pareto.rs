//! The trade-off between time and money.

use rayon::prelude::*;

use crate::algebra::Algebra;
use crate::answer::Plan;
use crate::error::Result;
use crate::optimizer::Problem;
use crate::optimizer::frontier::{Criterion, Rivalry, frontier};
use crate::optimizer::space::Space;
use crate::question::Objective;

impl Problem<'_> {
    /// The plans within the deadline that no other beats in both time and money, fastest first.
    pub fn pareto(&self) -> Result<Vec<Plan>> {
        self.model.require_prices().map_err(|error| error.at("model"))?;
        let open = Problem { deadline_ms: None, ..self.without_plan() };
        let ends = [Objective::Time, Objective::Money].map(|objective| Problem { objective, ..open.clone() }.best());
        let [fastest, cheapest] = ends;
        let (fastest, cheapest) = (fastest?, cheapest?);
        let [by_time, by_money] =
            [Objective::Time, Objective::Money].map(|each| Space::new(&open, Algebra::at(&self.point), each));
        let spaces = [by_time?, by_money?];
        // The two graphs differ in their costs alone.
        let graphs = spaces.each_ref().map(Space::open_graph);
        let mut criteria =
            [0, 1].map(|at| Criterion::new(&graphs[at], &[1.0], spaces[at].lanes, spaces[at].all_tolls()));
        // No plan of the front is slower than the cheapest one, or dearer than the fastest.
        criteria[0].ceiling = cheapest.time_ms.min(self.deadline_ms.unwrap_or(f64::INFINITY));
        criteria[1].ceiling = fastest.cost(Objective::Money) * (1.0 + 1e-6) + 1e-18 * cheapest.time_ms;
        let found = frontier(&open, &graphs[0], &criteria, Rivalry::Open)?;
        self.afford_listing(found.len(), "set a `deadline_ms`, or pin operators")?;
        let price = |(_, decisions)| open.plan_from(decisions).map(|plan| open.price(&plan, &self.point)).transpose();
        let priced: Vec<Option<Plan>> = found.into_par_iter().with_min_len(16).map(price).collect::<Result<_>>()?;
        let mut front: Vec<Plan> = Vec::new();
        for plan in priced.into_iter().flatten() {
            front.pop_if(|last| plan.money < last.money && plan.time_ms <= last.time_ms * (1.0 + 1e-11));
            if front.last().is_none_or(|last| plan.money < last.money) {
                front.push(plan);
            }
        }
        if front.is_empty() { Err(self.no_plan()) } else { Ok(front) }
    }
}
