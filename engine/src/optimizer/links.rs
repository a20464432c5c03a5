//! The tables that tie an output to its readers, and price its transfers.

use smallvec::SmallVec;

use super::choices::Decision;
use super::costing::Execution;
use super::delivery::{self, Delivery};
use super::elimination::Network;
use super::graph::{IMPOSSIBLE, NodeId, SETTLED};
use super::shapes::{Shape, Sizer};
use super::variables::{Builder, State};
use super::{Systems, members};
use crate::algebra::Cost;
use crate::error::Result;
use crate::question::Objective;

/// The most ways to route one output to its receivers.
const MAX_ROUTES: usize = 100_000;
/// The most combinations of its readers' wishes that a hub lists.
const MAX_WISHES: usize = 1_000;

/// A variable, and the position of the input that it reads.
type Port = (usize, usize);
type Wishes = Vec<Option<Systems>>;

#[derive(Clone, Copy)]
enum Reader {
    /// The only one of its delivery. If it `decides`, the output rests whenever it is not read.
    Alone { decides: bool },
    /// At this position among several.
    Among(usize),
}

impl Builder<'_> {
    pub(super) fn connect(&mut self, at: usize, delivery: &Delivery) -> Result<()> {
        let (process, producer) = (self.problem.process, delivery.producer);
        if process.operators[producer].chain.is_some_and(|chain| process.chains[chain].last() != Some(&producer)) {
            return Ok(());
        }
        let siblings = self
            .problem
            .offers
            .deliveries
            .iter()
            .filter(|each| each.producer == producer && each.feedback_of.is_none());
        let alone = Reader::Alone {
            decides: self.is_optional[producer] && delivery.feedback_of.is_none() && siblings.count() == 1,
        };
        let (source, lane) = (self.ports[producer][0], delivery::lane(process, producer));
        let port = |&(reader, position): &(usize, usize)| (self.ports[reader][1 + position.min(1)], position);
        let ports: SmallVec<Port, 4> = delivery.readers.iter().map(port).collect();
        if let [only] = ports[..] {
            return self.link(at, source, only, alone, lane);
        }
        let hub = self.hub(delivery, &ports)?;
        if hub != source {
            self.link(at, source, (hub, 0), alone, lane)?;
        }
        for (position, (&port, reader)) in ports.iter().zip(&delivery.readers).enumerate() {
            self.link(at, hub, port, Reader::Among(position), delivery::lane(process, reader.0))?;
        }
        Ok(())
    }

    /// The variable for the systems that a shared output is sent to.
    ///
    /// Any set that holds the readers' systems will do for the best plan, and such sets are few. But a set that is too
    /// large may bring in a relay or an optional operator that nobody needs, and with it a system that hides a real
    /// alternative. There, the hub lists its readers' wishes exactly.
    fn hub(&mut self, delivery: &Delivery, ports: &[Port]) -> Result<usize> {
        let producer = delivery.producer;
        let exact = (self.problem.question.relay || self.is_optional[producer]).then(|| self.wishes(ports)).flatten();
        let sets: Vec<(Systems, Wishes)> = match exact {
            Some(all) => all
                .into_iter()
                .map(|wishes| (wishes.iter().flatten().fold(0, |set, wish| set | wish), wishes))
                .collect(),
            None if self.variables[self.ports[producer][0]].passes_on => return Ok(self.ports[producer][0]),
            None => {
                let wants = delivery.readers.iter().map(|&(reader, position)| self.wants(reader, position));
                let wants = wants.fold((0, 0), |all, one| (all.0 | one.0, one.1.saturating_add(all.1)));
                self.receiver_sets(wants, producer)?.into_iter().map(|set| (set, Vec::new())).collect()
            }
        };
        let state = |shape: Shape, (systems, wishes): (Systems, Wishes)| State {
            reads: SmallVec::from([Some(shape)]),
            output: Some(shape),
            systems,
            wishes,
            ..State::default()
        };
        let states =
            self.outputs(producer).into_iter().flat_map(|shape| sets.iter().map(move |set| state(shape, set.clone())));
        self.add_variable(states.collect(), producer, self.is_optional[producer], true)
    }

    /// Every combination of the readers' wishes in which one of them reads, unless those are too many.
    fn wishes(&self, ports: &[Port]) -> Option<Vec<Wishes>> {
        let mut all = vec![Vec::new()];
        for &(variable, position) in ports {
            let mut own: Wishes = self.variables[variable]
                .states
                .iter()
                .map(|state| state.read(position).map(|_| state.systems))
                .collect();
            own.sort_unstable();
            own.dedup();
            if all.len() * own.len() > MAX_WISHES {
                return None;
            }
            all = all
                .iter()
                .flat_map(|front: &Wishes| own.iter().map(move |&wish| [&front[..], &[wish]].concat()))
                .collect();
        }
        all.retain(|wishes| wishes.iter().any(Option::is_some));
        Some(all)
    }

    /// Adds the table between an output and one reader.
    fn link(
        &mut self,
        delivery: usize,
        source: usize,
        (reader, position): Port,
        role: Reader,
        lane: Option<usize>,
    ) -> Result<()> {
        if source == reader {
            return Ok(());
        }
        let is_feedback = self.problem.offers.deliveries[delivery].feedback_of.is_some();
        let Self { variables, network, sizer, objective, .. } = self;
        let mut shipment: Option<(Shape, Execution)> = None;
        let table = network.tabulate(SmallVec::from([reader, source]), lane, &mut |network| {
            let from = &variables[source].states[network.states[source]];
            let to = &variables[reader].states[network.states[reader]];
            let wanted = if is_feedback { to.output.and(from.output) } else { to.read(position) };
            let away = to.systems & !from.systems;
            let fits = match (role, wanted) {
                (_, Some(_)) if from.output != wanted => false,
                (Reader::Among(at), _) if !from.wishes.is_empty() => from.wishes[at] == wanted.map(|_| to.systems),
                (Reader::Among(_), _) => wanted.is_none() || away == 0,
                (Reader::Alone { decides }, None) => !decides || from.output.is_none(),
                (Reader::Alone { .. }, Some(_)) if variables[source].passes_on => to.systems == from.systems,
                (Reader::Alone { .. }, Some(_)) if away == 0 => true,
                (Reader::Alone { .. }, Some(shape)) => {
                    shipment.take_if(|known| known.0 != shape);
                    let (_, shipment) = shipment.get_or_insert_with(|| (shape, sizer.shipment(delivery, shape)));
                    return routes(
                        sizer,
                        network,
                        *objective,
                        delivery,
                        shipment,
                        from.systems.trailing_zeros() as usize,
                        away,
                    );
                }
            };
            Ok(if fits { SETTLED } else { IMPOSSIBLE })
        })?;
        network.add_table(table);
        Ok(())
    }
}

