//! Choosing the steps of the predictive variant.
//!
//! The total error is least when every attribute of every stream has the same step, in its standard deviations
//! (reverse water-filling). So one level, steered by the bits that rows really take, divides the channel: a stream
//! or an attribute gets more of it just when it becomes harder to predict.

use super::Policy;
use crate::{
    held,
    pace::Allowance,
    wire::{Format, NOTCHES_PER_DECADE, Receiver, Syntax, Tuning, Writer, decimals_needed},
};

const NOTCHES_PER_DOUBLING: f64 = NOTCHES_PER_DECADE as f64 * std::f64::consts::LOG10_2;
/// From steps below a double's precision to steps of 100 standard deviations.
const LEVELS: (f64, f64) = (-22.0 * NOTCHES_PER_DECADE as f64, 2.0 * NOTCHES_PER_DECADE as f64);
/// The level makes up for a wrong rate over about this many rows, or as many as carry this many bits.
const RESPONSE_ROWS: f64 = 56.0;
const RESPONSE_BITS: f64 = 600.0;
const SETTLING_ROWS: u64 = 128;
const REVIEW_ROWS: u64 = 64;
/// An attribute's decimal places are counted anew this often, so that one odd value is forgotten.
const DECIMALS_ROWS: u64 = 1024;
/// The standard deviation looks back over about this many values.
const MEMORY_VALUES: f64 = 65536.0;

/// What the sender has seen of one attribute, in all streams.
#[derive(Clone, Default)]
struct Spread {
    count: f64,
    mean: f64,
    variance: f64,
    /// How many values differed from their stream's previous one.
    changes: f64,
    /// The count, sum and sum of squares of the deviations that the mean and variance do not hold yet.
    fresh: [f64; 3],
    recent_decimals: u8,
    weight: f64,
}

impl Spread {
    /// Returns whether the value was a surprise.
    #[inline]
    fn observe(&mut self, value: f64, has_changed: bool) -> bool {
        let mut deviation = value - self.mean;
        let is_surprise = deviation * deviation > 25.0 * self.variance;
        if is_surprise && self.count > 8.0 && self.variance > 0.0 {
            // One wild reading must not make the steps coarse for all the sound ones.
            let most = 30.0 * self.variance.sqrt();
            deviation = deviation.clamp(-most, most);
        }
        self.changes += f64::from(u8::from(has_changed));
        self.fresh = [self.fresh[0] + 1.0, self.fresh[1] + deviation, self.fresh[2] + deviation * deviation];
        is_surprise
    }

    fn absorb(&mut self) {
        let [count, sum, squares] = std::mem::take(&mut self.fresh);
        let total = (self.count + count).max(1.0);
        let shift = sum / total;
        self.variance = ((self.count * self.variance + squares) / total - shift * shift).max(0.0);
        (self.count, self.mean) = (self.count + count, self.mean + shift);
    }

    /// A value that stays pays for its precision once and enjoys it for many rows, so it gets finer steps.
    fn offset(&self) -> f64 {
        let changing = (self.changes + 1.0) / (self.count + 1.0);
        0.5 * f64::from(NOTCHES_PER_DECADE) * (self.variance * changing.sqrt() / self.weight).max(1e-300).log10()
    }
}

pub(super) struct Predictive {
    spreads: Vec<Spread>,
    /// Each stream's previous true values.
    previous: Vec<f64>,
    tuning: Tuning,
    /// In notches: the level that these streams need, less the one that pure noise would.
    correction: f64,
    rows: u64,
}

impl Predictive {
    pub(super) fn new(weights: &[f64]) -> Self {
        // Only the weights' ratios matter, and the lightest attribute must be able to reach the coarsest step.
        let heaviest = weights.iter().copied().fold(0.0, f64::max);
        Self {
            spreads: weights.iter().map(|weight| Spread { weight: weight / heaviest, ..Spread::default() }).collect(),
            previous: Vec::new(),
            tuning: Tuning { level: 0, formats: vec![Format::default(); weights.len()] },
            correction: 0.0,
            rows: 0,
        }
    }

    /// Returns whether the formats were reviewed.
    fn observe(&mut self, values: &[f64], receiver: &Receiver) -> bool {
        let own = receiver.stream() * values.len()..(receiver.stream() + 1) * values.len();
        if own.end > self.previous.len() {
            self.previous.resize(own.end, f64::NAN);
        }
        self.rows += 1;
        let mut reviews = self.rows.is_multiple_of(REVIEW_ROWS) || self.rows.is_power_of_two();
        let attributes = self.spreads.iter_mut().zip(&mut self.tuning.formats);
        for (((spread, format), previous), &value) in attributes.zip(&mut self.previous[own]).zip(values) {
            if !value.is_nan() {
                reviews |= spread.observe(value, value != *previous);
                *previous = value;
                spread.recent_decimals = decimals_needed(value, spread.recent_decimals);
                format.decimals = format.decimals.max(spread.recent_decimals);
                format.signed |= value < 0.0;
            }
        }
        if reviews {
            self.review(receiver);
        }
        reviews
    }

