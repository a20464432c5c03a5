//! The search at one point, held to brute force.

use breakeven_engine::{Code, Count, Kind, Level, Objective, Plan, Problem, Question};
use serde_json::json;

use crate::brute_force::{all_plans, plain_time};
use crate::generate::{self, Case, Operators, case};
use crate::{ask, is_close};

/// Says whether any plan could run.
fn agrees(case: &Case, plans: &[Plan], seed: u64) -> bool {
    let question = Question { alternatives: Some(Count::Number(5)), best_only: true, ..case.question.clone() };
    let problem = Problem::new(&case.process, &case.model, &question).unwrap();
    let cost = |plan: &Plan| plan.cost(question.objective);
    let mut choices: Vec<&Plan> = Vec::new();
    for plan in plans.iter().filter(|plan| question.deadline_ms.is_none_or(|deadline| plan.time_ms <= deadline)) {
        if choices.len() < 6 && choices.iter().all(|known| problem.key(known) != problem.key(plan)) {
            choices.push(plan);
        }
    }
    let answer = match problem.answer() {
        Ok(answer) => answer,
        Err(error) => {
            assert!(error.code == Code::NoPlan && choices.is_empty(), "seed {seed}: {error}");
            return false;
        }
    };
    let found: Vec<&Plan> = [&answer.best].into_iter().chain(&answer.alternatives).collect();
    assert_eq!(found.len(), choices.len(), "seed {seed}");
    for (found, expected) in found.iter().zip(&choices) {
        assert!(
            (cost(found) - cost(expected)).abs() <= 1e-9 * cost(expected) + 1e-12,
            "seed {seed}: {} is not {}",
            cost(found),
            cost(expected)
        );
        assert!(plans.iter().any(|plan| plan.id == found.id && plan.time_ms == found.time_ms), "seed {seed}");
        assert_eq!(problem.with_plan(found).unwrap().best().unwrap().id, found.id, "seed {seed}");
    }
    let has_lanes = case.process.file().operators.iter().any(|operator| operator.kind == Kind::Fork);
    if question.objective == Objective::Time && !has_lanes {
        let tied = plans.iter().filter(|plan| plan.time_ms <= plans[0].time_ms * (1.0 + 1e-13));
        assert_eq!(
            Some(&answer.best.systems),
            tied.map(|plan| &plan.systems).min_by_key(|&systems| (systems.len(), systems)),
            "seed {seed}"
        );
    }
    true
}

fn holds(seeds: std::ops::Range<u64>, least_solved: usize, make: impl Fn(u64) -> Case) {
    let solved = |&seed: &u64| {
        let case = make(seed);
        all_plans(&case, 3_000).is_some_and(|plans| agrees(&case, &plans, seed))
    };
    let solved = seeds.filter(solved).count();
    assert!(solved >= least_solved, "only {solved} cases had a plan");
}

#[test]
fn plain_graphs_match_brute_force() {
    holds(0..300, 150, |seed| case(seed, Operators::Plain, 3 + seed as usize % 5, 2 + seed as usize % 3));
}

#[test]
fn plain_plans_cost_what_the_definitions_say() {
    for seed in 0..60 {
        let case = case(seed, Operators::Plain, 5, 3);
        for plan in all_plans(&case, 3_000).unwrap_or_default().iter().step_by(7) {
            assert!(is_close(plan.time_ms, plain_time(&case, plan)), "seed {seed}");
        }
    }
}

#[test]
fn every_kind_of_operator_matches_brute_force() {
    holds(1_000..1_700, 200, |seed| case(seed, Operators::All, 3 + seed as usize % 4, 2 + usize::from(seed % 3 == 0)));
}

#[test]
fn work_that_nothing_needs_hides_no_alternative() {
    holds(20_704..20_705, 1, |seed| case(seed, Operators::All, 8, 2));
}

