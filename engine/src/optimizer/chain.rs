//! The best order of an `any_order` chain: a dynamic program over the subsets of its operators.

use smallvec::SmallVec;

use super::delivery;
use super::elimination::{Table, variables_of};
use super::graph::{IMPOSSIBLE, MAX_BRANCHES, NodeId, SETTLED};
use super::links::routes;
use super::shapes::Shape;
use super::variables::{Builder, Shapes, State};
use super::{Systems, members, over_budget};
use crate::error::Result;

/// A chain's variables.
pub(super) struct Chain {
    index: usize,
    /// The system of whichever operator runs first, and for each operator with further inputs, its own.
    inlets: Vec<(Inlet, usize)>,
    /// The system of whichever operator runs last.
    outlet: usize,
    /// Each combination of the outputs that the chain reads, in the order of its inlets, and what it then puts out.
    cases: Vec<(Shapes, Shape)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Inlet {
    First,
    /// Of the operator at this position in the file's chain.
    Side(usize),
}

impl Builder<'_> {
    /// The outputs that an inlet reads.
    fn sources(&self, chain: &[usize], inlet: Inlet) -> &[usize] {
        match inlet {
            Inlet::First => &self.problem.process.operators[chain[0]].inputs[..1],
            Inlet::Side(member) => &self.problem.process.operators[chain[member]].inputs[1..],
        }
    }

    /// By member, its inputs in this case. The first is that of the whole chain.
    fn member_inputs(&mut self, chain: &[usize], case: &Shapes) -> Vec<Shapes> {
        let first = self.sizer.as_input(case[0], chain[0], 0);
        let mut sides = case[1..].iter();
        let of_member = |&member: &usize| {
            let positions = 1..self.problem.process.operators[member].inputs.len();
            let sides =
                positions.zip(sides.by_ref()).map(|(position, &side)| self.sizer.as_input(side, member, position));
            [first].into_iter().chain(sides).collect()
        };
        chain.iter().map(of_member).collect()
    }

    pub(super) fn declare_chain(&mut self, index: usize) -> Result<Chain> {
        let chain = &self.problem.process.chains[index];
        let (last, may_rest) = (chain[chain.len() - 1], self.is_optional[chain[0]]);
        let anywhere = self.wants(chain[0], 0).0;
        let (mut inlets, mut all_sources) = (Vec::new(), Vec::new());
        for inlet in [Inlet::First].into_iter().chain((0..chain.len()).map(Inlet::Side)) {
            let sources = self.sources(chain, inlet).to_vec();
            let (operator, port, systems) = match inlet {
                _ if sources.is_empty() => continue,
                Inlet::First => (chain[0], 1, anywhere),
                Inlet::Side(member) => (chain[member], 2, self.problem.systems_offering(chain[member])),
            };
            let mut states = Vec::new();
            for outputs in self.combinations(&sources, operator)? {
                let reads = std::iter::repeat_n(None, port - 1).chain(outputs.into_iter().map(Some)).collect();
                let state = State { reads, ..State::default() };
                states.extend(members(systems).map(|system| State { systems: 1 << system, ..state.clone() }));
            }
            self.ports[operator][port] = self.add_variable(states, operator, may_rest, false)?;
            inlets.push((inlet, self.ports[operator][port]));
            all_sources.extend(sources);
        }
        let (mut cases, mut states) = (Vec::<(Shapes, Shape)>::new(), Vec::new());
        for case in self.combinations(&all_sources, last)? {
            let mut inputs = self.member_inputs(chain, &case);
            let mut output = inputs[0][0];
            for (&member, inputs) in chain.iter().zip(&mut inputs) {
                inputs[0] = output;
                output = self.sizer.output(member, inputs)?;
            }
            if cases.iter().all(|known| known.1 != output) {
                states.extend(members(anywhere).map(|system| State {
                    output: Some(output),
                    systems: 1 << system,
                    ..State::default()
                }));
            }
            cases.push((case, output));
        }
        self.ports[last][0] = self.add_variable(states, last, may_rest, false)?;
        Ok(Chain { index, inlets, outlet: self.ports[last][0], cases })
    }

