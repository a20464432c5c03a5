//! Models: what each system can do, and how fast.

mod entry;
mod file;
mod term;
mod uncertainty;

use rustc_hash::FxHashMap;

pub use entry::Entry;
pub(crate) use entry::{Entries, Extent, FREE};
pub use file::{EntryFile, ModelFile, ProcessCosts, SystemFile};
pub(crate) use term::Factor;
pub use term::{Measure, Sizes, Term};
pub use uncertainty::{Share, Uncertainty};

use crate::document;
use crate::error::{Error, Result, non_negative};

/// The most systems in a model.
pub const MAX_SYSTEMS: usize = 64;
/// The most entries in one table of a system.
pub const MAX_ENTRIES: usize = 500;

/// A validated model.
#[derive(Clone, Debug)]
pub struct Model {
    file: ModelFile,
    /// Sorted by name, so that ties go to names.
    pub(crate) systems: Vec<System>,
    has_prices: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct System {
    pub name: String,
    pub system_type: String,
    pub startup_ms: f64,
    pub startup_spread: f64,
    pub max_bytes: Option<f64>,
    pub price_per_hour: f64,
    pub price_per_gb: f64,
    pub entries: Entries,
    /// By process, then by operator.
    pub own_entries: FxHashMap<String, FxHashMap<String, Entries>>,
    /// By origin.
    transfers: Vec<Option<Entry>>,
    any_transfer: Option<Entry>,
}

impl Model {
    /// Reads and validates a YAML or JSON model.
    pub fn parse(text: &str) -> Result<Self> {
        Self::new(document::parse(text)?).map_err(|error| document::locate(error, text))
    }

    /// Validates a model.
    pub fn new(file: ModelFile) -> Result<Self> {
        crate::check_version(file.version)?;
        if file.systems.len() > MAX_SYSTEMS {
            let cause = format!("{} systems are more than the limit of {MAX_SYSTEMS}", file.systems.len());
            return Err(Error::too_large(cause).at("systems"));
        }
        if let Some(fit) = &file.fit {
            non_negative(fit.drift, || "fit.drift".to_owned())?;
            non_negative(fit.median_error.unwrap_or(0.0), || "fit.median_error".to_owned())?;
            if !(0.0..=1.0).contains(&fit.correlation) {
                return Err(Error::invalid("a correlation lies between 0 and 1").at("fit.correlation"));
            }
        }
        let mut names: Vec<&str> = file.systems.keys().map(String::as_str).collect();
        names.sort_unstable();
        let system = |&name: &&str| {
            System::new(name, &file.systems[name], &names).map_err(|error| error.at(format!("systems.{name}")))
        };
        let systems = names.iter().map(system).collect::<Result<_>>()?;
        Ok(Self { has_prices: file.systems.values().any(SystemFile::has_prices), file, systems })
    }

    /// The model as it was written.
    pub fn file(&self) -> &ModelFile {
        &self.file
    }

    /// Whether any system or transfer has a price.
    pub fn has_prices(&self) -> bool {
        self.has_prices
    }

    pub(crate) fn require_prices(&self) -> Result<()> {
        if self.has_prices() {
            return Ok(());
        }
        Err(Error::invalid("the model has no prices; give its systems a `price_per_hour` or `price_per_gb`"))
    }

    pub(crate) fn system(&self, name: &str) -> Result<usize> {
        let found = self.systems.binary_search_by(|system| system.name.as_str().cmp(name));
        found.map_err(|_| Error::unknown("system", name, self.file.systems.keys().map(String::as_str)))
    }

    pub(crate) fn transfer(&self, from: usize, to: usize) -> Option<&Entry> {
        let receiver = &self.systems[to];
        receiver.transfers[from].as_ref().or(receiver.any_transfer.as_ref())
    }
}

impl System {
    fn new(name: &str, file: &SystemFile, names: &[&str]) -> Result<Self> {
        let number = |value: Option<f64>, field: &str| {
            let value = value.unwrap_or(0.0);
            non_negative(value, || field.to_owned()).map(|()| value)
        };
        number(file.max_bytes, "max_bytes")?;
        let mut system = Self {
            name: name.to_owned(),
            system_type: file.system_type.as_deref().unwrap_or(name).to_owned(),
            startup_ms: number(file.startup_ms, "startup_ms")?,
            startup_spread: number(file.startup_spread, "startup_spread")?,
            max_bytes: file.max_bytes,
            price_per_hour: number(file.price_per_hour, "price_per_hour")?,
            price_per_gb: number(file.price_per_gb, "price_per_gb")?,
            transfers: vec![None; names.len()],
            ..Self::default()
        };
        for (key, entry) in &file.operators {
            system.add(key, entry, names).map_err(|error| error.at(format!("operators.{key}")))?;
        }
        for (process, costs) in &file.processes {
            if let Some(whole) = &costs.whole {
                entry::check_numbers(whole).map_err(|error| error.at(format!("processes.{process}.whole")))?;
            }
            let own = system.own_entries.entry(process.clone()).or_default();
            for (operator, entries) in &costs.operators {
                let table = own.entry(operator.clone()).or_default();
                for (key, entry) in entries {
                    let added = Entry::new(entry).and_then(|entry| table.add(key, entry));
                    added.map_err(|error| error.at(format!("processes.{process}.operators.{operator}.{key}")))?;
                }
            }
        }
        Ok(system)
    }

    fn add(&mut self, key: &str, entry: &EntryFile, names: &[&str]) -> Result<()> {
        let entry = Entry::new(entry)?;
        match key.strip_prefix("transfer/") {
            // An origin that the model lacks is harmless: a log may hold transfers from a system that ran nothing.
            Some(origin) => {
                if let Ok(origin) = names.binary_search(&origin) {
                    self.transfers[origin] = Some(entry);
                }
            }
            None if key == "transfer" => self.any_transfer = Some(entry),
            None => self.entries.add(key, entry)?,
        }
        Ok(())
    }
}
