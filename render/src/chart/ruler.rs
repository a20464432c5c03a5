//! An axis: where a value lies along it, and its ticks.

use std::ops::Range;

use breakeven_engine::process::{Parameter, Scale};
use breakeven_engine::sweep::Axis;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};

use crate::canvas::{Font, HOUR, MINUTE, Quantity, digits, rounded};

#[derive(Clone)]
pub struct Ruler {
    pub title: String,
    pub from: f64,
    pub to: f64,
    pub scale: Scale,
    pub quantity: Quantity,
    /// Rising, with their labels. Empty until [`Self::with_ticks`].
    pub ticks: Vec<(f64, String)>,
}

impl Ruler {
    pub fn new(title: &str, quantity: Quantity, scale: Scale, [from, to]: [f64; 2]) -> Self {
        Self { title: title.to_owned(), from, to, scale, quantity, ticks: Vec::new() }
    }

    /// The whole range of a parameter.
    pub fn over(parameter: &Parameter) -> Self {
        Self::new("", Quantity::Plain, parameter.scale, [parameter.min, parameter.max])
    }

    pub fn of(axis: &Axis) -> Self {
        let title = match axis.unit.as_ref().filter(|&unit| *unit != axis.parameter) {
            Some(unit) => format!("{} ({unit})", axis.parameter),
            None => axis.parameter.clone(),
        };
        let ends = [axis.values.first(), axis.values.last()].map(|end| end.copied().unwrap_or(0.0));
        Self::new(&title, Quantity::Plain, axis.scale, ends)
    }

    /// A ruler that holds all finite `values`: logarithmic if they span more than a factor of 8.
    pub fn holding(title: &str, quantity: Quantity, values: impl IntoIterator<Item = f64>) -> Self {
        let (mut least, mut least_positive, mut most) = (f64::INFINITY, f64::INFINITY, 0.0_f64);
        for value in values.into_iter().filter(|value| value.is_finite()) {
            least = least.min(value);
            most = most.max(value);
            least_positive = if value > 0.0 { least_positive.min(value) } else { least_positive };
        }
        let (from, to, scale) = match least < most {
            true if most > 8.0 * least_positive => (least_positive, most, Scale::Log),
            true if most - least > 1e-9 * most => (least, most, Scale::Linear),
            _ => (0.0, if most > 0.0 { (2.0 * most).min(f64::MAX) } else { 1.0 }, Scale::Linear),
        };
        Self::new(title, quantity, scale, [from, to])
    }

    /// With some room at both ends, so that no mark lies on the frame.
    pub fn padded(self) -> Self {
        let (from, to) = match self.scale {
            Scale::Linear => {
                let room = (self.to - self.from) * 0.06;
                ((self.from - room).max(0.0), self.to + room)
            }
            Scale::Log => {
                let factor = ((self.to.ln() - self.from.ln()) * 0.05).exp();
                ((self.from / factor).max(f64::MIN_POSITIVE), self.to * factor)
            }
        };
        Self { from, to: to.min(f64::MAX), ..self }
    }

    /// The title, which says so if the scale is logarithmic.
    pub fn caption(&self, font: Font, width: f64) -> String {
        let suffix = if self.scale == Scale::Log { ", log scale" } else { "" };
        font.shorten(&self.title, width - font.width(suffix)) + suffix
    }

