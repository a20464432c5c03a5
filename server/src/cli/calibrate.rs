//! `breakeven calibrate`.

use std::path::{Path, PathBuf};

use breakeven_engine::{Cancel, Model};
use indicatif::ProgressBar;

use super::files;
use super::fit::model_text;
use super::print::{Printer, number, percent, table};
use crate::error::Result;
use crate::operations::calibrate::{
    Calibrated, Calibration, CalibrationRequest, FilterCalibration, GeneratedShape, ShedCalibration, calibrate,
    first_events,
};

/// Time the built-in filter and shed operators on this machine, and fit their model entries
#[derive(clap::Args)]
pub struct Calibrate {
    /// The model to write, as YAML or JSON
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// A model with what is already known; its other entries stay
    #[arg(long, value_name = "FILE")]
    systems: Option<PathBuf>,
    /// A system that gets the entries; may be repeated [default: local]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    system: Vec<String>,
    /// Time just this operator
    #[arg(long, value_enum, value_name = "OPERATOR")]
    only: Option<Calibrated>,
    /// Your own profiles, in place of generated ones
    #[arg(long, value_name = "FILE", requires = "events", help_heading = "Filter")]
    profiles: Option<PathBuf>,
    /// Your own events, as CSV, Parquet or JSON Lines
    #[arg(long, value_name = "FILE", requires = "profiles", help_heading = "Filter")]
    events: Option<PathBuf>,
    /// What generated profiles look like
    #[arg(long, value_enum, default_value_t, conflicts_with = "profiles", help_heading = "Filter")]
    shape: GeneratedShape,
    /// The largest set that is timed [default: 30000, or all of your own]
    #[arg(long, value_name = "N", help_heading = "Filter")]
    max_profiles: Option<usize>,
    /// Your own stream, in place of generated readings
    #[arg(long, value_name = "FILE", help_heading = "Shed")]
    stream: Option<PathBuf>,
    /// Its attributes, separated by commas [default: all that hold numbers]
    #[arg(long, value_name = "A,B", requires = "stream", help_heading = "Shed")]
    attributes: Option<String>,
    /// The column that tells its streams apart
    #[arg(long, value_name = "COLUMN", requires = "stream", help_heading = "Shed")]
    stream_column: Option<String>,
}

impl Calibrate {
    pub fn run(self, printer: Printer) -> Result<()> {
        for input in [&self.profiles, &self.events, &self.stream].into_iter().flatten() {
            files::refuse_same_file(&[input, &self.output])?;
        }
        let named = |path: &Path| files::read(path).map(|bytes| (path.display().to_string(), bytes));
        let profiles = self.profiles.as_deref().map(files::parse).transpose()?;
        let events = match profiles.as_ref().zip(self.events.as_deref().map(named).transpose()?) {
            Some((profiles, (file, bytes))) => first_events(profiles, &bytes).map_err(|error| error.in_file(file))?,
            None => Vec::new(),
        };
        let request = CalibrationRequest {
            model: self.systems.as_deref().map(files::load::<Model>).transpose()?.map(|model| model.file().clone()),
            systems: self.system,
            only: self.only,
            filter: FilterCalibration { profiles, events, shape: self.shape, max_profiles: self.max_profiles },
            shed: ShedCalibration {
                file: self.stream.as_deref().map(named).transpose()?,
                stream: None,
                attributes: self.attributes,
                stream_column: self.stream_column,
            },
        };
        let calibration = files::write_with(&self.output, |file| {
            let spinner = ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear);
            let calibration =
                calibrate(request, &Cancel::default(), &|what| spinner.set_message(format!("timing {what}")))?;
            let text = model_text(&calibration.model, &self.output)?;
            file.write_all(text.as_bytes()).map_err(|cause| files::write_failed(&self.output, cause))?;
            Ok(calibration)
        })?;
        printer.beside(Some(&self.output)).print(&calibration, || describe(&calibration, &self.output))
    }
}

fn describe(calibration: &Calibration, output: &Path) -> String {
    let rows = calibration.entries.iter().map(|(key, entry)| {
        let error_at =
            |share: f64| entry.error.iter().find(|pair| pair[0] == share).map_or(String::new(), |pair| number(pair[1]));
        let profiles = entry.measured.get("profiles").map_or(String::new(), |range| number(range[1]));
        let (runs, spread) = (entry.runs.unwrap_or(0).to_string(), percent(entry.spread.unwrap_or(0.0)));
        vec![key.clone(), runs, spread, profiles, error_at(0.03), error_at(0.1), error_at(0.3)]
    });
    let header = ["entry", "runs", "spread", "most profiles", "error at 3%", "at 10%", "at 30%"];
    format!("{}\nWrote {}.", table(&header, rows), output.display())
}
