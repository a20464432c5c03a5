//! A plan as the decisions that it is made of.

use smallvec::SmallVec;

use super::{Problem, Systems};
use crate::process::Kind;

/// One decision. Their order is the one that ties go by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Decision {
    /// A choice takes the input at this position.
    Pick { operator: u16, input: u16 },
    /// An operator runs by the offer at this position; in an `any_order` chain, at this place.
    Run { operator: u16, offer: u16, place: u8 },
    /// A delivery reaches a system through a third one.
    Relay { delivery: u32, to: u8, via: u8 },
    /// The placement at this position runs as it was timed.
    Whole(u8),
    /// Nothing meets the deadline.
    GiveUp,
}

impl Decision {
    /// A fingerprint. A plan's is the sum of its decisions', so partial plans add up in any order.
    pub fn mark(self) -> u64 {
        let fields: [u64; 4] = match self {
            Decision::Pick { operator, input } => [0, 0, input.into(), operator.into()],
            Decision::Run { operator, offer, place } => [1, place.into(), offer.into(), operator.into()],
            Decision::Relay { delivery, to, via } => [2, to.into(), via.into(), delivery.into()],
            Decision::Whole(run) => [3, run.into(), 0, 0],
            Decision::GiveUp => [4, 0, 0, 0],
        };
        xxhash_rust::xxh3::xxh3_64(&(fields[0] | fields[1] << 8 | fields[2] << 16 | fields[3] << 32).to_le_bytes())
    }
}

/// A whole plan: its decisions, sorted.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Choices(pub Vec<Decision>);

impl Choices {
    pub fn mark(&self) -> u64 {
        self.0.iter().fold(0, |sum, decision| sum.wrapping_add(decision.mark()))
    }

    pub fn whole_run(&self) -> Option<usize> {
        if let [Decision::Whole(run)] = self.0[..] { Some(run.into()) } else { None }
    }

    /// The system that a delivery passes on its way to `receiver`.
    pub fn via(&self, of: usize, receiver: usize) -> Option<usize> {
        self.0
            .iter()
            .rev()
            .map_while(|decision| match *decision {
                Decision::Relay { delivery, to, via } => Some((delivery as usize, usize::from(to), usize::from(via))),
                _ => None,
            })
            .find(|relay| (relay.0, relay.1) == (of, receiver))
            .map(|relay| relay.2)
    }
}

/// A plan's decisions by operator.
pub(super) struct Layout {
    /// The position of each operator's offer, if it runs and is no choice.
    pub offers: Vec<Option<usize>>,
    /// The position of each choice's input.
    pub picks: Vec<usize>,
    /// Who runs in each operator's place: itself, except in an `any_order` chain.
    pub occupants: Vec<usize>,
    pub is_needed: Vec<bool>,
}

impl Problem<'_> {
    pub(super) fn layout(&self, decisions: &[Decision]) -> Layout {
        let operators = &self.process.operators;
        let mut layout = Layout {
            offers: vec![None; operators.len()],
            picks: vec![0; operators.len()],
            occupants: (0..operators.len()).collect(),
            is_needed: operators.iter().map(|operator| !operator.is_read).collect(),
        };
        for decision in decisions {
            match *decision {
                Decision::Pick { operator, input } => layout.picks[usize::from(operator)] = input.into(),
                Decision::Run { operator, offer, place } => {
                    let operator = usize::from(operator);
                    layout.offers[operator] = Some(offer.into());
                    if let Some(chain) = operators[operator].chain {
                        layout.occupants[self.process.chains[chain][usize::from(place)]] = operator;
                    }
                }
                _ => {}
            }
        }
        for &reader in self.process.order.iter().rev() {
            for (position, &input) in operators[reader].inputs.iter().enumerate() {
                layout.is_needed[input] |= self.reads(&layout, reader, position);
            }
        }
        layout
    }

    fn reads(&self, layout: &Layout, reader: usize, position: usize) -> bool {
        layout.is_needed[reader]
            && (self.process.operators[reader].kind != Kind::Choice || layout.picks[reader] == position)
    }

    /// The operators that read a delivery in a plan, also through choices, and their systems.
    pub(super) fn receivers(&self, layout: &Layout, delivery: usize) -> SmallVec<(usize, usize), 4> {
        let deliveries = &self.offers.deliveries;
        let (mut receivers, mut open) = (SmallVec::new(), SmallVec::<usize, 4>::from([delivery]));
        while let Some(delivery) = open.pop() {
            for &(place, position) in
                deliveries[delivery].readers.iter().filter(|each| self.reads(layout, each.0, each.1))
            {
                let reader = if position == 0 { layout.occupants[place] } else { place };
                match layout.offers[reader] {
                    Some(offer) => receivers.push((reader, self.offers.by_operator[reader][offer].system)),
                    None => open.extend((0..deliveries.len()).filter(|&next| deliveries[next].producer == place)),
                }
            }
        }
        receivers
    }

    /// The plan that these decisions amount to, if any. A search may have decided about work that nothing needs.
    pub(crate) fn plan_from(&self, mut decisions: Vec<Decision>) -> Option<Choices> {
        decisions.sort_unstable();
        if decisions.last() == Some(&Decision::GiveUp) {
            return None;
        }
        if matches!(decisions[..], [Decision::Pick { .. }, ..] | [.., Decision::Relay { .. }]) {
            let layout = self.layout(&decisions);
            decisions.retain(|decision| match *decision {
                Decision::Pick { operator, .. } | Decision::Run { operator, .. } => {
                    layout.is_needed[usize::from(operator)]
                }
                Decision::Relay { delivery, to, .. } => {
                    self.receivers(&layout, delivery as usize).iter().any(|receiver| receiver.1 == usize::from(to))
                }
                Decision::Whole(_) | Decision::GiveUp => true,
            });
        }
        Some(Choices(decisions))
    }

    pub(crate) fn systems_of(&self, choices: &Choices) -> Systems {
        let systems = |decision: &Decision| match *decision {
            Decision::Run { operator, offer, .. } => {
                1 << self.offers.by_operator[usize::from(operator)][usize::from(offer)].system
            }
            Decision::Relay { via, .. } => 1 << via,
            Decision::Whole(run) => self.offers.whole_runs[usize::from(run)].systems,
            Decision::Pick { .. } | Decision::GiveUp => 0,
        };
        choices.0.iter().fold(0, |all, decision| all | systems(decision))
    }

    /// Whether a plan keeps to the question's pins and its limits on systems.
    pub(crate) fn permits(&self, choices: &Choices) -> bool {
        let permits = |decision: &Decision| match *decision {
            Decision::Run { operator, offer, .. } => {
                self.open_offers(operator.into()).any(|open| open.0 == usize::from(offer))
            }
            Decision::Relay { via, .. } => self.is_open(via.into()),
            Decision::Whole(run) => self.permits_whole(&self.offers.whole_runs[usize::from(run)]),
            Decision::Pick { .. } | Decision::GiveUp => true,
        };
        choices.0.iter().all(permits) && self.systems_of(choices).count_ones() as usize <= self.max_systems()
    }
}
