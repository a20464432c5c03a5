//! Dropping whole rows.

use super::{Policy, literal_bits};
use crate::{
    held,
    pace::Allowance,
    wire::{Receiver, Writer},
};

/// Each stream earns bits with every row and sends a row when it is out of debt. One account for all streams
/// would fall in step with streams that take turns, and starve some of them.
pub(super) struct Tuples {
    credits: Vec<f64>,
    everything: Vec<bool>,
}

impl Tuples {
    pub(super) fn new(attributes: usize) -> Self {
        Self { credits: Vec::new(), everything: vec![true; attributes] }
    }
}

impl Policy for Tuples {
    fn memory_bytes(&self) -> usize {
        held(&self.credits)
    }

    fn send(&mut self, values: &[f64], allowance: Allowance, receiver: &mut Receiver, writer: &mut Writer) {
        let stream = receiver.stream();
        if stream == self.credits.len() {
            self.credits.push(0.0);
        }
        let (credit, start) = (&mut self.credits[stream], writer.bits());
        *credit = credit.min(0.0) + allowance.usual;
        let sends = *credit >= 0.0 && 8.0 + values.iter().copied().map(literal_bits).sum::<f64>() < allowance.most;
        if receiver.code_has_values(writer, sends) {
            receiver.code_literals(writer, values, &self.everything);
        }
        *credit -= (writer.bits() - start) as f64;
    }
}
