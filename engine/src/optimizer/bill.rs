//! One plan's work, item by item.

use super::choices::{Choices, Layout};
use super::costing::{Charge, Execution};
use super::shapes::{Shape, Sizer};
use super::variables::Shapes;
use super::{Problem, delivery, members};
use crate::algebra::{Algebra, Cost, Curve, Quantity};
use crate::answer::Work;
use crate::error::{Code, Error, Result};
use crate::model::{Entry, Extent, FREE};
use crate::question::Objective;

/// How far outside a measured range a size may lie before its time counts as extrapolated.
const LEEWAY: f64 = 1.1;
/// A run with at most this many rows shows an entry's fixed cost, so fewer rows are no guess.
const SMALL_RUN: f64 = 1_000.0;

/// Engines count one row's bytes differently, and a narrower row is no slower, so it may be this much narrower.
const NARROWER: f64 = 0.5;

/// What an item is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Task {
    Startup,
    WholeRun(usize),
    /// With the position of its offer, and the operators that it reads.
    Run {
        operator: usize,
        offer: usize,
        inputs: Vec<usize>,
    },
    /// With a reader if the output has other deliveries too.
    Transfer {
        operator: usize,
        from: usize,
        reader: Option<usize>,
    },
}

impl Task {
    pub fn work(&self) -> (Work, Option<usize>) {
        match *self {
            Task::Startup => (Work::Startup, None),
            Task::WholeRun(_) => (Work::WholeRun, None),
            Task::Run { operator, .. } => (Work::Operator, Some(operator)),
            Task::Transfer { operator, .. } => (Work::Transfer, Some(operator)),
        }
    }
}

/// A size, and the range of it that was measured.
pub(crate) struct Reach<'p> {
    pub name: &'p str,
    pub value: Quantity,
    pub measured: [f64; 2],
    /// Above 0 where the size is outside the range.
    pub excess: Quantity,
}

pub(crate) struct Item<'p> {
    pub task: Task,
    pub system: usize,
    pub charge: Charge,
    pub spread: f64,
    pub reaches: Vec<Reach<'p>>,
    lane: Option<usize>,
}

pub(crate) struct Bill<'p> {
    pub items: Vec<Item<'p>>,
    /// By operator: its output rows and how often it runs, if it does.
    pub outputs: Vec<Option<(Quantity, Quantity)>>,
    pub time: Cost,
    pub money: Cost,
    /// Infinite where the plan cannot run.
    pub walls: Cost,
}

impl Bill<'_> {
    /// Its time or its money, and infinite where it cannot run.
    pub fn cost(&self, objective: Objective) -> Cost {
        let mut cost = if objective == Objective::Time { self.time.clone() } else { self.money.clone() };
        cost.add_scaled(&self.walls, 1.0);
        cost
    }

    /// Above 0 where some time is extrapolated.
    pub fn beyond(&self, algebra: &mut Algebra) -> Cost {
        let mut beyond = Cost::default();
        self.items
            .iter()
            .flat_map(|item| &item.reaches)
            .for_each(|reach| beyond.add(algebra.apply(Curve::Positive, reach.excess)));
        beyond
    }
}

impl<'p> Problem<'p> {
    /// A plan's bill in plain numbers.
    pub(crate) fn bill_at(&'p self, choices: &Choices, point: &[f64]) -> Result<Bill<'p>> {
        Sizer::new(self, Algebra::at(point))?.bill(choices)
    }

    /// Several plans' bills in terms of the parameters at the positions `free`.
    pub(crate) fn bills(&'p self, plans: &[Choices], free: &[usize]) -> Result<(Vec<Bill<'p>>, Algebra)> {
        let mut sizer = Sizer::new(self, Algebra::around(&self.point, free))?;
        let bills = plans.iter().map(|plan| sizer.bill(plan)).collect::<Result<_>>()?;
        Ok((bills, sizer.algebra))
    }
}

impl<'p> Sizer<'p> {
    pub(crate) fn bill(&mut self, choices: &Choices) -> Result<Bill<'p>> {
        let problem = self.problem;
        let layout = problem.layout(&choices.0);
        let count = problem.process.operators.len();
        let mut bill = Bill {
            items: Vec::with_capacity(2 * count),
            outputs: vec![None; count],
            time: Cost::default(),
            money: Cost::default(),
            walls: Cost::default(),
        };
        let shapes = self.add_runs(&layout, &mut bill)?;
        if let Some(at) = choices.whole_run() {
            self.add_whole_run(at, &mut bill)?;
        } else {
            self.add_transfers(choices, &layout, &shapes, &mut bill)?;
            for system in
                members(problem.systems_of(choices)).filter(|&system| problem.model.systems[system].startup_ms > 0.0)
            {
                let spread = problem.model.systems[system].startup_spread;
                bill.items.push(Item {
                    task: Task::Startup,
                    system,
                    charge: self.startup(system)?,
                    spread,
                    reaches: Vec::new(),
                    lane: None,
                });
            }
        }
        self.add_up(&layout, &mut bill);
        Ok(bill)
    }

