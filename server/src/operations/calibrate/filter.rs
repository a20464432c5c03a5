//! The entries `filter/…`: time to build and to match, memory, and where a tree is refused.

use breakeven_engine::model::{EntryFile, Measure, Sizes};
use breakeven_filter::{Algorithm, Design, Filter, Measurement, Options, ProfileSet, Shape, Workload, measure};
use indexmap::IndexMap;
use serde::Deserialize;
use utoipa::ToSchema;

use super::{Entries, Step, fit, range, sizes};
use crate::error::{Error, Result};

const MOST_PROFILES: usize = 30_000;
const ATTRIBUTES: [usize; 4] = [1, 2, 4, 8];
/// Matching is linear in the events, so two counts are enough to tell its start from its pace.
const EVENTS: [usize; 2] = [8, 8192];
/// Trees that need more take seconds to build and are slower than the index, so they are not timed.
const TREE_BYTES: usize = 16_000_000;

/// The profiles and events to match. Absent: generated ones.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct FilterCalibration {
    /// Your own profiles. Samples of rising size are timed.
    pub profiles: Option<ProfileSet>,
    /// With `profiles`: your own events. The first 8,192 are used.
    #[schema(value_type = Vec<Object>)]
    #[serde(default)]
    pub events: Vec<serde_json::Map<String, serde_json::Value>>,
    /// What generated profiles look like.
    #[serde(default)]
    pub shape: GeneratedShape,
    /// The largest set that is timed, up to a million. Absent: 30,000 generated ones, or all of your own.
    #[schema(minimum = 1, maximum = 1_000_000)]
    pub max_profiles: Option<usize>,
}

/// What generated profiles look like.
#[derive(Clone, Copy, Default, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum GeneratedShape {
    /// Overlapping ranges; an event matches one profile in a thousand
    #[default]
    Ranges,
    /// One value for each attribute
    Equality,
    /// Wide ranges; an event matches one profile in ten
    #[value(alias = "many_matches")]
    ManyMatches,
}

pub(super) struct Prepared {
    workload: Workload,
    profiles: Vec<usize>,
    attributes: &'static [usize],
}

impl FilterCalibration {
    /// The most events that are used.
    pub const MOST_EVENTS: usize = EVENTS[1];

    pub(super) fn prepare(self) -> Result<Prepared> {
        if self.max_profiles.is_some_and(|most| !(1..=1_000_000).contains(&most)) {
            return Err(Error::invalid("use 1 to 1,000,000").at("max_profiles"));
        }
        let (workload, most, attributes) = match self.profiles {
            None if !self.events.is_empty() => {
                return Err(Error::invalid("events need profiles to match").at("profiles"));
            }
            None => {
                let shape = match self.shape {
                    GeneratedShape::Ranges => Shape::Ranges,
                    GeneratedShape::Equality => Shape::Equality,
                    GeneratedShape::ManyMatches => Shape::ManyMatches,
                };
                (Workload::generated(shape, 1), self.max_profiles.unwrap_or(MOST_PROFILES), &ATTRIBUTES[..])
            }
            Some(set) if set.profiles.is_empty() => return Err(Error::invalid("there are no profiles").at("profiles")),
            Some(_) if self.events.is_empty() => {
                return Err(Error::invalid("profiles need events to match").at("events"));
            }
            Some(set) => {
                Filter::new(&set, Options { algorithm: Algorithm::Scan, ..Options::default() })
                    .map_err(|error| error.at("profiles"))?;
                let most = set.profiles.len().min(self.max_profiles.unwrap_or(usize::MAX));
                let events = self
                    .events
                    .into_iter()
                    .take(Self::MOST_EVENTS)
                    .map(|event| serde_json::Value::from(event).to_string());
                (Workload::own(set, events.collect()), most, &ATTRIBUTES[..1])
            }
        };
        let steps = (0..6).flat_map(|decade| [1, 2, 5].map(|digit| digit * 10_usize.pow(decade)));
        Ok(Prepared {
            workload,
            profiles: steps.take_while(|&count| 3 * count < 2 * most).chain([most]).collect(),
            attributes,
        })
    }
}

