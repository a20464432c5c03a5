//! The N side of a rule: which native operators count as one.

use super::cost::abstract_cost;
use super::rules::{Rule, Rules, Target};
use crate::Engine;
use crate::native::{Filter, NativeOperator, NativeRun, Volume, share_out};

/// Native operators with one time between them, and the neutral operators that they stand for.
pub(super) struct Group {
    /// The operator whose rule formed the group.
    pub main: usize,
    /// The other members.
    pub merged: Vec<usize>,
    /// The member that the group's input enters.
    pub entry: usize,
    /// Empty if no rule knows the main operator.
    pub targets: Vec<Target>,
    /// What the main operator's own predicate becomes.
    pub filter: Option<(Target, Filter)>,
    pub inputs: Vec<usize>,
    pub subqueries: Vec<usize>,
    pub time_ms: f64,
    pub output: Volume,
    /// Now part of a later group.
    pub absorbed: bool,
    readers: usize,
}

pub(super) fn form(run: &NativeRun, rules: &Rules, engine: Option<Engine>) -> Vec<Group> {
    let found: Vec<_> = run.operators.iter().map(|operator| rules.find(&operator.name, engine)).collect();
    let times = own_times(run, &found);
    let mut readers = vec![0; run.operators.len()];
    for &input in run.operators.iter().flat_map(|operator| operator.inputs.iter().chain(&operator.subqueries)) {
        readers[input] += 1;
    }

    let mut groups: Vec<Group> = Vec::new();
    let mut group_of: Vec<usize> = Vec::with_capacity(run.operators.len());
    for (position, (operator, &rule)) in run.operators.iter().zip(&found).enumerate() {
        let mut group = Group {
            main: position,
            merged: Vec::new(),
            entry: position,
            targets: rule.map(|rule| rule.into.clone()).unwrap_or_default(),
            filter: rule.and_then(|rule| rule.if_filtered.clone().zip(filter_of(operator, rule))),
            inputs: operator.inputs.iter().map(|&input| group_of[input]).collect(),
            subqueries: operator.subqueries.iter().map(|&input| group_of[input]).collect(),
            time_ms: times[position],
            output: operator.output,
            absorbed: false,
            readers: readers[position],
        };
        if let Some(rule) = rule {
            absorb(&mut group, &mut groups, run, rule);
            if passes_rows_on(&group, operator) {
                // A group can only read what comes before it.
                if group.subqueries.iter().all(|&subquery| subquery < group.inputs[0]) {
                    group_of.push(group.inputs[0]);
                    fold(&mut groups[group.inputs[0]], group, operator);
                    continue;
                }
                group.targets = vec![Target::plain("projection")];
            }
        }
        group_of.push(groups.len());
        groups.push(group);
    }
    groups
}

/// A log has no column for a scan's predicate, but shows it as more rows in than out.
fn filter_of(operator: &NativeOperator, rule: &Rule) -> Option<Filter> {
    let Some(record) = &operator.record else { return operator.filter };
    let rows_tested = record.inputs[0].rows;
    (rule.into.last()?.is_endpoint() && rows_tested? > operator.output.rows?).then_some(Filter { rows_tested })
}

fn passes_rows_on(group: &Group, operator: &NativeOperator) -> bool {
    let combines_one_input = operator.record.is_none() && group.targets.first().is_some_and(Target::combines);
    group.inputs.len() == 1 && group.filter.is_none() && (group.targets.is_empty() || combines_one_input)
}

/// Adds `group`'s time to the group that feeds it.
fn fold(into: &mut Group, group: Group, operator: &NativeOperator) {
    into.time_ms += group.time_ms;
    into.merged.push(group.main);
    into.merged.extend(group.merged);
    into.subqueries.extend(group.subqueries);
    // What one of several readers does to the rows says nothing about the shared output.
    if into.readers == 1 && !operator.never_ran {
        into.output.rows = group.output.rows.or(into.output.rows);
    }
    into.output.width = into.output.width.or(group.output.width);
    into.readers = into.readers + group.readers - 1;
}

/// Takes in the inputs that the rule names, then theirs, as long as nothing else reads them.
fn absorb(group: &mut Group, groups: &mut [Group], run: &NativeRun, rule: &Rule) {
    let mut pending: Vec<usize> = group.inputs.drain(..).rev().collect();
    while let Some(position) = pending.pop() {
        let input = &mut groups[position];
        if input.readers > 1 || input.filter.is_some() || !rule.absorbs(&run.operators[input.main].name) {
            group.inputs.push(position);
            continue;
        }
        input.absorbed = true;
        group.time_ms += input.time_ms;
        group.entry = input.entry;
        // The longer list takes in the shorter, or a long chain would be copied once per link.
        if input.merged.len() > group.merged.len() {
            std::mem::swap(&mut input.merged, &mut group.merged);
        }
        group.merged.append(&mut input.merged);
        group.merged.push(input.main);
        group.subqueries.append(&mut input.subqueries);
        pending.extend(input.inputs.iter().rev());
    }
}

/// Each operator's time, with its share by abstract cost of a stage that was timed as a whole.
fn own_times(run: &NativeRun, rules: &[Option<&Rule>]) -> Vec<f64> {
    let mut times: Vec<f64> = run.operators.iter().map(|operator| operator.time_ms).collect();
    if run.stage_times_ms.is_empty() {
        return times;
    }
    let mut rows: Vec<f64> = Vec::with_capacity(times.len());
    let mut stages = vec![(Vec::new(), Vec::new()); run.stage_times_ms.len()];
    for (position, (operator, rule)) in run.operators.iter().zip(rules).enumerate() {
        let first = operator.inputs.first().map_or(0.0, |&input| rows[input]);
        let later = operator.inputs.iter().skip(1).map(|&input| rows[input]).sum();
        let rows_out = operator.output.rows.unwrap_or(first + later);
        rows.push(rows_out);
        let cost = |target: &Target| abstract_cost(&target.kind, target.variant.as_deref(), first, later, rows_out);
        if let Some(stage) = operator.stage {
            stages[stage].0.push(position);
            stages[stage].1.push(rule.map_or(first + rows_out, |rule| rule.into.iter().map(cost).sum()));
        }
    }
    for ((members, costs), &stage_ms) in stages.iter().zip(&run.stage_times_ms) {
        for (&member, share) in members.iter().zip(share_out(stage_ms, costs)) {
            times[member] += share;
        }
    }
    times
}
