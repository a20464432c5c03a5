//! The sender's decisions: what to send of each row. The receiver needs to know none of this.

mod importance;
mod predictive;
mod ranked;
mod synopsis;
mod tuples;

use crate::{
    RecoveryMethod, Variant,
    pace::Allowance,
    wire::{Receiver, Syntax, Writer, width_bits},
};

pub(crate) trait Policy: Send {
    fn syntax(&self) -> Syntax {
        Syntax::Literal
    }

    /// What it keeps per stream.
    fn memory_bytes(&self) -> usize {
        0
    }

    /// Codes the values of the receiver's current row. It sends none when `allowance.most` is not above 0.
    fn send(&mut self, values: &[f64], allowance: Allowance, receiver: &mut Receiver, writer: &mut Writer);
}

pub(crate) fn for_variant(variant: Variant, weights: Vec<f64>) -> Box<dyn Policy> {
    match variant {
        Variant::Predictive => Box::new(predictive::Predictive::new(&weights)),
        Variant::Tuples => Box::new(tuples::Tuples::new(weights.len())),
        Variant::Sma => Box::new(ranked::Ranked::new(weights, importance::Average::Simple)),
        Variant::Ema => Box::new(ranked::Ranked::new(weights, importance::Average::Exponential)),
    }
}

pub(crate) fn for_synopsis(method: RecoveryMethod, thresholds: Vec<f64>) -> Box<dyn Policy> {
    Box::new(synopsis::Synopsis::new(method, thresholds))
}

/// What a value sent as it is costs, with a little for its flags.
fn literal_bits(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { width_bits(value) + 1.0 }
}

fn send_literals(values: &[f64], chosen: &[bool], receiver: &mut Receiver, writer: &mut Writer) {
    if receiver.code_has_values(writer, chosen.contains(&true)) {
        receiver.code_literals(writer, values, chosen);
    }
}
