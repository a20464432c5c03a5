//! Where the answer changes along one parameter.
//!
//! A stretch is halved, nearer half first, until narrowing proves that one answer holds throughout or the change is
//! pinned down. So a break-even is the nearest one, however narrow the island behind it.

use rayon::prelude::*;

use crate::algebra::Algebra;
use crate::answer::{BreakEven, Direction};
use crate::error::{Code, Error, Result};
use crate::optimizer::choices::{Choices, Decision};
use crate::optimizer::search::Search;
use crate::optimizer::space::Space;
use crate::optimizer::{Problem, Systems};
use crate::process::Scale;
use crate::question::Level;
use crate::sweep::narrow::{Narrower, Program};

/// How closely a change is pinned down, relative to its value.
const PRECISION: f64 = 2e-8;
/// The most branches that one search along a line may narrow, a few seconds' worth.
const MAX_WORK: usize = 60_000_000;
/// The stretches that a line is cut into where nothing can be proven about a stretch.
const SAMPLES: usize = 128;
/// The operators × systems from which a search takes about a millisecond.
const LARGE: usize = 400;

/// A change of the answer: the first value that has the new one, and its plan if any can run.
pub(super) struct Change {
    pub value: f64,
    pub plan: Option<Choices>,
    before: Option<Choices>,
}

/// A plan space with one free variable.
pub(super) struct Line<'p> {
    problem: &'p Problem<'p>,
    way: Way<'p>,
    scale: Scale,
}

enum Way<'p> {
    Proving(Box<Space<'p>>, Program),
    /// Under a deadline, the cheapest plan is not made of cheapest parts, and narrowing does not hold.
    Sampling(Box<Search<'p>>),
}

struct Hunt<'h> {
    line: &'h Line<'h>,
    space: &'h Space<'h>,
    narrower: Narrower<'h>,
    /// The answer so far, once the first stretch has shown it.
    current: Option<Option<u64>>,
    /// The narrowest stretch, for changes near 0.
    floor: f64,
    work: usize,
}

impl<'p> Line<'p> {
    pub fn new(problem: &'p Problem<'p>, algebra: Algebra, scale: Scale) -> Result<Self> {
        if problem.has_two_costs() {
            return Ok(Self { problem, way: Way::Sampling(Box::new(Search::new(problem, algebra)?)), scale });
        }
        let space = Space::new(problem, algebra, problem.objective)?;
        let program = space.program();
        Ok(Self { problem, way: Way::Proving(Box::new(space), program), scale })
    }

    fn identity(&self, plan: &Option<Choices>) -> Option<u64> {
        plan.as_ref().map(|plan| self.problem.identity(plan))
    }

    fn middle(&self, a: f64, b: f64) -> f64 {
        if self.scale == Scale::Log && a.min(b) > 0.0 { a.sqrt() * b.sqrt() } else { a + (b - a) / 2.0 }
    }

    /// The first change on the way from `from` to `to`.
    pub fn first_change(&self, from: f64, to: f64) -> Result<Option<Change>> {
        let floor = 1e-14 * (to - from).abs().min(1.0);
        let change = match &self.way {
            _ if from == to => None,
            Way::Sampling(search) => self.sample(search, from, to, floor)?,
            Way::Proving(space, program) => {
                let narrower = Narrower::new(&space.algebra, space.lanes);
                Hunt { line: self, space, narrower, current: None, floor, work: 0 }.halve(program, from, to)?
            }
        };
        // An answer that differs only at the very end has nothing past it.
        Ok(change.filter(|change| !is_pinned(change.value, to, 1e3 * floor)))
    }

    fn sample(&self, search: &Search, from: f64, to: f64, floor: f64) -> Result<Option<Change>> {
        let current = self.identity(&search.best(&[from])?);
        let scale = if from.min(to) > 0.0 { self.scale } else { Scale::Linear };
        let mut near = from;
        for mut far in (1..=SAMPLES).map(|step| scale.between(from, to, step as f64 / SAMPLES as f64)) {
            let mut plan = search.best(&[far])?;
            if self.identity(&plan) == current {
                near = far;
                continue;
            }
            while !is_pinned(near, far, floor) {
                let middle = self.middle(near, far);
                let between = search.best(&[middle])?;
                if self.identity(&between) == current { near = middle } else { (far, plan) = (middle, between) }
            }
            return Ok(Some(Change { value: far, plan, before: search.best(&[near])? }));
        }
        Ok(None)
    }
}

fn is_pinned(a: f64, b: f64, floor: f64) -> bool {
    (a - b).abs() <= (PRECISION * a.abs().min(b.abs())).max(floor)
}

impl Hunt<'_> {
    fn halve(&mut self, program: &Program, near: f64, far: f64) -> Result<Option<Change>> {
        let problem = self.line.problem;
        let (tile, is_pinned) = ([[near.min(far), near.max(far)], [0.0; 2]], is_pinned(near, far, self.floor));
        self.work += program.graph.branches.len() + 50;
        let program = &self.space.narrow(&mut self.narrower, program, tile, true).map_err(or_leave_out)?;
        if self.work > MAX_WORK {
            let cause = "too many plans lie too close together to find the break-evens exactly";
            return Err(or_leave_out(Error::too_large(format!("{cause}; pin operators"))));
        }
        problem.cancel.check()?;
        if !program.is_open || is_pinned {
            let current = match self.current {
                Some(current) => current,
                None => self.line.identity(&self.winner(program, near)?),
            };
            self.current = Some(current);
            if current.is_some() && common_label(problem, program) == current {
                return Ok(None);
            }
            if program.is_settled || is_pinned {
                let plan = self.winner(program, far)?;
                if self.line.identity(&plan) == current {
                    return Ok(None);
                }
                if is_pinned {
                    return Ok(Some(Change { value: far, plan, before: self.winner(program, near)? }));
                }
            }
        }
        let middle = self.line.middle(near, far);
        match self.halve(program, near, middle)? {
            None => self.halve(program, middle, far),
            change => Ok(change),
        }
    }

    /// A stretch stays open, however short, where a limit crosses it. A point does not.
    fn winner(&mut self, program: &Program, value: f64) -> Result<Option<Choices>> {
        let close = || self.space.narrow(&mut self.narrower, program, [[value; 2], [0.0; 2]], false);
        let closed = program.is_open.then(close).transpose()?;
        Ok(closed.as_ref().unwrap_or(program).winner(self.space, &[value]))
    }
}

