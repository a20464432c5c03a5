//! The best plan and the next best choices at one point.

use std::borrow::Cow;

use super::choices::Choices;
use super::frontier::{Criterion, Rivalry, frontier};
use super::graph::Graph;
use super::space::Space;
use super::startups::{Bounds, Effort, Tolls};
use super::{Problem, TIE, over_budget, tie_order};
use crate::algebra::{Algebra, WALL, is_possible};
use crate::error::Result;
use crate::question::{Level, Objective};

/// Up to this many branches, searching every scenario is quicker than choosing among them.
const SMALL: usize = 20_000;

/// A plan space that is ready to be searched at any values of its free parameters.
pub(crate) struct Search<'p> {
    pub space: Space<'p>,
    /// With all scenarios, unless they are too many and must be chosen at each point.
    graph: Option<Graph>,
    /// If money is minimised under a deadline: the times. Both graphs are then open ones.
    timed: Option<(Space<'p>, Graph)>,
}

impl<'p> Search<'p> {
    pub fn at_point(problem: &'p Problem<'p>) -> Result<Self> {
        Self::new(problem, Algebra::at(&problem.point))
    }

    pub fn new(problem: &'p Problem<'p>, algebra: Algebra) -> Result<Self> {
        let timed =
            problem.has_two_costs().then(|| Space::new(problem, algebra.clone(), Objective::Time)).transpose()?;
        let space = Space::new(problem, algebra, problem.objective)?;
        let timed = timed.map(|timed| {
            let graph = timed.open_graph();
            (timed, graph)
        });
        let graph = match timed {
            Some(_) => Some(space.open_graph()),
            None => space.all_scenarios(&space.steps, SMALL).map(|all| space.graph(&space.steps, &all)),
        };
        Ok(Self { space, graph, timed })
    }

