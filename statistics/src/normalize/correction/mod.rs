//! Deletes row counts that contradict their neighbours, and interpolates what is missing.

mod flow;

use breakeven_engine::Process;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::flow::{Habits, MOST_ROWS, Operator, operator};
use super::{Effect, Step, Tally};
use crate::log::{BYTES, IN, IN2, Instances, Log, Name, OUT, Row, known};

/// Engines round the counts that they average over loops or threads.
fn agree(a: f64, b: f64) -> bool {
    (a - b).abs() <= 0.5 + 0.01 * a.max(b)
}

pub(super) fn correct(log: &mut Log, instances: &Instances, processes: &[Process], tally: &mut Tally) {
    let habits = flow::learn(log, instances, processes);
    let comparable: Vec<&[u32]> = instances.iter().filter(|members| (2..=MOST_ROWS).contains(&members.len())).collect();
    let doubtful = comparable.into_par_iter().map_init(Vec::new, |steps, members| {
        link(&log.rows, members, &habits, steps);
        (!is_sound(&log.rows, steps)).then_some(members)
    });
    let mut steps = Vec::new();
    for members in doubtful.flatten_iter().collect::<Vec<_>>() {
        link(&log.rows, members, &habits, &mut steps);
        follow_other_plan(&log.rows, &mut steps);
        if !is_sound(&log.rows, &steps) {
            mend(&mut log.rows, &steps, tally);
        }
    }
}

/// One row of an instance, with the positions of those that feed it.
struct Link<'a> {
    row: usize,
    operator: Operator,
    habits: &'a Habits,
    inputs: [Option<usize>; 2],
}

fn link<'a>(rows: &[Row], members: &[u32], habits: &'a FxHashMap<Operator, Habits>, steps: &mut Vec<Link<'a>>) {
    static NO_HABITS: Habits = Habits { inputs: [None; 2], keeps_rows: false, widths: [None; 3] };
    steps.clear();
    for row in members.iter().map(|&at| at as usize).filter(|&at| rows[at].moves_rows() && !rows[at].failed) {
        let operator = operator(&rows[row]);
        steps.push(Link { row, operator, habits: habits.get(&operator).unwrap_or(&NO_HABITS), inputs: [None; 2] });
    }
    for at in 0..steps.len() {
        // An operator that ran several times, in a loop or in partitions, has no one count to compare.
        let only = |operator: Operator| {
            let mut found = (0..steps.len()).filter(|&other| steps[other].operator == operator);
            found.next().filter(|_| found.next().is_none())
        };
        let row = &rows[steps[at].row];
        if only(steps[at].operator).is_some() && (row.kind != Name::TRANSFER || row.operator != Name::NONE) {
            steps[at].inputs = steps[at].habits.inputs.map(|input| only(input?).filter(|&from| from != at));
        }
    }
}

fn fits(rows: &[Row], producer: &Link, reader: &Link, side: usize) -> bool {
    agree(rows[producer.row].sizes[OUT], rows[reader.row].sizes[side])
}

fn is_sound(rows: &[Row], steps: &[Link]) -> bool {
    steps.iter().all(|step| {
        [IN, IN2].into_iter().all(|side| step.inputs[side].is_none_or(|from| fits(rows, &steps[from], step, side)))
    })
}

/// An engine may swap a join's sides, reorder operators or add one in any run. So an input that matches an output
/// which nothing else accounts for is taken to read that one, and is no contradiction.
fn follow_other_plan(rows: &[Row], steps: &mut [Link]) {
    for (at, side) in (0..steps.len()).flat_map(|at| [(at, IN), (at, IN2)]) {
        let Some(usual) = steps[at].inputs[side].filter(|&from| !fits(rows, &steps[from], &steps[at], side)) else {
            continue;
        };
        let is_transfer = |step: &Link| rows[step.row].kind == Name::TRANSFER;
        let reads = |reader: &Link, from: usize| {
            !is_transfer(reader)
                && [IN, IN2]
                    .into_iter()
                    .any(|side| reader.inputs[side] == Some(from) && fits(rows, &steps[from], reader, side))
        };
        // Without ids, even which operator is which is a guess.
        let is_unsure = is_transfer(&steps[at]) || rows[steps[at].row].operator == Name::NONE;
        let is_free = |from: usize| is_unsure || !steps.iter().any(|reader| reads(reader, from));
        let found = (0..at)
            .rev()
            .find(|&from| !is_transfer(&steps[from]) && fits(rows, &steps[from], &steps[at], side) && is_free(from));
        if let Some(found) = found {
            let other = if side == IN { IN2 } else { IN };
            if steps[at].inputs[other] == Some(found) && !fits(rows, &steps[found], &steps[at], other) {
                steps[at].inputs[other] = Some(usual);
            }
            steps[at].inputs[side] = Some(found);
        }
    }
}

/// A count's place: three for each step, in the order in, in2, out.
fn slot(step: usize, side: usize) -> usize {
    3 * step + side
}

