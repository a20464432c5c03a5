//! Gathers operator and transfer rows into one series for each entry.

use breakeven_engine::Kind;
use breakeven_engine::model::Measure;
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::curve::{OperatorTerms, Point};
use super::sampling::{instance_number, stratified};
use super::series::{Coverage, Owner, Sample, Series, Target};
use crate::log::{BYTES, IN, IN2, Log, Name, OUT, Row};
use crate::normalize::{Effect, Step, Tally};
use crate::summary::{median, rounded};

const SIDES: [&str; 3] = ["in", "in2", "out"];
/// The operators of one entry that get a cost of their own. Some logs give every execution a new id.
const MOST_OWNERS: usize = 2000;

type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

pub(super) fn series(log: &Log, tally: &mut Tally) -> Vec<Series> {
    let mut entries: Map<[Name; 3], Vec<u32>> = Map::default();
    for (at, row) in log.rows.iter().enumerate().filter(|(_, row)| row.is_usable() && row.moves_rows()) {
        entries.entry([row.system, row.kind, row.variant]).or_default().push(at as u32);
    }
    let entries: Vec<_> = entries.into_iter().collect();
    let gathered: Vec<_> = entries.into_par_iter().map(|(key, members)| gather(log, key, &members)).collect();
    let mut all = Vec::new();
    for (series, left_out) in gathered {
        for row in left_out.into_iter().map(|at| &log.rows[at as usize]) {
            let reason = if row.is_estimated {
                "its row counts are interpolated, and the entry has measured ones"
            } else {
                "it lacks a row count that the entry's other rows have"
            };
            tally.count(Step::Fit, Effect::Dropped, reason, Name::NONE, row);
        }
        all.extend((!series.samples.is_empty()).then_some(series));
    }
    all
}

fn owner(row: &Row) -> Option<Owner> {
    (row.process != Name::NONE && row.operator != Name::NONE && row.kind != Name::TRANSFER)
        .then_some([row.process, row.operator])
}

/// The operators that ran most often.
fn usual_owners<'a>(rows: impl Iterator<Item = &'a Row>) -> FxHashSet<Owner> {
    let mut runs: Map<Owner, usize> = Map::default();
    rows.filter_map(owner).for_each(|owner| *runs.entry(owner).or_default() += 1);
    runs.sort_by(|_, one, _, other| other.cmp(one));
    runs.into_keys().take(MOST_OWNERS).collect()
}

/// The series, and the rows that it leaves out.
fn gather(log: &Log, [system, kind, variant]: [Name; 3], members: &[u32]) -> (Series, Vec<u32>) {
    let row = |at: u32| &log.rows[at as usize];
    let columns = Columns::of(members.iter().step_by(members.len().div_ceil(10_000)).map(|&at| row(at)).collect());
    let owners = usual_owners(members.iter().map(|&at| row(at)));
    let owner = |row: &Row| owner(row).filter(|owner| owners.contains(owner));
    let mut left_out = Vec::new();
    let mut extents: Map<Option<Owner>, Extents> = Map::default();
    let mut strata = Vec::with_capacity(members.len());
    for &at in members {
        let Some(sizes) = columns.sizes(row(at)) else {
            left_out.push(at);
            continue;
        };
        let group = extents.entry(owner(row(at)));
        strata.push((at, group.index() as u32, sizes.iter().sum()));
        group.or_default().add(row(at), &columns);
    }
    let sample = |at: u32| {
        let point = Point { at: columns.sizes(row(at))?.to_vec(), time_ms: row(at).normalized_ms, weight: 1.0 };
        Some(Sample { point, owner: owner(row(at)), instance: instance_number(row(at)) })
    };
    let series = Series {
        system,
        target: Target::Entry(log.names.entry_key(kind, variant)),
        terms: Box::new(OperatorTerms {
            kind: kind.as_kind(),
            is_nested_loop: log.names.text(variant) == "nested_loop",
        }),
        samples: stratified(&strata).into_iter().filter_map(sample).collect(),
        coverage: extents.values().fold(Extents::default(), Extents::joined).coverage(),
        own_coverage: extents.iter().filter_map(|(owner, extents)| Some(((*owner)?, extents.coverage()))).collect(),
    };
    (series, left_out)
}

