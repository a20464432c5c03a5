//! What a channel carries, and how people write it.

use crate::{Error, Result, Schema};

/// A default window is long enough to carry this much, so that the header and the framing stay a small part.
const DEFAULT_WINDOW_BYTES: f64 = 2000.0;

/// What the channel carries. It holds in each window, and one window is one frame on the wire.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Capacity {
    /// A share of rows × attributes × 8 bytes.
    Share {
        /// 0.25 for a quarter.
        share: f64,
        /// Rows in a window. Default: 1,000, or as many as give 2 kB.
        window_rows: Option<usize>,
    },
    /// A bandwidth, whatever the streams' own rate.
    Rate {
        /// The bandwidth.
        bytes_per_second: f64,
        /// The length of a window. Default: a second, or as long as gives 2 kB.
        window_ms: Option<f64>,
    },
}

/// A capacity with its defaults filled in.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Budget {
    Rows { bytes_per_row: f64, rows: usize },
    Time { bytes: usize, length_ms: f64 },
}

impl Capacity {
    /// A share, with the default window.
    pub fn share(share: f64) -> Self {
        Self::Share { share, window_rows: None }
    }

    /// Reads a share (`25%`, `0.25`) with a window in rows, or a rate (`10kB/s`, `9600 bit/s`, `1MiB/h`) with a
    /// window such as `500ms`, `10s` or `1h`.
    pub fn parse(capacity: &str, window: Option<&str>) -> Result<Self> {
        let unreadable = || {
            let message = format!("`{capacity}` is neither a share such as 25% nor a rate such as 10kB/s");
            Error::setting("capacity", message)
        };
        let (number, unit) = number_and_unit(capacity).ok_or_else(unreadable)?;
        let share = match unit {
            "%" => number / 100.0,
            "" if number <= 1.0 => number,
            _ => {
                let bytes_per_second = number * rate_unit(unit).ok_or_else(unreadable)?;
                return Ok(Self::Rate { bytes_per_second, window_ms: window.map(parse_duration_ms).transpose()? });
            }
        };
        let rows = |text: &str| {
            text.trim().trim_end_matches("rows").trim_end().parse().map_err(|_| {
                Error::setting("window", format!("with a share, the window is a number of rows, not `{text}`"))
            })
        };
        Ok(Self::Share { share, window_rows: window.map(rows).transpose()? })
    }

    pub(crate) fn budget(self, schema: &Schema) -> Result<Budget> {
        let (Self::Share { share: amount, .. } | Self::Rate { bytes_per_second: amount, .. }) = self;
        if !(amount > 0.0 && amount <= 1e15) {
            return Err(Error::setting(
                "capacity",
                format!("the capacity must be above 0 and at most 1e15, not {amount}"),
            ));
        }
        match self {
            Self::Share { share, window_rows } => {
                let (bytes_per_row, most) = (share * schema.row_bytes() as f64, schema.most_window_rows());
                let default = ((DEFAULT_WINDOW_BYTES / bytes_per_row).ceil() as usize).max(1000).min(most);
                match window_rows.unwrap_or(default) {
                    rows if (1..=most).contains(&rows) => Ok(Budget::Rows { bytes_per_row, rows }),
                    rows => Err(Error::setting("window", format!("a window holds 1 to {most} rows, not {rows}"))),
                }
            }
            Self::Rate { bytes_per_second, window_ms } => {
                let length_ms = window_ms.unwrap_or((DEFAULT_WINDOW_BYTES / bytes_per_second).ceil() * 1000.0);
                if !(1e-6..=1e15).contains(&length_ms) {
                    return Err(Error::setting(
                        "window",
                        format!("a window lasts 1 ns to 1e15 ms, not {length_ms} ms"),
                    ));
                }
                Ok(Budget::Time { bytes: (bytes_per_second * length_ms / 1000.0).min(1e15) as usize, length_ms })
            }
        }
    }
}

/// Reads a length of time such as `500ms`, `10 s`, `5min`, `1h` or `7d`. A bare number is milliseconds.
pub fn parse_duration_ms(text: &str) -> Result<f64> {
    number_and_unit(text)
        .and_then(|(number, unit)| Some(number * if unit.is_empty() { 1.0 } else { time_unit_ms(unit)? }))
        .ok_or_else(|| Error::setting("window", format!("`{text}` is not a length of time such as 500ms, 10s or 1h")))
}

fn number_and_unit(text: &str) -> Option<(f64, &str)> {
    let text = text.trim();
    let end = text.find(|letter: char| !letter.is_ascii_digit() && !".eE+-".contains(letter)).unwrap_or(text.len());
    Some((text[..end].parse().ok()?, text[end..].trim_start()))
}

fn time_unit_ms(unit: &str) -> Option<f64> {
    Some(match unit.trim().to_lowercase().as_str() {
        "ns" => 1e-6,
        "us" | "µs" => 1e-3,
        "ms" => 1.0,
        "s" | "sec" | "second" | "seconds" => 1e3,
        "m" | "min" | "minute" | "minutes" => 6e4,
        "h" | "hour" | "hours" => 3.6e6,
        "d" | "day" | "days" => 8.64e7,
        _ => return None,
    })
}

/// Bytes a second. As usual, `B` is a byte and `b` a bit.
fn rate_unit(unit: &str) -> Option<f64> {
    let (size, time) = unit.split_once('/').or_else(|| Some((unit.strip_suffix("ps")?, "s")))?;
    let sizes = [("bytes", 1.0), ("byte", 1.0), ("bits", 0.125), ("bit", 0.125), ("B", 1.0), ("b", 0.125)];
    let (prefix, bytes) = sizes.iter().find_map(|(name, bytes)| Some((size.trim().strip_suffix(name)?, bytes)))?;
    let multiple = match prefix.to_ascii_lowercase().as_str() {
        "" => 1.0,
        "k" => 1e3,
        "m" => 1e6,
        "g" => 1e9,
        "ki" => 1024.0,
        "mi" => 1_048_576.0,
        "gi" => 1_073_741_824.0,
        _ => return None,
    };
    Some(multiple * bytes * 1000.0 / time_unit_ms(time)?)
}