impl Prepared {
    pub(super) fn entries(&self, step: Step) -> Result<Entries> {
        let mut measurements: Vec<Measurement> = Vec::new();
        for &attributes in self.attributes {
            let mut memory_budget = TREE_BYTES;
            for &profiles in &self.profiles {
                step(&format!("filter with {profiles} profiles"))?;
                let design = Design {
                    profiles: vec![profiles],
                    attributes: vec![attributes],
                    events: EVENTS.into(),
                    memory_budget,
                };
                let measured = measure(&self.workload, &design)?;
                // A tree only grows with its profiles, and without a budget the next is refused at once.
                if !measured.iter().any(|each| each.algorithm == Algorithm::Tree) {
                    memory_budget = 0;
                }
                measurements.extend(measured);
            }
        }
        if std::env::var_os("DBG").is_some() {
            for m in &measurements {
                eprintln!(
                    "{} {} {} {} {} {} {}",
                    m.algorithm, m.profiles, m.attributes, m.events, m.build_ms, m.match_ms, m.memory_bytes
                );
            }
        }
        let mut entries = Entries::new();
        for algorithm in Algorithm::ALL {
            let own: Vec<&Measurement> = measurements.iter().filter(|each| each.algorithm == algorithm).collect();
            if !own.is_empty() {
                entries.insert(format!("filter/{algorithm}"), entry(&own, limits(&own, &measurements))?);
            }
        }
        Ok(entries)
    }
}

fn sizes_of(each: &Measurement) -> Sizes {
    let (events, profiles, attributes) = (each.events as f64, each.profiles as f64, each.attributes as f64);
    sizes(&[(Measure::In, events), (Measure::Profiles, profiles), (Measure::Attributes, attributes)])
}

/// Building and matching are timed apart and fitted apart: terms with `in` are matching, and the others building.
fn entry(measured: &[&Measurement], limits: IndexMap<String, f64>) -> Result<EntryFile> {
    let attributes = range(measured.iter().map(|each| each.attributes));
    let products = |factors: &[&str], by_attributes: &[&str]| -> Vec<String> {
        let others = by_attributes.iter().filter(|_| attributes[0] < attributes[1]);
        let each = |factor: &&str| {
            let with = |other: &&str| format!("{factor}_times_{other}").replace("fixed_times_", "");
            std::iter::once((*factor).to_owned()).chain(others.clone().map(with)).collect::<Vec<_>>()
        };
        factors.iter().flat_map(each).collect()
    };
    let growth = ["fixed", "profiles", "profiles_log_profiles", "profiles_times_profiles"];
    let building = products(&growth, &["attributes", "attributes_over_1", "attributes_over_2", "attributes_over_4"]);
    let matching = [
        "in",
        "in_times_log_profiles",
        "in_times_sqrt_profiles",
        "in_times_profiles",
        "in_times_profiles_log_profiles",
    ];
    let matching = products(&matching, &["attributes", "log_attributes", "attributes_over_1"]);
    let longest = || measured.iter().filter(|each| each.events == EVENTS[1]);
    let built = fit(&building, longest().map(|each| (sizes_of(each), each.build_ms)))?;
    let matched = fit(&matching, longest().map(|each| (sizes_of(each), each.match_ms)))?;
    Ok(EntryFile {
        terms: built.terms.into_iter().chain(matched.terms).collect(),
        spread: built.spread.into_iter().chain(matched.spread).reduce(f64::max),
        runs: built.runs,
        memory: fit(&building, longest().map(|each| (sizes_of(each), each.memory_bytes as f64)))?.terms,
        measured: [
            ("profiles".to_owned(), range(measured.iter().map(|each| each.profiles))),
            ("attributes".to_owned(), attributes),
        ]
        .into(),
        limits,
        ..EntryFile::default()
    })
}

/// Keeps the optimizer from sizes at which the algorithm was refused: one limit for each number of attributes,
/// which is void for fewer attributes and tighter for more.
fn limits(own: &[&Measurement], all: &[Measurement]) -> IndexMap<String, f64> {
    let (mut limits, mut fewer) = (IndexMap::new(), 0);
    for same in all.chunk_by(|a, b| a.attributes == b.attributes) {
        let attributes = same[0].attributes;
        let built =
            own.iter().filter(|each| each.attributes == attributes).map(|each| each.profiles).max().unwrap_or(0);
        if same.iter().any(|each| each.profiles > built) {
            limits.insert(format!("profiles_times_attributes_over_{fewer}"), (built * (attributes - fewer)) as f64);
        }
        fewer = attributes;
    }
    limits
}
