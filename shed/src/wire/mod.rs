//! The wire format. The sender runs the same [`Receiver`] as the other end, so the syntax is written once.
//!
//! Everything here must give the same bits on every machine: it uses only arithmetic that IEEE 754 defines
//! exactly, and no logarithm or power function. Any change of behaviour needs a new [`frame::VERSION`].

mod coder;
pub(crate) mod frame;
mod grid;
mod literal;
mod predicted;
mod receiver;
mod regression;
mod text;

pub(crate) use coder::{Reader, Writer};
pub(crate) use grid::{NOTCHES_PER_DECADE, decimals_needed};
pub(crate) use literal::width_bits;
pub(crate) use predicted::{Format, Tuning};
pub(crate) use receiver::{Receiver, Syntax};
