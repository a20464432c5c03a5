//! Every plan that a question allows, with costs in terms of the free parameters.

use std::sync::atomic::AtomicUsize;

use super::choices::Decision;
use super::graph::{Graph, IMPOSSIBLE, Lanes, NodeId};
use super::shapes::Sizer;
use super::startups::{Admitted, Scenario};
use super::variables::Builder;
use super::{Guard, LARGEST, Problem, ROUNDING, Systems, members};
use crate::algebra::{Algebra, Cost, Quantity};
use crate::error::Result;
use crate::question::Objective;

pub(crate) struct Space<'p> {
    pub problem: &'p Problem<'p>,
    pub algebra: Algebra,
    pub guards: Vec<Guard>,
    pub lanes: Lanes,
    /// The plans that are made of steps, without start-ups.
    pub steps: Graph,
    /// By system.
    pub startups: Vec<f64>,
    /// The systems that take time to start.
    pub slow_starters: Systems,
    /// The systems that `steps` uses anywhere.
    pub usable: Systems,
    /// Whether `max_systems` binds plans with lanes. A system that only speeds up a lane which is not the slowest then
    /// makes a tie, so every search must try the same sets of systems to break it alike.
    pub tries_every_set: bool,
    /// The branches that choosing among scenarios has looked at so far.
    pub bounding_work: AtomicUsize,
    /// The plans that are priced in one piece.
    wholes: Vec<(Cost, Vec<Decision>, Systems)>,
    /// Infinite where a size is negative or not finite.
    invalid: Cost,
    /// What giving up costs. A plan that costs more misses the deadline.
    deadline: Option<f64>,
}

impl<'p> Space<'p> {
    pub fn new(problem: &'p Problem<'p>, algebra: Algebra, objective: Objective) -> Result<Self> {
        let mut sizer = Sizer::new(problem, algebra)?;
        let (mut steps, mut wholes) = (Graph::default(), Vec::new());
        if let Some(choices) = &problem.given {
            wholes.push((sizer.bill(choices)?.cost(objective), choices.0.clone(), problem.systems_of(choices)));
        } else {
            let (mut built, root);
            (built, root, sizer) = Builder::build(sizer, objective)?;
            steps = Graph {
                terms: std::mem::take(&mut built.terms),
                decisions: std::mem::take(&mut built.decisions),
                ..steps
            };
            steps.append(&built, root, |_, _| true);
            for (at, run) in problem.offers.whole_runs.iter().enumerate().filter(|(_, run)| problem.permits_whole(run))
            {
                let charge = sizer.whole_run(run)?;
                wholes.push((sizer.cost(charge, run.system, objective), vec![Decision::Whole(at as u8)], run.systems));
            }
        }
        let (mut startups, mut slow_starters) = (Vec::new(), 0);
        for system in 0..problem.model.systems.len() {
            let charge = sizer.startup(system)?;
            slow_starters |= Systems::from(charge.time.fixed > 0.0) << system;
            startups.push(sizer.cost(charge, system, objective).fixed);
        }
        let Sizer { mut algebra, guards, .. } = sizer;
        let mut invalid = Cost::default();
        for guard in &guards {
            invalid.add(algebra.wall(Quantity::constant(-ROUNDING), guard.size));
            invalid.add(algebra.wall(guard.size, Quantity::constant(LARGEST)));
        }
        let (lanes, deadline) = match objective {
            // The margin lets a plan that takes exactly as long as the deadline win.
            Objective::Time if problem.objective == objective => {
                (Lanes::Slowest, problem.deadline_ms.map(|limit| limit * (1.0 + 1e-11) + 1e-300))
            }
            Objective::Time => (Lanes::Slowest, None),
            Objective::Money => (Lanes::Sum, None),
        };
        let (usable, has_lanes) = (steps.systems(), steps.nodes.iter().any(|node| node.overlaps(lanes)));
        Ok(Self {
            problem,
            algebra,
            guards,
            lanes,
            usable,
            tries_every_set: has_lanes && usable.count_ones() as usize > problem.max_systems(),
            steps,
            startups,
            slow_starters,
            bounding_work: AtomicUsize::new(0),
            wholes,
            invalid,
            deadline,
        })
    }

    /// The graph of whole plans: `steps` once for each scenario, and the plans that are priced in one piece.
    pub fn graph(&self, steps: &Graph, scenarios: &[Scenario]) -> Graph {
        let root = steps.nodes.len().checked_sub(1).map_or(IMPOSSIBLE, |root| root as NodeId);
        let mut graph = Graph { terms: steps.terms.clone(), decisions: steps.decisions.clone(), ..Graph::default() };
        graph.branches.reserve(steps.branches.len() + 8);
        let copy = |scenario: &Scenario| match &scenario.branches {
            Admitted::Using(systems) => graph.append(steps, root, |_, branch| branch.systems & !systems == 0),
            Admitted::Listed(branches) => {
                let mut is_listed = vec![false; steps.branches.len()];
                branches.iter().for_each(|&branch| is_listed[branch as usize] = true);
                graph.append(steps, root, |at, _| is_listed[at])
            }
        };
        let copies: Vec<NodeId> = scenarios.iter().map(copy).collect();
        for (scenario, copy) in scenarios.iter().zip(copies).filter(|(_, copy)| *copy != IMPOSSIBLE) {
            graph.open_branch().fixed = members(scenario.paid).map(|system| self.startups[system]).sum();
            graph.add_part(copy);
        }
        let giving_up =
            self.deadline.map(|deadline| (Cost::of(Quantity::constant(deadline)), vec![Decision::GiveUp], 0));
        for (cost, decisions, systems) in self.wholes.iter().chain(&giving_up) {
            graph.open_branch();
            graph.add_cost(cost);
            decisions.iter().for_each(|&decision| graph.add_decision(decision, *systems));
        }
        let plans = graph.close_node(false);
        if plans == IMPOSSIBLE {
            return Graph::default();
        }
        graph.open_branch();
        graph.add_cost(&self.invalid);
        graph.add_child(plans);
        graph.close_node(false);
        graph
    }

    /// The graph of whole plans without their start-ups, which are left to [`Self::all_tolls`].
    pub fn open_graph(&self) -> Graph {
        self.graph(&self.steps, &[Scenario::OPEN])
    }
}
