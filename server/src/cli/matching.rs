//! `breakeven match`.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use breakeven_engine::Cancel;
use breakeven_filter::{Algorithm, Filter, Intersection, Options, Order};

use super::files::{self, STANDARD_STREAM};
use super::print::{Printer, percent, stdout_failed, table};
use crate::error::{Error, Result};
use crate::operations::matching::{Layout, Output, match_file};

/// Print the profiles that each event matches, as one line of JSON for each event
#[derive(clap::Args)]
pub struct Match {
    /// The profile set, as YAML or JSON
    #[arg(long, value_name = "FILE")]
    profiles: PathBuf,
    /// The events, as CSV, Parquet or JSON Lines; - reads standard input
    #[arg(long, value_name = "FILE")]
    events: PathBuf,
    /// auto, scan, tree or index; all give the same matches
    #[arg(long, value_name = "NAME", default_value = "auto")]
    algorithm: Algorithm,
    /// The order in which attributes are tested: survivors, a1 or a2
    #[arg(long, value_name = "NAME", default_value = "survivors")]
    order: Order,
    /// How index intersects its bit lists: stepwise or at-once
    #[arg(long, value_name = "NAME", default_value = "stepwise")]
    intersection: Intersection,
    /// The memory past which tree is refused, in megabytes
    #[arg(long, value_name = "N", default_value_t = Options::default().memory_budget / 1_000_000)]
    memory_budget_mb: usize,
    /// At the end, describe the algorithm and the order of attributes on standard error
    #[arg(long)]
    explain: bool,
}

impl Match {
    pub fn run(self, printer: Printer) -> Result<()> {
        let Self { algorithm, order, intersection, .. } = self;
        let options =
            Options { algorithm, order, intersection, memory_budget: self.memory_budget_mb.saturating_mul(1_000_000) };
        if self.profiles.as_os_str() == STANDARD_STREAM && self.events.as_os_str() == STANDARD_STREAM {
            return Err(Error::invalid("only one of --profiles and --events can read standard input"));
        }
        let mut events: Box<dyn Read> = match self.events.as_os_str() == STANDARD_STREAM {
            true => Box::new(io::stdin()),
            false => Box::new(
                File::open(&self.events)
                    .map_err(|cause| Error::io(&self.events, format!("cannot read it: {cause}")))?,
            ),
        };
        let filter = load(&self.profiles, options)?;

        let (cancel, mut stdout) = (Cancel::default(), io::stdout().lock());
        let mut print = |bytes: &[u8]| stdout.write_all(bytes).map_err(stdout_failed);
        let mut output = Output::new(Layout::Lines, &cancel, &mut print);
        let outcome = match_file(&filter, &mut events, &mut output);
        // The events before a faulty one keep their lines.
        let notes = output.finish()?;
        outcome.map_err(|error| error.in_file(self.events.display().to_string()))?;
        notes.iter().for_each(|note| printer.note(&format!("note: {note}")));
        if self.explain {
            printer.note(explanation(&filter).trim_end());
        }
        Ok(())
    }
}

fn load(path: &Path, options: Options) -> Result<Filter> {
    // Only a plain file can be read again if streaming gives up.
    let file = (path != STANDARD_STREAM && path.is_file()).then(|| File::open(path).ok()).flatten();
    let filter = match file.and_then(|file| Filter::stream(&mut BufReader::new(file), options)) {
        Some(filter) => filter,
        None => Filter::parse(files::read_text(path)?, options),
    };
    Ok(filter.map_err(|error| error.in_file(path.display().to_string()))?)
}

fn explanation(filter: &Filter) -> String {
    let rows = filter.attribute_order().into_iter();
    let rows = rows.map(|each| vec![each.attribute, percent(each.survivors), percent(each.a1), percent(each.a2)]);
    let (algorithm, profiles, megabytes) = (filter.algorithm(), filter.len(), filter.memory_bytes() as f64 / 1e6);
    format!(
        "{algorithm} over {profiles} profiles, in {megabytes:.1} MB\n{}",
        table(&["attribute", "survivors", "A1", "A2"], rows)
    )
}
