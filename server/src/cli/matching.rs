//! `breakeven matching`.

use super::print::Printer;
use crate::error::Result;

/// Match events
#[derive(clap::Args)]
pub struct Match {}

impl Match {
    pub fn run(self, _printer: Printer) -> Result<()> {
        Err(crate::error::Error::invalid("not there yet"))
    }
}