fn or_leave_out(error: Error) -> Error {
    match error.code {
        Code::TooLarge => {
            Error { message: error.message + ". With `break_evens` false, the rest can be answered", ..error }
        }
        _ => error,
    }
}

/// The systems or types that every plan of the program uses, if they are the same and nothing can be impossible.
fn common_label(problem: &Problem, program: &Program) -> Option<Systems> {
    let graph = &program.graph;
    if problem.level == Level::Plan
        || !program.is_bounded
        || graph.decisions.iter().any(|each| !matches!(each, Decision::Run { .. }))
    {
        return None;
    }
    // By node: what all of its plans use, and what any of them does.
    let mut uses: Vec<(Systems, Systems)> = Vec::with_capacity(graph.nodes.len());
    for node in &graph.nodes {
        let of_branch = graph.branches[node.branches.range()].iter().map(|branch| {
            let own = problem.label(branch.systems);
            graph
                .children_of(branch)
                .iter()
                .map(|&child| uses[child as usize])
                .fold((own, own), |a, b| (a.0 | b.0, a.1 | b.1))
        });
        uses.push(of_branch.fold((Systems::MAX, 0), |a, b| (a.0 & b.0, a.1 | b.1)));
    }
    uses.last().filter(|(all, any)| all == any).map(|root| root.0)
}

impl Problem<'_> {
    /// The nearest change in each direction along each parameter, between its min and its max.
    pub(crate) fn break_evens(&self) -> Result<Vec<BreakEven>> {
        let along = |parameter: usize| {
            let declared = &self.process.parameters()[parameter];
            let line = self.line(parameter)?;
            let start = self.point[parameter].clamp(declared.min, declared.max);
            let mut found = Vec::new();
            for (direction, end) in [(Direction::Below, declared.min), (Direction::Above, declared.max)] {
                let change =
                    line.first_change(start, end)?.filter(|change| !self.is_closing_tie(parameter, change, end));
                found
                    .extend(change.map(|change| self.break_even(parameter, direction, &change)).transpose()?.flatten());
            }
            Ok(found)
        };
        let parameters = 0..self.point.len();
        let found: Result<Vec<Vec<BreakEven>>> = if self.is_large() {
            parameters.into_par_iter().map(along).collect()
        } else {
            parameters.map(along).collect()
        };
        Ok(found?.concat())
    }

    /// Two plans that meet at the end of an axis, as at 0 rows, tie just before it. Neither wins past that.
    pub(super) fn is_closing_tie(&self, parameter: usize, change: &Change, end: f64) -> bool {
        let gain = |value: f64| {
            let cost = |plan: &Option<Choices>| {
                Some(self.bill_at(plan.as_ref()?, &self.moved(&[parameter], &[value])).ok()?.cost(self.objective).fixed)
            };
            Some(cost(&change.before)? / cost(&change.plan)?)
        };
        let declared = &self.process.parameters()[parameter];
        let is_near = (change.value - end).abs() <= 1e-3 * (declared.max - declared.min).min(1.0);
        is_near
            && [end, change.value.midpoint(end)]
                .into_iter()
                .all(|value| gain(value).is_some_and(|gain| gain <= 1.0 + 1e-10))
    }

    /// Whether the parts of an answer are worth a thread each.
    pub(super) fn is_large(&self) -> bool {
        self.process.operators.len() * self.model.systems.len() >= LARGE
    }

    pub(super) fn line(&self, parameter: usize) -> Result<Line<'_>> {
        Line::new(self, Algebra::around(&self.point, &[parameter]), self.process.parameters()[parameter].scale)
    }

    /// Nothing, if no plan can run past the change.
    pub(super) fn break_even(
        &self,
        parameter: usize,
        direction: Direction,
        change: &Change,
    ) -> Result<Option<BreakEven>> {
        let (Some(choices), Some((name, _))) = (&change.plan, self.process.parameters().get_index(parameter)) else {
            return Ok(None);
        };
        let (value, plan) =
            self.price_past(choices, change.value, direction, &|value| self.moved(&[parameter], &[value]))?;
        Ok(Some(BreakEven { parameter: name.clone(), value, direction, plan }))
    }

    /// Prices the plan of a change. Where that is the very edge of a limit, rounding may call for one more step.
    pub(super) fn price_past(
        &self,
        plan: &Choices,
        value: f64,
        direction: Direction,
        point: &dyn Fn(f64) -> Vec<f64>,
    ) -> Result<(f64, crate::Plan)> {
        let step = value.abs() * if direction == Direction::Above { PRECISION } else { -PRECISION };
        let priced = |value: f64| Ok((value, self.price(plan, &point(value))?));
        priced(value).or_else(|_: Error| priced(value + step))
    }
}
