//! Values sent as whole steps from the receiver's prediction.

use std::hint::select_unpredictable;

use super::{
    coder::{Chance, Coder, Frequencies, SYMBOLS, Sizes},
    grid::{Grid, MOST_UNITS, nearest, rounded},
    literal::LiteralModel,
    receiver::Cell,
    regression::Regression,
};
use crate::{held, limits};

const CONTEXTS: usize = 10;
/// By context, the misses that count as hits. Where misses are rare, a value that drifts just past half a step
/// would be overshot, and soon be sent back again.
const HIT_STEPS: [f64; 5] = [0.75, 0.7, 0.65, 0.6, 0.5];
/// Symbol 0 is a hit and the next ones count steps; these two are followed by a larger count and by the value.
const FAR: usize = SYMBOLS - 2;
const LITERAL: usize = SYMBOLS - 1;
/// After this many rows, the regressions learn from an eighth of them.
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
    /// Of the current row: the prediction, and the misses of the three attributes before this one.
    predicted: f64,
    near: [f64; 3],
    /// By the size of the cell's recent misses.
    symbols: [Frequencies; CONTEXTS],
    far: Sizes,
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
            grid: Grid::new(0, 0, 0),
            regression: Regression::default(),
            latest: f64::NAN,
            latest_miss: 0.0,
            predicted: 0.0,
            near: [0.0; 3],
            symbols: Default::default(),
            far: Sizes::default(),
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

    pub(crate) fn memory_bytes(&self) -> usize {
        held(&self.attributes)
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
            let steps = (value - from).abs() * Grid::new(tuning.level, format.offset, format.decimals).per_step;
            bits += match (value.is_nan(), from.is_nan()) {
                (true, _) => 0.0,
                (_, true) => 4.0 + super::width_bits(*value),
                _ if steps < 0.5 => 0.5,
                _ => f64::from(3 + (steps as u64 | 1).ilog2()),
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
            attribute.grid = Grid::new(self.level, format.offset, format.decimals);
        }
    }

    pub(crate) fn code_values<C: Coder>(&mut self, coder: &mut C, cells: &mut [Cell], values: &[f64]) {
        self.rows += 1;
        // The golden ratio picks rows evenly without falling in step with streams that take turns.
        let learns = self.rows < EAGER_ROWS || self.rows.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 61 == 0;
        // Each prediction waits for the miss before it, and that chain limits the speed. So the first loop does no
        // more than it must.
        let mut near = [0.0; 3];
        for ((attribute, cell), &value) in self.attributes.iter_mut().zip(&*cells).zip(values) {
            let miss = if cell.is_missing { 0.0 } else { attribute.code(coder, cell, value, near) };
            near = [near[1], near[2], miss];
        }
        for ((attribute, cell), &value) in self.attributes.iter_mut().zip(cells).zip(values) {
            if !cell.is_missing {
                attribute.update::<C>(cell, value, learns);
            }
        }
    }
}

impl Attribute {
    /// Returns by how much the prediction missed, which helps to predict the next attributes of the row.
    #[inline(always)]
    fn code<C: Coder>(&mut self, coder: &mut C, cell: &Cell, value: f64, near: [f64; 3]) -> f64 {
        let (mut early, mut usual_miss, mut late_weight) = (cell.value, cell.miss, 0.0);
        if early.is_nan() {
            (early, usual_miss) = (self.latest, self.latest_miss);
        } else if self.format.regress {
            let change;
            (change, late_weight) = self.regression.predict_without_last(&cell.features(near));
            early += change;
        }
        (self.predicted, self.near) = (early + late_weight * near[2], near);
        let exact_steps = (value - early) * self.grid.per_step - late_weight * self.grid.per_step * near[2];
        let steps = self.code_steps(coder, exact_steps, usual_miss, value);
        let most = self.largest_echo(cell);
        within(steps * self.grid.step, -most, most)
    }