/// Too large for brute force: here no plan that the answer lists, and none a step away, may beat its place.
#[test]
fn larger_processes_rank_their_plans_by_what_they_cost() {
    let mut answered = 0;
    for seed in 5_000..5_400 {
        let mut case = case(seed, Operators::All, 7 + seed as usize % 8, 2 + seed as usize % 2);
        case.question = Question {
            level: Level::Plan,
            alternatives: Some(Count::Number(12)),
            break_evens: Some(false),
            max_systems: None,
            without: Vec::new(),
            ..case.question
        };
        let problem = Problem::new(&case.process, &case.model, &case.question).unwrap();
        let Ok(answer) = problem.answer() else { continue };
        let cost = |plan: &Plan| plan.cost(case.question.objective);
        let is_in_order = |first: &Plan, second: &Plan| cost(first) <= cost(second) * (1.0 + 1e-9) + 1e-12;
        let ranked = Vec::from_iter([&answer.best].into_iter().chain(&answer.alternatives));
        assert!(ranked.windows(2).all(|pair| is_in_order(pair[0], pair[1])), "seed {seed}");
        let moves = (0..answer.best.steps.len())
            .flat_map(|step| case.model.file().systems.keys().map(move |system| (step, system)));
        let moved = moves.filter_map(|(step, system)| {
            let mut plan = answer.best.clone();
            plan.steps[step].system.clone_from(system);
            problem.with_plan(&plan).ok()?.best().ok()
        });
        for other in moved.chain(answer.per_system.iter().map(|stay| stay.plan.clone())) {
            let is_listed = ranked.iter().any(|plan| plan.id == other.id);
            assert!(is_listed || (ranked.len() == 13 && is_in_order(ranked[12], &other)), "seed {seed}");
        }
        answered += 1;
    }
    assert!(answered > 150);
}

#[test]
fn relays_match_brute_force() {
    holds(2_000..2_100, 50, |seed| {
        let case = case(seed, Operators::Plain, 4, 3 + seed as usize % 2);
        Case { question: Question { relay: true, ..case.question }, ..case }
    });
}

#[test]
fn deadlines_and_the_pareto_front_match_brute_force() {
    let mut fronts = 0;
    for seed in 3_000..3_200 {
        let mut case = case(seed, Operators::All, 4, 2 + seed as usize % 2);
        let Some(plans) = all_plans(&case, 2_000).filter(|plans| !plans.is_empty()) else { continue };
        let front = Problem::new(&case.process, &case.model, &case.question).unwrap().pareto().unwrap();
        let matches = |a: &Plan, b: &Plan| {
            a.time_ms <= b.time_ms * (1.0 + 1e-9) && a.money.unwrap() <= b.money.unwrap() * (1.0 + 1e-9)
        };
        assert!(plans.iter().all(|plan| front.iter().any(|own| matches(own, plan))), "seed {seed}");
        assert!(
            front.windows(2).all(|pair| pair[0].time_ms < pair[1].time_ms && pair[0].money > pair[1].money),
            "seed {seed}"
        );
        fronts += usize::from(front.len() > 2);
        case.question.deadline_ms = Some(plans[plans.len() / 3].time_ms * 1.000_001);
        assert!(agrees(&case, &plans, seed));
    }
    assert!(fronts > 10);
}

const READ_AND_SORT: &str = "
operators:
  - {id: read, kind: invoke, variant: table, systems: [db], rows: 1000, width: 10}
  - {id: sort, kind: orderby, inputs: [read]}";
const THREE: &str = "
systems:
  db: {properties: {acid: true}, operators: {invoke/table: {fixed: 1}, orderby: {in: 0.01}}}
  frame: {max_bytes: 15000, properties: {acid: false}, operators: {orderby: {in: 0.001}, transfer: {fixed: 1}}}
  spark: {operators: {orderby: {fixed: 0.1}, transfer/frame: {fixed: 1}}}";