    /// Gives the output in each operator's place.
    fn add_runs(&mut self, layout: &Layout, bill: &mut Bill<'p>) -> Result<Vec<Option<Shape>>> {
        let (problem, operators) = (self.problem, &self.problem.process.operators);
        let mut shapes: Vec<Option<Shape>> = vec![None; operators.len()];
        // A join that has moved up its chain needs its other input early, so a chain waits for its last place.
        let is_last = |place: usize| {
            operators[place].chain.is_none_or(|chain| problem.process.chains[chain].last() == Some(&place))
        };
        for last in problem.process.order.iter().filter(|&&place| layout.is_needed[place] && is_last(place)) {
            for &place in
                operators[*last].chain.map_or(std::slice::from_ref(last), |chain| &problem.process.chains[chain])
            {
                let operator = layout.occupants[place];
                let mut reads: Vec<(usize, usize)> = (0..operators[operator].inputs.len())
                    .map(|position| (if position == 0 { place } else { operator }, position))
                    .collect();
                if operators[operator].kind == crate::Kind::Choice {
                    reads = vec![(operator, layout.picks[operator])];
                }
                let source = |&(reader, position): &(usize, usize)| operators[reader].inputs[position];
                let inputs: Shapes = reads
                    .iter()
                    .filter_map(|read| Some(self.as_input(shapes[source(read)]?, read.0, read.1)))
                    .collect();
                let mut output = self.output(operator, &inputs)?;
                if let Some(position) = layout.offers[operator] {
                    let offer = &problem.offers.by_operator[operator][position];
                    output = self.after_shedding(output, operator, offer)?;
                    let mut execution = self.execution(operator, &inputs, output)?;
                    let charge = self.run(offer, &mut execution)?;
                    let inputs = reads.iter().map(|read| layout.occupants[source(read)]).collect();
                    let task = Task::Run { operator, offer: position, inputs };
                    bill.items.push(self.item(task, offer.system, charge, offer.entry, &execution));
                }
                shapes[place] = Some(output);
                bill.outputs[operator] = Some((output.rows, self.executions(operator)));
            }
        }
        Ok(shapes)
    }