    /// Replaces the inlets of the first of the `waiting` chains by a table over its outlet.
    pub(super) fn order_first_chain(&mut self, waiting: &[Chain]) -> Result<()> {
        let chain = &waiting[0];
        let operators = &self.problem.process.chains[chain.index];
        let lane = delivery::lane(self.problem.process, operators[0]);
        // What only one inlet needs is folded into it first. Anything else multiplies the work below.
        let is_port = |variable: usize| {
            waiting.iter().any(|each| each.outlet == variable || each.inlets.iter().any(|inlet| inlet.1 == variable))
        };
        // A fork must stay until its lanes are joined, since it decides whether they run at once.
        let is_fork = |variable: usize| self.variables[variable].states.iter().any(|state| state.runs_lanes_at_once);
        self.network
            .eliminate_all(&|variable, _, neighbours| neighbours <= 1 && !is_port(variable) && !is_fork(variable))?;
        let mut feeds: Vec<Option<Vec<Table>>> = Vec::new();
        for &(_, variable) in &chain.inlets {
            let is_inner = self.network.tables_of(variable).all(|table| table.lane == lane);
            feeds.push(is_inner.then(|| self.network.take_tables_of(variable)));
        }
        let mut context = variables_of(feeds.iter().flatten().flatten());
        context.retain(|variable| chain.inlets.iter().all(|inlet| inlet.1 != *variable));
        context.extend(chain.inlets.iter().zip(&feeds).filter(|(_, feed)| feed.is_none()).map(|(inlet, _)| inlet.1));
        // The outlet changes fastest, so one run of the program serves all of its states.
        context.insert(0, chain.outlet);
        let combinations = context[1..].iter().map(|&variable| self.variables[variable].states.len());
        let runs = combinations.fold(chain.cases.len(), usize::saturating_mul);
        let systems = self.wants(operators[0], 0).0.count_ones() as usize;
        if runs.saturating_mul((systems * (operators.len() / 2 + 2 * systems)) << operators.len()) > MAX_BRANCHES {
            let cause = format!(
                "the chain from `{}` has too many orders and placements",
                self.problem.process.id(operators[0])
            );
            return Err(over_budget(&cause, "split it in two, pin the inputs that it shares, or leave systems out"));
        }
        let mut nodes = Vec::new();
        context[1..].iter().for_each(|&variable| self.network.states[variable] = 0);
        for _ in 0..runs / chain.cases.len().max(1) {
            self.add_ends(chain, &feeds, &mut nodes)?;
            self.network.advance(&context[1..]);
        }
        self.network.add_table(Table { variables: context, nodes, lane });
        Ok(())
    }

    /// Adds a node for each state of the outlet, given the states of the variables around the chain.
    fn add_ends(&mut self, chain: &Chain, feeds: &[Option<Vec<Table>>], nodes: &mut Vec<NodeId>) -> Result<()> {
        let operators = &self.problem.process.chains[chain.index];
        let mut ends = Vec::new();
        for (case, _) in &chain.cases {
            let mut rest = &case[..];
            let mut fed = vec![vec![SETTLED; self.problem.model.systems.len()]; operators.len() + 1];
            for (&(inlet, variable), feed) in chain.inlets.iter().zip(feeds) {
                let (own, later) = rest.split_at(self.sources(operators, inlet).len());
                rest = later;
                let slot = if let Inlet::Side(member) = inlet { member } else { operators.len() };
                for (system, node) in fed[slot].iter_mut().enumerate() {
                    *node = self.feed(variable, feed, |state| {
                        state.systems == 1 << system && state.reads.iter().flatten().eq(own)
                    });
                }
            }
            let inputs = self.member_inputs(operators, case);
            ends.push(self.best_orders(operators, inputs, &fed)?);
        }
        for at in 0..self.variables[chain.outlet].states.len() {
            let State { output, systems, .. } = self.variables[chain.outlet].states[at];
            if output.is_none() {
                let rests: Vec<NodeId> = chain
                    .inlets
                    .iter()
                    .zip(feeds)
                    .map(|(inlet, feed)| self.feed(inlet.1, feed, |state| state.systems == 0))
                    .collect();
                self.network.graph.branch_of(&rests);
            }
            for (_, ends) in chain.cases.iter().zip(&ends).filter(|(case, _)| output == Some(case.1)) {
                self.network.graph.branch_of(&[ends[systems.trailing_zeros() as usize]]);
            }
            nodes.push(self.network.graph.close_node(false));
        }
        Ok(())
    }

