//! Telling the caller how far the work is, and letting it stop the work.

use breakeven_engine::{Code, Error, Result};

/// Hears the stage and the share of it that is done, and returns whether to go on.
pub type Progress<'a> = &'a (dyn Fn(Stage, f64) -> bool + Sync);

/// A [`Progress`] that never stops the work.
pub const UNWATCHED: Progress<'static> = &|_, _| true;

/// The stages, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Reading one file.
    Reading,
    /// The three normalization steps.
    Normalizing,
    /// Fitting and cross-validating the entries.
    Fitting,
}

impl Stage {
    pub(crate) fn report(self, done: f64, progress: Progress<'_>) -> Result<()> {
        if progress(self, done) { Ok(()) } else { Err(Error::new(Code::Cancelled, "the work was stopped")) }
    }
}
