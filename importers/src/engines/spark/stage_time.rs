//! An execution's elapsed time, divided among its stages.
//!
//! The plan's own timers cannot do this: whole-stage-codegen durations overlap, and all are sums over tasks.

use super::application::Execution;
use crate::native::share_out;

/// One time per stage, in the order of their ids. Together they are the execution's, less what failures cost.
pub(super) fn divide(execution: &Execution, end: u64) -> Vec<f64> {
    let stages = execution.stages.len();
    let tasks = execution.stages.values().map(|stage| &stage.tasks).chain([&execution.wasted]).enumerate();
    let mut edges: Vec<(u64, i64, usize)> = Vec::new();
    for (stage, intervals) in tasks {
        edges.extend(intervals.iter().flat_map(|&(start, end)| [(start, 1, stage), (end, -1, stage)]));
    }
    edges.sort_unstable_by_key(|&(time, change, _)| (time, -change));

    // Tasks that run at once share the clock evenly. `per_task` is what one task would have been given so far.
    let mut times = vec![0.0; stages];
    let (mut running, mut wasting, mut previous) = (0, 0, 0);
    let (mut per_task, mut lost_ms) = (0.0, 0.0);
    for (time, change, stage) in edges {
        let slice_ms = (time - previous) as f64;
        if running > 0 {
            per_task += slice_ms / running as f64;
        } else if wasting > 0 {
            lost_ms += slice_ms;
        }
        if stage == stages {
            wasting += change;
        } else {
            running += change;
            times[stage] -= change as f64 * per_task;
        }
        previous = time;
    }
    let times: Vec<f64> = times.into_iter().map(|time: f64| time.max(0.0)).collect();
    // Scheduling and code generation between stages are part of running them.
    let elapsed_ms = (end.saturating_sub(execution.start) as f64 - lost_ms).max(0.0);
    share_out(elapsed_ms, &times).collect()
}
