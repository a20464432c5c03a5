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
/// Matching is linear in the events, so one count is enough. Fewer would let the processor learn them by heart.
pub(super) const EVENTS: usize = 4096;
/// A shared machine is slow for seconds at a time, so each size is timed this often, seconds apart.
const ROUNDS: usize = 3;
/// Trees that need more take seconds to build and are slower than the index, so they are not timed.
const TREE_BYTES: usize = 16_000_000;

/// The profiles and events to match. Absent: generated ones.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct FilterCalibration {
    /// Your own profiles. Samples of rising size are timed.
    pub profiles: Option<ProfileSet>,
    /// With `profiles`: your own events. The first 4,096 are used.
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
                let events =
                    self.events.into_iter().take(EVENTS).map(|event| serde_json::Value::from(event).to_string());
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
        let mut measurements = self.round(step, &[])?;
        for _ in 1..ROUNDS {
            // Nothing but the times differs between rounds, so they line up.
            let again = self.round(step, &measurements)?;
            for (best, next) in measurements.iter_mut().zip(again) {
                (best.build_ms, best.match_ms) = (best.build_ms.min(next.build_ms), best.match_ms.min(next.match_ms));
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

    /// Times every size once. Being refused takes long, so no tree is tried where one was, nor with more profiles.
    fn round(&self, step: Step, earlier: &[Measurement]) -> Result<Vec<Measurement>> {
        let is_tree = |each: &Measurement| each.algorithm == Algorithm::Tree;
        let (mut measurements, mut earlier) =
            (Vec::new(), earlier.chunk_by(|a, b| (a.profiles, a.attributes) == (b.profiles, b.attributes)));
        for &attributes in self.attributes {
            let mut tries_tree = true;
            for &profiles in &self.profiles {
                step(&format!("filter with {profiles} profiles"))?;
                tries_tree &= earlier.next().is_none_or(|same| same.iter().any(is_tree));
                let memory_budget = if tries_tree { TREE_BYTES } else { 0 };
                let design = Design {
                    profiles: vec![profiles],
                    attributes: vec![attributes],
                    events: vec![EVENTS],
                    memory_budget,
                };
                let measured = measure(&self.workload, &design)?;
                tries_tree &= measured.iter().any(is_tree);
                measurements.extend(measured);
            }
        }
        Ok(measurements)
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
    let built = fit(&building, measured.iter().map(|each| (sizes_of(each), each.build_ms)))?;
    let matched = fit(&matching, measured.iter().map(|each| (sizes_of(each), each.match_ms)))?;
    Ok(EntryFile {
        terms: built.terms.into_iter().chain(matched.terms).collect(),
        spread: built.spread.into_iter().chain(matched.spread).reduce(f64::max),
        runs: built.runs,
        memory: fit(&building, measured.iter().map(|each| (sizes_of(each), each.memory_bytes as f64)))?.terms,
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
