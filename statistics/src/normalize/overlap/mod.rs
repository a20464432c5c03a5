//! Removes the time that instances cost one another by running at once.

mod learn;
mod timeline;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::timeline::{Machine, Timeline, machine, span};
use super::{Effect, Slowdown, Step, Tally};
use crate::log::{Instances, Log, Name, Row, known};

type Timelines = FxHashMap<Machine, Timeline>;

pub(super) fn remove(log: &mut Log, instances: &Instances, tally: &mut Tally) -> Vec<Slowdown> {
    let timelines = timeline::timelines(&log.rows, instances);
    let shares = learn::shares(log, &timelines);
    let share = |row: &Row| known(row.max_share).unwrap_or_else(|| shares.of(row));
    let rows = &log.rows;
    let usable = (0..rows.len() as u32).filter(|&at| rows[at as usize].is_usable());
    let mut lost = vec![0.0; rows.len()];
    lost_times(rows, &timelines, &mut usable.map(|at| (at, share(&rows[at as usize]))), &mut |at, _, time| {
        lost[at] = time
    });

    // A whole instance loses what its operators lose, and between them what its own share gives.
    let wholes: Vec<(usize, &[u32])> =
        instances.iter().filter_map(|members| Some((whole_row(rows, members)?, members))).collect();
    let mut parts = wholes.iter().flat_map(|&(whole, members)| {
        let max_share = share(&rows[whole]);
        members
            .iter()
            .filter(move |&&at| machine(&rows[at as usize]) == machine(&rows[whole]))
            .map(move |&at| (at, max_share))
    });
    let mut lost_at_whole_share = vec![0.0; if wholes.is_empty() { 0 } else { rows.len() }];
    lost_times(rows, &timelines, &mut parts, &mut |at, _, time| lost_at_whole_share[at] = time);
    for (whole, members) in wholes {
        let parts = || members.iter().map(|&at| at as usize).filter(|&at| at != whole && rows[at].is_usable());
        let wait_ms = |at: usize| known(rows[at].wait_ms).filter(|_| rows[whole].wait_ms.is_nan()).unwrap_or(0.0);
        let more: f64 = parts().map(|at| lost[at] - lost_at_whole_share[at] + wait_ms(at)).sum();
        // Parts that ran side by side cannot together lose more than the whole lasted.
        let side_by_side = (parts().map(|at| rows[at].duration_ms).sum::<f64>() / rows[whole].duration_ms).max(1.0);
        lost[whole] = (lost[whole] + more / side_by_side).max(0.0).min(rows[whole].normalized_ms);
    }

    for (row, lost) in log.rows.iter_mut().zip(lost).filter(|(row, lost)| *lost > 1e-9 * row.duration_ms) {
        row.normalized_ms = (row.normalized_ms - lost).max(0.0);
        tally.count(Step::Overlap, Effect::Changed, "other instances slowed it, on", row.system, row);
    }
    shares.slowdowns(&log.names, &timelines)
}

/// The instance's `process` row, if it has operator rows too.
fn whole_row(rows: &[Row], members: &[u32]) -> Option<usize> {
    let mut wholes = members.iter().map(|&at| at as usize).filter(|&at| rows[at].kind == Name::PROCESS);
    wholes.next().filter(|&at| members.len() > 1 && rows[at].is_usable() && wholes.next().is_none())
}

/// Tells `receive` each row that loses time at the share given with it, that share, and the time.
fn lost_times(
    rows: &[Row],
    timelines: &Timelines,
    questions: &mut dyn Iterator<Item = (u32, f64)>,
    receive: &mut dyn FnMut(usize, f64, f64),
) {
    if timelines.is_empty() {
        return;
    }
    let mut alike: IndexMap<(Machine, u32), Vec<(u32, f64)>, FxBuildHasher> = IndexMap::default();
    for (at, max_share) in questions {
        let machine = machine(&rows[at as usize]);
        if let Some(timeline) = timelines.get(&machine).filter(|it| it.room(max_share) < it.most_instances) {
            alike.entry((machine, timeline.room(max_share))).or_default().push((at, max_share));
        }
    }
    for ((machine, room), questions) in alike {
        let crowding = timelines[&machine].crowding(room);
        let lost =
            |&(at, max_share): &(u32, f64)| span(&rows[at as usize]).map_or(0.0, |it| crowding.lost_ms(it, max_share));
        let times: Vec<f64> = questions.par_iter().with_min_len(4096).map(lost).collect();
        for (&(at, max_share), time) in questions.iter().zip(times).filter(|(_, time)| *time > 0.0) {
            receive(at as usize, max_share, time);
        }
    }
}
