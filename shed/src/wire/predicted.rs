//! Values sent as whole steps from the receiver's prediction.

use super::{
    coder::{Chance, Coder, Sizes},
    grid::{Grid, MOST_UNITS, nearest},
    literal::LiteralModel,
    receiver::Cell,
    regression::Regression,
};
use crate::limits;

/// A miss is rounded up only from this far past a step: zeros are cheap, so favouring them lowers the error
/// that a given number of bits leaves.
const ROUNDING: f64 = 0.42;
const CONTEXTS: usize = 12;
const UNARY_STEPS: usize = 12;
/// After this many rows, the regressions learn from a quarter of them.
const EAGER_ROWS: u64 = 512;

/// How one attribute is coded. The sender chooses it and says when it changes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Format {
    /// The step's size, in notches above the common level.
    pub(crate) offset: i32,
    pub(crate) decimals: u8,
    /// Predict by regression, rather than that the value stays.
    pub(crate) regress: bool,
    /// Until an attribute has been negative, no rebuilt value is.
    pub(crate) signed: bool,
}

/// Everything that the sender chooses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tuning {
    /// In notches; moves all steps together.
    pub(crate) level: i32,
    pub(crate) formats: Vec<Format>,
}

#[derive(Clone)]
struct Attribute {
    format: Format,
    grid: Grid,
    regression: Regression,
    /// The latest value and usual miss in any stream, from which a new stream starts.
    latest: f64,
    latest_miss: f64,
    /// By the size of the cell's recent misses.
    missed: [Chance; CONTEXTS],
    steps: [[Chance; UNARY_STEPS]; CONTEXTS],
    more_steps: Sizes,
    is_literal: Chance,
    literal: LiteralModel,
    /// Sender only: by how much the regression has lately been nearer than the last value, from -1 to 1.
    regression_gain: f64,
}

/// The state that all streams share.
#[derive(Clone)]
pub(crate) struct Predicted {
    attributes: Vec<Attribute>,
    level: i32,
    rows: u64,
    level_moves: Chance,
    level_change: Sizes,
    formats_change: Chance,
    format_changes: [Chance; 4],
    offset_change: Sizes,
}

impl Predicted {
    pub(crate) fn new(attributes: usize) -> Self {
        let attribute = Attribute {
            format: Format::default(),
            grid: Grid::new(0, 0),
            regression: Regression::default(),
            latest: f64::NAN,
            latest_miss: 0.0,
            missed: Default::default(),
            steps: Default::default(),
            more_steps: Sizes::default(),
            is_literal: Chance::default(),
            literal: LiteralModel::default(),
            regression_gain: 0.0,
        };
        Self {
            attributes: vec![attribute; attributes],
            level: 0,
            rows: 0,
            level_moves: Chance::default(),
            level_change: Sizes::default(),
            formats_change: Chance::default(),
            format_changes: Default::default(),
            offset_change: Sizes::default(),
        }
    }

    pub(crate) fn regression_gain(&self, attribute: usize) -> f64 {
        self.attributes[attribute].regression_gain
    }

    /// Whether finer steps would change nothing.
    pub(crate) fn is_exact(&self) -> bool {
        self.attributes.iter().all(|attribute| attribute.grid.is_exact)
    }

    /// A generous guess at what a row would cost.
    pub(crate) fn estimate_bits(&self, tuning: &Tuning, cells: &[Cell], values: &[f64]) -> f64 {
        let mut bits = if tuning.level == self.level { 2.0 } else { 10.0 };
        for (((attribute, format), cell), value) in self.attributes.iter().zip(&tuning.formats).zip(cells).zip(values) {
            bits += if *format == attribute.format { 0.0 } else { 16.0 };
            let from = if cell.value.is_nan() { attribute.latest } else { cell.value };
            let steps = (value - from).abs() * Grid::new(tuning.level + format.offset, format.decimals).per_step;
            bits += match (value.is_nan(), from.is_nan()) {
                (true, _) => 0.0,
                (_, true) => 4.0 + super::width_bits(*value),
                _ if steps < 0.5 => 1.0,
                _ => f64::from(4 + (steps as u64 | 1).ilog2()),
            };
        }
        bits
    }

    pub(crate) fn code_tuning<C: Coder>(&mut self, coder: &mut C, tuning: &Tuning) {
        // Far outside any real step, and keeps sums of damaged numbers from overflowing.
        let moved = |from: i32, by: i64| (i64::from(from) + by).clamp(-10_000, 10_000) as i32;
        let level_moves = coder.decision(&mut self.level_moves, tuning.level != self.level);
        if level_moves {
            self.level = moved(self.level, coder.signed(&mut self.level_change, (tuning.level - self.level).into()));
        }
        let differ = C::WRITES && self.attributes.iter().zip(&tuning.formats).any(|(now, new)| now.format != *new);
        let formats_change = coder.decision(&mut self.formats_change, differ);
        if !level_moves && !formats_change {
            return;
        }
        let [changes, decimals_change, regress, signed] = &mut self.format_changes;
        for (at, attribute) in self.attributes.iter_mut().enumerate() {
            let (format, new) = (&mut attribute.format, tuning.formats.get(at).copied().unwrap_or_default());
            if formats_change && coder.decision(changes, *format != new) {
                let by = coder.signed(&mut self.offset_change, (new.offset - format.offset).into());
                format.offset = moved(format.offset, by);
                if coder.decision(decimals_change, format.decimals != new.decimals) {
                    format.decimals = coder.raw(7, new.decimals.into()) as u8;
                }
                format.regress ^= coder.decision(regress, format.regress != new.regress);
                format.signed ^= coder.decision(signed, format.signed != new.signed);
            }
            attribute.grid = Grid::new(self.level + format.offset, format.decimals);
        }
    }

