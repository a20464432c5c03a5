//! Which parameters matter most.

use crate::algebra::Algebra;
use crate::error::Result;
use crate::optimizer::Problem;
use crate::optimizer::search::Search;

/// The values that each parameter is tried at, from its min to its max.
const STEPS: usize = 9;

impl Problem<'_> {
    /// The parameters' positions: first those along which the plan of the question's point falls furthest behind
    /// the best, then those that change its cost most.
    pub(crate) fn by_sensitivity(&self) -> Result<Vec<usize>> {
        let open = self.without_plan();
        let all: Vec<usize> = (0..self.point.len()).collect();
        let search = Search::new(&open, Algebra::around(&self.point, &all))?;
        let home = search.best(&self.point)?;
        let mut scores = Vec::new();
        for (parameter, declared) in self.process.parameters().values().enumerate() {
            let (mut regret, mut least, mut most) = (0.0, f64::INFINITY, 0.0f64);
            for step in 0..STEPS {
                self.cancel.check()?;
                let point = self.moved(
                    &[parameter],
                    &[declared.scale.between(declared.min, declared.max, step as f64 / (STEPS - 1) as f64)],
                );
                let cost =
                    |plan: &Option<_>| Some(open.bill_at(plan.as_ref()?, &point).ok()?.cost(self.objective).fixed);
                let Some(best) = cost(&search.best(&point)?).filter(|&best| best > 0.0) else { continue };
                regret += (cost(&home).unwrap_or(f64::INFINITY) / best).min(100.0).ln();
                (least, most) = (least.min(best), most.max(best));
            }
            scores.push(if declared.min < declared.max { regret + 1e-3 * (most / least).max(1.0).ln() } else { -1.0 });
        }
        let mut ranked = all;
        ranked.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        Ok(ranked)
    }
}
