//! Numbers with either decimal mark and with grouped digits.

use std::borrow::Cow;

/// What a file has shown about its decimal mark. Only cells like `1,234` and `1.234` depend on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum DecimalMark {
    Point,
    Comma,
    /// Nothing shown, but semicolons separate the fields: `1,234` has a decimal comma, and `1.234` is refused.
    LikelyComma,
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
    pub(crate) fn expects_comma(self) -> bool {
        matches!(self, Self::Comma | Self::LikelyComma)
    }

    /// The mark that most of the cells which can be read only one way use.
    pub(crate) fn shown_by<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let lead: i64 = cells
            .filter(|cell| cell.contains(['.', ',']))
            .map(|cell| i64::from(respell(cell, '.').is_some()) - i64::from(respell(cell, ',').is_some()))
            .sum();
        match lead.signum() {
            1 => Self::Point,
            -1 => Self::Comma,
            _ => Self::Unknown,
        }
    }
}

/// The number as Rust parses it, so that the caller can keep an integer exact.
pub(crate) fn plain(text: &str, mark: DecimalMark) -> Result<Cow<'_, str>, Fault> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Ok(text.into());
    }
    let reading = match mark {
        DecimalMark::Point => respell(text, '.').or_else(|| respell(text, ',')),
        DecimalMark::Comma => respell(text, ',').or_else(|| respell(text, '.')),
        DecimalMark::Unknown | DecimalMark::LikelyComma => match (respell(text, '.'), respell(text, ',')) {
            (Some(_), Some(_)) if text.contains(if mark.expects_comma() { '.' } else { ',' }) => {
                return Err(Fault::Ambiguous);
            }
            (point, comma) if mark.expects_comma() => comma.or(point),
            (point, comma) => point.or(comma),
        },
    };
    reading.map(Cow::Owned).ok_or(Fault::NotANumber)
}

/// A finite number.
#[inline]
pub(crate) fn parse(text: &str, mark: DecimalMark) -> Result<f64, Fault> {
    let quick = if mark.expects_comma() { None } else { text.parse::<f64>().ok() };
    let value = match quick {
        Some(value) => value,
        None => plain(text, mark)?.parse().map_err(|_| Fault::NotANumber)?,
    };
    if value.is_finite() { Ok(value) } else { Err(Fault::NotANumber) }
}

/// The number without grouping and with a decimal point, if it can be read with `decimal` as its mark.
fn respell(text: &str, decimal: char) -> Option<String> {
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