    /// Every change of a format costs bits, so each needs a clear reason.
    fn review(&mut self, receiver: &Receiver) {
        for (at, (spread, format)) in self.spreads.iter_mut().zip(&mut self.tuning.formats).enumerate() {
            spread.absorb();
            let offset = spread.offset();
            if (offset - f64::from(format.offset)).abs() > 1.0 + 32.0 / (spread.count + 8.0) {
                format.offset = offset.round() as i32;
            }
            let gain = receiver.predicted().regression_gain(at);
            format.regress = gain > if format.regress { -0.01 } else { 0.01 };
            if self.rows.is_multiple_of(DECIMALS_ROWS) {
                format.decimals = std::mem::take(&mut spread.recent_decimals);
            }
            if spread.count > MEMORY_VALUES {
                (spread.count, spread.changes) = (0.75 * spread.count, 0.75 * spread.changes);
            }
        }
    }

    /// Makes the steps coarser until the row is likely to fit, and says whether it is.
    fn squeeze(&mut self, values: &[f64], most: f64, receiver: &Receiver) -> bool {
        // No row costs this much, so most rows need no estimate.
        if most > 100.0 * values.len() as f64 {
            return true;
        }
        let usual_level = self.tuning.level;
        let mut jump = 2;
        while most > 0.0 && f64::from(self.tuning.level) <= LEVELS.1 {
            if receiver.predicted().estimate_bits(&self.tuning, receiver.cells(), values) <= most {
                return true;
            }
            self.tuning.level += jump;
            jump += 1;
        }
        self.tuning.level = usual_level;
        false
    }

    /// Doubling the steps saves a bit a value while most values miss, and about half of all bits when few do.
    fn steer(&mut self, bits: f64, allowance: f64, attributes: f64, can_refine: bool, can_coarsen: bool) {
        let bits_per_doubling = (0.7 * allowance).clamp(0.02, attributes);
        let response_rows =
            (RESPONSE_BITS / allowance).clamp(RESPONSE_ROWS, 8.0 * RESPONSE_ROWS).min(12.0 + 0.2 * self.rows as f64);
        let most = (response_rows / 8.0).min(16.0);
        let doublings = ((bits - allowance) / bits_per_doubling).clamp(-most, most);
        // Pushing on where the level has no effect would only delay the answer to the next change.
        if if doublings < 0.0 { can_refine } else { can_coarsen } {
            self.correction += NOTCHES_PER_DOUBLING * doublings / response_rows;
        }
    }
}

impl Policy for Predictive {
    fn memory_bytes(&self) -> usize {
        held(&self.previous)
    }

    fn syntax(&self) -> Syntax {
        Syntax::Predicted
    }

    fn send(&mut self, values: &[f64], allowance: Allowance, receiver: &mut Receiver, writer: &mut Writer) {
        let attributes = values.len() as f64;
        // The first rows pay for formats and first values, which says nothing about the level.
        let is_settling = self.observe(values, receiver) && self.rows <= SETTLING_ROWS;
        let bits = allowance.usual / attributes;
        // Following the allowance directly answers a burst at once; the correction only learns the data. A bit
        // halves the step, and does more where values get less than two.
        let level = NOTCHES_PER_DOUBLING * (2.0 - bits - 0.7 * (bits + 0.02).min(2.0).log2()) + self.correction;
        let level = level.clamp(LEVELS.0, LEVELS.1);
        if (level - f64::from(self.tuning.level)).abs() > 1.6 {
            self.tuning.level = level.round() as i32;
        }
        let (start, usual_level) = (writer.bits(), self.tuning.level);
        let sends = self.squeeze(values, allowance.most, receiver);
        if receiver.code_has_values(writer, sends) {
            receiver.code_predicted(writer, values, &self.tuning);
            if is_settling {
                return;
            }
            let squeezed = f64::from(self.tuning.level - usual_level) / NOTCHES_PER_DOUBLING * attributes;
            let bits = (writer.bits() - start) as f64 + squeezed;
            let can_refine = level > LEVELS.0 && !receiver.predicted().is_exact();
            self.steer(bits, allowance.usual, attributes, can_refine, level < LEVELS.1);
        }
    }
}