    /// A graph that has every plan within `slack` of the best, given the values of all functions.
    fn graph(&self, functions: &[f64], slack: f64) -> Result<Cow<'_, Graph>> {
        if let Some(graph) = &self.graph {
            return Ok(Cow::Borrowed(graph));
        }
        let (space, steps) = (&self.space, &self.space.steps);
        let costs = Vec::from_iter(steps.own_costs(functions).into_iter().map(Bounds::exact));
        let scenarios = space.promising_scenarios(steps, &costs, slack, &mut Effort::full())?;
        Ok(Cow::Owned(space.graph(steps, &scenarios.ok_or_else(|| space.too_many_scenarios())?)))
    }

    /// The best plan, if any can run.
    pub fn best(&self, free: &[f64]) -> Result<Option<Choices>> {
        if self.timed.is_some() {
            return Ok(self.ranked(free, 1)?.pop().map(|(_, choices)| choices));
        }
        self.cheapest(&self.space.algebra.values(free))
    }

    /// The plan that costs least when the functions have these values.
    pub fn cheapest(&self, functions: &[f64]) -> Result<Option<Choices>> {
        let graph = self.graph(functions, 0.0)?;
        let decisions = graph.cheapest(&graph.own_costs(functions), self.space.lanes);
        Ok(decisions.and_then(|decisions| self.space.problem.plan_from(decisions)))
    }

    /// What that plan costs.
    pub fn least(&self, functions: &[f64]) -> Result<f64> {
        let graph = self.graph(functions, 0.0)?;
        Ok(graph.inside(&graph.own_costs(functions), self.space.lanes).pop().unwrap_or(WALL))
    }

    /// The best plan of each of the `count` best choices at the question's level, with its cost.
    pub fn ranked(&self, free: &[f64], count: usize) -> Result<Vec<(f64, Choices)>> {
        let functions = self.space.algebra.values(free);
        let mut slack = if self.graph.is_some() { f64::INFINITY } else { 0.002 };
        loop {
            let ranked = self.ranked_in(&*self.graph(&functions, slack)?, &functions, free, count)?;
            let needed =
                ranked.get(count - 1).map(|last| last.0 / ranked[0].0 - 1.0).filter(|needed| needed.is_finite());
            match needed {
                _ if slack.is_infinite() => return Ok(ranked),
                Some(needed) if needed <= slack => return Ok(ranked),
                Some(needed) => slack = needed.min(8.0 * slack),
                None => slack = if slack > 1e3 { f64::INFINITY } else { 8.0 * slack },
            }
        }
    }

    /// Raises a ceiling until enough choices lie below it. Only the few branches that such plans take are weighed.
    fn ranked_in(&self, graph: &Graph, functions: &[f64], free: &[f64], count: usize) -> Result<Vec<(f64, Choices)>> {
        let problem = self.space.problem;
        let tolls = if self.timed.is_some() { self.space.all_tolls() } else { Tolls::default() };
        let mut criteria = vec![Criterion::new(graph, functions, self.space.lanes, tolls)];
        if let (Some((space, graph)), Some(deadline)) = (&self.timed, problem.deadline_ms) {
            criteria
                .push_mut(Criterion::new(graph, &space.algebra.values(free), space.lanes, space.all_tolls()))
                .ceiling = deadline;
        }
        let limit = problem.deadline_ms.filter(|_| self.timed.is_none()).unwrap_or(f64::INFINITY);
        let mut ceilings = criteria[0].through(graph);
        ceilings.retain(|&ceiling| is_possible(ceiling) && ceiling <= limit);
        let least = ceilings.iter().copied().fold(f64::INFINITY, f64::min);
        let mut rank = 2 * ceilings.iter().filter(|&&ceiling| ceiling <= least * (1.0 + TIE)).count() + 8 * count;
        let mut kept = count;
        loop {
            let is_last = rank >= ceilings.len();
            criteria[0].ceiling =
                if is_last { limit } else { *ceilings.select_nth_unstable_by(rank, f64::total_cmp).1 };
            let rivalry = if problem.level == Level::Plan { Rivalry::Top(kept) } else { Rivalry::WithinLabel };
            let found = frontier(problem, graph, &criteria, rivalry)?;
            let is_cut = rivalry == Rivalry::Top(kept) && found.len() >= kept;

            let (mut plans, mut doubtful_from) = (Vec::new(), f64::INFINITY);
            for (costs, decisions) in found {
                let found = Choices(decisions);
                let label = problem.label(problem.systems_of(&found));
                let Some(plan) = problem.plan_from(found.0) else { continue };
                // Work that nothing needs has lent it a label, and it may have beaten a real plan with that label.
                if rivalry == Rivalry::WithinLabel && problem.identity(&plan) != label {
                    doubtful_from = doubtful_from.min(costs[0]);
                }
                plans.push((costs[0], plan));
            }
            plans.sort_by(|a, b| {
                a.0.total_cmp(&b.0)
                    .then_with(|| tie_order(problem.systems_of(&a.1)).cmp(&tie_order(problem.systems_of(&b.1))))
            });
            let mut seen = rustc_hash::FxHashSet::default();
            let ranked: Vec<_> =
                plans.into_iter().filter(|plan| seen.insert(problem.identity(&plan.1))).take(count).collect();
            if ranked.len() == count || (is_last && !is_cut) {
                if doubtful_from < ranked.get(count - 1).map_or(f64::INFINITY, |last| last.0) {
                    let cause = "an output that is optional or relayed has too many readers to rank the alternatives";
                    return Err(over_budget(
                        cause,
                        "pin some of its readers, ask at level `plan`, or set `alternatives` to 0",
                    ));
                }
                return Ok(ranked);
            }
            // Plans that differ only in work that nothing needs have crowded others out.
            if is_cut { kept *= 2 } else { rank += rank / 2 }
        }
    }
}

impl Problem<'_> {
    /// Whether a plan's money and its time both count, so that the cheapest parts need not make the best whole.
    pub(crate) fn has_two_costs(&self) -> bool {
        self.objective == Objective::Money && self.deadline_ms.is_some()
    }

    /// The best plan, or the question's `plan` priced.
    pub fn best(&self) -> Result<crate::Plan> {
        self.price(&self.best_choices()?, &self.point)
    }

    pub(crate) fn best_choices(&self) -> Result<Choices> {
        match &self.given {
            Some(given) => Ok(given.clone()),
            None => Search::at_point(self)?.best(&[])?.ok_or_else(|| self.no_plan()),
        }
    }
}
