//! Times the algorithms, so that their costs can be fitted.

mod workload;

use std::time::Duration;

use breakeven_engine::{Cancel, Error};
use cpu_time::ThreadTime;

use crate::{Algorithm, Filter, Options, ProfileSet};
pub use workload::{Shape, Workload};

/// Longer streams go through the same events again.
const DISTINCT_EVENTS: usize = 8192;
/// Matching stops here, and the remaining events are taken to be as slow as those timed.
const LONGEST_MATCHING: Duration = Duration::from_millis(100);
/// Short runs are repeated until this much time is spent, and the fastest counts.
const REPEATED_FOR: Duration = Duration::from_millis(20);
const MOST_RUNS: usize = 5;

/// The sizes to time. Every combination is run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Design {
    /// Numbers of profiles.
    pub profiles: Vec<usize>,
    /// Numbers of attributes that each profile tests.
    pub attributes: Vec<usize>,
    /// Numbers of events.
    pub events: Vec<usize>,
    /// The bytes past which `tree` is refused.
    pub memory_budget: usize,
}

/// One algorithm at one size. Times are those that the thread ran, so other work on the machine counts little.
#[derive(Clone, Debug, PartialEq)]
pub struct Measurement {
    /// Never [`Algorithm::Auto`].
    pub algorithm: Algorithm,
    /// The number of profiles.
    pub profiles: usize,
    /// The attributes that a profile tests.
    pub attributes: usize,
    /// The number of events.
    pub events: usize,
    /// How many of them ran. If fewer than all, `match_ms` and `matches` are scaled up from these.
    pub timed_events: usize,
    /// From the profiles' text to a filter that is ready.
    pub build_ms: f64,
    /// From all events' JSON to their matches.
    pub match_ms: f64,
    /// What the filter holds once it is built.
    pub memory_bytes: usize,
    /// The matches of all events together.
    pub matches: usize,
}

/// Times each algorithm at each size of the design. A tree that is refused gives no measurements.
pub fn measure(workload: &Workload, design: &Design) -> Result<Vec<Measurement>, Error> {
    let mut counts = design.events.clone();
    counts.sort_unstable();
    counts.dedup();
    let mut measurements = Vec::new();
    let mut refused: Vec<(usize, usize)> = Vec::new();
    for (profiles, attributes) in workload.sizes(&design.profiles, &design.attributes) {
        let set = workload.profiles(profiles, attributes);
        let distinct = counts.last().map_or(0, |&most| most.min(DISTINCT_EVENTS));
        let events = workload.events(distinct, profiles, attributes);
        if events.len() < distinct.min(1) {
            return Err(Error::invalid("there are no events to time the filter on"));
        }
        for algorithm in Algorithm::ALL {
            // Being refused takes long, and a tree only grows with its profiles.
            if algorithm == Algorithm::Tree
                && refused.iter().any(|&(fewer, same)| fewer <= profiles && same == attributes)
            {
                continue;
            }
            let options = Options { algorithm, memory_budget: design.memory_budget, ..Options::default() };
            match (Trial { set: &set, attributes, events: &events, counts: &counts, options }).fastest_run()? {
                Some(run) => measurements.extend(run),
                None => refused.push((profiles, attributes)),
            }
        }
    }
    Ok(measurements)
}

/// One algorithm at one size.
#[derive(Clone, Copy)]
struct Trial<'a> {
    set: &'a ProfileSet,
    attributes: usize,
    events: &'a [String],
    /// The rising numbers of events at which the clock is read.
    counts: &'a [usize],
    options: Options,
}

impl Trial<'_> {
    fn fastest_run(self) -> Result<Option<Vec<Measurement>>, Error> {
        let start = ThreadTime::now();
        let Some(mut fastest) = self.run()? else { return Ok(None) };
        for _ in (1..MOST_RUNS).take_while(|_| start.elapsed() < REPEATED_FOR) {
            for (best, next) in fastest.iter_mut().zip(self.run()?.unwrap_or_default()) {
                (best.build_ms, best.match_ms) = (best.build_ms.min(next.build_ms), best.match_ms.min(next.match_ms));
            }
        }
        Ok(Some(fastest))
    }

    /// Builds once and matches one stream.
    fn run(self) -> Result<Option<Vec<Measurement>>, Error> {
        let Self { set, attributes, events, counts, options } = self;
        let start = ThreadTime::now();
        let Ok(filter) = Filter::unbuilt(set, &Cancel::default())?.built(options) else { return Ok(None) };
        let (build_ms, memory_bytes) = (start.elapsed().as_secs_f64() * 1e3, filter.memory_bytes());
        let (mut matcher, mut measurements) = (filter.matcher(), Vec::new());
        let (mut timed_events, mut matches, mut spent) = (0, 0, Duration::ZERO);
        for &count in counts {
            while timed_events < count && spent < LONGEST_MATCHING {
                let (batch_end, start) = (count.min(3 * timed_events + 16), ThreadTime::now());
                for event in events.iter().cycle().skip(timed_events % events.len()).take(batch_end - timed_events) {
                    matches += matcher.match_json(event)?.len();
                }
                spent += start.elapsed();
                timed_events = batch_end;
            }
            let scale = count as f64 / timed_events.max(1) as f64;
            measurements.push(Measurement {
                algorithm: options.algorithm,
                profiles: set.profiles.len(),
                attributes,
                events: count,
                timed_events,
                build_ms,
                match_ms: spent.as_secs_f64() * 1e3 * scale,
                memory_bytes,
                matches: (matches as f64 * scale).round() as usize,
            });
        }
        Ok(Some(measurements))
    }
}
