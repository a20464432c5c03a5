//! Dropping the least important attributes, after Amit Ahuja's intra-stream and inter-stream load shedding.
//!
//! A scheme ranks the attributes of all streams on the channel, which makes this the central shedder. Each row
//! then sends those that come before the point in the ranking where the current allowance runs out, and the one
//! at that point now and then, so that the sum just fits.

use super::{
    Policy,
    importance::{Average, Importance},
    literal_bits, send_literals,
};
use crate::{
    held,
    pace::Allowance,
    wire::{Receiver, Writer},
};

const FIRST_INTERVAL_ROWS: usize = 16;
const LONGEST_INTERVAL_ROWS: usize = 1024;
/// A scheme counts as changed when this share of the channel goes to other attributes.
const CHANGE_THRESHOLD: f64 = 0.2;

#[derive(Clone, Copy, Default)]
struct Candidate {
    importance: Importance,
    /// The bits that sending everything would have taken lately. It holds both the width and the stream's rate.
    demand: f64,
    values: f64,
    /// Its place in the scheme: the bits a row of the channel that those before it take, and that it takes itself.
    bits_before: f64,
    own_bits: f64,
    credit: f64,
}

impl Candidate {
    fn bits_granted(&self, bits_per_row: f64) -> f64 {
        (bits_per_row - self.bits_before).min(self.own_bits).max(0.0)
    }
}

pub(super) struct Ranked {
    average: Average,
    weights: Vec<f64>,
    /// Each attribute's lowest and highest value. Variance is scaled by the range, so that units do not matter.
    ranges: Vec<(f64, f64)>,
    candidates: Vec<Candidate>,
    chosen: Vec<bool>,
    /// The rows over which the demands were summed.
    rows: f64,
    interval: usize,
    rows_since_evaluation: usize,
    streams_evaluated: usize,
    /// The bits a row that it would take to send everything.
    full_bits: f64,
}

impl Ranked {
    pub(super) fn new(weights: Vec<f64>, average: Average) -> Self {
        Self {
            average,
            ranges: vec![(f64::INFINITY, f64::NEG_INFINITY); weights.len()],
            candidates: Vec::new(),
            chosen: vec![false; weights.len()],
            weights,
            rows: 0.0,
            interval: FIRST_INTERVAL_ROWS,
            rows_since_evaluation: 0,
            streams_evaluated: 0,
            full_bits: 0.0,
        }
    }

    /// The interval doubles while the scheme stays about the same. A new stream does not wait for it.
    fn is_due(&self) -> bool {
        let has_news = self.candidates.len() > self.streams_evaluated * self.weights.len();
        // Waiting for some rows of each stream keeps the cost per row the same however many streams there are.
        self.rows_since_evaluation >= (4 * self.streams_evaluated).max(if has_news { 0 } else { self.interval })
    }

    fn evaluate(&mut self, bits_per_row: f64) {
        let width = self.weights.len();
        let worth = |(at, candidate): (usize, &Candidate)| {
            let (lowest, highest) = self.ranges[at % width];
            let scaled =
                if highest > lowest { candidate.importance.variance / (highest - lowest).powi(2) } else { 0.0 };
            let per_bit = self.weights[at % width] * scaled * candidate.values / candidate.demand;
            (if per_bit.is_nan() { 0.0 } else { per_bit }, at)
        };
        let mut ranking: Vec<(f64, usize)> = self.candidates.iter().enumerate().map(worth).collect();
        ranking.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let (mut bits_before, mut moved) = (0.0, 0.0);
        // Old rows fade, so that the demands follow the streams' rates.
        let kept = (256.0_f64.max(8.0 * (self.candidates.len() / width) as f64) / self.rows).min(1.0);
        for (_, at) in ranking {
            let candidate = &mut self.candidates[at];
            let granted = candidate.bits_granted(bits_per_row);
            (candidate.bits_before, candidate.own_bits) = (bits_before, candidate.demand / self.rows);
            (candidate.demand, candidate.values) = (candidate.demand * kept, candidate.values * kept);
            moved += (candidate.bits_granted(bits_per_row) - granted).max(0.0);
            bits_before += candidate.own_bits;
        }
        let has_changed = moved > CHANGE_THRESHOLD * bits_per_row.min(bits_before);
        self.interval = if has_changed { FIRST_INTERVAL_ROWS } else { (2 * self.interval).min(LONGEST_INTERVAL_ROWS) };
        self.full_bits = bits_before;
        (self.rows, self.rows_since_evaluation) = (self.rows * kept, 0);
        self.streams_evaluated = self.candidates.len() / width;
    }
}

impl Policy for Ranked {
    fn memory_bytes(&self) -> usize {
        held(&self.candidates)
    }

    fn send(&mut self, values: &[f64], allowance: Allowance, receiver: &mut Receiver, writer: &mut Writer) {
        let own = receiver.stream() * values.len()..(receiver.stream() + 1) * values.len();
        if own.end > self.candidates.len() {
            // Until it is ranked, a new stream is treated like the average one.
            self.candidates
                .resize(own.end, Candidate { own_bits: self.full_bits, credit: 0.5, ..Candidate::default() });
        }
        for ((candidate, range), &value) in self.candidates[own.clone()].iter_mut().zip(&mut self.ranges).zip(values) {
            if !value.is_nan() {
                candidate.importance.observe(value, self.average);
                candidate.demand += literal_bits(value);
                candidate.values += 1.0;
                *range = (range.0.min(value), range.1.max(value));
            }
        }
        self.rows += 1.0;
        self.rows_since_evaluation += 1;
        if self.is_due() {
            self.evaluate(allowance.usual);
        }
        let mut room = allowance.most - 8.0;
        for ((candidate, chosen), &value) in self.candidates[own].iter_mut().zip(&mut self.chosen).zip(values) {
            let granted = candidate.bits_granted(allowance.usual);
            let fits_whole = allowance.usual >= candidate.bits_before + candidate.own_bits;
            *chosen = false;
            if !value.is_nan() && (fits_whole || granted > 0.0) {
                candidate.credit =
                    candidate.credit.min(1.0) + if fits_whole { 1.0 } else { granted / candidate.own_bits };
                *chosen = candidate.credit >= 1.0 && literal_bits(value) < room;
            }
            if *chosen {
                candidate.credit -= 1.0;
                room -= literal_bits(value);
            }
        }
        send_literals(values, &self.chosen, receiver, writer);
    }
}
