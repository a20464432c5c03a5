//! Every plan of a small process, listed one by one.

use std::collections::{BTreeMap, BTreeSet};

use breakeven_engine::answer::{Step, Transfer};
use breakeven_engine::model::Entry;
use breakeven_engine::process::{Base, Expression, Formula, OperatorFile};
use breakeven_engine::{Kind, Plan, Problem};

use crate::generate::Case;

fn product<T: Clone>(options: &[Vec<T>]) -> Vec<Vec<T>> {
    options.iter().fold(vec![Vec::new()], |so_far, options| {
        so_far
            .iter()
            .flat_map(|front| options.iter().map(move |last| [&front[..], std::slice::from_ref(last)].concat()))
            .collect()
    })
}

fn orders(chain: &[String]) -> Vec<Vec<String>> {
    let all = product(&vec![chain.to_vec(); chain.len()]);
    all.into_iter().filter(|order| chain.iter().all(|member| order.contains(member))).collect()
}

fn steps(case: &Case, operator: &OperatorFile) -> Vec<Step> {
    let step = Step { operator: operator.id.clone(), ..Step::default() };
    if operator.kind == Kind::Choice {
        return operator.inputs.iter().map(|input| Step { inputs: vec![input.clone()], ..step.clone() }).collect();
    }
    let systems = &case.model.file().systems;
    let variants = |keys: Vec<&String>| -> Vec<Option<String>> {
        let own = keys.into_iter().filter(|key| key.split('/').next() == Some(operator.kind.as_str()));
        own.map(|key| key.split_once('/').map(|(_, variant)| variant.to_owned())).collect()
    };
    let is_free = operator.kind.is_control()
        && variants(systems.values().flat_map(|system| system.operators.keys()).collect()).is_empty();
    let mut steps = Vec::new();
    for (name, system) in systems.iter().filter(|(name, _)| !case.question.without.contains(name)) {
        let mut variants = if is_free { vec![None] } else { variants(system.operators.keys().collect()) };
        variants.extend((operator.kind == Kind::Shed).then(|| Some("none".to_owned())));
        steps.extend(variants.into_iter().map(|variant| Step { system: name.clone(), variant, ..step.clone() }));
    }
    steps
}

/// The plan, and with `relay` every other way to route its outputs through third systems.
fn routings(case: &Case, plan: Plan) -> Vec<Plan> {
    let system_of = |id: &String| plan.steps.iter().find(|step| step.operator == *id).unwrap().system.clone();
    let reads = case
        .process
        .file()
        .operators
        .iter()
        .flat_map(|reader| reader.inputs.iter().map(move |input| (input, &reader.id)));
    let moves: BTreeSet<_> = reads
        .filter(|_| case.question.relay)
        .map(|(input, reader)| (input, system_of(input), system_of(reader)))
        .collect();
    let ways = moves.iter().filter(|(_, from, to)| from != to).map(|(operator, from, to)| {
        let hop = |from: &String, to: &String| Transfer {
            operator: (*operator).clone(),
            from: from.clone(),
            to: to.clone(),
            ..Transfer::default()
        };
        let thirds = case
            .model
            .file()
            .systems
            .keys()
            .filter(|&via| via != from && via != to && !case.question.without.contains(via));
        thirds.map(|via| vec![hop(from, via), hop(via, to)]).chain([Vec::new()]).collect()
    });
    product(&ways.collect::<Vec<_>>())
        .into_iter()
        .map(|hops| Plan { transfers: hops.concat(), ..plan.clone() })
        .collect()
}

/// Every plan that can run at the question's point, cheapest first; nothing if they may be more than `limit`.
pub fn all_plans(case: &Case, limit: usize) -> Option<Vec<Plan>> {
    let file = case.process.file();
    let mut options: Vec<Vec<Step>> = file.operators.iter().map(|operator| steps(case, operator)).collect();
    // A choice may do without an operator that nothing can run.
    options.retain(|steps| !steps.is_empty());
    let orders = product(&file.any_order.iter().map(|chain| orders(chain)).collect::<Vec<_>>());
    if options.iter().map(Vec::len).product::<usize>() * orders.len() > limit {
        return None;
    }
    let problem = Problem::new(&case.process, &case.model, &case.question).unwrap();
    let mut plans = BTreeMap::new();
    for mut steps in product(&options) {
        for order in &orders {
            let order = order.concat();
            steps.sort_by_key(|step| order.iter().position(|id| *id == step.operator));
            for plan in routings(case, Plan { steps: steps.clone(), ..Plan::default() }) {
                let priced = problem.with_plan(&plan).and_then(|problem| problem.best()).ok();
                let allowed =
                    priced.filter(|plan| plan.systems.len() <= case.question.max_systems.unwrap_or(usize::MAX));
                plans.extend(allowed.map(|plan| (plan.id.clone(), plan)));
            }
        }
    }
    let mut plans: Vec<Plan> = plans.into_values().collect();
    plans.sort_by(|a, b| a.cost(case.question.objective).total_cmp(&b.cost(case.question.objective)));
    Some(plans)
}

/// The time of a plan of plain operators, straight from the definitions.
pub fn plain_time(case: &Case, plan: &Plan) -> f64 {
    let names: Vec<&str> = case.process.parameters().keys().map(String::as_str).collect();
    let value = |formula: &Option<Formula>| match formula.as_ref()? {
        Formula::Number(number) => Some(*number),
        Formula::Text(text) => {
            Some(Expression::parse(text, &names).unwrap().value(&case.process.point(&case.question.at).unwrap()))
        }
    };
    let systems = &case.model.file().systems;
    let time = |system: &str, key: &str, [a, b, o]: [(f64, f64); 3]| {
        Entry::new(&systems[system].operators[key]).unwrap().time_ms(&[
            a.0,
            b.0,
            o.0,
            a.0 * a.1,
            b.0 * b.1,
            o.0 * o.1,
            0.0,
            0.0,
        ])
    };
    let (mut outputs, mut moved) = (BTreeMap::<&str, ((f64, f64), &str)>::new(), BTreeSet::new());
    let mut total: f64 = plan.systems.iter().filter_map(|system| systems[system].startup_ms).sum();
    for step in &plan.steps {
        let operator = &case.process.file().operators[case.process.operator(&step.operator).unwrap()];
        let [a, b] = [0, 1].map(|at| operator.inputs.get(at).map_or((0.0, 0.0), |input| outputs[input.as_str()].0));
        let base = match operator.of {
            Some(Base::Right) => b.0,
            Some(Base::Larger) => a.0.max(b.0),
            Some(Base::Sum) => a.0 + b.0,
            _ => a.0,
        };
        let rows = value(&operator.rows).unwrap_or_else(|| base * value(&operator.selectivity).unwrap());
        let output =
            (rows, value(&operator.width).unwrap_or_else(|| a.1 + b.1 + value(&operator.adds_width).unwrap_or(0.0)));
        let key =
            step.variant.as_ref().map_or(operator.kind.to_string(), |variant| format!("{}/{variant}", operator.kind));
        total += time(&step.system, &key, [a, b, output]);
        for input in &operator.inputs {
            let (shape, origin) = outputs[input.as_str()];
            if origin != step.system && moved.insert((input, &step.system)) {
                total += time(&step.system, &format!("transfer/{origin}"), [shape, (0.0, 0.0), shape]);
            }
        }
        outputs.insert(&step.operator, (output, &step.system));
    }
    total
}
