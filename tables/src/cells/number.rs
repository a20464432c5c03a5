//! Numbers with either decimal mark and with grouped digits.

use std::borrow::Cow;

/// No number is this long, and a text that is should cost nothing.
const LONGEST_NUMBER: usize = 1000;

/// What a file has shown about a column's decimal mark. Only cells like `1,234` and `1.234` depend on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum DecimalMark {
    Point,
    Comma,
    /// Only hinted at, as by semicolons between the fields: `1,234` has a decimal comma, and `1.234` is refused.
    LikelyComma,
    /// Other columns show both marks, so both cells are refused.
    Disputed,
    /// Nothing shown: `1.234` is read as programs write it, and `1,234` is refused.
    #[default]
    Unknown,
}

/// Why a cell is no number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fault {
    NotANumber,
    Ambiguous,
}

impl DecimalMark {
    /// Whether a number as Rust spells it means just that.
    pub(crate) fn expects_point(self) -> bool {
        matches!(self, Self::Point | Self::Unknown)
    }
}

/// What a sample of one column's cells shows.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Evidence {
    /// The cells that can be read only with a decimal point, less those that can only with a comma.
    lead: i32,
    /// The cells that are numbers, less those that are not.
    numbers: i32,
}

impl Evidence {
    pub(crate) fn add(&mut self, cell: &str) {
        if super::is_missing(cell) {
            return;
        }
        let [point, comma] = ['.', ','].map(|mark| respell(cell, mark).is_some() && !is_address(cell));
        self.lead += i32::from(point) - i32::from(comma);
        self.numbers += if point || comma { 1 } else { -1 };
    }

    /// Whether at least half of the values are numbers.
    pub(crate) fn is_numeric(self) -> bool {
        self.numbers >= 0
    }

    pub(crate) fn mark(self) -> Option<DecimalMark> {
        (self.lead != 0).then_some(if self.lead > 0 { DecimalMark::Point } else { DecimalMark::Comma })
    }
}

/// `192.168.100.101` looks like grouped thousands, and must not turn the `12.345` beside it into 12345.
fn is_address(cell: &str) -> bool {
    cell.parse::<std::net::Ipv4Addr>().is_ok()
}

/// The number as Rust parses it, so that the caller can keep an integer exact.
pub(crate) fn plain(text: &str, mark: DecimalMark) -> Result<Cow<'_, str>, Fault> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Ok(text.into());
    }
    let (point, comma) = (|| respell(text, '.'), || respell(text, ','));
    let is_doubtful = match mark {
        DecimalMark::Point | DecimalMark::Comma => false,
        DecimalMark::LikelyComma => text.contains('.'),
        DecimalMark::Disputed => text.contains(['.', ',']),
        DecimalMark::Unknown => text.contains(','),
    };
    if is_doubtful && point().is_some() && comma().is_some() {
        return Err(Fault::Ambiguous);
    }
    let reading = if mark.expects_point() { point().or_else(comma) } else { comma().or_else(point) };
    reading.map(Cow::Owned).ok_or(Fault::NotANumber)
}

/// A finite number.
#[inline]
pub(crate) fn parse(text: &str, mark: DecimalMark) -> Result<f64, Fault> {
    let quick = if mark.expects_point() { text.parse::<f64>().ok() } else { None };
    let value = match quick {
        Some(value) => value,
        None => plain(text, mark)?.parse().map_err(|_| Fault::NotANumber)?,
    };
    if value.is_finite() { Ok(value) } else { Err(Fault::NotANumber) }
}

/// The number without grouping and with a decimal point, if it can be read with `decimal` as its mark.
fn respell(text: &str, decimal: char) -> Option<String> {
    if text.len() > LONGEST_NUMBER {
        return None;
    }
    let (sign, unsigned) = match text.strip_prefix(['-', '−']) {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_once(decimal).unwrap_or((mantissa, ""));
    let groups: Vec<&str> = whole.split(['.', ',', ' ', '\'', '’', '\u{a0}', '\u{202f}']).collect();
    let (first, later) = groups.split_first()?;
    let grouped_well = later.is_empty()
        || ((1..=3).contains(&first.len()) && !first.starts_with('0') && later.iter().all(|group| group.len() == 3));
    let only_digits = groups.iter().chain([&fraction]).all(|part| part.bytes().all(|byte| byte.is_ascii_digit()));
    if !(grouped_well && only_digits) {
        return None;
    }
    let point = if fraction.is_empty() { "" } else { "." };
    let respelled = [sign, &groups.concat(), point, fraction, exponent].concat();
    respelled.parse::<f64>().is_ok().then_some(respelled)
}
