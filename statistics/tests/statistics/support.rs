use std::path::PathBuf;

use breakeven_engine::model::{Entry, EntryFile, ModelFile};
use breakeven_engine::{Process, Result};
use breakeven_importers::Rules;
use breakeven_statistics::{Fitted, Log, Mapping, Normalized, UNWATCHED, fit, normalize};
use breakeven_tables::{Format, Table};

pub fn sample_path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", "samples", name].iter().collect()
}

pub fn sample(name: &str) -> String {
    std::fs::read_to_string(sample_path(name)).unwrap()
}

pub fn try_normalize(files: &[&str], mapping: &[&str], processes: &[Process]) -> Result<Normalized> {
    let (mut log, mapping) = (Log::keeping_all_columns(), Mapping::parse(mapping.iter().copied())?);
    for text in files {
        log.read(text.as_bytes(), "log.csv", &mapping, UNWATCHED)?;
    }
    normalize(log, &Rules::default(), processes, UNWATCHED)
}

pub fn normalized(text: &str) -> Normalized {
    try_normalize(&[text], &[], &[]).unwrap()
}

pub fn try_fit(text: &str, known: ModelFile, processes: &[Process]) -> Result<Fitted> {
    fit(&try_normalize(&[text], &[], processes)?, known, processes, UNWATCHED)
}

pub fn fitted(text: &str) -> Fitted {
    try_fit(text, ModelFile::default(), &[]).unwrap()
}

pub fn written(normalized: &Normalized) -> Table {
    let mut bytes = Vec::new();
    normalized.write(Format::Csv, &mut bytes).unwrap();
    Table::from_bytes(&bytes, "normalized.csv").unwrap()
}

/// A column of the normalized log, with -1 for an empty cell.
pub fn column(normalized: &Normalized, name: &str) -> Vec<f64> {
    written(normalized).require(name).unwrap().numbers().unwrap().into_iter().map(|cell| cell.unwrap_or(-1.0)).collect()
}

/// An entry's time for so many rows in, in2 and out, of 8 bytes each.
pub fn time(entry: &EntryFile, [first, second, output]: [f64; 3]) -> f64 {
    Entry::new(entry).unwrap().time_ms(&[first, second, output, 8.0 * first, 8.0 * second, 8.0 * output, 0.0, 0.0])
}

/// A factor whose logarithm is normal with this standard deviation.
pub fn noise(dice: &mut fastrand::Rng, spread: f64) -> f64 {
    (spread * ((0..12).map(|_| dice.f64()).sum::<f64>() - 6.0)).exp()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[values.len() / 2] + values[(values.len() - 1) / 2]) / 2.0
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, relative: f64) {
    assert!((found - expected).abs() <= relative * expected.abs(), "{found} is not within {relative} of {expected}");
}

#[track_caller]
pub fn assert_all_within(found: &[f64], expected: &[f64], absolute: f64) {
    let close = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= absolute);
    assert!(close, "{found:?} is not {expected:?}");
}
