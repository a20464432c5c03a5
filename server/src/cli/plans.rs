//! Plans in words and tables.

use breakeven_engine::answer::Step;
use breakeven_engine::{Level, Plan};
use indexmap::IndexMap;

use super::print::{number, table, time};

/// Its systems and its cost, in one line.
pub fn summary(plan: &Plan) -> String {
    let interval = plan.interval_ms.map(|[least, most]| format!(" (90% of runs: {} to {})", time(least), time(most)));
    let money = plan.money.map(|money| format!(", for {} a run", number(money)));
    let [interval, money] = [interval, money].map(Option::unwrap_or_default);
    format!("{} in {}{interval}{money}", plan.systems.join(" + "), time(plan.time_ms))
}

pub fn point(at: &IndexMap<String, f64>) -> String {
    at.iter().map(|(name, &value)| format!("{name} = {}", number(value))).collect::<Vec<_>>().join(", ")
}

/// Each operator, followed by the transfers of its output.
pub fn steps(plan: &Plan) -> String {
    let mut rows = Vec::new();
    if plan.startup_ms > 0.0 {
        rows.push(vec!["start-up".to_owned(), String::new(), String::new(), String::new(), time(plan.startup_ms)]);
    }
    for step in &plan.steps {
        let (variant, own_time) =
            (step.variant.clone().unwrap_or_default(), step.time_ms.map(time).unwrap_or_default());
        rows.push(vec![step.operator.clone(), step.system.clone(), variant, number(step.rows_out), own_time]);
        for transfer in plan.transfers.iter().filter(|transfer| transfer.operator == step.operator) {
            let route = format!("{} → {}", transfer.from, transfer.to);
            rows.push(vec![
                "  transfer".to_owned(),
                route,
                String::new(),
                number(transfer.rows),
                time(transfer.time_ms),
            ]);
        }
    }
    table(&["operator", "system", "variant", "rows out", "time"], rows)
}

/// A plan's systems and, where they do not tell plans apart, how it differs from `base`.
pub fn choice(plan: &Plan, base: &Plan, level: Level) -> String {
    const LISTED: usize = 4;
    let systems = plan.systems.join(" + ");
    if level != Level::Plan || plan.id == base.id {
        return systems;
    }
    let changed: Vec<_> = plan.steps.iter().filter_map(|step| Some((&step.operator, change(step, base)?))).collect();
    let mut operators = IndexMap::<&str, Vec<&str>>::new();
    for (operator, change) in changed.iter().take(LISTED) {
        operators.entry(change).or_default().push(operator);
    }
    let mut parts: Vec<_> = operators.iter().map(|(change, ids)| format!("{} {change}", ids.join(", "))).collect();
    match changed.len() {
        0 => parts.push("other transfers".to_owned()),
        count if count > LISTED => parts.push(format!("{} more", count - LISTED)),
        _ => {}
    }
    format!("{systems}: {}", parts.join("; "))
}

fn change(step: &Step, base: &Plan) -> Option<String> {
    match base.steps.iter().find(|other| other.operator == step.operator) {
        Some(other) if other.system != step.system => Some(format!("on {}", step.system)),
        Some(other) if other.variant != step.variant => {
            Some(format!("as {}", step.variant.as_deref().unwrap_or("plain")))
        }
        Some(other) if other.inputs != step.inputs => Some(format!("after {}", step.inputs.first()?)),
        Some(other) if other.path_order != step.path_order => Some("in another order".to_owned()),
        Some(_) => None,
        None => Some("added".to_owned()),
    }
}
