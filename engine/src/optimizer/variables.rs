//! The variables of a search, and their states.

use smallvec::SmallVec;

use super::choices::Decision;
use super::costing::Execution;
use super::delivery::{self, Delivery};
use super::elimination::{Network, Table};
use super::graph::{Graph, IMPOSSIBLE, MAX_BRANCHES, NodeId, SETTLED};
use super::shapes::{Shape, Sizer};
use super::{Problem, Systems, members, over_budget, subsets};
use crate::error::Result;
use crate::process::Kind;
use crate::question::Objective;

/// The most states of one variable.
const MAX_STATES: usize = 50_000;

pub(super) type Shapes = SmallVec<Shape, 2>;

/// What the rest of a plan must know about an operator.
#[derive(Clone, Debug, Default)]
pub(super) struct State {
    /// By input, the output that it counts on, or nothing if it does not read it.
    pub reads: SmallVec<Option<Shape>, 2>,
    /// Nothing, if it does not run.
    pub output: Option<Shape>,
    /// Its system. For a variable that only passes rows on, all the systems where they are wanted.
    pub systems: Systems,
    pub runs_lanes_at_once: bool,
    /// For a hub that lists them: where each of its readers wants the output, if it does.
    pub wishes: Vec<Option<Systems>>,
}

impl State {
    pub fn read(&self, position: usize) -> Option<Shape> {
        self.reads.get(position).copied().flatten()
    }
}

pub(super) struct Variable {
    pub states: Vec<State>,
    /// A choice, or the set of systems that a shared output is sent to.
    pub passes_on: bool,
}

pub(super) struct Builder<'p> {
    pub problem: &'p Problem<'p>,
    pub sizer: Sizer<'p>,
    pub network: Network<'p>,
    pub objective: Objective,
    pub variables: Vec<Variable>,
    /// By operator: the variable that has its output, that reads its first input, and that reads its others.
    pub ports: Vec<[usize; 3]>,
    /// By operator, whether a choice may leave it out.
    pub is_optional: Vec<bool>,
    /// By operator: the systems that may want its output, and how many of them at most in one plan.
    demand: Vec<(Systems, usize)>,
}

impl Problem<'_> {
    /// Refuses at once what would fill the graph with transfers alone. Each takes two branches.
    fn afford_transfers(&self) -> Result<()> {
        let (systems, reads) =
            (0..self.model.systems.len(), self.process.operators.iter().map(|each| each.inputs.len()));
        if 2 * reads.sum::<usize>() * systems.len().pow(2) <= MAX_BRANCHES {
            return Ok(());
        }
        let reach = |from: usize| {
            let reached = systems.clone().filter(|&to| to != from && self.model.transfer(from, to).is_some());
            reached.fold(0, |all: Systems, to| all | 1 << to)
        };
        let reaches = Vec::from_iter(systems.clone().map(reach));
        let hosts = Vec::from_iter((0..self.process.operators.len()).map(|operator| self.systems_offering(operator)));
        let of_delivery = |delivery: &Delivery| -> usize {
            let readers = delivery.readers.iter().fold(0, |all, reader| all | hosts[reader.0]);
            members(hosts[delivery.producer]).map(|from| (reaches[from] & readers).count_ones() as usize).sum()
        };
        match self.offers.deliveries.iter().map(of_delivery).sum::<usize>() {
            transfers if 2 * transfers <= MAX_BRANCHES => Ok(()),
            transfers => Err(over_budget(
                &format!(
                    "its outputs can move between systems in {transfers} ways, and the limit is {}",
                    MAX_BRANCHES / 2
                ),
                "tie operators to `systems`, or leave systems out with `without`",
            )),
        }
    }
}

