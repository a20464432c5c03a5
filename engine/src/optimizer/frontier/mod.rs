//! The plans that no other beats: next best choices, and trade-offs between several costs.

mod criterion;
mod thinning;

use smallvec::SmallVec;

pub(crate) use criterion::Criterion;

use super::choices::Decision;
use super::graph::{Graph, sums_after};
use super::startups::Usage;
use super::{Problem, Systems, over_budget};
use crate::error::Result;

/// The most partial plans that one search may weigh.
const MAX_WORK: usize = 30_000_000;
/// The most that it may keep, about 200 MB.
const MAX_KEPT: usize = 3_000_000;
/// With this many more partial plans than were left last time, the beaten ones are dropped at once.
const CROWD: usize = 100_000;

pub(crate) type Costs = SmallVec<f64, 2>;

/// Which plans compete with each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rivalry {
    /// All of them.
    Open,
    /// Those with the same systems or types, by the question's level.
    WithinLabel,
    /// A plan is out once this many others beat it.
    Top(usize),
}

#[derive(Clone)]
struct Partial {
    costs: Costs,
    key: u64,
    /// The systems whose tolls any plan with it will pay.
    systems: Systems,
    trail: Trail,
}

/// How a partial plan was put together.
#[derive(Clone, Copy)]
enum Trail {
    Branch(u32),
    /// Of the two recorded trails at these positions.
    Both(u32, u32),
    /// Only the few partial plans that survive are recorded.
    Recorded(u32),
}

struct Search<'s> {
    problem: &'s Problem<'s>,
    graph: &'s Graph,
    criteria: &'s [Criterion<'s>],
    rivalry: Rivalry,
    /// Without any, `usage` is empty.
    contested: Systems,
    usage: Usage,
    /// By node.
    survivors: Vec<Vec<Partial>>,
    trails: Vec<Trail>,
    work: usize,
    kept: usize,
}

/// The costs and decisions of the plans within all ceilings that no rival beats, by rising first cost.
pub(crate) fn frontier(
    problem: &Problem,
    graph: &Graph,
    criteria: &[Criterion],
    rivalry: Rivalry,
) -> Result<Vec<(Costs, Vec<Decision>)>> {
    let contested = criteria.iter().fold(0, |all, each| all | each.tolls.contested);
    let mut search = Search {
        problem,
        graph,
        criteria,
        rivalry,
        contested,
        usage: if contested == 0 { Usage::default() } else { Usage::of(graph) },
        survivors: Vec::with_capacity(graph.nodes.len()),
        trails: Vec::new(),
        work: 0,
        kept: 0,
    };
    for (at, node) in graph.nodes.iter().enumerate() {
        let (mut partials, mut crowd) = (Vec::new(), CROWD);
        if criteria.iter().all(|each| each.allows(each.outside[at] + each.inside[at])) {
            for branch in node.branches.range() {
                search.extend(at, branch, &mut partials)?;
                search.thin_crowd(at, &mut partials, &mut crowd);
            }
            search.thin(at, &mut partials);
        }
        search.kept += partials.len();
        search.survivors.push(partials);
    }
    let mut plans = search.survivors.pop().unwrap_or_default();
    if contested != 0 {
        for plan in &mut plans {
            let systems = std::mem::take(&mut plan.systems);
            plan.costs.iter_mut().zip(criteria).for_each(|(cost, each)| *cost += each.tolls.of(systems));
        }
        search.thin(search.survivors.len(), &mut plans);
    }
    Ok(plans.into_iter().map(|plan| (plan.costs, search.decisions(plan.trail))).collect())
}