    pub(crate) fn code_values<C: Coder>(&mut self, coder: &mut C, cells: &mut [Cell], values: &[f64]) {
        self.rows += 1;
        // The golden ratio picks rows evenly without falling in step with streams that take turns.
        let learns = self.rows < EAGER_ROWS || self.rows.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 62 == 0;
        let mut neighbours = [0.0; 3];
        for ((attribute, cell), &value) in self.attributes.iter_mut().zip(cells).zip(values) {
            let change = if cell.is_missing { 0.0 } else { attribute.code(coder, cell, value, neighbours, learns) };
            neighbours = [neighbours[1], neighbours[2], change];
        }
    }
}

impl Attribute {
    /// Returns the change, which helps to predict the next attributes of the row.
    #[inline(always)]
    fn code<C: Coder>(&mut self, coder: &mut C, cell: &mut Cell, value: f64, near: [f64; 3], learns: bool) -> f64 {
        let is_first = cell.value.is_nan();
        if is_first {
            (cell.value, cell.miss) = (self.latest, self.latest_miss);
        }
        let last = cell.value;
        let features = [cell.change, cell.bend, cell.below_mean, near[0], near[1], near[2]];
        let regressed = last + self.regression.predict(&features);
        let predicted = if self.format.regress && !is_first { regressed } else { last };
        let heard = self.code_miss(coder, predicted, cell.miss, value);
        (self.latest, cell.value) = (heard, heard);
        if is_first {
            return 0.0;
        }
        // A wild reading must not echo through the next hundred predictions.
        let most = within(64.0 * (cell.miss + cell.change.abs() + self.grid.step), 0.0, limits::MAGNITUDE);
        let change = within(heard - last, -most, most);
        if learns {
            let (step, error) = (self.grid.step, heard - regressed);
            // Samples count by their own precision, so that one wild reading does not spoil the fit.
            let variance = step * step + 4.0 * cell.miss * cell.miss + 0.25 * error * error;
            self.regression.learn(&features, change, 1.0 / variance);
            if C::WRITES {
                let (stays, regresses) = ((value - last).abs(), (value - regressed).abs());
                let gain = (stays - regresses) / (stays + regresses + step);
                self.regression_gain += (if gain.is_nan() { -1.0 } else { gain } - self.regression_gain) / 128.0;
            }
        }
        // The tiny terms keep averages of zeros from fading into slow subnormal numbers.
        cell.miss += (within((heard - predicted).abs(), 1e-130, most) - cell.miss) * 0.2;
        self.latest_miss = cell.miss;
        cell.below_mean = (cell.below_mean - change + 1e-130) * 0.94;
        (cell.bend, cell.change) = (change - cell.change, change);
        change
    }

    #[inline(always)]
    fn code_miss<C: Coder>(&mut self, coder: &mut C, predicted: f64, usual_miss: f64, value: f64) -> f64 {
        let grid = self.grid;
        let base = nearest(predicted * grid.scale);
        let (mut steps, mut is_negative, mut is_literal) = (0, false, false);
        if C::WRITES {
            let miss = nearest(value * grid.scale) - base;
            is_literal = !(base.abs() < MOST_UNITS && miss.abs() < MOST_UNITS);
            steps = (miss.abs() / grid.multiple + ROUNDING) as i64 as u64;
            is_negative = miss < 0.0;
            if is_literal {
                steps = u64::from(value != predicted);
            }
        }
        // Large misses send their low bits raw, so that what is modelled stays a small number.
        let size = ((usual_miss * grid.per_step * 16.0) as i64 as u64).saturating_add(1);
        let octave = size.ilog2();
        let (context, raw_bits) =
            if octave < 6 { (octave, 0) } else { (6 + (octave - 6).min(5), (octave - 5).min(50)) };
        let context = context as usize;
        let mut units = base;
        if coder.decision(&mut self.missed[context], steps != 0) {
            if coder.decision(&mut self.is_literal, is_literal) {
                return self.literal.code(coder, value);
            }
            let rest = steps.saturating_sub(1);
            let mut high = coder.unary(&mut self.steps[context], rest >> raw_bits);
            if high == UNARY_STEPS as u64 {
                high += coder.number(&mut self.more_steps, (rest >> raw_bits).saturating_sub(high));
            }
            let low = coder.raw(raw_bits + 1, rest << 1 | u64::from(is_negative));
            let size = ((high << raw_bits | low >> 1) as i64 as f64 + 1.0) * grid.multiple;
            units += f64::from_bits(size.to_bits() ^ low << 63);
        } else if base.abs() >= MOST_UNITS || !self.format.regress && !grid.is_exact {
            return self.bounded(predicted);
        }
        self.bounded(units / grid.scale)
    }

    #[inline(always)]
    fn bounded(&self, value: f64) -> f64 {
        within(value, if self.format.signed { -limits::MAGNITUDE } else { 0.0 }, limits::MAGNITUDE)
    }
}

/// Unlike `clamp`, this also turns the NaN of a damaged wire into a number.
#[inline(always)]
fn within(value: f64, lowest: f64, highest: f64) -> f64 {
    let value = if value > lowest { value } else { lowest };
    if value < highest { value } else { highest }
}
