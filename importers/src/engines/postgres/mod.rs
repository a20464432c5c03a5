//! PostgreSQL's `EXPLAIN (ANALYZE, FORMAT JSON)`, and auto_explain's plans in a server log.

mod find;
mod own_time;
mod tree;

use breakeven_engine::{Cancel, Error};

use self::tree::{Node, Role};
use super::json::Object;
use crate::native::{Filter, NativeOperator, NativeRun, Volume};
use crate::notes::Notes;

pub(super) fn read(text: &str, cancel: &Cancel, notes: &mut Notes) -> Result<Vec<NativeRun>, Error> {
    let mut runs = Vec::new();
    let mut untimed = Vec::new();
    find::plans(text, &mut |explained, logged_ms, line| {
        cancel.check()?;
        let plan = explained.object("Plan");
        if plan.has("Actual Total Time") {
            runs.push(run(explained, plan, logged_ms)?);
        } else {
            untimed.push((why_untimed(&plan), untimed.is_empty().then(line)));
        }
        Ok(())
    })?;
    match untimed.first() {
        Some(&(cause, Some(line))) if runs.is_empty() => return Err(Error::invalid(cause).on_line(line)),
        None if runs.is_empty() => return Err(Error::invalid(why_no_plan(text))),
        _ => untimed.iter().for_each(|(cause, _)| notes.add(format!("left out: {cause}"))),
    }
    Ok(runs)
}

fn why_untimed(plan: &Object) -> &'static str {
    if plan.has("Actual Rows") {
        "the plan has rows but no times, because timing was off; use EXPLAIN (ANALYZE, TIMING ON, FORMAT JSON) or \
         auto_explain.log_timing = on"
    } else {
        "the plan has no times, because it was made without ANALYZE; use EXPLAIN (ANALYZE, FORMAT JSON) or \
         auto_explain.log_analyze = on"
    }
}

fn why_no_plan(text: &str) -> &'static str {
    if ["(cost=", "(actual ", "Node Type: ", "<Node-Type>"].iter().any(|sign| text.contains(sign)) {
        "the plan is not in JSON; use EXPLAIN (ANALYZE, FORMAT JSON) or auto_explain.log_format = json"
    } else {
        "found no PostgreSQL plan; expected the output of EXPLAIN (ANALYZE, FORMAT JSON), or a log with auto_explain's plans"
    }
}

fn run(explained: &Object, plan: Object, logged_ms: Option<f64>) -> Result<NativeRun, Error> {
    let nodes = tree::flatten(plan)?;
    let times = own_time::of(&nodes);
    let operators = nodes.iter().zip(times).map(|(node, time_ms)| operator(node, &nodes, time_ms)).collect();
    let mut run = NativeRun { operators, startup_ms: explained.number("Planning Time")?, ..Default::default() };

    for (position, init_plan) in nodes.iter().enumerate().filter(|(_, node)| node.role == Role::InitPlan) {
        if let Some(&user) = init_plan.users.first() {
            run.operators[user].subqueries.push(position);
        }
    }

    // What the plan's root does not cover is starting and ending the executor, triggers, and serializing the result.
    let root = nodes.len() - 1;
    let elapsed_ms =
        explained.first_number(&["Execution Time", "Total Runtime"])?.or(logged_ms).unwrap_or(nodes[root].elapsed_ms);
    run.finish(root, nodes[root].writes, (elapsed_ms - run.operator_time_ms()).max(0.0));
    run.scale_to(elapsed_ms);
    Ok(run)
}

fn operator(node: &Node, nodes: &[Node], time_ms: f64) -> NativeOperator {
    let children =
        |wanted: fn(&Node) -> bool| node.children.iter().copied().filter(move |&child| wanted(&nodes[child]));
    // These two replay their input on every loop, which adds no rows to the process.
    let replays = matches!(node.name.as_str(), "Materialize" | "Memoize");
    NativeOperator {
        name: node.name.clone(),
        subject: node.subject.clone(),
        inputs: children(|child| child.role == Role::Input).chain(node.reads_cte).collect(),
        subqueries: children(|child| {
            child.role == Role::SubPlan || child.role == Role::InitPlan && child.users.is_empty()
        })
        .collect(),
        time_ms,
        output: Volume { rows: (!replays).then_some(node.rows), width: node.width },
        filter: node.rows_removed.map(|removed| Filter { rows_tested: Some(node.rows + removed) }),
        keeps_unmatched: node.keeps_unmatched,
        never_ran: node.loops == 0.0,
        ..Default::default()
    }
}
