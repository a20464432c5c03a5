//! Numbers as people read them.

use breakeven_engine::Objective;
use serde::Serialize;

/// In milliseconds.
pub const MINUTE: f64 = 6e4;
pub const HOUR: f64 = 60.0 * MINUTE;

/// What a number measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Quantity {
    /// Rows, a selectivity or a price.
    Plain,
    /// Milliseconds.
    Time,
    /// A share of 1.
    Percent,
}

impl Quantity {
    pub fn of(objective: Objective) -> Self {
        match objective {
            Objective::Time => Self::Time,
            Objective::Money => Self::Plain,
        }
    }

    /// To three significant digits.
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Time if value >= 2.0 * HOUR => format!("{} h", digits(value / HOUR, 3)),
            Self::Time if value >= 2.0 * MINUTE => format!("{} min", digits(value / MINUTE, 3)),
            Self::Percent if value > 0.0 && value < 0.001 => "<0.1%".to_owned(),
            Self::Percent if value > 0.999 && value < 1.0 => ">99.9%".to_owned(),
            Self::Percent if value.abs() < 1.0 => format!("{}%", digits((value * 1e3).round() / 10.0, 3)),
            _ => self.show_to(value, 3),
        }
    }

    /// To `count` significant digits, in units that keep a round value round.
    pub fn show_to(self, value: f64, count: usize) -> String {
        if !value.is_finite() {
            return "–".to_owned();
        }
        // Rounding comes first, so that 999,999 is 1M and not 1000k.
        let value = rounded(value, count);
        let (factor, unit) = match (self, value.abs()) {
            (Self::Percent, _) => (0.01, "%"),
            (Self::Time, 1e3..) => (1e3, " s"),
            (Self::Time, 1e-7..0.1) => (1e-3, " µs"),
            (Self::Time, _) => (1.0, " ms"),
            (Self::Plain, 1e3..1e6) => (1e3, "k"),
            (Self::Plain, 1e6..1e9) => (1e6, "M"),
            (Self::Plain, 1e9..1e12) => (1e9, "G"),
            (Self::Plain, 1e12..1e15) => (1e12, "T"),
            (Self::Plain, _) => (1.0, ""),
        };
        digits(value / factor, count) + unit
    }
}

/// The value with only `count` significant digits.
pub fn rounded(value: f64, count: usize) -> f64 {
    format!("{value:.*e}", count - 1).parse().ok().filter(|rounded: &f64| rounded.is_finite()).unwrap_or(value)
}

/// The text of a value with `count` significant digits.
pub fn digits(value: f64, count: usize) -> String {
    match rounded(value, count) {
        0.0 => "0".to_owned(),
        value if (1e-6..1e6).contains(&value.abs()) => value.to_string(),
        value => format!("{value:e}"),
    }
}

/// `1 plan` or `3 plans`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