    /// Leaves the value heard in `latest`, and returns its distance from the prediction in whole steps.
    #[inline(always)]
    fn code_steps<C: Coder>(&mut self, coder: &mut C, exact_steps: f64, usual_miss: f64, value: f64) -> f64 {
        let grid = &self.grid;
        let base = nearest(self.predicted * grid.scale);
        let is_countable = base.abs() < MOST_UNITS;
        // Large misses send their low bits raw, so that the symbol stays a small number.
        let octave = (within(usual_miss * grid.per_step * 16.0 + 1.0, 1.0, 1e16).to_bits() >> 52) as u32 - 1023;
        let (context, low_bits) = ((octave as usize).min(CONTEXTS - 1), octave.saturating_sub(5));
        let mut steps = nearest(exact_steps - grid.dead_zone.copysign(exact_steps));
        if C::WRITES && !grid.is_exact {
            let is_hit = exact_steps.abs() < HIT_STEPS[context.min(HIT_STEPS.len() - 1)];
            steps = f64::from_bits(select_unpredictable(is_hit, 0, steps.to_bits()));
        } else if C::WRITES && base + steps != nearest(value * grid.scale) {
            steps = settle_tie(value * grid.scale, base);
        }
        let (beyond_one, mut symbol) = (rounded(steps.abs()).wrapping_sub(1), 0);
        if C::WRITES && is_countable && (value * grid.scale).abs() < MOST_UNITS {
            symbol = (((beyond_one >> low_bits) + 1) as usize).min(FAR);
        } else if C::WRITES && value != self.predicted {
            symbol = LITERAL;
        }
        let symbol = coder.symbol(&mut self.symbols[context], symbol);
        let mut high = symbol as i64 - 1;
        if symbol == LITERAL {
            self.latest = self.literal.code(coder, value);
            return 0.0;
        } else if symbol == FAR {
            high +=
                coder.number(&mut self.far, if C::WRITES { (beyond_one >> low_bits) - high } else { 0 } as u64) as i64;
        } else if !is_countable {
            self.latest = self.bounded(self.predicted);
            return 0.0;
        }
        let raw_bits = select_unpredictable(symbol == 0, 0, low_bits + 1);
        let low = coder.raw(raw_bits, (beyond_one << 1) as u64 | steps.to_bits() >> 63);
        if !C::WRITES {
            let size = (high << low_bits | (low >> 1) as i64).wrapping_add(1);
            steps = select_unpredictable(symbol == 0, 0, select_unpredictable(low & 1 == 1, size.wrapping_neg(), size))
                as f64;
        }
        self.latest = self.bounded((base + steps * grid.multiple) / grid.scale);
        steps
    }

    /// A wild reading must not echo through the next hundred predictions.
    #[inline(always)]
    fn largest_echo(&self, cell: &Cell) -> f64 {
        64.0 * (cell.miss + cell.change.abs() + self.grid.step)
    }

    #[inline(always)]
    fn update<C: Coder>(&mut self, cell: &mut Cell, value: f64, learns: bool) {
        let (heard, last) = (self.latest, cell.value);
        cell.value = heard;
        if last.is_nan() {
            cell.miss = self.latest_miss;
            return;
        }
        let most = within(self.largest_echo(cell), 0.0, limits::MAGNITUDE);
        let change = within(heard - last, -most, most);
        if learns {
            let features = cell.features(self.near);
            let regressed = last + self.regression.predict(&features);
            let (step, error) = (self.grid.step, heard - regressed);
            // Samples count by their own precision, so that one wild reading does not spoil the fit.
            let variance = step * step + 4.0 * cell.miss * cell.miss + 0.25 * error * error;
            self.regression.learn(&features, change, 1.0 / variance);
            if C::WRITES {
                let (stays, regresses) = ((value - last).abs(), (value - regressed).abs());
                let gain = within((stays - regresses) / (stays + regresses + step), -1.0, 1.0);
                self.regression_gain += (gain - self.regression_gain) / 128.0;
            }
        }
        // The tiny terms keep averages of zeros from fading into slow subnormal numbers.
        cell.miss = 0.8 * cell.miss + 0.2 * within((heard - self.predicted).abs(), 1e-130, most);
        cell.below_mean = (cell.below_mean + 1e-130 - change) * 0.94;
        (cell.bend, cell.change) = (change - cell.change, change);
        self.latest_miss = cell.miss;
    }

    #[inline(always)]
    fn bounded(&self, value: f64) -> f64 {
        within(value, if self.format.signed { -limits::MAGNITUDE } else { 0.0 }, limits::MAGNITUDE)
    }
}

/// A prediction halfway between two units may be rounded one way and the miss the other.
#[cold]
#[inline(never)]
fn settle_tie(units: f64, base: f64) -> f64 {
    nearest(units) - base
}

/// Unlike `clamp`, this also turns the NaN of a damaged wire into a number.
#[inline(always)]
fn within(value: f64, lowest: f64, highest: f64) -> f64 {
    let value = if value > lowest { value } else { lowest };
    if value < highest { value } else { highest }
}
