//! `breakeven shed`.

use std::path::{Path, PathBuf};

use breakeven_engine::Cancel;
use breakeven_tables::Format;

use super::files::{self, STANDARD_STREAM};
use super::print::{Printer, number, percent, table};
use crate::error::{Error, Result};
use crate::operations::shed::{self, DecodeRequest, Rebuilding, ShedRequest, ShedResponse};

/// Fit streams into a narrow channel, or rebuild them from what it carried
#[derive(clap::Args)]
#[command(after_help = "Examples:
  breakeven shed readings.csv --attributes temp,humid --stream-column sensor --capacity 10% --wire readings.wire
  breakeven shed --decode readings.wire -o received.csv")]
pub struct Shed {
    /// The rows in the order of arrival, as CSV, Parquet or JSON Lines
    #[arg(required_unless_present = "decode")]
    stream: Option<PathBuf>,
    #[command(flatten)]
    request: ShedRequest,
    /// Gets every byte that the receiver sees
    #[arg(long, value_name = "FILE")]
    wire: Option<PathBuf>,
    /// Gets what the source keeps for recovery; without --threshold, every change
    #[arg(long, value_name = "FILE")]
    synopsis: Option<PathBuf>,
    /// Rebuilds the rows from a wire, or recovers them from a synopsis
    #[arg(long, visible_alias = "recover", value_name = "FILE", help_heading = "Rebuilding")]
    #[arg(conflicts_with_all = ["stream", "capacity", "wire", "synopsis", "variant", "weights", "window"])]
    decode: Option<PathBuf>,
    /// Only these rows, counted from 0: 100, 100-199 or 100-
    #[arg(long, value_name = "RANGE", conflicts_with = "stream", help_heading = "Rebuilding")]
    rows: Option<String>,
    /// The rebuilt table, as .csv, .parquet or .jsonl [default: CSV on standard output]
    #[arg(short, long, value_name = "FILE", conflicts_with = "stream", help_heading = "Rebuilding")]
    output: Option<PathBuf>,
}

impl Shed {
    pub fn run(mut self, printer: Printer) -> Result<()> {
        let paths = [&self.stream, &self.decode, &self.wire, &self.synopsis, &self.output];
        files::refuse_same_file(&paths.into_iter().flatten().map(PathBuf::as_path).collect::<Vec<_>>())?;
        if let Some(wire) = &self.decode {
            let request = DecodeRequest { rows: self.rows, attributes: self.request.attributes };
            return decode(wire, &request, self.output.as_deref().unwrap_or(Path::new(STANDARD_STREAM)), printer);
        }
        if self.synopsis.is_some() {
            self.request.recovery.get_or_insert_default();
        }
        let stream = self.stream.unwrap_or_default();
        let response =
            shed::encode(&files::read(&stream)?, &stream.display().to_string(), &self.request, &Cancel::default())?;
        for (path, bytes) in [(&self.wire, &response.wire), (&self.synopsis, &response.synopsis)] {
            path.as_deref().map_or(Ok(()), |path| files::write(path, bytes))?;
        }
        printer.beside(self.wire.as_deref()).beside(self.synopsis.as_deref()).print(&response, || describe(&response))
    }
}

fn decode(wire: &Path, request: &DecodeRequest, output: &Path, printer: Printer) -> Result<()> {
    let format = if output == STANDARD_STREAM { Format::Csv } else { Format::from_path(output)? };
    let (bytes, cancel) = (files::read(wire)?, Cancel::default());
    let in_wire = |error: Error| error.in_file(wire.display().to_string());
    let rebuilding = Rebuilding::new(&bytes, request, usize::MAX, &cancel).map_err(in_wire)?;
    let decoded = files::write_with(output, |file| {
        rebuilding.write(format, file).map_err(|cause| files::write_failed(output, cause))?.map_err(in_wire)
    })?;
    printer
        .beside(Some(output))
        .print(&decoded, || format!("Rebuilt {} rows in {}.", number(decoded.rows as f64), output.display()))
}

fn describe(ShedResponse { variant, report, synopsis, .. }: &ShedResponse) -> String {
    const STREAMS_SHOWN: usize = 20;
    let count = |count: u64| number(count as f64);
    let unless_zero = |value: u64| if value == 0 { String::new() } else { count(value) };
    let mut text = format!(
        "{variant}: {} rows in {} bytes, {} of their {}. The fullest of {} windows took {} of its capacity.\n\
         The error is {} standard deviations.\n",
        count(report.rows),
        count(report.wire_bytes),
        percent(report.wire_bytes as f64 / report.raw_bytes as f64),
        count(report.raw_bytes),
        count(report.windows),
        percent(report.fullest_window),
        number(report.error),
    );
    if !synopsis.is_empty() {
        text += &format!("The synopsis takes {} bytes.\n", count(synopsis.len() as u64));
    }
    let attributes = report.attributes.iter().map(|each| {
        let (missing, undelivered) = (unless_zero(each.missing), unless_zero(each.undelivered));
        vec![each.name.clone(), number(each.error), number(each.largest_error), missing, undelivered]
    });
    text +=
        &format!("\n{}", table(&["attribute", "error", "largest, in its unit", "missing", "undelivered"], attributes));
    if (1..=STREAMS_SHOWN).contains(&report.streams.len()) {
        let streams = report.streams.iter().map(|each| vec![each.name.clone(), count(each.rows), count(each.bytes)]);
        text += &format!("\n{}", table(&["stream", "rows", "bytes"], streams));
    }
    text
}
