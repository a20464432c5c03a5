//! Dropping the least important attributes, after Amit Ahuja's intra-stream and inter-stream load shedding.
//!
//! A scheme gives each attribute of each stream the share of its values that is sent: all, none, or, for the one
//! at the margin, as many as fill the channel. One ranking over all streams makes this the central shedder.

use super::{
    Policy,
    importance::{Average, Importance},
    literal_bits, send_literals,
};
use crate::{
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
    share: f64,
    credit: f64,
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
    /// The bits a row for which the scheme was made, and those that it would take to send everything.
    planned_bits: f64,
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
            planned_bits: 0.0,
            full_bits: 0.0,
        }
    }

    /// The interval doubles while the scheme stays about the same. A new stream or a new rate does not wait for it.
    fn is_due(&self, bits_per_row: f64) -> bool {
        let streams = self.candidates.len() / self.weights.len();
        let (planned, now) = (self.planned_bits.min(self.full_bits), bits_per_row.min(self.full_bits));
        let has_news = streams > self.streams_evaluated || (now - planned).abs() > 0.1 * planned;
        // Waiting for some rows of each stream keeps the cost per row the same however many streams there are.
        let wait = if has_news { 4 * self.streams_evaluated } else { self.interval.max(4 * streams) };
        self.rows_since_evaluation >= wait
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
        let available = bits_per_row * self.rows;
        let (mut left, mut moved, mut demand) = (available, 0.0, 0.0);
        // Old rows fade, so that the demands follow the streams' rates.
        let kept = (256.0_f64.max(8.0 * (self.candidates.len() / width) as f64) / self.rows).min(1.0);
        for (_, at) in ranking {
            let candidate = &mut self.candidates[at];
            let share = if left > 0.0 { (left / candidate.demand).min(1.0) } else { 0.0 };
            left = if share < 1.0 { 0.0 } else { left - candidate.demand };
            moved += (share - candidate.share).max(0.0) * candidate.demand;
            demand += candidate.demand;
            (candidate.share, candidate.demand, candidate.values) =
                (share, candidate.demand * kept, candidate.values * kept);
        }
        let has_changed = moved > CHANGE_THRESHOLD * available.min(demand);
        self.interval = if has_changed { FIRST_INTERVAL_ROWS } else { (2 * self.interval).min(LONGEST_INTERVAL_ROWS) };
        (self.planned_bits, self.full_bits) = (bits_per_row, demand / self.rows);
        (self.rows, self.rows_since_evaluation) = (self.rows * kept, 0);
        self.streams_evaluated = self.candidates.len() / width;
    }
}

impl Policy for Ranked {
    fn send(&mut self, values: &[f64], allowance: Allowance, receiver: &mut Receiver, writer: &mut Writer) {
        let own = receiver.stream() * values.len()..(receiver.stream() + 1) * values.len();
        if own.end > self.candidates.len() {
            // Until it is ranked, a new stream is treated like the average one.
            let share = (self.planned_bits / self.full_bits).min(1.0);
            self.candidates.resize(own.end, Candidate { share, credit: 0.5, ..Candidate::default() });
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
        if self.is_due(allowance.usual) {
            self.evaluate(allowance.usual);
        }
        let mut room = allowance.most - 8.0;
        for ((candidate, chosen), &value) in self.candidates[own].iter_mut().zip(&mut self.chosen).zip(values) {
            candidate.credit = candidate.credit.min(1.0) + candidate.share;
            *chosen = candidate.share > 0.0 && candidate.credit >= 1.0 && !value.is_nan() && literal_bits(value) < room;
            if *chosen {
                candidate.credit -= 1.0;
                room -= literal_bits(value);
            }
        }
        send_literals(values, &self.chosen, receiver, writer);
    }
}
