//! Profiles and events to time the algorithms on.

use fastrand::Rng;

use crate::{Profile, ProfileSet, profiles};

/// Generated ranges lie within the integers below this.
const RANGE_DOMAIN: u32 = 1_000_000;
/// The values that each attribute takes in generated equalities.
const EQUALITY_DOMAIN: u32 = 1_000;

/// What generated profiles look like. Each tests every attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One value for each attribute. Every other event is made to match a profile.
    Equality,
    /// Overlapping ranges. An event matches about one profile in a thousand.
    Ranges,
    /// Wide ranges. An event matches about one profile in ten.
    ManyMatches,
}

/// Profiles and events, generated or your own.
#[derive(Clone, Debug)]
pub struct Workload(Source);

#[derive(Clone, Debug)]
enum Source {
    Generated { shape: Shape, seed: u64 },
    Own { set: Box<ProfileSet>, events: Vec<String> },
}

impl Workload {
    /// Profiles and events of any size over the attributes `a0`, `a1`, …. The same seed gives the same ones.
    pub fn generated(shape: Shape, seed: u64) -> Self {
        Self(Source::Generated { shape, seed })
    }

    /// Samples of `set`, and `events` as JSON objects. They keep their own attributes, whatever a design asks.
    pub fn own(set: ProfileSet, events: Vec<String>) -> Self {
        Self(Source::Own { set: set.into(), events })
    }

    /// `count` profiles, or all of your own if they are fewer.
    pub fn profiles(&self, count: usize, attributes: usize) -> ProfileSet {
        match &self.0 {
            &Source::Generated { shape, seed } => {
                let profile = |number| (format!("P{number}"), generate_profile(shape, seed, number, attributes));
                ProfileSet { profiles: (0..count).map(profile).collect(), ..ProfileSet::default() }
            }
            Source::Own { set, .. } => {
                let mut chosen =
                    Rng::with_seed(0).choose_multiple(0..set.profiles.len(), count.min(set.profiles.len()));
                chosen.sort_unstable();
                let chosen = chosen.into_iter().filter_map(|index| set.profiles.get_index(index));
                let profiles = chosen.map(|(name, profile)| (name.clone(), profile.clone())).collect();
                ProfileSet {
                    version: set.version,
                    attributes: set.attributes.clone(),
                    types: set.types.clone(),
                    profiles,
                }
            }
        }
    }

    /// `count` events as JSON objects, for a set of that many `profiles`; or all of your own if they are fewer.
    pub fn events(&self, count: usize, profiles: usize, attributes: usize) -> Vec<String> {
        match &self.0 {
            &Source::Generated { shape, seed } => {
                let mut random = Rng::with_seed(!seed);
                (0..count).map(|_| generate_event(shape, seed, profiles, attributes, &mut random)).collect()
            }
            Source::Own { events, .. } => events.iter().take(count).cloned().collect(),
        }
    }

    /// The sizes that this workload can give of those asked for: profiles and attributes, each pair once.
    pub(super) fn sizes(&self, profiles: &[usize], attributes: &[usize]) -> Vec<(usize, usize)> {
        let mut sizes: Vec<(usize, usize)> = match &self.0 {
            Source::Generated { .. } => {
                profiles.iter().flat_map(|&count| attributes.iter().map(move |&each| (count, each.max(1)))).collect()
            }
            Source::Own { set, .. } => {
                let each = mean_predicates(set);
                profiles.iter().map(|&count| (count.min(set.profiles.len()), each)).collect()
            }
        };
        sizes.sort_unstable();
        sizes.dedup();
        sizes
    }
}

fn mean_predicates(set: &ProfileSet) -> usize {
    let count = |(event_type, text): (Option<&str>, Option<&str>)| {
        usize::from(event_type.is_some()) + text.and_then(|text| profiles::parse(text).ok()).map_or(0, |all| all.len())
    };
    let total: usize = set.profiles.values().map(Profile::parts).map(count).sum();
    ((total as f64 / set.profiles.len().max(1) as f64).round() as usize).max(1)
}

/// A profile's own stream of numbers, so that an event can repeat its values.
fn profile_random(seed: u64, number: usize) -> Rng {
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ Rng::with_seed(number as u64).u64(..))
}

fn generate_profile(shape: Shape, seed: u64, number: usize, attributes: usize) -> Profile {
    let mut random = profile_random(seed, number);
    let matching_share: f64 = if shape == Shape::ManyMatches { 0.1 } else { 0.001 };
    let width = (matching_share.powf(1.0 / attributes as f64) * f64::from(RANGE_DOMAIN)).ceil() as u32;
    let predicate = |attribute| {
        if shape == Shape::Equality {
            return format!("a{attribute} = {}", random.u32(..EQUALITY_DOMAIN));
        }
        let low = random.u32(..=RANGE_DOMAIN - width);
        format!("a{attribute} between {low} and {}", low + width - 1)
    };
    (0..attributes).map(predicate).collect::<Vec<_>>().join(" and ").into()
}

fn generate_event(shape: Shape, seed: u64, profiles: usize, attributes: usize, random: &mut Rng) -> String {
    let is_copy = shape == Shape::Equality && random.bool();
    let mut values = if is_copy { profile_random(seed, random.usize(..profiles.max(1))) } else { random.fork() };
    let domain = if shape == Shape::Equality { EQUALITY_DOMAIN } else { RANGE_DOMAIN };
    let members: Vec<String> = (0..attributes).map(|at| format!(r#""a{at}":{}"#, values.u32(..domain))).collect();
    format!("{{{}}}", members.join(","))
}
