//! `breakeven fit`.

use super::print::Printer;
use crate::error::Result;

/// Fit a model to run logs
#[derive(clap::Args)]
pub struct Fit {}

impl Fit {
    pub fn run(self, _printer: Printer) -> Result<()> {
        Err(crate::error::Error::invalid("not there yet"))
    }
}

/// Correct a run log
#[derive(clap::Args)]
pub struct Normalize {}

impl Normalize {
    pub fn run(self, _printer: Printer) -> Result<()> {
        Err(crate::error::Error::invalid("not there yet"))
    }
}
