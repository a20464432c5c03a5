//! Exact decimal numbers.

use std::fmt;

use super::key::Key;

const KEY_DIGITS: usize = 16;
const TAIL_DIGITS: usize = 36;
const ZERO: Key = 1 << 63;
const EXPONENT_SHIFT: u32 = 55;
const EXPONENT_BIAS: i64 = 128;
const LARGEST_EXPONENT: i64 = 126;
/// As many digits as always fit a `u64`.
const SHORT_DIGITS: usize = 19;

const POWERS_OF_TEN: [u64; SHORT_DIGITS + 1] = {
    let mut powers = [1; SHORT_DIGITS + 1];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

/// An integer or decimal that compares by its exact value, however it was written.
///
/// Up to 52 significant digits and sizes from 1e-126 to below 1e127 are held exactly. Any other number
/// still compares correctly with all of those, so events may hold it, but profiles may not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number {
    /// The sign, the exponent and the first 16 digits, doubled, plus one if more digits follow.
    key: Key,
    /// The next 36 digits, signed and doubled in the same way.
    tail: i128,
}

impl Number {
    /// Reads `42`, `-0.50`, `+.5` or `1.5e3`.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_prefix(text.as_bytes()).and_then(|(number, length)| (length == text.len()).then_some(number))
    }

    /// The shortest decimal that reads as this float; `None` for NaN and infinity.
    pub fn from_float(float: f64) -> Option<Self> {
        // No two decimals of 15 digits read as the same float, so most floats need no formatting.
        let millionths = (float * 1e6).round();
        if millionths.abs() < 1e15 && millionths / 1e6 == float {
            return Some(Self::from_short(float < 0.0, millionths.abs() as u64, -6));
        }
        Self::parse(&format!("{float:e}"))
    }

    /// The number at the start of `bytes`, and how many bytes it takes.
    #[inline(always)]
    pub(crate) fn parse_prefix(bytes: &[u8]) -> Option<(Self, usize)> {
        let negative = bytes.first() == Some(&b'-');
        let start = usize::from(negative || bytes.first() == Some(&b'+'));
        let (mut digits, point) = append_digits(0, bytes, start);
        let (mut end, mut places) = (point, 0);
        if bytes.get(point) == Some(&b'.') {
            (digits, end) = append_digits(digits, bytes, point + 1);
            places = end - point - 1;
        }
        let count = point - start + places;
        if count == 0 {
            return None;
        }
        let (exponent, length) = match bytes.get(end) {
            Some(b'e' | b'E') => read_exponent(bytes, end + 1)?,
            _ => (0, end),
        };
        let scale = exponent - places as i64;
        let number = if count <= SHORT_DIGITS {
            Self::from_short(negative, digits, scale)
        } else {
            Self::from_long(negative, &bytes[start..end], scale)
        };
        Some((number, length))
    }

    /// How many bytes the number at the start of `bytes` takes. A short integer is not converted for that.
    #[inline(always)]
    pub(crate) fn prefix_length(bytes: &[u8]) -> Option<usize> {
        match leading_digits(bytes, 0).map(|(_, count)| count as usize) {
            Some(count @ 1..8) if !matches!(bytes[count], b'.' | b'e' | b'E') => Some(count),
            _ => Self::parse_prefix(bytes).map(|(_, length)| length),
        }
    }

    /// `digits` × 10^`scale`.
    #[inline(always)]
    fn from_short(negative: bool, digits: u64, scale: i64) -> Self {
        let Some(magnitude) = digits.checked_ilog10() else { return Self { key: ZERO, tail: 0 } };
        let count = magnitude as usize + 1;
        let exponent = scale + i64::from(magnitude);
        if count <= KEY_DIGITS {
            return Self::assemble(negative, exponent, digits * POWERS_OF_TEN[KEY_DIGITS - count], 0);
        }
        let extra = count - KEY_DIGITS;
        let tail = i128::from(digits % POWERS_OF_TEN[extra]) * 10_i128.pow((TAIL_DIGITS - extra) as u32);
        Self::assemble(negative, exponent, digits / POWERS_OF_TEN[extra], 2 * tail)
    }

    /// The digits of `written`, which may hold a point, × 10^`scale`.
    #[cold]
    fn from_long(negative: bool, written: &[u8], scale: i64) -> Self {
        let digits = written.iter().filter(|byte| byte.is_ascii_digit()).map(|byte| byte - b'0');
        let mut digits = digits.skip_while(|&digit| digit == 0);
        let count = digits.clone().count() as i64;
        if count == 0 {
            return Self { key: ZERO, tail: 0 };
        }
        let mut take = |count| (0..count).fold(0, |sum: i128, _| sum * 10 + i128::from(digits.next().unwrap_or(0)));
        let (head, tail) = (take(KEY_DIGITS) as u64, take(TAIL_DIGITS));
        Self::assemble(negative, scale + count - 1, head, 2 * tail + i128::from(digits.any(|digit| digit != 0)))
    }

    #[inline(always)]
    fn assemble(negative: bool, exponent: i64, head: u64, tail: i128) -> Self {
        let (magnitude, tail) = if exponent > LARGEST_EXPONENT {
            (255 << EXPONENT_SHIFT | 1, 1)
        } else if exponent < -LARGEST_EXPONENT {
            (1, 1)
        } else {
            (((exponent + EXPONENT_BIAS) as u64) << EXPONENT_SHIFT | head << 1 | u64::from(tail != 0), tail)
        };
        if negative { Self { key: ZERO - magnitude, tail: -tail } } else { Self { key: ZERO + magnitude, tail } }
    }

    pub(crate) fn key(self) -> Key {
        self.key
    }

    /// False if digits were cut off, or the size is out of range.
    pub(crate) fn is_held_exactly(self) -> bool {
        self.tail % 2 == 0
    }

    /// The decimal places that it takes to write this number.
    pub(crate) fn places(self) -> u32 {
        let (head, exponent) = split(self.key);
        let (mut digits, mut count) = match self.tail.unsigned_abs().div_ceil(2) {
            0 if head == 0 => return 0,
            0 => (u128::from(head), KEY_DIGITS as i64),
            _ if exponent > LARGEST_EXPONENT => return 0,
            tail => (tail, (KEY_DIGITS + TAIL_DIGITS) as i64),
        };
        while digits.is_multiple_of(10) {
            (digits, count) = (digits / 10, count - 1);
        }
        (count - 1 - exponent).max(0) as u32
    }

    /// Roughly the number that has this key.
    pub(crate) fn approximate(key: Key) -> f64 {
        let (head, exponent) = split(key);
        let size = head as f64 * 10_f64.powi(exponent as i32 + 1 - KEY_DIGITS as i32);
        if key < ZERO { -size } else { size }
    }
}

