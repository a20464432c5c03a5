//! The trade-off between time and money.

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
        let mut criteria = Vec::new();
        let mut graph = Default::default();
        for objective in [Objective::Time, Objective::Money] {
            let space = Space::new(&open, Algebra::at(&self.point), objective)?;
            graph = space.whole_graph()?;
            criteria.push(Criterion::new(&graph, graph.own_costs(&[1.0]), space.lanes));
        }
        // No plan of the front is slower than the cheapest one, or dearer than the fastest.
        criteria[0].ceiling = cheapest.time_ms.min(self.deadline_ms.unwrap_or(f64::INFINITY));
        criteria[1].ceiling = fastest.cost(Objective::Money) * (1.0 + 1e-6) + 1e-18 * cheapest.time_ms;
        let mut front: Vec<Plan> = Vec::new();
        for (_, decisions) in frontier(&open, &graph, &criteria, Rivalry::Open)? {
            let Some(plan) = open.plan_from(decisions).map(|plan| open.price(&plan, &self.point)).transpose()? else {
                continue;
            };
            front.pop_if(|last| plan.money < last.money && plan.time_ms <= last.time_ms * (1.0 + 1e-11));
            if front.last().is_none_or(|last| plan.money < last.money) {
                front.push(plan);
            }
        }
        if front.is_empty() { Err(self.no_plan()) } else { Ok(front) }
    }
}
