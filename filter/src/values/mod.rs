//! The values of events, and the 64-bit keys by which the algorithms compare them.

pub(crate) mod key;
mod number;
mod text;

pub use number::Number;
pub(crate) use text::Text;

pub(crate) const DATE_BYTES: usize = 10;

/// Whether a text starts as `2024-03-01` does. Only dates so written are in order as texts.
#[inline]
pub(crate) fn is_date(text: &str) -> bool {
    let fits = |(at, byte): (usize, &u8)| if at == 4 || at == 7 { *byte == b'-' } else { byte.is_ascii_digit() };
    text.as_bytes().first_chunk::<DATE_BYTES>().is_some_and(|date| date.iter().enumerate().all(fits))
}

/// The value of one attribute of an event.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// No value. Every predicate on the attribute fails.
    Missing,
    /// An integer or a decimal.
    Number(Number),
    /// A text, or a value of an enumeration. If it is written like `-12.5`, it also counts as that number.
    Text(&'a str),
    /// A text, and the number that it stands for in another notation, such as `12,5`.
    Both(Number, &'a str),
}

impl From<Number> for Value<'_> {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<i64> for Value<'_> {
    fn from(integer: i64) -> Self {
        Self::Number(integer.into())
    }
}

impl From<f64> for Value<'_> {
    /// The shortest decimal that reads as this float, so `0.1` equals 0.1. NaN and infinity are missing.
    fn from(float: f64) -> Self {
        Number::from_float(float).map_or(Self::Missing, Self::Number)
    }
}

impl From<bool> for Value<'_> {
    fn from(truth: bool) -> Self {
        Self::Text(if truth { "true" } else { "false" })
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}
