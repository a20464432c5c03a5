//! The entries `shed/…`: time at both ends, memory, and error against capacity.

use breakeven_engine::model::{EntryFile, Measure, Sizes};
use breakeven_shed::{Capacity, Decoder, Encoder, Recording, Settings, Variant};
use cpu_time::ThreadTime;
use serde::Deserialize;
use utoipa::ToSchema;

use super::{Entries, Step, fit, range, sizes};
use crate::error::{Error, Result};
use crate::operations::shed::{Columns, read_recording};

const SHARES: [f64; 14] = [0.005, 0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1.0];
/// Enough for errors that hold for long streams, and few enough to time each variant at each share in seconds.
const MOST_VALUES: usize = 400_000;

/// The stream to shed. Absent: generated readings of ten sensors.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ShedCalibration {
    /// Your own rows, as the text of a CSV or JSON Lines file. The first 400,000 values are used.
    pub stream: Option<String>,
    /// Its attributes, separated by commas. Absent: all that hold numbers.
    pub attributes: Option<String>,
    /// The column that tells its streams apart.
    pub stream_column: Option<String>,
    /// In place of `stream`: a file's name and content.
    #[serde(skip)]
    pub file: Option<(String, Vec<u8>)>,
}

impl ShedCalibration {
    /// The first gives the errors. The others show how time and memory depend on the rows and the attributes.
    pub(super) fn recordings(&self) -> Result<Vec<Recording>> {
        let text = self.stream.as_ref().map(|text| ("shed.stream", text.as_bytes()));
        let Some((name, bytes)) = self.file.as_ref().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).or(text)
        else {
            if self.attributes.is_some() || self.stream_column.is_some() {
                return Err(Error::invalid("columns are named, but no stream is given").at("shed.stream"));
            }
            let sizes = [(25_000, 8), (10_000, 2), (3000, 32), (300, 8)];
            return Ok(sizes.map(|(rows, attributes)| Recording::generate(rows, 10, attributes, 1)).into());
        };
        let columns = Columns {
            attributes: self.attributes.as_deref(),
            stream: self.stream_column.as_deref(),
            ..Columns::default()
        };
        let whole = read_recording(bytes, name, &columns, MOST_VALUES)?;
        let mut start = Recording { schema: whole.schema.clone(), ..Recording::default() };
        whole.rows().take(whole.len().div_ceil(20)).for_each(|row| start.push(&row));
        Ok(vec![whole, start])
    }
}

struct Run {
    sizes: Sizes,
    time_ms: f64,
    memory_bytes: usize,
    error: f64,
}

pub(super) fn entries(recordings: &[Recording], step: Step) -> Result<Entries> {
    let mut entries = Entries::new();
    for variant in Variant::ALL {
        let (key, mut runs, mut errors) = (format!("shed/{variant}"), Vec::new(), Vec::new());
        for (at, recording) in recordings.iter().enumerate() {
            for share in SHARES.into_iter().step_by(if at == 0 { 1 } else { 2 }) {
                step(&key)?;
                let Some(run) = run(recording, variant, share)? else { continue };
                errors.extend((at == 0).then_some([share, run.error]));
                runs.push(run);
            }
        }
        if errors.is_empty() {
            return Err(Error::invalid("the stream is too short to be shed at any capacity").at("shed.stream"));
        }
        let attributes = range(recordings.iter().map(|recording| recording.schema.attributes.len()));
        let time_terms: &[&str] = if attributes[0] < attributes[1] {
            &["fixed", "in", "in_bytes", "out_bytes"]
        } else {
            &["fixed", "in_bytes", "out_bytes"]
        };
        let memory = runs.iter().map(|run| (run.sizes, run.memory_bytes as f64));
        let entry = EntryFile {
            memory: fit(if attributes[0] < attributes[1] { &["fixed", "attributes"] } else { &["fixed"][..] }, memory)?
                .terms,
            measured: [("in_width".to_owned(), attributes.map(|count| 8.0 * count))].into(),
            error: cautious(errors),
            drops_rows: variant == Variant::Tuples,
            ..fit(time_terms, runs.iter().map(|run| (run.sizes, run.time_ms)))?
        };
        entries.insert(key, entry);
    }
    Ok(entries)
}

/// Sheds and rebuilds. Nothing if what is never shed does not fit that share.
fn run(recording: &Recording, variant: Variant, share: f64) -> Result<Option<Run>> {
    let (start, mut wire) = (ThreadTime::now(), Vec::new());
    let mut encoder =
        Encoder::new(recording.schema.clone(), &Settings { variant, ..Settings::new(Capacity::share(share)) })?;
    let pushed = recording.rows().try_for_each(|row| encoder.push(&row, &mut wire));
    let memory_bytes = encoder.memory_bytes();
    let report = match pushed.and_then(|()| encoder.finish(&mut wire)) {
        Err(breakeven_shed::Error::TooNarrow { .. }) => return Ok(None),
        other => other?,
    };
    let mut decoder = Decoder::new(wire.as_slice())?;
    while decoder.next_row()?.is_some() {}
    let sizes = sizes(&[
        (Measure::In, report.rows as f64),
        (Measure::InBytes, report.raw_bytes as f64),
        (Measure::OutBytes, share * report.raw_bytes as f64),
        (Measure::Attributes, recording.schema.attributes.len() as f64),
    ]);
    Ok(Some(Run { sizes, time_ms: start.elapsed().as_secs_f64() * 1e3, memory_bytes, error: report.error }))
}

/// Rounds errors up, and never lets a narrower channel promise less error than a wider one was seen to leave.
fn cautious(mut errors: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    let mut worst: f64 = 0.0;
    for [_, error] in errors.iter_mut().rev() {
        worst = worst.max((*error * 1e4).ceil() / 1e4);
        *error = worst;
    }
    errors
}