#[test]
fn systems_that_are_out_are_listed_with_the_reason() {
    let reasons = |question| {
        Vec::from_iter(
            ask(READ_AND_SORT, THREE, question)
                .unwrap()
                .excluded
                .iter()
                .map(|each| format!("{}: {}", each.system, each.reason)),
        )
    };
    assert_eq!(reasons("{}"), ["frame: `sort` exceeds max_bytes (15000)", "spark: no entry transfer/db"]);
    assert_eq!(
        reasons("{require: {acid: true}}"),
        ["frame: acid is false, and true is required", "spark: has no property acid, and true is required"]
    );
    assert_eq!(reasons("{without: [frame], relay: true}")[0], "frame: left out by `without`");
}

#[test]
fn a_relay_opens_the_only_way() {
    let best = ask(READ_AND_SORT, THREE, "{relay: true}").unwrap().best;
    assert_eq!(best.systems, ["db", "frame", "spark"]);
    assert!(is_close(best.time_ms, 3.1));
}

#[test]
fn when_no_plan_can_run_the_cause_is_named() {
    let cause = |question| ask(READ_AND_SORT, THREE, question).unwrap_err().message;
    assert_eq!(
        cause("{pin: {sort: spark}}"),
        "no plan can run: `sort` on spark cannot get the output of `read`: no entry transfer/db"
    );
    assert!(cause("{pin: {sort: frame}}").contains("`sort` (orderby) is past max_bytes"));
    assert!(cause("{without: [db]}").contains("every system that can run `read` is out"));
    assert!(cause("{deadline_ms: 5}").contains("the fastest takes 11 ms"));
    assert!(cause("{pin: {sort: spark}, relay: true, max_systems: 2}").contains("none keeps to 2"));
}

#[test]
fn costs_can_be_scaled() {
    let time = |question| ask(READ_AND_SORT, THREE, question).unwrap().best.time_ms;
    assert_eq!(
        [time("{scale: {db: 2}}"), time("{scale: {sort: 0.5}}"), time("{scale: {db/invoke: 3, db/sort: 2}}")],
        [22.0, 6.0, 23.0]
    );
}

#[test]
fn ids_depend_on_decisions_alone() {
    let reversed = format!(
        "operators:\n{}",
        Vec::from_iter(READ_AND_SORT.lines().skip(2)).into_iter().rev().collect::<Vec<_>>().join("\n")
    );
    let id = |process: &str, question| ask(process, THREE, question).unwrap().best.id;
    assert_eq!(id(READ_AND_SORT, "{}"), id(&reversed, "{scale: {db: 2}, without: [spark]}"));
    assert_ne!(id(READ_AND_SORT, "{}"), id(READ_AND_SORT, "{relay: true}"));
}

#[test]
fn a_search_past_its_budget_is_refused_with_what_to_pin() {
    let sources = (0..8).map(|at| json!({"id": format!("s{at}"), "kind": "receive", "rows": 10, "width": 1}));
    let joins = (0..64).map(|at| json!({"id": format!("j{at}"), "kind": "join", "inputs": [format!("s{}", at / 8), format!("s{}", at % 8)]}));
    let process = json!({"operators": Vec::from_iter(sources.chain(joins))}).to_string();
    let system = json!({"operators": {"receive": {}, "join": {}, "transfer": {"in": 1}}});
    let model =
        json!({"systems": serde_json::Map::from_iter((0..6).map(|at| (format!("e{at}"), system.clone())))}).to_string();
    let error = ask(&process, &model, "{}").unwrap_err();
    assert!(error.code == Code::TooLarge && error.message.contains("pin some of these operators"), "{error}");
    let random = &mut fastrand::Rng::with_seed(0);
    let (process, model) = (generate::line(random, 2_000), generate::model(random, 64));
    let error = breakeven_engine::ask(&process, &model, &Question::default()).unwrap_err();
    assert!(error.code == Code::TooLarge && error.message.contains("the limit is 2500000"), "{error}");
}
