//! The plans that no other beats: next best choices, and trade-offs between several costs.

use smallvec::SmallVec;

use super::choices::Decision;
use super::graph::{Branch, Graph, Lanes, Node};
use super::{Problem, TIE, over_budget};
use crate::algebra::is_possible;
use crate::error::Result;

/// The most partial plans that one search may weigh.
const MAX_WORK: usize = 30_000_000;

pub(crate) type Costs = SmallVec<[f64; 2]>;

/// One of the costs that plans are compared by.
pub(crate) struct Criterion {
    own: Vec<f64>,
    lanes: Lanes,
    inside: Vec<f64>,
    outside: Vec<f64>,
    /// Plans that cost more are not wanted.
    pub ceiling: f64,
}

impl Criterion {
    pub fn new(graph: &Graph, own: Vec<f64>, lanes: Lanes) -> Self {
        let inside = graph.inside(&own, lanes);
        Self { outside: graph.outside(&own, &inside, lanes), own, lanes, inside, ceiling: f64::INFINITY }
    }

    /// The least that any plan costs.
    pub fn least(&self) -> f64 {
        self.inside.last().copied().unwrap_or(f64::INFINITY)
    }

    /// For each branch that can run, a lower bound on the cheapest plan that takes it.
    pub fn through(&self, graph: &Graph) -> Vec<f64> {
        let of_node = |(at, node): (usize, _)| {
            let node: &Node = node;
            node.branches
                .range()
                .map(move |branch| self.outside[at] + graph.total(node, branch, &self.own, &self.inside, self.lanes))
        };
        graph.nodes.iter().enumerate().flat_map(of_node).collect()
    }

    fn allows(&self, cost: f64) -> bool {
        is_possible(cost) && cost <= self.ceiling * (1.0 + 4.0 * TIE)
    }
}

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
    trail: u32,
}

/// How a partial plan was put together: a branch, or two earlier trails.
enum Trail {
    Branch(u32),
    Both(u32, u32),
}

struct Search<'s> {
    problem: &'s Problem<'s>,
    graph: &'s Graph,
    criteria: &'s [Criterion],
    rivalry: Rivalry,
    /// By node.
    survivors: Vec<Vec<Partial>>,
    trails: Vec<Trail>,
    work: usize,
}

/// The costs and decisions of the plans within all ceilings that no rival beats, by rising first cost.
pub(crate) fn frontier(
    problem: &Problem,
    graph: &Graph,
    criteria: &[Criterion],
    rivalry: Rivalry,
) -> Result<Vec<(Costs, Vec<Decision>)>> {
    let mut search = Search {
        problem,
        graph,
        criteria,
        rivalry,
        survivors: Vec::with_capacity(graph.nodes.len()),
        trails: Vec::new(),
        work: 0,
    };
    for (at, node) in graph.nodes.iter().enumerate() {
        let mut partials = Vec::new();
        if criteria.iter().all(|each| each.allows(each.outside[at] + each.inside[at])) {
            for branch in node.branches.range() {
                search.extend(at, node, branch, &mut partials)?;
            }
            search.thin(&mut partials);
        }
        search.survivors.push(partials);
    }
    let plans = search.survivors.pop().unwrap_or_default();
    Ok(plans.into_iter().map(|plan| (plan.costs, search.decisions(plan.trail))).collect())
}