/// The node that brings a delivery from `origin` to all the `receivers`, with a branch for each way to route it.
pub(super) fn routes(
    sizer: &mut Sizer,
    network: &mut Network,
    objective: Objective,
    delivery: usize,
    shipment: &mut Execution,
    origin: usize,
    receivers: Systems,
) -> Result<NodeId> {
    let problem = sizer.problem;
    let mut hop = |from: usize, to: usize, total: &mut Cost| -> Result<bool> {
        let charge = sizer.transfer(from, to, shipment)?;
        Ok(charge.map(|charge| total.add_scaled(&sizer.cost(charge, to, objective), 1.0)).is_some())
    };
    let is_relay =
        |&via: &usize| via != origin && problem.is_open(via) && problem.model.transfer(origin, via).is_some();
    let mut senders: SmallVec<usize, 8> = SmallVec::from([origin]);
    if problem.question.relay {
        senders.extend((0..problem.model.systems.len()).filter(is_relay));
    }
    let ways = senders.len().checked_pow(receivers.count_ones()).filter(|&ways| ways <= MAX_ROUTES);
    let producer = problem.offers.deliveries[delivery].producer;
    for way in 0..ways.ok_or_else(|| network.too_entangled([producer].into_iter()))? {
        let digits = std::iter::successors(Some(way), |rest| Some(rest / senders.len()));
        let hops = members(receivers).zip(digits).map(|(to, digit)| (senders[digit % senders.len()], to));
        let relayed = hops.filter(|&(via, _)| via != origin);
        let (relays, far) = relayed
            .clone()
            .fold((0, 0), |(relays, far): (Systems, Systems), (via, to)| (relays | 1 << via, far | 1 << to));
        let (mut cost, mut is_possible) = (Cost::default(), relays & far == 0);
        for (from, to) in members((receivers & !far) | relays).map(|to| (origin, to)).chain(relayed.clone()) {
            is_possible = is_possible && hop(from, to, &mut cost)?;
        }
        if is_possible {
            network.graph.open_branch();
            network.graph.add_cost(&cost);
            for (via, to) in relayed {
                network.graph.add_decision(
                    Decision::Relay { delivery: delivery as u32, to: to as u8, via: via as u8 },
                    1 << via,
                );
            }
        }
    }
    Ok(network.graph.close_node(false))
}
