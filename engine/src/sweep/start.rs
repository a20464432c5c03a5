//! From the plans without their start-ups to a program that has them.
//!
//! The scenarios of a whole grid can be far too many. So a program stays open, and is narrowed with start-ups as
//! margins, until its tile is small enough to leave few.

use std::sync::atomic::Ordering;

use super::narrow::{Narrower, Program};
use crate::algebra::corners::zip;
use crate::algebra::{Tile, WALL};
use crate::error::Result;
use crate::optimizer::graph::{Branch, Graph};
use crate::optimizer::space::Space;
use crate::optimizer::startups::{Bounds, Effort, Scenario, Tolls};

/// Up to this many branches or two scenarios, narrowing all scenarios is quicker than choosing among them.
const SMALL: usize = 500;
/// The most branches that choosing may look at over all tiles, a few seconds' worth.
const MAX_WORK: usize = 300_000_000;

impl Space<'_> {
    /// The program for any tile.
    pub(crate) fn program(&self) -> Program {
        match self.all_scenarios(SMALL.max(2 * self.steps.branches.len() + 2)) {
            Some(scenarios) => Program::new(self.graph(&self.steps, &scenarios), &self.algebra),
            None => Program { is_open: true, ..Program::new(self.steps.clone(), &self.algebra) },
        }
    }

    /// A program with the same winners in `tile`. It is only left open if the tile `may_split`.
    pub(crate) fn narrow(
        &self,
        narrower: &mut Narrower,
        program: &Program,
        tile: Tile,
        may_split: bool,
    ) -> Result<Program> {
        if !program.is_open {
            return Ok(narrower.narrow(program, tile, Tolls::default()));
        }
        let Program { graph, functions, .. } = narrower.narrow(program, tile, self.tolls(program.graph.systems()));
        let bounds = |branch: &Branch| {
            let terms = graph.terms_of(branch).iter().map(|&term| narrower.enclosure(term));
            terms.fold(Bounds::exact(branch.fixed), |Bounds { low, high }, term| match term.is_known() {
                true => Bounds {
                    low: zip(low, term.corners, |sum, corner| sum + corner - term.radius),
                    high: zip(high, term.corners, |sum, corner| sum + corner + term.radius),
                },
                false => Bounds { low, high: [WALL; 4] },
            })
        };
        match self.few_scenarios(&graph, &Vec::from_iter(graph.branches.iter().map(bounds)), may_split)? {
            Some(scenarios) => {
                let closed = Program::new(self.graph(&graph, &scenarios), &self.algebra);
                Ok(narrower.narrow(&closed, tile, Tolls::default()))
            }
            None => Ok(Program { graph, functions, is_open: true, ..Program::default() }),
        }
    }

    /// The scenarios of a tile. Nothing, if it `may_split` and its parts are likely to be less work.
    fn few_scenarios(&self, graph: &Graph, costs: &[Bounds], may_split: bool) -> Result<Option<Vec<Scenario>>> {
        let search = |costs: &[Bounds], mut effort: Effort| {
            let allowed = effort.work;
            let scenarios = self.promising_scenarios(graph, costs, 0.0, &mut effort)?;
            let spent = allowed - effort.work;
            match self.bounding_work.fetch_add(spent, Ordering::Relaxed) + spent {
                MAX_WORK.. => Err(self.too_many_scenarios()),
                _ => Ok((scenarios, spent)),
            }
        };
        if !may_split {
            return search(costs, Effort::full())?.0.map(Some).ok_or_else(|| self.too_many_scenarios());
        }
        // No part of the tile can be less work than a point.
        let point = Vec::from_iter(costs.iter().map(|cost| Bounds::exact(cost.low[0])));
        let (_, of_point) = search(&point, Effort::full())?;
        let size = graph.branches.len() + 100;
        Ok(search(costs, Effort { work: 4 * (of_point + size), size: 4 * size })?.0)
    }
}
