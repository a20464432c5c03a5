//! Learns `max_share` where the log gives none: the share under which an operator's sizes best explain its times.

use indexmap::IndexMap;
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::timeline::{machine, span};
use super::{Timelines, lost_times};
use crate::log::{IN, IN2, Log, Name, Names, OUT, Row, known};
use crate::normalize::Slowdown;
use crate::summary::rounded;

const ROWS_PER_OPERATOR: usize = 400;
const STEPS_PER_HALVING: f64 = 6.0;
const MOST_PARAMETERS: usize = 16;
const MOST_STEPS: usize = 40;
/// The gains in log-likelihood that show a slowdown at all, and that one kind of work differs from its system.
const EVIDENCE_OF_SLOWDOWN: f64 = 3.0;
const EVIDENCE_OF_DIFFERENCE: f64 = 12.0;
/// The gain asked for each row that a share changes. In a long log, any faint coincidence would pass the totals above.
const EVIDENCE_PER_ROW: f64 = 0.1;

/// By system, and by system, kind and variant where those differ.
#[derive(Debug, Default)]
pub(super) struct Shares(IndexMap<[Name; 3], f64, FxBuildHasher>);

impl Shares {
    pub fn of(&self, row: &Row) -> f64 {
        let own = self.0.get(&[row.system, row.kind, row.variant]);
        own.or_else(|| self.0.get(&[row.system, Name::NONE, Name::NONE])).copied().unwrap_or(0.0)
    }

    pub fn slowdowns(&self, names: &Names, timelines: &Timelines) -> Vec<Slowdown> {
        let slowdown = |(&[system, kind, variant], &share): (&[Name; 3], &f64)| Slowdown {
            system: names.text(system).to_owned(),
            entry: (kind != Name::NONE).then(|| names.entry_key(kind, variant)),
            most_instances: (timelines.iter().filter(|(machine, _)| machine.0 == system))
                .fold(1, |most, (_, timeline)| most.max(timeline.most_instances)),
            max_share: rounded(share, 3),
        };
        self.0.iter().map(slowdown).collect()
    }
}

pub(super) fn shares(log: &Log, timelines: &Timelines) -> Shares {
    let rows = &log.rows;
    let Some(most_instances) = timelines.values().map(|timeline| timeline.most_instances).max() else {
        return Shares::default();
    };
    let halvings = f64::from(most_instances).log2();
    let steps = ((halvings * STEPS_PER_HALVING).ceil() as usize).min(MOST_STEPS);
    let shares = (0..steps).rev().map(|step| 0.5f64.powf(halvings * step as f64 / steps as f64));
    let candidates: Vec<f64> = std::iter::once(0.0).chain(shares).collect();

    let operators = sample(rows, timelines);
    let mut lost: FxHashMap<usize, Vec<f64>> = FxHashMap::default();
    let mut sampled: Vec<u32> = operators.values().flatten().copied().collect();
    sampled.sort_unstable();
    let mut questions = sampled.iter().flat_map(|&at| candidates[1..].iter().map(move |&share| (at, share)));
    lost_times(rows, timelines, &mut questions, &mut |at, share, time| {
        let step = candidates.partition_point(|&candidate| candidate < share);
        lost.entry(at).or_insert_with(|| vec![0.0; candidates.len()])[step] = time;
    });
    let misfits: Vec<Vec<f64>> =
        (0..operators.len()).into_par_iter().map(|at| misfit(log, &operators[at], &lost, candidates.len())).collect();

    let mut totals: IndexMap<[Name; 3], Vec<f64>, FxBuildHasher> = IndexMap::default();
    for (&[system, kind, variant, ..], misfit) in operators.keys().zip(&misfits) {
        for key in [[system, Name::NONE, Name::NONE], [system, kind, variant]] {
            let total = totals.entry(key).or_insert_with(|| vec![0.0; candidates.len()]);
            total.iter_mut().zip(misfit).for_each(|(sum, part)| *sum += part);
        }
    }
    let best_unless = |total: &[f64], usual: usize, evidence: f64| {
        let best = (0..total.len()).min_by(|&a, &b| total[a].total_cmp(&total[b])).unwrap_or(usual);
        if total[usual] - total[best] > evidence { best } else { usual }
    };
    let learned = totals.iter().filter_map(|(&key, total)| {
        let of_system = best_unless(&totals[&[key[0], Name::NONE, Name::NONE]], 0, EVIDENCE_OF_SLOWDOWN);
        let own = best_unless(total, of_system, EVIDENCE_OF_DIFFERENCE);
        (key[1] == Name::NONE || own != of_system).then_some((key, candidates[own]))
    });
    Shares(learned.collect())
}