impl From<i64> for Number {
    fn from(integer: i64) -> Self {
        Self::from_short(integer < 0, integer.unsigned_abs(), 0)
    }
}

impl From<u64> for Number {
    fn from(integer: u64) -> Self {
        Self::from_short(false, integer, 0)
    }
}

impl fmt::Display for Number {
    /// Plain decimal notation. Dots follow a number that is not held exactly.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (head, exponent) = split(self.key);
        let sign = if self.key < ZERO { "-" } else { "" };
        if exponent > LARGEST_EXPONENT {
            return write!(formatter, "{sign}1e127 or beyond");
        }
        let leading = "0".repeat(if self.key == ZERO { 0 } else { (-exponent).max(0) as usize });
        let point = exponent.max(0) as usize + 1;
        let digits = format!("{leading}{head:0KEY_DIGITS$}{:0TAIL_DIGITS$}", self.tail.unsigned_abs() / 2);
        let digits = format!("{digits:0<point$}");
        let fraction = digits[point..].trim_end_matches('0');
        let separator = if fraction.is_empty() { "" } else { "." };
        write!(
            formatter,
            "{sign}{}{separator}{fraction}{}",
            &digits[..point],
            if self.is_held_exactly() { "" } else { "…" }
        )
    }
}

/// The 16 digits of a key, and the exponent of the first.
fn split(key: Key) -> (u64, i64) {
    let magnitude = key.abs_diff(ZERO);
    ((magnitude & ((1 << EXPONENT_SHIFT) - 1)) >> 1, (magnitude >> EXPONENT_SHIFT) as i64 - EXPONENT_BIAS)
}

/// The eight bytes from `at`, less `'0'` each, and how many of them are digits before any other.
/// A loop over the bytes would mispredict its end for most numbers.
#[inline(always)]
fn leading_digits(bytes: &[u8], at: usize) -> Option<(u64, u32)> {
    const EACH_BYTE: u64 = u64::MAX / 255;
    let values = u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?) ^ (EACH_BYTE * u64::from(b'0'));
    let others = (values | values.wrapping_add(EACH_BYTE * (0x80 - 10))) & (EACH_BYTE << 7);
    Some((values, others.trailing_zeros() / 8))
}

/// Wraps past 19 digits; the caller counts them.
#[inline(always)]
fn append_digits(mut digits: u64, bytes: &[u8], mut at: usize) -> (u64, usize) {
    if let Some((values, count)) = leading_digits(bytes, at) {
        let mut sum = values.unbounded_shl(64 - 8 * count);
        sum = (sum * 10 + (sum >> 8)) & 0x00ff_00ff_00ff_00ff;
        sum = (sum * 100 + (sum >> 16)) & 0x0000_ffff_0000_ffff;
        sum = (sum.wrapping_mul(10_000) + (sum >> 32)) & 0xffff_ffff;
        digits = digits.wrapping_mul(POWERS_OF_TEN[count as usize]).wrapping_add(sum);
        at += count as usize;
        if count < 8 {
            return (digits, at);
        }
    }
    while let Some(digit) = bytes.get(at).map(|byte| byte.wrapping_sub(b'0')).filter(|&digit| digit < 10) {
        digits = digits.wrapping_mul(10).wrapping_add(u64::from(digit));
        at += 1;
    }
    (digits, at)
}

fn read_exponent(bytes: &[u8], at: usize) -> Option<(i64, usize)> {
    const FAR_OUT_OF_RANGE: i64 = 1 << 48;
    let negative = bytes.get(at) == Some(&b'-');
    let start = at + usize::from(negative || bytes.get(at) == Some(&b'+'));
    let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit());
    let count = digits.clone().count();
    let size = digits.fold(0, |size, byte| (size * 10 + i64::from(byte - b'0')).min(FAR_OUT_OF_RANGE));
    (count > 0).then_some((if negative { -size } else { size }, start + count))
}
