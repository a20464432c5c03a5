//! The Meaning step for a run log whose `kind` column holds an engine's own names.

use super::{Operator, Rules, translate};
use crate::native::{NativeOperator, NativeRun, Record, Volume};
use crate::{Engine, LogRow};

/// A row in neutral terms, and where it came from.
#[derive(Debug, Clone, PartialEq)]
pub struct Translated {
    /// The new row.
    pub row: LogRow,
    /// Positions of the rows whose time it holds. The one whose rule made it comes last.
    pub from: Vec<usize>,
}

impl Rules {
    /// Translates the rows of one instance, which are in the order in which they ran.
    ///
    /// A log has no plan, so an operator's input is taken to be the row before it, if that ran on the same system.
    /// Rows that are neutral already, and names that no rule knows, come back unchanged.
    pub fn translate(&self, rows: &[LogRow]) -> Vec<Translated> {
        let stands_alone = |row: &LogRow| matches!(row.kind.as_str(), "process" | "startup" | "transfer");
        let mut translated = Vec::with_capacity(rows.len());
        let mut offset = 0;
        for chain in
            rows.chunk_by(|a, b| a.system == b.system && a.status == b.status && !stands_alone(a) && !stands_alone(b))
        {
            let run = NativeRun { operators: chain.iter().enumerate().map(native).collect(), ..Default::default() };
            let operators = translate(&run, self, Engine::named_in(&chain[0].system));
            for group in operators.chunk_by(|a, b| a.main == b.main) {
                let mut from: Vec<usize> = group[0].merged.iter().map(|member| offset + member).collect();
                from.sort_unstable();
                from.push(offset + group[0].main);
                translated.extend(rows_of(group, chain).into_iter().map(|row| Translated { row, from: from.clone() }));
            }
            offset += chain.len();
        }
        translated
    }
}

fn native((position, row): (usize, &LogRow)) -> NativeOperator {
    let inputs = [Volume::from_bytes(row.rows_in, row.bytes_in), Volume::from_bytes(row.rows_in2, row.bytes_in2)];
    NativeOperator {
        name: row.kind.clone(),
        inputs: position.checked_sub(1).into_iter().collect(),
        time_ms: row.duration_ms,
        output: Volume::from_bytes(row.rows_out, row.bytes_out),
        record: Some(Record { inputs, ..Default::default() }),
        ..Default::default()
    }
}

fn rows_of(group: &[Operator], chain: &[LogRow]) -> Vec<LogRow> {
    let first = &group[0];
    let main = &chain[first.main];
    if let [only] = group
        && (!only.known || only.target.kind == main.kind && only.target.variant.is_none() && only.merged.is_empty())
    {
        return vec![LogRow { duration_ms: only.time_ms, ..main.clone() }];
    }
    let members = first.merged.iter().map(|&member| &chain[member]).chain([main]);
    let mut start_ms = members.filter_map(|row| row.start_ms).reduce(f64::min);
    let rows = group.iter().enumerate().map(|(step, operator)| {
        let mut row = operator.fill(LogRow { start_ms, ..main.clone() });
        start_ms = row.end_ms;
        if step == 0 {
            row.variant = row.variant.or_else(|| main.variant.clone());
        } else {
            row.operator = row.operator.map(|id| format!("{id}_{}", step + 1));
        }
        row
    });
    rows.collect()
}