/// Which sizes an entry's rows have.
struct Columns {
    is_used: [bool; 6],
    /// A side that an operator of this kind may simply not have, so that an empty count is no gap.
    may_lack: [bool; 3],
    usual_widths: [f64; 3],
    has_measured_rows: bool,
}

impl Columns {
    fn of(rows: Vec<&Row>) -> Self {
        let kind = rows[0].kind.as_kind();
        let is_endpoint = matches!(kind, Some(Kind::Invoke | Kind::Receive | Kind::Reply));
        let may_lack = [is_endpoint, !matches!(kind, Some(Kind::Join | Kind::SetOperation)), is_endpoint];
        let counts: [usize; 6] =
            std::array::from_fn(|size| rows.iter().filter(|row| !row.sizes[size].is_nan()).count());
        let most = counts.into_iter().max().unwrap_or(0);
        let is_used = std::array::from_fn(|size| {
            counts[size] > 0 && (2 * counts[size] > most || may_lack.get(size) == Some(&true))
        });
        let widths = |side: usize| {
            rows.iter().map(move |row| row.sizes[side + BYTES] / row.sizes[side]).filter(|it| it.is_finite())
        };
        let usual_widths = std::array::from_fn(|side| median(widths(side)).unwrap_or(f64::NAN));
        Self { is_used, may_lack, usual_widths, has_measured_rows: rows.iter().any(|row| !row.is_estimated) }
    }

    /// The row's sizes as the engine has them, unless one that the entry needs is unknown.
    fn sizes(&self, row: &Row) -> Option<[f64; Measure::ALL.len()]> {
        let mut sizes = [0.0; Measure::ALL.len()];
        let has_no_count = row.sizes.iter().all(|size| size.is_nan());
        if (row.is_estimated && self.has_measured_rows) || (has_no_count && self.is_used.contains(&true)) {
            return None;
        }
        for side in [IN, IN2, OUT] {
            let (rows, bytes) = (row.sizes[side], row.sizes[side + BYTES]);
            if self.may_lack[side] && rows.is_nan() && bytes.is_nan() {
                continue;
            }
            let width = self.usual_widths[side];
            for (size, value, from_width) in [(side, rows, bytes / width), (side + BYTES, bytes, rows * width)] {
                if self.is_used[size] {
                    let is_empty = rows == 0.0 || bytes == 0.0;
                    sizes[size] =
                        [value, from_width].into_iter().find(|it| it.is_finite()).or(is_empty.then_some(0.0))?;
                }
            }
        }
        Some(sizes)
    }
}

/// The least and most rows, then widths, on each side.
#[derive(Clone, Copy, Default)]
struct Extents {
    runs: u64,
    ranges: [Option<[f64; 2]>; 6],
}

impl Extents {
    fn add(&mut self, row: &Row, columns: &Columns) {
        let range = |at: usize| {
            let value = if at < BYTES { row.sizes[at] } else { row.sizes[at] / row.sizes[at - BYTES] };
            (value.is_finite() && columns.is_used[at % BYTES]).then_some([value; 2])
        };
        *self = self.joined(&Self { runs: 1, ranges: std::array::from_fn(range) });
    }

    fn joined(self, other: &Self) -> Self {
        let range = |at: usize| match (self.ranges[at], other.ranges[at]) {
            (Some(a), Some(b)) => Some([a[0].min(b[0]), a[1].max(b[1])]),
            (a, b) => a.or(b),
        };
        Self { runs: self.runs + other.runs, ranges: std::array::from_fn(range) }
    }

    fn coverage(&self) -> Coverage {
        let named = self.ranges.iter().enumerate().filter_map(|(at, range)| {
            let range = range.filter(|[_, most]| *most > 0.0)?;
            Some(match at.checked_sub(BYTES) {
                None => (SIDES[at].to_owned(), range),
                Some(side) => (format!("{}_width", SIDES[side]), range.map(|width| rounded(width, 6))),
            })
        });
        Coverage { runs: self.runs, measured: named.collect() }
    }
}
