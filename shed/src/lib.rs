//! Fits streams of numeric readings into a narrow channel, and rebuilds them at the other end.
//!
//! An [`Encoder`] takes rows as they arrive and writes one frame per window, never larger than the channel
//! carries in that window. A [`Decoder`] rebuilds one row per input row from those bytes alone.
//!
//! ```
//! use breakeven_shed::{Capacity, Decoder, Encoder, Row, Schema, Settings};
//!
//! let settings = Settings::new(Capacity::parse("10%", None)?);
//! let mut encoder = Encoder::new(Schema::of(["temperature"]), &settings)?;
//! let mut wire = Vec::new();
//! for minute in 0..5000 {
//!     encoder.push(&Row::of(&[20.0 + (f64::from(minute) / 100.0).sin()]), &mut wire)?;
//! }
//! let report = encoder.finish(&mut wire)?;
//! assert!(wire.len() <= 4000 && report.error < 0.01);
//!
//! let mut decoder = Decoder::new(wire.as_slice())?;
//! assert_eq!(decoder.next_row()?.unwrap().values, [20.0]);
//! # Ok::<(), breakeven_shed::Error>(())
//! ```

mod capacity;
mod decoder;
mod encoder;
mod error;
mod pace;
mod policy;
mod recording;
mod report;
mod schema;
mod settings;
mod window;
mod wire;

pub use capacity::{Capacity, parse_duration_ms};
pub use decoder::Decoder;
pub use encoder::Encoder;
pub use error::{Error, Result};
pub use recording::Recording;
pub use report::{AttributeReport, Report, StreamReport};
pub use schema::{Row, Schema, limits};
pub use settings::{Recovery, RecoveryMethod, Settings, Variant};

/// The bytes that a vector has claimed.
fn held<T>(items: &Vec<T>) -> usize {
    items.capacity() * size_of::<T>()
}