fn mend(rows: &mut [Row], steps: &[Link], tally: &mut Tally) {
    let streams = streams(rows, steps);
    let settled: Vec<Option<f64>> = (0..streams.len()).map(|stream| vote(rows, steps, &streams, stream)).collect();
    for (at, step) in steps.iter().enumerate() {
        let mut reason = None;
        for side in [IN, IN2, OUT] {
            let stream = streams[slot(at, side)];
            let row = &mut rows[step.row];
            let is_shared = streams.iter().filter(|&&other| other == stream).count() > 1;
            if !is_shared || settled[stream].is_some_and(|count| agree(count, row.sizes[side])) {
                continue;
            }
            let count = settled[stream].or_else(|| interpolate(stream, &streams, &settled));
            reason = reason.or(match (known(row.sizes[side]), settled[stream], count) {
                (Some(_), Some(_), _) => Some("a row count contradicted its neighbours, and took theirs"),
                (Some(_), None, Some(_)) => Some("two row counts contradicted each other, and were interpolated anew"),
                (Some(_), None, None) => Some("two row counts contradicted each other, and were deleted"),
                (None, Some(_), _) => Some("a missing row count was taken from a neighbour"),
                (None, None, Some(_)) => Some("a missing row count was interpolated"),
                (None, None, None) => None,
            });
            row.is_estimated |= settled[stream].is_none() && count.is_some();
            row.sizes[side] = count.unwrap_or(f64::NAN);
            if let Some(width) = step.habits.widths[side].filter(|_| !row.sizes[side + BYTES].is_nan()) {
                row.sizes[side + BYTES] = width * row.sizes[side];
            }
        }
        if let Some(reason) = reason {
            tally.count(Step::Correction, Effect::Changed, reason, Name::NONE, &rows[step.row]);
        }
    }
}

/// For each slot, a number that it shares with the slots which count the same rows.
fn streams(rows: &[Row], steps: &[Link]) -> Vec<usize> {
    let mut streams: Vec<usize> = (0..slot(steps.len(), 0)).collect();
    let mut unite = |a: usize, b: usize| {
        let (kept, gone) = (streams[a], streams[b]);
        streams.iter_mut().filter(|stream| **stream == gone).for_each(|stream| *stream = kept);
    };
    for (at, step) in steps.iter().enumerate() {
        for side in [IN, IN2] {
            step.inputs[side].into_iter().for_each(|from| unite(slot(from, OUT), slot(at, side)));
        }
        // An operator that usually keeps its rows is one more witness, unless its reader confirms that it did not.
        let [rows_in, _, rows_out, ..] = rows[step.row].sizes;
        let confirms = |reader: &Link| reader.inputs[IN] == Some(at) && agree(rows[reader.row].sizes[IN], rows_out);
        let fed_as_logged = step.inputs[IN].is_none_or(|from| agree(rows[steps[from].row].sizes[OUT], rows_in));
        if step.habits.keeps_rows && (agree(rows_in, rows_out) || !(fed_as_logged && steps.iter().any(confirms))) {
            unite(slot(at, IN), slot(at, OUT));
        }
    }
    streams
}

/// The count that most of a stream's slots give. One that fits its own bytes wins a tie.
fn vote(rows: &[Row], steps: &[Link], streams: &[usize], stream: usize) -> Option<f64> {
    let witness = |slot: usize| {
        let (step, side) = (&steps[slot / 3], slot % 3);
        let sizes = rows[step.row].sizes;
        let fits_bytes = step.habits.widths[side].is_some_and(|width| agree(sizes[side + BYTES] / width, sizes[side]));
        Some((known(sizes[side])?, 10 + usize::from(fits_bytes)))
    };
    let witnesses: Vec<(f64, usize)> =
        (0..streams.len()).filter(|&slot| streams[slot] == stream).filter_map(witness).collect();
    let support =
        |count: f64| witnesses.iter().filter(|other| agree(other.0, count)).map(|other| other.1).sum::<usize>();
    let best = witnesses.iter().map(|witness| witness.0).max_by_key(|&count| support(count))?;
    witnesses.iter().all(|other| agree(other.0, best) || support(other.0) < support(best)).then_some(best)
}

/// Equal steps between the nearest known counts before and after the stream.
fn interpolate(stream: usize, streams: &[usize], settled: &[Option<f64>]) -> Option<f64> {
    let nearest = |near: usize, far: usize| {
        let mut current = stream;
        (1..=streams.len() / 3).find_map(|distance| {
            let crossing = streams.chunks(3).find(|sides| sides[near] == current && sides[far] != current)?;
            current = crossing[far];
            Some((settled[current]?, distance as f64))
        })
    };
    let ((before, behind), (after, ahead)) = (nearest(OUT, IN)?, nearest(IN, OUT)?);
    Some(before - behind * (before - after) / (behind + ahead))
}
