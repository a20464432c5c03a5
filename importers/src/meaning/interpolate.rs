//! The M side of a rule: a group's rows and time, spread over its neutral operators.

use super::cost::abstract_cost;
use super::group::Group;
use super::rules::Target;
use crate::LogRow;
use crate::names::slug;
use crate::native::{NativeRun, Volume, share_out};

/// A neutral operator of one run.
#[derive(Debug, Clone)]
pub(crate) struct Operator {
    pub target: Target,
    /// False if no rule knows it, so that it stands as an `invoke` of its own name.
    pub known: bool,
    /// The native operator whose rule made it.
    pub main: usize,
    /// The other native operators whose time it holds.
    pub merged: Vec<usize>,
    pub inputs: Vec<usize>,
    pub subqueries: Vec<usize>,
    /// The first input, and all later ones together.
    pub received: [Volume; 2],
    pub output: Volume,
    pub time_ms: f64,
}

impl Operator {
    /// `row` with this operator's kind, time and counts.
    pub fn fill(&self, row: LogRow) -> LogRow {
        let [first, later] = self.received;
        LogRow {
            kind: self.target.kind.clone(),
            variant: self.target.variant.clone(),
            end_ms: row.start_ms.map(|start_ms| start_ms + self.time_ms),
            duration_ms: self.time_ms,
            rows_in: first.rows,
            rows_in2: later.rows,
            rows_out: self.output.rows,
            bytes_in: first.bytes(),
            bytes_in2: later.bytes(),
            bytes_out: self.output.bytes(),
            ..row
        }
    }
}

pub(super) fn expand(run: &NativeRun, groups: &[Group]) -> Vec<Operator> {
    let mut operators: Vec<Operator> = Vec::with_capacity(groups.len());
    let mut last_of = vec![0; groups.len()];
    for (position, group) in groups.iter().enumerate().filter(|(_, group)| !group.absorbed) {
        let main = &run.operators[group.main];
        let known = !group.targets.is_empty() || group.filter.is_some();
        let mut targets = if known { group.targets.clone() } else { vec![Target::invoke(slug(&main.name))] };
        targets.extend(group.filter.iter().map(|(target, _)| target.clone()));

        let mut inputs: Vec<usize> = group.inputs.iter().map(|&input| last_of[input]).collect();
        let mut output = group.output;
        let entry = if targets[0].combines() { main } else { &run.operators[group.entry] };
        let mut received = match &entry.record {
            Some(_) if group.filter.is_some() && targets.len() > 1 => Default::default(),
            Some(record) => record.inputs,
            None => {
                let volumes: Vec<Volume> = inputs.iter().map(|&input| operators[input].output).collect();
                let received =
                    [volumes.first().copied().unwrap_or_default(), Volume::total(volumes.get(1..).unwrap_or(&[]))];
                output.rows = output.rows.or(Volume::total(&volumes).rows);
                output.width = output.width.or(received[0].width);
                received
            }
        };

        let (first, count) = (operators.len(), targets.len());
        let outputs = outputs(group, received[0], output, count);
        for (target, output) in targets.into_iter().zip(outputs) {
            let is_last = operators.len() + 1 == first + count;
            operators.push(Operator {
                target,
                known,
                main: group.main,
                merged: group.merged.clone(),
                inputs: std::mem::replace(&mut inputs, vec![operators.len()]),
                subqueries: group.subqueries.iter().filter(|_| is_last).map(|&input| last_of[input]).collect(),
                received: std::mem::replace(&mut received, [output, Volume::default()]),
                output,
                time_ms: 0.0,
            });
        }
        let costs: Vec<f64> = operators[first..].iter().map(cost).collect();
        for (operator, time_ms) in operators[first..].iter_mut().zip(share_out(group.time_ms, &costs)) {
            operator.time_ms = time_ms;
        }
        last_of[position] = operators.len() - 1;
    }
    operators
}

/// The outputs of a group's `count` operators: rows move in equal steps from what enters to what leaves.
fn outputs(group: &Group, input: Volume, output: Volume, count: usize) -> Vec<Volume> {
    let (steps, end) = match &group.filter {
        Some((_, filter)) => (count - 1, filter.rows_tested),
        None => (count, output.rows),
    };
    let start = input.rows.or(end);
    let between = |step: usize| {
        let rows = if step == steps { end } else { Some(start? - step as f64 * (start? - end?) / steps as f64) };
        rows.map(|rows| rows.max(0.0))
    };
    (1..count).map(|step| Volume { rows: between(step), width: output.width }).chain([output]).collect()
}

/// An unknown count is taken from the operator's other side, so that a gap does not zero its share.
fn cost(operator: &Operator) -> f64 {
    let [first, later] = operator.received.map(|volume| volume.rows);
    let Operator { target, output, .. } = operator;
    let rows_in = if target.is_endpoint() { first } else { first.or(output.rows) };
    let [rows_in, rows_in2, rows_out] = [rows_in, later, output.rows.or(first)].map(|rows| rows.unwrap_or(0.0));
    abstract_cost(&target.kind, target.variant.as_deref(), rows_in, rows_in2, rows_out)
}