impl<'p> Builder<'p> {
    /// Gives the node of the whole process, without start-ups, and the graph that it lies in.
    pub fn build(sizer: Sizer<'p>, objective: Objective) -> Result<(Graph, NodeId, Sizer<'p>)> {
        let (problem, process) = (sizer.problem, sizer.problem.process);
        let count = process.operators.len();
        problem.afford_transfers()?;
        let mut builder = Self {
            problem,
            sizer,
            network: Network::new(problem),
            objective,
            variables: Vec::new(),
            ports: vec![[0; 3]; count],
            is_optional: process.operators.iter().map(|operator| operator.is_read).collect(),
            demand: vec![(0, 0); count],
        };
        for &reader in process.order.iter().rev() {
            let operator = &process.operators[reader];
            for (position, &input) in operator.inputs.iter().enumerate() {
                builder.is_optional[input] &= builder.is_optional[reader] || operator.kind == Kind::Choice;
                let (systems, count) = builder.wants(reader, position);
                builder.demand[input] =
                    (builder.demand[input].0 | systems, builder.demand[input].1.saturating_add(count));
            }
        }
        let mut chains = Vec::new();
        for &operator in &process.order {
            match process.operators[operator].chain {
                None => builder.declare(operator)?,
                Some(chain) if process.chains[chain].last() == Some(&operator) => {
                    chains.push(builder.declare_chain(chain)?)
                }
                Some(_) => {}
            }
        }
        if builder.variables.iter().any(|variable| variable.states.is_empty()) {
            return Ok((Graph::default(), IMPOSSIBLE, builder.sizer));
        }
        for (at, delivery) in problem.offers.deliveries.iter().enumerate() {
            builder.connect(at, delivery)?;
        }
        while !chains.is_empty() {
            builder.order_first_chain(&chains)?;
            chains.remove(0);
        }
        for (fork, lanes) in delivery::forks(process) {
            let variable = builder.ports[fork][0];
            let at_once: Vec<bool> =
                builder.variables[variable].states.iter().map(|state| state.runs_lanes_at_once).collect();
            builder.network.join_lanes(variable, &at_once, &lanes, delivery::lane(process, fork))?;
        }
        let root = builder.network.finish()?;
        Ok((builder.network.graph, root, builder.sizer))
    }

    /// The systems that a reader may want its input at `position` on, and how many of them at most.
    pub fn wants(&self, reader: usize, position: usize) -> (Systems, usize) {
        let process = self.problem.process;
        match process.operators[reader].chain {
            _ if process.operators[reader].kind == Kind::Choice => self.demand[reader],
            Some(chain) if position == 0 => {
                (process.chains[chain].iter().fold(0, |all, &each| all | self.problem.systems_offering(each)), 1)
            }
            _ => (self.problem.systems_offering(reader), 1),
        }
    }

    pub fn add_variable(
        &mut self,
        mut states: Vec<State>,
        operator: usize,
        may_rest: bool,
        passes_on: bool,
    ) -> Result<usize> {
        if states.len() > MAX_STATES {
            return Err(self.network.too_entangled([operator].into_iter()));
        }
        states.extend(may_rest.then(State::default));
        let variable = self.network.add_variable(states.len(), operator);
        self.variables.push(Variable { states, passes_on });
        Ok(variable)
    }

    /// The different outputs that an operator may have.
    pub fn outputs(&self, operator: usize) -> Vec<Shape> {
        let mut outputs = Vec::new();
        for output in self.variables[self.ports[operator][0]].states.iter().filter_map(|state| state.output) {
            if !outputs.contains(&output) {
                outputs.push(output);
            }
        }
        outputs
    }

    /// Every combination of the outputs of `inputs`.
    pub fn combinations(&self, inputs: &[usize], reader: usize) -> Result<Vec<Shapes>> {
        inputs.iter().try_fold(vec![Shapes::new()], |so_far, &input| {
            let outputs = self.outputs(input);
            if so_far.len() * outputs.len() > MAX_STATES / 16 {
                let cause = format!(
                    "the choices before `{}` give it too many different sizes",
                    self.problem.process.id(reader)
                );
                return Err(over_budget(
                    &cause,
                    "decide some of them in the process, or fix a shed operator's variant",
                ));
            }
            let extended = |shapes: &Shapes, output: Shape| shapes.iter().copied().chain([output]).collect();
            Ok(so_far.iter().flat_map(|shapes| outputs.iter().map(|&output| extended(shapes, output))).collect())
        })
    }

