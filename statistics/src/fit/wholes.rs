//! What `process` and `startup` rows teach: whole-run costs, and each system's start-up.

use breakeven_engine::process::OperatorFile;
use breakeven_engine::{Error, Kind, Process, Result};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::curve::{Point, WholeTerms};
use super::sampling::{instance_number, stratified};
use super::series::{Coverage, Sample, Series, Target};
use crate::log::{Log, Name, Row};
use crate::normalize::{Effect, Normalized, Step, Tally};
use crate::summary::range;

/// The start-up times of each system, one for each instance.
pub(super) type Startups = IndexMap<Name, Vec<f64>>;

/// A system's `startup` rows; where it has none, what its `process` rows hold beyond their operators.
pub(super) fn startups(Normalized { log, instances, .. }: &Normalized) -> Startups {
    let (mut stated, mut gaps) = (Startups::new(), Startups::new());
    for members in instances.iter() {
        let rows = || members.iter().map(|&at| &log.rows[at as usize]);
        let mut own: IndexMap<Name, f64> = IndexMap::default();
        for row in rows().filter(|row| row.kind == Name::STARTUP && row.is_usable()) {
            *own.entry(row.system).or_default() += row.normalized_ms;
        }
        own.into_iter().for_each(|(system, time)| stated.entry(system).or_default().push(time));
        if let Some(whole) = rows().find(|row| row.kind == Name::PROCESS)
            && rows().any(Row::moves_rows)
            && rows().all(|row| row.system == whole.system && row.is_usable())
        {
            let parts: f64 = rows().filter(|row| row.moves_rows()).map(|row| row.normalized_ms).sum();
            gaps.entry(whole.system).or_default().push((whole.normalized_ms - parts).max(0.0));
        }
    }
    gaps.extend(stated);
    gaps
}

/// One series for each process and system with runs that were timed only as a whole.
pub(super) fn series(normalized: &Normalized, processes: &[Process], tally: &mut Tally) -> Result<Vec<Series>> {
    let log = &normalized.log;
    let operators = log.rows.iter().filter(|row| row.is_usable() && !processes.is_empty());
    let timed: FxHashSet<(Name, Name, Kind)> =
        operators.filter_map(|row| Some((row.system, row.process, row.kind.as_kind()?))).collect();
    let is_timed_in_detail = |row: &Row, process: &Process| {
        let system = log.names.text(row.system);
        let may_run = |operator: &&OperatorFile| {
            !operator.kind.is_control()
                && operator.systems.as_ref().is_none_or(|tied| tied.iter().any(|it| it == system))
        };
        let mut kinds = process.file().operators.iter().filter(may_run).map(|operator| operator.kind).peekable();
        kinds.peek().is_some() && kinds.all(|kind| timed.contains(&(row.system, row.process, kind)))
    };
    let mut placements: IndexMap<(Name, &str), (&Process, Vec<u32>)> = IndexMap::new();
    for members in normalized.instances.iter().filter(|it| !it.iter().any(|&at| log.rows[at as usize].moves_rows())) {
        for (at, row) in members.iter().map(|&at| (at, &log.rows[at as usize])) {
            if row.kind != Name::PROCESS || !row.is_usable() {
                continue;
            }
            match crate::process_named(processes, log.names.get(row.process)) {
                Some(process) if is_timed_in_detail(row, process) => {
                    let reason = "a whole-run timing is not needed, since every operator was timed on";
                    tally.count(Step::Fit, Effect::Dropped, reason, row.system, row);
                }
                Some(process) => {
                    placements.entry((row.system, process.name())).or_insert((process, Vec::new())).1.push(at)
                }
                None if row.process == Name::NONE => {
                    let reason =
                        "a whole-run timing needs one process file, or a `process` column to choose among several";
                    tally.count(Step::Fit, Effect::Dropped, reason, Name::NONE, row);
                }
                None => tally.count(
                    Step::Fit,
                    Effect::Dropped,
                    "a whole-run timing needs the process file of",
                    row.process,
                    row,
                ),
            }
        }
    }
    placements.into_iter().map(|((system, _), (process, members))| gather(log, system, process, &members)).collect()
}

fn gather(log: &Log, system: Name, process: &Process, members: &[u32]) -> Result<Series> {
    let row = |at: u32| &log.rows[at as usize];
    let mut columns = Vec::new();
    for (name, values) in &log.parameters {
        if let Some(&at) = members.iter().find(|&&at| Log::parameter(values, row(at)).is_some()) {
            let alike = process.parameters().keys().position(|known| known.eq_ignore_ascii_case(name));
            let position = process.parameter(name).or_else(|error| alike.ok_or(error));
            columns.push((position.map_err(|error| log.blame(row(at), error.at(format!("at.{name}"))))?, values));
        }
    }
    if columns.is_empty()
        && let Some(name) = process.parameters().keys().next()
    {
        let cause = format!("a whole-run timing needs the values of its parameters, in columns such as `at.{name}`");
        return Err(log.blame(row(members[0]), Error::invalid(cause)));
    }
    let usual = process.point(&IndexMap::new())?;
    let point = |at: u32| {
        let mut point = usual.clone();
        columns.iter().for_each(|&(position, values)| {
            point[position] = Log::parameter(values, row(at)).unwrap_or(point[position])
        });
        point
    };
    let mut measured: Vec<[f64; 2]> = point(members[0]).into_iter().map(|value| [value; 2]).collect();
    let mut strata = Vec::with_capacity(members.len());
    for &at in members {
        let point = point(at);
        for (known, &value) in measured.iter_mut().zip(&point) {
            *known = range([known[0], known[1], value]).unwrap_or(*known);
        }
        strata.push((at, 0, point.iter().sum()));
    }
    let sample = |at: u32| Sample {
        point: Point { at: point(at), time_ms: row(at).normalized_ms, weight: 1.0 },
        owner: None,
        instance: instance_number(row(at)),
    };
    Ok(Series {
        system,
        target: Target::Whole(process.name().to_owned()),
        terms: Box::new(WholeTerms::of(process)),
        samples: stratified(&strata).into_iter().map(sample).collect(),
        coverage: Coverage {
            runs: members.len() as u64,
            measured: process.parameters().keys().cloned().zip(measured).collect(),
        },
        own_coverage: IndexMap::new(),
    })
}