impl Search<'_> {
    /// Adds the partial plans that take one branch of a node.
    fn extend(&mut self, node: usize, branch: usize, all: &mut Vec<Partial>) -> Result<()> {
        let (graph, criteria) = (self.graph, self.criteria);
        let systems = self.usage.sure.get(branch).map_or(0, |sure| sure & self.contested);
        if !criteria.iter().all(|each| each.allows(each.via(graph, node, branch) + each.tolls.of(systems))) {
            return Ok(());
        }
        let own = &graph.branches[branch];
        let key = match self.rivalry {
            Rivalry::Open => 0,
            Rivalry::WithinLabel => self.problem.label(own.systems),
            Rivalry::Top(_) => own.mark,
        };
        let costs = criteria.iter().map(|each| each.own[branch]).collect();
        let mut partials = vec![Partial { costs, key, systems, trail: Trail::Branch(branch as u32) }];
        let children = graph.children_of(own);
        let after = |each: &Criterion| {
            let (overlaps, mut sums) = (self.graph.nodes[node].overlaps(each.lanes), Vec::new());
            sums_after(
                children.iter().map(|&child| if overlaps { 0.0 } else { each.inside[child as usize] }),
                &mut sums,
            );
            sums
        };
        let later: SmallVec<Vec<f64>, 2> = criteria.iter().map(after).collect();
        for (position, &child) in children.iter().enumerate() {
            let rests: Costs =
                criteria.iter().zip(&later).map(|(each, later)| each.outside[node] + later[position]).collect();
            partials = self.join(node, partials, child as usize, &rests)?;
            if position + 1 < children.len() {
                self.thin(node, &mut partials);
            }
        }
        all.append(&mut partials);
        Ok(())
    }

    /// Each of `partials` with each plan of a child that leaves room for the `rests`, by criterion.
    fn join(&mut self, node: usize, partials: Vec<Partial>, child: usize, rests: &[f64]) -> Result<Vec<Partial>> {
        let (criteria, mut additions) = (self.criteria, std::mem::take(&mut self.survivors[child]));
        let (mut joined, mut crowd) = (Vec::new(), CROWD);
        for mut partial in partials {
            self.spend(additions.len())?;
            self.thin_crowd(node, &mut joined, &mut crowd);
            let first_rest = rests[0] + criteria[0].tolls.of(partial.systems);
            for addition in &mut additions {
                let mut costs = partial.costs.clone();
                for ((cost, &more), each) in costs.iter_mut().zip(&addition.costs).zip(criteria) {
                    *cost = if self.graph.nodes[node].overlaps(each.lanes) { cost.max(more) } else { *cost + more };
                }
                if !criteria[0].allows(costs[0] + first_rest) {
                    break;
                }
                let (systems, mut totals) = (partial.systems | addition.systems, costs.iter().zip(rests).zip(criteria));
                if totals.all(|((cost, rest), each)| each.allows(cost + rest + each.tolls.of(systems))) {
                    let key = match self.rivalry {
                        Rivalry::WithinLabel => partial.key | addition.key,
                        Rivalry::Open | Rivalry::Top(_) => partial.key.wrapping_add(addition.key),
                    };
                    let trail = Trail::Both(self.record(&mut partial.trail), self.record(&mut addition.trail));
                    joined.push(Partial { costs, key, systems, trail });
                }
            }
        }
        self.survivors[child] = additions;
        Ok(joined)
    }

    fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work;
        if self.work > MAX_WORK || self.kept > MAX_KEPT {
            let repair = "pin operators, leave systems out with `without`, or ask for fewer alternatives";
            return Err(over_budget("too many plans are close rivals", repair));
        }
        self.problem.cancel.check()
    }

    /// The position of a trail among the recorded ones.
    fn record(&mut self, trail: &mut Trail) -> u32 {
        if let Trail::Recorded(position) = *trail {
            return position;
        }
        let position = self.trails.len() as u32;
        self.trails.push(std::mem::replace(trail, Trail::Recorded(position)));
        position
    }

    fn decisions(&self, trail: Trail) -> Vec<Decision> {
        let (mut decisions, mut open) = (Vec::new(), vec![trail]);
        while let Some(trail) = open.pop() {
            match trail {
                Trail::Branch(branch) => {
                    decisions.extend_from_slice(self.graph.decisions_of(&self.graph.branches[branch as usize]))
                }
                Trail::Both(first, second) => open.extend([first, second].map(Trail::Recorded)),
                Trail::Recorded(position) => open.push(self.trails[position as usize]),
            }
        }
        decisions
    }
}