    pub fn receiver_sets(&self, (systems, most): (Systems, usize), operator: usize) -> Result<Vec<Systems>> {
        let sets = subsets(systems, most.min(self.problem.max_systems()), MAX_STATES);
        sets.ok_or_else(|| self.network.too_entangled([operator].into_iter()))
    }

    fn declare(&mut self, at: usize) -> Result<()> {
        let operator = &self.problem.process.operators[at];
        let (mut states, mut nodes) = (Vec::new(), Vec::new());
        if operator.kind == Kind::Choice {
            let sets = self.receiver_sets(self.demand[at], at)?;
            for (position, &input) in operator.inputs.iter().enumerate() {
                self.network.graph.open_branch();
                self.network.graph.add_decision(Decision::Pick { operator: at as u16, input: position as u16 }, 0);
                let picked = self.network.graph.close_node(false);
                for shape in self.outputs(input) {
                    let reads: SmallVec<_, 2> =
                        (0..operator.inputs.len()).map(|each| (each == position).then_some(shape)).collect();
                    states.extend(sets.iter().map(|&systems| State {
                        reads: reads.clone(),
                        output: Some(shape),
                        systems,
                        ..State::default()
                    }));
                    nodes.resize(states.len(), picked);
                }
            }
        } else {
            for outputs in self.combinations(&operator.inputs, at)? {
                self.place(at, &outputs, &mut states, &mut nodes)?;
            }
        }
        let variable = self.add_variable(states, at, self.is_optional[at], operator.kind == Kind::Choice)?;
        nodes.extend(self.is_optional[at].then_some(SETTLED));
        self.network.add_table(Table {
            variables: SmallVec::from([variable]),
            nodes,
            lane: delivery::lane(self.problem.process, at),
        });
        self.ports[at] = [variable; 3];
        Ok(())
    }

    /// Adds the states of an operator that reads `outputs`. Variants that nothing else can tell apart share one.
    fn place(&mut self, at: usize, outputs: &[Shape], states: &mut Vec<State>, nodes: &mut Vec<NodeId>) -> Result<()> {
        let kind = self.problem.process.operators[at].kind;
        let inputs: Shapes =
            outputs.iter().enumerate().map(|(position, &shape)| self.sizer.as_input(shape, at, position)).collect();
        let whole = self.sizer.output(at, &inputs)?;
        let mut execution = self.sizer.execution(at, &inputs, whole)?;
        let offers: SmallVec<_, 16> = self.problem.open_offers(at).collect();
        for alike in offers.chunk_by(|a, b| a.1.system == b.1.system && !matches!(kind, Kind::Fork | Kind::Shed)) {
            let offer = alike[0].1;
            let output = self.sizer.after_shedding(whole, at, offer)?;
            if kind == Kind::Shed {
                execution = self.sizer.execution(at, &inputs, output)?;
            }
            for &(position, _) in alike {
                self.open_run(at, position, 0, &mut execution)?;
            }
            nodes.push(self.network.graph.close_node(false));
            let reads = outputs.iter().copied().map(Some).collect();
            states.push(State {
                reads,
                output: Some(output),
                systems: 1 << offer.system,
                runs_lanes_at_once: offer.runs_lanes_at_once(kind),
                wishes: Vec::new(),
            });
        }
        Ok(())
    }

    /// Opens the branch that runs an operator by one offer.
    pub fn open_run(
        &mut self,
        operator: usize,
        position: usize,
        place: usize,
        execution: &mut Execution,
    ) -> Result<()> {
        let offer = &self.problem.offers.by_operator[operator][position];
        let charge = self.sizer.run(offer, execution)?;
        let graph = &mut self.network.graph;
        graph.open_branch();
        graph.add_cost(&self.sizer.cost(charge, offer.system, self.objective));
        graph.add_decision(
            Decision::Run { operator: operator as u16, offer: position as u16, place: place as u8 },
            1 << offer.system,
        );
        Ok(())
    }
}