    fn add_transfers(
        &mut self,
        choices: &Choices,
        layout: &Layout,
        shapes: &[Option<Shape>],
        bill: &mut Bill<'p>,
    ) -> Result<()> {
        let (problem, deliveries) = (self.problem, &self.problem.offers.deliveries);
        for (at, delivery) in deliveries.iter().enumerate() {
            let operator = layout.occupants[delivery.producer];
            let (Some(shape), Some(offer)) = (shapes[delivery.producer], layout.offers[operator]) else { continue };
            let origin = problem.offers.by_operator[operator][offer].system;
            let neighbours = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|other| deliveries.get(other));
            let is_one_of_several = neighbours.into_iter().any(|other| other.producer == delivery.producer);
            let mut reached = 1u64 << origin;
            for (reader, receiver) in problem.receivers(layout, at) {
                let via = choices.via(at, receiver);
                for (from, to) in via.map(|via| (origin, via)).into_iter().chain([(via.unwrap_or(origin), receiver)]) {
                    if reached >> to & 1 == 1 {
                        continue;
                    }
                    reached |= 1 << to;
                    let mut shipment = self.shipment(at, shape);
                    let Some(charge) = self.transfer(from, to, &mut shipment)? else {
                        let (id, from, to) = (problem.process.id(operator), problem.name(from), problem.name(to));
                        return Err(Error::new(
                            Code::NoPlan,
                            format!("the plan cannot run: {to} has no entry transfer/{from} for the output of `{id}`"),
                        ));
                    };
                    let task = Task::Transfer { operator, from, reader: is_one_of_several.then_some(reader) };
                    bill.items.push(self.item(
                        task,
                        to,
                        charge,
                        problem.model.transfer(from, to).unwrap_or(&FREE),
                        &shipment,
                    ));
                }
            }
        }
        Ok(())
    }

    fn add_whole_run(&mut self, at: usize, bill: &mut Bill<'p>) -> Result<()> {
        let run = &self.problem.offers.whole_runs[at];
        let mut reaches = Vec::new();
        for (name, &measured) in &run.file.measured {
            if let Some(parameter) = self.problem.process.parameters().get_index_of(name) {
                reaches.push(self.reach(name, self.algebra.parameter(parameter), measured));
            }
        }
        let spread = run.file.spread.unwrap_or(0.0);
        bill.items.push(Item {
            task: Task::WholeRun(at),
            system: run.system,
            charge: self.whole_run(run)?,
            spread,
            reaches,
            lane: None,
        });
        Ok(())
    }

    fn item(&mut self, task: Task, system: usize, charge: Charge, entry: &Entry, execution: &Execution) -> Item<'p> {
        let mut reaches = Vec::new();
        for &(name, extent, measured) in &entry.measured {
            match extent {
                Extent::Size(measure) => {
                    let Ok(size) = execution.sizes[measure as usize] else { continue };
                    let most = Quantity::constant(measured[1] * LEEWAY);
                    let is_floor_known = measured[0] <= SMALL_RUN;
                    let reach = self.reach(name, size, measured);
                    reaches.push(if is_floor_known {
                        Reach { excess: self.algebra.subtract(size, most), ..reach }
                    } else {
                        reach
                    });
                }
                Extent::Width(side) => {
                    reaches.extend(execution.widths[side].map(|width| Reach {
                        measured,
                        ..self.reach(name, width, [measured[0] * NARROWER, measured[1]])
                    }))
                }
            }
        }
        let lane = task.work().1.and_then(|operator| delivery::lane(self.problem.process, operator));
        Item { task, system, charge, spread: entry.spread, reaches, lane }
    }

    fn reach(&mut self, name: &'p str, value: Quantity, measured: [f64; 2]) -> Reach<'p> {
        let slack = |bound: f64| bound.abs() * (LEEWAY - 1.0);
        let above = self.algebra.subtract(value, Quantity::constant(measured[1] + slack(measured[1])));
        let below = self.algebra.subtract(Quantity::constant(measured[0] - slack(measured[0])), value);
        Reach { name, value, measured, excess: self.algebra.max(above, below) }
    }

    fn add_up(&mut self, layout: &Layout, bill: &mut Bill) {
        let process = self.problem.process;
        let mut lanes = vec![Cost::default(); process.scopes.len()];
        let is_priced = self.problem.model.has_prices();
        for item in &bill.items {
            item.lane.map_or(&mut bill.time, |lane| &mut lanes[lane]).add_scaled(&item.charge.time, 1.0);
            bill.walls.add_scaled(&item.charge.walls, 1.0);
            if is_priced {
                self.add_money(&mut bill.money, &item.charge, item.system, 0.0);
            }
        }
        for (fork, own) in delivery::forks(process) {
            let offer = layout.offers[fork].map(|offer| &self.problem.offers.by_operator[fork][offer]);
            let mut total = Cost::default();
            if offer.is_some_and(|offer| offer.runs_lanes_at_once(crate::Kind::Fork)) {
                let times: Vec<Quantity> = own.iter().map(|&lane| lanes[lane].closed(&mut self.algebra)).collect();
                total.add(times[1..].iter().fold(times[0], |slowest, &time| self.algebra.max(slowest, time)));
            } else {
                own.iter().for_each(|&lane| total.add_scaled(&lanes[lane], 1.0));
            }
            delivery::lane(process, fork).map_or(&mut bill.time, |lane| &mut lanes[lane]).add_scaled(&total, 1.0);
        }
    }
}