    /// What it costs to have an inlet in the `wanted` state. Without tables, its state is decided outside.
    fn feed(&mut self, inlet: usize, tables: &Option<Vec<Table>>, wanted: impl Fn(&State) -> bool) -> NodeId {
        match (self.variables[inlet].states.iter().position(wanted), tables) {
            (Some(state), Some(tables)) => {
                self.network.states[inlet] = state;
                self.network.total(tables)
            }
            (Some(state), None) if self.network.states[inlet] == state => SETTLED,
            _ => IMPOSSIBLE,
        }
    }

    /// By system, the node that runs the whole chain and ends there. `fed` has, by member and system, the node that
    /// brings its further inputs there; its last row does so for the chain's own input.
    fn best_orders(&mut self, chain: &[usize], mut inputs: Vec<Shapes>, fed: &[Vec<NodeId>]) -> Result<Vec<NodeId>> {
        let (problem, anywhere) = (self.problem, self.wants(chain[0], 0).0);
        let system_count = problem.model.systems.len();
        // By subset: what it puts out, and by system the node that has run it and brought the result there.
        let mut outputs = vec![inputs[0][0]];
        let mut ready = vec![fed[chain.len()].clone()];
        for done in 1..(1 as Systems) << chain.len() {
            let place = done.count_ones() as usize - 1;
            let latest = done.ilog2() as usize;
            inputs[latest][0] = outputs[(done ^ 1 << latest) as usize];
            let output = self.sizer.output(chain[latest], &inputs[latest])?;
            outputs.push(output);
            let mut executions = SmallVec::<_, 8>::new();
            for member in members(done) {
                inputs[member][0] = outputs[(done ^ 1 << member) as usize];
                executions.push(self.sizer.execution(chain[member], &inputs[member], output)?);
            }
            let mut ends = vec![IMPOSSIBLE; system_count];
            for system in members(anywhere) {
                for (member, execution) in members(done).zip(&mut executions) {
                    let parts = [ready[(done ^ 1 << member) as usize][system], fed[member][system]];
                    let offers = problem.open_offers(chain[member]).filter(|(_, offer)| offer.system == system);
                    for (offer, _) in offers.filter(|_| !parts.contains(&IMPOSSIBLE)) {
                        self.open_run(chain[member], offer, place, execution)?;
                        parts.iter().for_each(|&part| self.network.graph.add_part(part));
                    }
                }
                ends[system] = self.network.graph.close_node(false);
            }
            if place + 1 == chain.len() {
                return Ok(ends);
            }
            self.network.afford(&[], 1)?;
            ready.push(self.move_on(chain[place], output, &ends, anywhere)?);
        }
        Ok(vec![IMPOSSIBLE; system_count])
    }

    /// By system, the node that brings the output at `place` there from wherever it `ends` up.
    fn move_on(&mut self, place: usize, output: Shape, ends: &[NodeId], anywhere: Systems) -> Result<Vec<NodeId>> {
        let delivery = self.problem.offers.deliveries.iter().take_while(|each| each.producer != place).count();
        let mut shipment = self.sizer.shipment(delivery, output);
        let mut ready = vec![IMPOSSIBLE; ends.len()];
        for to in members(anywhere) {
            let mut ways: SmallVec<[NodeId; 2], 8> = SmallVec::from([[ends[to], SETTLED]]);
            for from in members(anywhere).filter(|&from| from != to && ends[from] != IMPOSSIBLE) {
                ways.push([
                    ends[from],
                    routes(&mut self.sizer, &mut self.network, self.objective, delivery, &mut shipment, from, 1 << to)?,
                ]);
            }
            ways.iter().for_each(|parts| self.network.graph.branch_of(parts));
            ready[to] = self.network.graph.close_node(false);
        }
        Ok(ready)
    }
}
