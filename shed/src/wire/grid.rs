//! The steps in which differences are counted.
//!
//! A step is a whole number of decimal units, never finer than the attribute's own last decimal place. So
//! rebuilt values are short decimals, and they become exact as soon as the capacity allows a step of one unit.

use std::sync::LazyLock;

/// Step sizes rise in notches of about 21%.
pub(crate) const NOTCHES_PER_DECADE: i32 = 12;
const MULTIPLES: [f64; 12] = [10.0, 12.0, 15.0, 18.0, 22.0, 26.0, 32.0, 38.0, 46.0, 56.0, 68.0, 83.0];
const DECADES: i32 = 120;
/// Stands for values that are not short decimals.
pub(crate) const ANY_DECIMALS: u8 = 127;
/// Whole numbers of units up to this size are exact, also after a difference is added.
pub(crate) const MOST_UNITS: f64 = 1e15;

/// Adding this leaves no bits for a fraction.
const SHIFT: f64 = (3u64 << 51) as f64;

/// Parsed, because `powi` may differ between machines in the last bit.
static POWERS: LazyLock<Vec<f64>> = LazyLock::new(|| {
    (-2 * DECADES..=2 * DECADES).map(|power| format!("1e{power}").parse().expect("a float literal")).collect()
});

fn power_of_ten(power: i32) -> f64 {
    POWERS[(power + 2 * DECADES) as usize]
}

/// Rounds a number below 2^51 to a whole one, without the library call that `round` is on plain x86-64.
#[inline(always)]
pub(crate) fn nearest(value: f64) -> f64 {
    value + SHIFT - SHIFT
}

/// The same, as an integer.
#[inline(always)]
pub(crate) fn rounded(value: f64) -> i64 {
    ((value + SHIFT).to_bits() as i64).wrapping_sub(SHIFT.to_bits() as i64)
}

/// The decimal places that hold `value` exactly, but no fewer than `at_least`.
#[inline]
pub(crate) fn decimals_needed(value: f64, at_least: u8) -> u8 {
    const EXACT_POWERS: [f64; 16] =
        [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let holds = |scale: f64| (value * scale).abs() < MOST_UNITS && nearest(value * scale) / scale == value;
    (at_least..16).find(|&decimals| holds(EXACT_POWERS[usize::from(decimals)])).unwrap_or(ANY_DECIMALS)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    /// Units in 1.
    pub(crate) scale: f64,
    /// Units in a step.
    pub(crate) multiple: f64,
    pub(crate) step: f64,
    pub(crate) per_step: f64,
    pub(crate) is_exact: bool,
    /// A miss is rounded up only from this far past half a step: zeros are cheap, so favouring them lowers the
    /// error that a given number of bits leaves.
    pub(crate) dead_zone: f64,
}

impl Grid {
    /// A step of about 10^((level + offset) / 12). Predictions are rounded to the unit, so however coarse the level
    /// makes the step, the unit stays a small part of the attribute's spread, which the offset stands for.
    pub(crate) fn new(level: i32, offset: i32, decimals: u8) -> Self {
        let bounded = |notch: i32| notch.clamp(-DECADES * NOTCHES_PER_DECADE, DECADES * NOTCHES_PER_DECADE);
        let places_for = |notch: i32| 1 - bounded(notch).div_euclid(NOTCHES_PER_DECADE);
        let notch = bounded(level.min(3 * NOTCHES_PER_DECADE) + offset);
        let (wanted, finest) = (places_for(notch), places_for(level.min(-NOTCHES_PER_DECADE / 2) + offset));
        let places = if decimals == ANY_DECIMALS { finest } else { finest.clamp(0, decimals.into()) };
        let units = MULTIPLES[notch.rem_euclid(NOTCHES_PER_DECADE) as usize] * power_of_ten(places - wanted);
        let (scale, multiple) = (power_of_ten(places), nearest(units).max(1.0));
        let (step, is_exact) = (multiple / scale, multiple == 1.0);
        Self {
            scale,
            multiple,
            step,
            per_step: scale / multiple,
            is_exact,
            dead_zone: if is_exact { 0.0 } else { 0.08 },
        }
    }
}