impl Search<'_> {
    /// Adds the partial plans that take one branch.
    fn extend(&mut self, at: usize, node: &Node, branch: usize, all: &mut Vec<Partial>) -> Result<()> {
        let (graph, criteria) = (self.graph, self.criteria);
        if !criteria
            .iter()
            .all(|each| each.allows(each.outside[at] + graph.total(node, branch, &each.own, &each.inside, each.lanes)))
        {
            return Ok(());
        }
        let own: &Branch = &graph.branches[branch];
        let key = match self.rivalry {
            Rivalry::Open => 0,
            Rivalry::WithinLabel => self.problem.label(own.systems),
            Rivalry::Top(_) => own.mark,
        };
        let trail = self.trail(Trail::Branch(branch as u32));
        let mut partials = vec![Partial { costs: criteria.iter().map(|each| each.own[branch]).collect(), key, trail }];
        let children = graph.children_of(own);
        let overlaps = |criterion: &Criterion| node.is_parallel && criterion.lanes != Lanes::Sum;
        for (position, &child) in children.iter().enumerate() {
            let later = |each: &Criterion| {
                children[position + 1..].iter().map(|&later| each.inside[later as usize]).sum::<f64>()
            };
            let rests: Costs =
                criteria.iter().map(|each| each.outside[at] + if overlaps(each) { 0.0 } else { later(each) }).collect();
            let additions = std::mem::take(&mut self.survivors[child as usize]);
            self.spend(partials.len() * additions.len())?;
            let mut longer = Vec::new();
            for partial in &partials {
                for addition in &additions {
                    let add =
                        |(each, (a, b)): (&Criterion, (&f64, &f64))| if overlaps(each) { a.max(*b) } else { a + b };
                    let costs: Costs =
                        criteria.iter().zip(partial.costs.iter().zip(&addition.costs)).map(add).collect();
                    let mut fits = criteria
                        .iter()
                        .zip(costs.iter().zip(&rests))
                        .map(|(each, (cost, rest))| each.allows(cost + rest));
                    if fits.next() == Some(false) {
                        break;
                    }
                    if fits.all(|fits| fits) {
                        let key = if self.rivalry == Rivalry::WithinLabel {
                            partial.key | addition.key
                        } else {
                            partial.key.wrapping_add(addition.key)
                        };
                        longer.push(Partial {
                            costs,
                            key,
                            trail: self.trail(Trail::Both(partial.trail, addition.trail)),
                        });
                    }
                }
            }
            self.survivors[child as usize] = additions;
            partials = longer;
            if position + 1 < children.len() {
                self.thin(&mut partials);
            }
        }
        all.append(&mut partials);
        Ok(())
    }

    fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work;
        if self.work > MAX_WORK {
            let repair = "pin operators, leave systems out with `without`, or ask for fewer alternatives";
            return Err(over_budget("too many plans are close rivals", repair));
        }
        self.problem.cancel.check()
    }

    fn trail(&mut self, trail: Trail) -> u32 {
        self.trails.push(trail);
        self.trails.len() as u32 - 1
    }

    /// Drops what is beaten, and sorts the rest by cost.
    fn thin(&mut self, partials: &mut Vec<Partial>) {
        let by_cost = |a: &Partial, b: &Partial| a.costs.partial_cmp(&b.costs).unwrap_or(std::cmp::Ordering::Equal);
        let beats = |a: &Partial, b: &Partial| a.costs.iter().zip(&b.costs).all(|(a, b)| *a <= b * (1.0 + TIE));
        if partials.len() < 2 {
            return;
        }
        partials.sort_by(|a, b| a.key.cmp(&b.key).then_with(|| by_cost(a, b)));
        let mut kept: Vec<Partial> = Vec::with_capacity(partials.len());
        // With one or two costs, only the rival that was kept last can beat the next.
        let reach = if self.criteria.len() <= 2 { 1 } else { usize::MAX };
        for partial in partials.drain(..) {
            let rivals = kept.iter().rev().take(reach).take_while(|rival| rival.key == partial.key);
            if !rivals.inspect(|_| self.work += 1).any(|rival| beats(rival, &partial)) {
                kept.push(partial);
            }
        }
        kept.sort_by(by_cost);
        let Rivalry::Top(count) = self.rivalry else { return *partials = kept };
        for partial in kept {
            if partials
                .iter()
                .inspect(|_| self.work += 1)
                .filter(|rival| beats(rival, &partial))
                .nth(count - 1)
                .is_none()
            {
                partials.push(partial);
            }
        }
    }

    fn decisions(&self, trail: u32) -> Vec<Decision> {
        let (mut decisions, mut open) = (Vec::new(), vec![trail]);
        while let Some(trail) = open.pop() {
            match self.trails[trail as usize] {
                Trail::Branch(branch) => {
                    decisions.extend_from_slice(self.graph.decisions_of(&self.graph.branches[branch as usize]))
                }
                Trail::Both(first, second) => open.extend([first, second]),
            }
        }
        decisions
    }
}
