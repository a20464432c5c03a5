//! The three steps that make logged times comparable, after Böhm, Habich, Lehner and Wloka (BTW 2009).

mod correction;
mod meaning;
mod overlap;
mod report;
mod spelling;
mod weights;

use std::io::{self, Write};

use breakeven_engine::{Error, Process, Result};
use breakeven_importers::Rules;
use breakeven_tables::Format;

pub(crate) use report::Tally;
pub use report::{Change, Effect, Normalization, Slowdown, Step, Weight};

use crate::log::{Instances, Log, Name, Row, known};
use crate::progress::{Progress, Stage};

/// A log after the three steps, with what they did.
#[derive(Debug)]
pub struct Normalized {
    pub(crate) log: Log,
    pub(crate) instances: Instances,
    report: Normalization,
}

impl Normalized {
    /// What each step changed or dropped, and the weights.
    pub fn report(&self) -> &Normalization {
        &self.report
    }

    /// Writes the corrected log with a column `normalized_ms`, which is empty where a row is not to be fitted.
    pub fn write(&self, format: Format, output: &mut dyn Write) -> io::Result<()> {
        self.log.write(format, output)
    }
}

/// Removes overlap, maps an engine's operators to the neutral ones, and corrects row counts.
///
/// `processes` tell which operator reads which. Where none is given, that is learned from the log.
pub fn normalize(mut log: Log, rules: &Rules, processes: &[Process], progress: Progress<'_>) -> Result<Normalized> {
    let rows_read = log.rows.len();
    if rows_read == 0 {
        return Err(Error::invalid("the log has no rows").in_file(log.files.join(", ")));
    }
    Stage::Normalizing.report(0.0, progress)?;
    let mut tally = Tally::default();
    spelling::unify(&mut log, processes, &mut tally);
    screen(&mut log.rows, &mut tally);
    let mut instances = Instances::of(&log.rows);
    let slowdowns = overlap::remove(&mut log, &instances, &mut tally);
    Stage::Normalizing.report(0.6, progress)?;
    if meaning::translate(&mut log, &instances, rules, &mut tally) {
        instances = Instances::of(&log.rows);
    }
    correction::correct(&mut log, &instances, processes, &mut tally);
    Stage::Normalizing.report(0.9, progress)?;
    log.is_normalized = true;
    let weights = weights::of(&log);
    let rows_kept = weights.iter().map(|weight| weight.runs).sum();
    let report = Normalization { rows_read, rows_kept, changes: tally.changes(&log), slowdowns, weights };
    Ok(Normalized { log, instances, report })
}

/// Gives each row that holds a time its first `normalized_ms`: that time without the wait.
fn screen(rows: &mut [Row], tally: &mut Tally) {
    for row in rows {
        let wait_ms = known(row.wait_ms).unwrap_or(0.0);
        if row.failed {
            tally.count(Step::Reading, Effect::Dropped, "the run failed, with status", row.status, row);
        } else if row.duration_ms.is_nan() {
            tally.count(Step::Reading, Effect::Dropped, "the row has no time", Name::NONE, row);
        } else if wait_ms > row.duration_ms * (1.0 + 1e-9) {
            tally.count(Step::Overlap, Effect::Dropped, "`wait_ms` exceeds the row's time", Name::NONE, row);
        } else {
            row.normalized_ms = (row.duration_ms - wait_ms).max(0.0);
            if wait_ms > 0.0 {
                tally.count(Step::Overlap, Effect::Changed, "time in a queue was subtracted", Name::NONE, row);
            }
        }
    }
}
