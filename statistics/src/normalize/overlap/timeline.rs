//! The sweep line: how many instances ran at each moment, and the time that they cost one another.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::log::{Instances, Name, Row, known};

/// Starts above this count from 1970, so that all files share their clock. Others count from their file's own zero.
const EPOCH_MS: f64 = 1e11;
/// An overlap shorter than this is the rounding of an end that meets the next start.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

/// Rows compete only on one system, one host and one clock.
pub(super) type Machine = (Name, Name, Option<u16>);

pub(super) fn machine(row: &Row) -> Machine {
    (row.system, row.host, (row.start_ms < EPOCH_MS).then_some(row.file))
}

/// When a row really ran. Its time in a queue is taken to come first.
pub(super) fn span(row: &Row) -> Option<[f64; 2]> {
    let end = known(row.start_ms + row.duration_ms)?;
    Some([row.start_ms + known(row.wait_ms).unwrap_or(0.0), end - end.abs() * ROUNDING]).filter(|[from, to]| from < to)
}

/// One machine's time axis, cut wherever an instance starts or stops.
#[derive(Debug, Default)]
pub(super) struct Timeline {
    cuts: Vec<f64>,
    /// The instances that run from each cut to the next.
    running: Vec<u32>,
    pub most_instances: u32,
}

/// The timelines of the machines on which instances overlap.
pub(super) fn timelines(rows: &[Row], instances: &Instances) -> FxHashMap<Machine, Timeline> {
    let mut bounds: FxHashMap<Machine, [Vec<f64>; 2]> = FxHashMap::default();
    let mut spans = Vec::new();
    for members in instances.iter() {
        spans.clear();
        spans.extend(members.iter().map(|&at| &rows[at as usize]).filter_map(|row| Some((machine(row), span(row)?))));
        spans.sort_by(|a, b| a.0.cmp(&b.0).then(a.1[0].total_cmp(&b.1[0])));
        for on_machine in spans.chunk_by(|a, b| a.0 == b.0) {
            // An instance counts once, however many of its rows run at a time.
            let [starts, ends] = bounds.entry(on_machine[0].0).or_default();
            let first = ends.len();
            for &(_, [from, to]) in on_machine {
                match ends[first..].last_mut() {
                    Some(end) if from <= *end => *end = end.max(to),
                    _ => {
                        starts.push(from);
                        ends.push(to);
                    }
                }
            }
        }
    }
    let swept = bounds.into_par_iter().map(|(machine, [starts, ends])| (machine, Timeline::sweep(starts, ends)));
    swept.filter(|(_, timeline)| timeline.most_instances > 1).collect()
}

impl Timeline {
    fn sweep(mut starts: Vec<f64>, mut ends: Vec<f64>) -> Self {
        starts.par_sort_unstable_by(f64::total_cmp);
        ends.par_sort_unstable_by(f64::total_cmp);
        let mut timeline = Self::default();
        let (mut started, mut ended) = (0, 0);
        while let Some(&end) = ends.get(ended) {
            let start = starts.get(started).copied().filter(|&start| start < end);
            *(if start.is_some() { &mut started } else { &mut ended }) += 1;
            // Alone or idle is all one: nothing is lost.
            let running = (started - ended).max(1) as u32;
            if timeline.running.last() != Some(&running) {
                timeline.cuts.push(start.unwrap_or(end));
                timeline.running.push(running);
                timeline.most_instances = timeline.most_instances.max(running);
            }
        }
        timeline
    }

    /// How many instances of that share fit on the machine without slowing one another.
    pub fn room(&self, max_share: f64) -> u32 {
        ((1.0 / max_share) as u32).min(self.most_instances)
    }

    /// Running totals over the slices in which more than `room` instances ran.
    pub fn crowding(&self, room: u32) -> Crowding<'_> {
        let mut crowding = Crowding { timeline: self, room, totals: Vec::with_capacity(self.cuts.len()) };
        crowding.totals.push([0.0; 2]);
        for (slice, &end) in self.cuts.iter().skip(1).enumerate() {
            crowding.totals.push(crowding.totals_within(slice, end));
        }
        crowding
    }
}

/// Serves every share with the same [`Timeline::room`].
pub(super) struct Crowding<'a> {
    timeline: &'a Timeline,
    room: u32,
    /// Up to each cut: the crowded time, and that time with each slice divided by its instances.
    totals: Vec<[f64; 2]>,
}

impl Crowding<'_> {
    /// The time that a span lost. With n instances, a slice counts min(1/n, share) / share of its length.
    pub fn lost_ms(&self, span: [f64; 2], max_share: f64) -> f64 {
        let [from, to] = span.map(|time| {
            let slice = self.timeline.cuts.partition_point(|&cut| cut <= time).checked_sub(1);
            slice.map_or([0.0; 2], |slice| self.totals_within(slice, time))
        });
        let most = (span[1] - span[0]) * (1.0 - 1.0 / f64::from(self.timeline.most_instances));
        ((to[0] - from[0]) - (to[1] - from[1]) / max_share).max(0.0).min(most)
    }

    fn totals_within(&self, slice: usize, time: f64) -> [f64; 2] {
        let (running, [crowded, divided]) = (self.timeline.running[slice], self.totals[slice]);
        let length = if running > self.room { time - self.timeline.cuts[slice] } else { 0.0 };
        [crowded + length, divided + length / f64::from(running)]
    }
}