    /// How far along it the value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let share = match self.scale {
            Scale::Linear => (value - self.from) / (self.to - self.from),
            Scale::Log => (value.max(0.0).ln() - self.from.ln()) / (self.to.ln() - self.from.ln()),
        };
        if share.is_nan() { 0.5 } else { share.clamp(0.0, 1.0) }
    }

    fn ends(&self) -> (f64, f64) {
        (self.from.min(self.to), self.from.max(self.to))
    }

    pub fn holds(&self, value: f64) -> bool {
        let (least, most) = self.ends();
        (least - least.abs() * 1e-12..=most + most.abs() * 1e-12).contains(&value)
    }

    /// A value with the digits that place it to a thousandth of the ruler, from three to the seven that a
    /// break-even has.
    pub fn show(&self, value: f64) -> String {
        let length = match self.scale {
            Scale::Linear => self.to - self.from,
            Scale::Log => value * (self.to.ln() - self.from.ln()),
        };
        let is_true = |count: &usize| (rounded(value, *count) - value).abs() <= length.abs() / 1000.0;
        self.quantity.show_to(value, (3..7).find(is_true).unwrap_or(7))
    }

    /// With the most ticks, up to `most`, for which `fit` holds between each two neighbours.
    pub fn with_ticks(mut self, most: usize, fit: impl Fn(f64, &str, &str) -> bool) -> Self {
        for count in (1..=most.max(2)).rev() {
            self.ticks = self.labelled(self.round_values(count));
            let gap = |pair: &[(f64, String)]| (self.share(pair[1].0) - self.share(pair[0].0)).abs();
            if self.ticks.windows(2).all(|pair| fit(gap(pair), &pair[0].1, &pair[1].1)) {
                return self;
            }
        }
        self.ticks.truncate(1);
        self
    }

    /// Values with the shortest labels that are true to a hundredth of their distance.
    pub fn labelled(&self, values: Vec<f64>) -> Vec<(f64, String)> {
        let gap = values.windows(2).map(|pair| pair[1] - pair[0]).fold(f64::INFINITY, f64::min);
        let error = |value: f64, count: usize| {
            let size = self.clock_unit(value).map_or(1.0, |unit| unit.0);
            (rounded(value / size, count) * size - value).abs()
        };
        let count = (3..17).find(|&count| values.iter().all(|&value| error(value, count) <= gap / 100.0)).unwrap_or(17);
        let label = |value: f64| match self.clock_unit(value) {
            Some((size, name)) => format!("{} {name}", digits(value / size, count)),
            None => self.quantity.show_to(value, count),
        };
        values.into_iter().map(|value| (value, label(value))).collect()
    }

    /// On a ruler of long times, the size and name of the unit for a value, if that is not seconds or less.
    fn clock_unit(&self, value: f64) -> Option<(f64, &'static str)> {
        let most = self.ends().1;
        let units = [(HOUR, "h"), (MINUTE, "min")];
        units.into_iter().find(|&(size, _)| self.quantity == Quantity::Time && most >= 5.0 * size && value >= size)
    }

    /// Round times up to a round number of `unit`, a minute or an hour. Nobody reads 10,000 seconds at a glance.
    fn clock_values(&self, unit: f64, count: usize) -> Vec<f64> {
        let plain = Self::new("", Quantity::Plain, self.scale, [self.from / unit, self.to / unit]);
        let (least, most) = self.ends();
        if self.scale == Scale::Linear || most < 200.0 * least {
            return plain.round_values(count).into_iter().map(|value| value * unit).collect();
        }
        let seconds = self.decades(&[1.0], 1).into_iter().filter(|&value| value < MINUTE);
        let hours = (0..=(most / HOUR).log10() as i32).map(|exponent| HOUR * power_of_ten(exponent));
        let all = seconds.chain([MINUTE, 10.0 * MINUTE]).chain(hours);
        let values: Vec<f64> = all.filter(|&value| self.holds(value)).collect();
        values.iter().copied().step_by(values.len().div_ceil(count + 1).max(1)).collect()
    }

    /// Round values along it, with at most about `count` gaps between them.
    pub fn round_values(&self, count: usize) -> Vec<f64> {
        let (least, most) = self.ends();
        if let Some((unit, _)) = self.clock_unit(most) {
            return self.clock_values(unit, count);
        }
        if self.scale == Scale::Log {
            let decades = most.log10() - least.log10();
            let choices: [&[f64]; 3] = [&[1.0, 2.0, 5.0], &[1.0, 3.0], &[1.0]];
            let multiples =
                choices.into_iter().find(|each| decades < 3.9 && decades * each.len() as f64 <= count as f64);
            let values = self.decades(multiples.unwrap_or(&[1.0]), (decades / count as f64).ceil().max(1.0) as usize);
            if values.len() >= 3 || decades >= 1.5 {
                return values;
            }
        }
        let rough = most / count as f64 - least / count as f64;
        let power = power_of_ten(rough.log10().floor() as i32);
        let step =
            [1.0, 2.0, 5.0, 10.0].map(|multiple| multiple * power).into_iter().find(|&step| step >= rough * 0.999);
        let Some(step) = step.filter(|&step| step > most.abs().max(least.abs()) * 1e-14) else { return vec![least] };
        let first = (least / step - 1e-9).ceil();
        let values = (0..=count).map(|tick| (first + tick as f64) * step);
        values.filter(|&value| value <= most + step * 1e-9).collect()
    }

    /// The values between the ticks of a logarithmic scale of powers of ten.
    pub fn small_values(&self) -> Vec<f64> {
        let is_decimal = self.scale == Scale::Log && self.clock_unit(self.ends().1).is_none();
        if is_decimal { self.decades(&[2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0], 1) } else { Vec::new() }
    }

    /// The `multiples` of every `stride`th power of ten along it.
    fn decades(&self, multiples: &[f64], stride: usize) -> Vec<f64> {
        let (least, most) = self.ends();
        let exponents = least.log10().floor().max(-323.0) as i32..=most.log10().ceil().min(308.0) as i32;
        let powers = exponents.filter(|exponent| exponent.rem_euclid(stride as i32) == 0).map(power_of_ten);
        let values = powers.flat_map(|power| multiples.iter().map(move |multiple| multiple * power));
        values.filter(|&value| self.holds(value)).collect()
    }
}

/// Exact, which `powi` is not.
fn power_of_ten(exponent: i32) -> f64 {
    format!("1e{exponent}").parse().unwrap_or(1.0)
}

impl Ranged for &Ruler {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (f64::from(end - start) * self.share(*value)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.iter().map(|tick| tick.0).collect() }
    }

    fn range(&self) -> Range<f64> {
        self.from..self.to
    }
}
