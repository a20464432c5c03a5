//! What the source keeps for recovery, after Ahuja's synopsis recovery matrix and Euclidean distance methods.

use super::{Policy, send_literals};
use crate::{
    RecoveryMethod,
    pace::Allowance,
    wire::{Receiver, Writer},
};

pub(super) struct Synopsis {
    method: RecoveryMethod,
    thresholds: Vec<f64>,
    chosen: Vec<bool>,
}

impl Synopsis {
    pub(super) fn new(method: RecoveryMethod, thresholds: Vec<f64>) -> Self {
        Self { method, chosen: vec![false; thresholds.len()], thresholds }
    }
}

impl Policy for Synopsis {
    fn send(&mut self, values: &[f64], _: Allowance, receiver: &mut Receiver, writer: &mut Writer) {
        let mut squared_distance = 0.0;
        for (((chosen, value), cell), threshold) in
            self.chosen.iter_mut().zip(values).zip(receiver.cells()).zip(&self.thresholds)
        {
            let distance = (value - cell.value).abs();
            *chosen = !value.is_nan() && (cell.value.is_nan() || distance > *threshold);
            if distance > 0.0 {
                squared_distance += (distance / threshold).powi(2);
            }
        }
        if self.method == RecoveryMethod::Euclidean {
            let is_far = squared_distance > 1.0 || self.chosen.contains(&true);
            self.chosen.fill(is_far);
        }
        send_literals(values, &self.chosen, receiver, writer);
    }
}
