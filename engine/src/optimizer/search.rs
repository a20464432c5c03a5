//! The best plan and the next best choices at one point.

use std::borrow::Cow;

use super::choices::Choices;
use super::frontier::{Criterion, Rivalry, frontier};
use super::graph::Graph;
use super::space::Space;
use super::startups::{Bounds, Effort, Tolls};
use super::{Problem, TIE, tie_order};
use crate::algebra::{Algebra, WALL, is_possible};
use crate::error::Result;
use crate::question::{Level, Objective};

/// Up to this many branches, searching every scenario is quicker than choosing among them.
const SMALL: usize = 20_000;
/// How far behind the best plan its rivals are looked for among scenarios, at first and at last.
const FIRST_SLACK: f64 = 0.002;
const LAST_SLACK: f64 = 0.1;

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
            None => space.all_scenarios(SMALL).map(|all| space.graph(&space.steps, &all)),
        };
        Ok(Self { space, graph, timed })
    }

    /// A graph that has every plan within `slack` of the best, given the values of all functions. Nothing, if finding
    /// it takes more than the `effort`.
    fn near_best(&self, functions: &[f64], slack: f64, mut effort: Effort) -> Result<Option<Graph>> {
        let (space, steps) = (&self.space, &self.space.steps);
        let costs = Vec::from_iter(steps.own_costs(functions).into_iter().map(Bounds::exact));
        let scenarios = space.promising_scenarios(steps, &costs, slack, &mut effort)?;
        Ok(scenarios.map(|scenarios| space.graph(steps, &scenarios)))
    }

    /// A graph that has the best plan.
    fn graph(&self, functions: &[f64]) -> Result<Cow<'_, Graph>> {
        if let Some(graph) = &self.graph {
            return Ok(Cow::Borrowed(graph));
        }
        self.near_best(functions, 0.0, Effort::full())?.map(Cow::Owned).ok_or_else(|| self.space.too_many_scenarios())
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
        let graph = self.graph(functions)?;
        let decisions = graph.cheapest(&graph.own_costs(functions), self.space.lanes);
        Ok(decisions.and_then(|decisions| self.space.problem.plan_from(decisions)))
    }

    /// What that plan costs.
    pub fn least(&self, functions: &[f64]) -> Result<f64> {
        let graph = self.graph(functions)?;
        Ok(graph.inside(&graph.own_costs(functions), self.space.lanes).pop().unwrap_or(WALL))
    }

    /// The best plan of each of the `count` best choices at the question's level, with its cost.
    pub fn ranked(&self, free: &[f64], count: usize) -> Result<Vec<(f64, Choices)>> {
        let functions = self.space.algebra.values(free);
        let ranked_in = |graph: &Graph, tolls: Tolls| self.ranked_in(graph, tolls, &functions, free, count);
        if let Some(graph) = &self.graph {
            return ranked_in(graph, if self.timed.is_some() { self.space.all_tolls() } else { Tolls::default() });
        }
        let (mut slack, mut effort) = (FIRST_SLACK, Effort::full());
        while let Some(graph) = self.near_best(&functions, slack, effort)? {
            let ranked = ranked_in(&graph, Tolls::default())?;
            let needed = ranked.get(count - 1).map_or(f64::INFINITY, |last| last.0 / ranked[0].0 - 1.0);
            if needed <= slack {
                return Ok(ranked);
            } else if slack > LAST_SLACK {
                break;
            }
            (slack, effort) = (needed.min(8.0 * slack), Effort::modest());
        }
        // Rivals this far behind leave too many scenarios, but tolls rule out most of their plans.
        ranked_in(&self.space.open_graph(), self.space.all_tolls())
    }

    /// Raises a ceiling until enough choices lie below it. Only the few branches that such plans take are weighed.
    fn ranked_in(
        &self,
        graph: &Graph,
        tolls: Tolls,
        functions: &[f64],
        free: &[f64],
        count: usize,
    ) -> Result<Vec<(f64, Choices)>> {
        let problem = self.space.problem;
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
        let (mut kept, mut is_by_plan) = (count, problem.level == Level::Plan);
        loop {
            let is_last = rank >= ceilings.len();
            criteria[0].ceiling =
                if is_last { limit } else { *ceilings.select_nth_unstable_by(rank, f64::total_cmp).1 };
            let rivalry = if is_by_plan { Rivalry::Top(kept) } else { Rivalry::WithinLabel };
            let found = frontier(problem, graph, &criteria, rivalry)?;
            let is_cut = rivalry == Rivalry::Top(kept) && found.len() >= kept;
            let (mut plans, mut doubtful_from) = (Vec::new(), f64::INFINITY);
            for (costs, decisions) in found.into_iter().take(if is_cut { kept } else { usize::MAX }) {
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
            let is_complete = ranked.len() == count || (is_last && !is_cut);
            if is_complete && doubtful_from >= ranked.get(count - 1).map_or(f64::INFINITY, |last| last.0) {
                return Ok(ranked);
            } else if is_complete {
                // Going through the plans one by one is slower, and leaves no doubt.
                is_by_plan = true;
            } else if is_cut {
                // Plans that make the same choice have crowded others out.
                kept *= 2;
            } else {
                rank += rank / 2;
            }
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
