//! Times the built-in `filter` and `shed` operators on this machine, and fits their model entries.

mod events;
mod filter;
mod shed;

use breakeven_engine::model::{EntryFile, Measure, ModelFile, Sizes, Term};
use breakeven_engine::{Cancel, Model};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::events::first_events;
pub use self::filter::{FilterCalibration, GeneratedShape};
pub use self::shed::ShedCalibration;
use crate::error::{Error, Result};

const DEFAULT_SYSTEM: &str = "local";

/// What to time. An empty request times both operators on generated data.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CalibrationRequest {
    /// A model to add the entries to. Its other entries stay.
    pub model: Option<ModelFile>,
    /// The systems that get the entries. Absent: `local`.
    #[serde(default)]
    pub systems: Vec<String>,
    /// Times just this operator.
    pub only: Option<Calibrated>,
    #[serde(default)]
    pub filter: FilterCalibration,
    #[serde(default)]
    pub shed: ShedCalibration,
}

/// An operator that can be timed.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Calibrated {
    Filter,
    Shed,
}

/// The entries that were fitted, and the model that holds them.
#[derive(Serialize, ToSchema)]
pub struct Calibration {
    /// By `kind/variant`.
    pub entries: Entries,
    pub model: ModelFile,
}

type Entries = IndexMap<String, EntryFile>;

/// Told what is about to be timed. An error stops the work.
type Step<'a> = &'a dyn Fn(&str) -> Result<()>;

/// `progress` is told what is being timed.
pub fn calibrate(request: CalibrationRequest, cancel: &Cancel, progress: &dyn Fn(&str)) -> Result<Calibration> {
    let mut model = request.model.unwrap_or_default();
    let systems = if request.systems.is_empty() { vec![DEFAULT_SYSTEM.to_owned()] } else { request.systems };
    for name in &systems {
        if name.trim().is_empty() {
            return Err(Error::invalid("a system needs a name").at("systems"));
        }
        if !model.systems.contains_key(name) {
            // Rows that are in memory already cost nothing to take or to hand on, and a process needs both ends.
            let ends = ["receive", "reply"].map(|kind| (kind.to_owned(), EntryFile::default()));
            model.systems.entry(name.clone()).or_default().operators.extend(ends);
        }
    }
    // Faults in the request are found before anything slow starts.
    Model::new(model.clone()).map_err(|error| error.at("model"))?;
    let wanted = |operator| request.only.is_none_or(|only| only == operator);
    let filter =
        wanted(Calibrated::Filter).then(|| request.filter.prepare().map_err(|error| error.at("filter"))).transpose()?;
    let recordings = wanted(Calibrated::Shed).then(|| request.shed.recordings()).transpose()?;
    let step = |what: &str| {
        progress(what);
        Ok(cancel.check()?)
    };
    let mut entries = recordings.map_or(Ok(Entries::new()), |recordings| shed::entries(&recordings, &step))?;
    entries.extend(filter.map_or(Ok(Entries::new()), |filter| filter.entries(&step))?);
    for name in &systems {
        let operators = &mut model.systems[name].operators;
        if wanted(Calibrated::Filter) {
            // A tree that cannot be built here must not keep its old entry.
            operators.shift_remove("filter/tree");
        }
        operators.extend(entries.clone());
    }
    model.version = Some(breakeven_engine::FORMAT_VERSION);
    Ok(Calibration { entries, model: Model::new(model)?.file().clone() })
}

fn sizes(values: &[(Measure, f64)]) -> Sizes {
    let mut sizes = Sizes::default();
    values.iter().for_each(|&(measure, value)| sizes[measure as usize] = value);
    sizes
}

fn fit(terms: &[impl AsRef<str>], samples: impl Iterator<Item = (Sizes, f64)>) -> Result<EntryFile> {
    let terms: Vec<Term> = terms.iter().map(|name| name.as_ref().parse()).collect::<Result<_, _>>()?;
    // A clock that has not moved says only that the time was short.
    let samples: Vec<_> = samples.map(|(sizes, value)| (sizes, value.max(1e-6))).collect();
    Ok(breakeven_statistics::fit_terms(&terms, &samples))
}

/// The least and the most.
fn range(values: impl Iterator<Item = usize> + Clone) -> [f64; 2] {
    [values.clone().min(), values.max()].map(|value| value.unwrap_or(0) as f64)
}