/// For each operator on a system where instances overlap, a random choice of its rows without a share.
fn sample(rows: &[Row], timelines: &Timelines) -> IndexMap<[Name; 6], Vec<u32>, FxBuildHasher> {
    let crowded: rustc_hash::FxHashSet<Name> = timelines.keys().map(|machine| machine.0).collect();
    let mut operators: IndexMap<[Name; 6], (usize, Vec<u32>), FxBuildHasher> = IndexMap::default();
    let mut dice = fastrand::Rng::with_seed(0);
    for (at, row) in rows.iter().enumerate() {
        if row.max_share.is_nan() && row.normalized_ms > 0.0 && crowded.contains(&machine(row).0) && span(row).is_some()
        {
            let [process, operator] =
                if row.kind == Name::TRANSFER { [Name::NONE; 2] } else { [row.process, row.operator] };
            let key = [row.system, row.kind, row.variant, process, operator, row.host];
            let (seen, kept) = operators.entry(key).or_default();
            *seen += 1;
            if kept.len() < ROWS_PER_OPERATOR {
                kept.push(at as u32);
            } else if let Some(slot) = kept.get_mut(dice.usize(..*seen)) {
                *slot = at as u32;
            }
        }
    }
    operators.into_iter().map(|(key, (_, kept))| (key, kept)).collect()
}

/// For each candidate share, the negative log-likelihood of one operator's times about a smooth curve of its sizes.
fn misfit(log: &Log, members: &[u32], lost: &FxHashMap<usize, Vec<f64>>, candidates: usize) -> Vec<f64> {
    let row = |member: usize| &log.rows[members[member] as usize];
    let lost: Vec<Option<&Vec<f64>>> = members.iter().map(|&at| lost.get(&(at as usize))).collect();
    if lost.iter().all(Option::is_none) {
        return vec![0.0; candidates];
    }
    // The sizes of a whole run are its parameters.
    let parameters: Vec<&Vec<f64>> = log.parameters.values().filter(|_| row(0).kind == Name::PROCESS).collect();
    let size = |member: usize, which: usize| match which.checked_sub(3) {
        None => known(row(member).sizes[[IN, IN2, OUT][which]]),
        Some(parameter) => Log::parameter(parameters[parameter], row(member)),
    };
    let curve =
        DMatrix::from_fn(members.len(), 1 + 2 * (3 + parameters.len().min(MOST_PARAMETERS)), |member, column| {
            let power = |column: usize| {
                size(member, column / 2).map_or(0.0, |size| size.abs().ln_1p()).powi(1 + column as i32 % 2)
            };
            column.checked_sub(1).map_or(1.0, power)
        });
    let curve = curve.svd(true, false);
    let rank = curve.rank(1e-9 * curve.singular_values.max());
    let Some(basis) = curve.u.as_ref().map(|vectors| vectors.columns(0, rank)) else { return vec![0.0; candidates] };
    let misfit = |step: usize| {
        let lost_ms = |member: usize| lost[member].map_or(0.0, |times| times[step]);
        let times =
            DVector::from_fn(members.len(), |member, _| (row(member).normalized_ms - lost_ms(member)).max(1e-9).ln());
        let residuals = &times - basis * basis.tr_mul(&times);
        // Absolute deviations, so that a few outliers do not decide. No clock is steadier than the floor.
        let changed = (0..members.len()).filter(|&member| lost_ms(member) > 0.0).count();
        (members.len() - rank) as f64 * (residuals.abs().mean() + 0.005).ln() + EVIDENCE_PER_ROW * changed as f64
    };
    (0..candidates).map(misfit).collect()
}
