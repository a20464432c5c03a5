//! Models in which every system takes time to start, held to trying every set of systems.

use breakeven_engine::sweep::Detail;
use breakeven_engine::{Answer, Code, Model, Objective, Problem, Process, Question, document};
use serde_json::json;

use crate::generate::{self, Case, Operators, case};
use crate::is_close;
use crate::sweeps::{break_evens_match_points, matches_points, request};

fn with_startups(model: &Model, mut startup: impl FnMut() -> Option<f64>) -> Model {
    let mut file = model.file().clone();
    file.systems.values_mut().for_each(|system| system.startup_ms = startup());
    Model::new(file).unwrap()
}

fn slow_case(seed: u64, systems: usize) -> Case {
    let (case, mut random) =
        (case(seed, Operators::All, 5 + seed as usize % 3, systems), fastrand::Rng::with_seed(!seed));
    let usual = 10f64.powf(4.0 * random.f64() - 2.0);
    Case { model: with_startups(&case.model, || Some(usual * 10f64.powf(random.f64()))), ..case }
}

/// The time and money of each set's own Pareto front, found without start-ups, which are added afterwards.
fn fronts_of_every_set(case: &Case) -> Vec<[f64; 2]> {
    let (free, systems) = (with_startups(&case.model, || None), &case.model.file().systems);
    let mut costs = Vec::new();
    for set in
        (1..1u32 << systems.len()).filter(|set| set.count_ones() as usize <= case.question.max_systems.unwrap_or(64))
    {
        let members = systems.iter().enumerate().filter(|(at, _)| set >> at & 1 == 1).map(|(_, system)| system);
        let startup: f64 = members.clone().map(|(_, system)| system.startup_ms.unwrap()).sum();
        let price: f64 = members
            .clone()
            .map(|(_, system)| system.startup_ms.unwrap() * system.price_per_hour.unwrap() / 3.6e6)
            .sum();
        let question = Question {
            only: Some(members.map(|(name, _)| name.clone()).collect()),
            max_systems: None,
            ..case.question.clone()
        };
        let front = Problem::new(&case.process, &free, &question).unwrap().pareto().unwrap_or_default();
        costs.extend(front.iter().map(|plan| [plan.time_ms + startup, plan.money.unwrap() + price]));
    }
    costs
}

#[test]
fn best_plans_fronts_and_deadlines_match_trying_every_set() {
    let mut fronts = 0;
    for seed in 0..40 {
        let case = slow_case(seed, 7);
        let all = fronts_of_every_set(&case);
        let Some(&[deadline, _]) = all.get(all.len() / 2) else { continue };
        let least = |axis: usize, deadline: f64| {
            all.iter().filter(|costs| costs[0] <= deadline).map(|costs| costs[axis]).fold(f64::INFINITY, f64::min)
        };
        for (objective, axis, deadline_ms) in
            [(Objective::Time, 0, None), (Objective::Money, 1, None), (Objective::Money, 1, Some(deadline * 1.000_001))]
        {
            let question = Question { objective, deadline_ms, ..case.question.clone() };
            let best = Problem::new(&case.process, &case.model, &question).unwrap().best().unwrap();
            assert!(is_close(best.cost(objective), least(axis, deadline_ms.unwrap_or(f64::INFINITY))), "seed {seed}");
        }
        let front = Problem::new(&case.process, &case.model, &case.question).unwrap().pareto().unwrap();
        for [time, money] in all {
            assert!(
                front
                    .iter()
                    .any(|plan| plan.time_ms <= time * (1.0 + 1e-9) && plan.money.unwrap() <= money * (1.0 + 1e-9)),
                "seed {seed}"
            );
        }
        fronts += usize::from(front.len() > 2);
    }
    assert!(fronts > 10);
}

#[test]
fn cells_and_break_evens_match_the_point_search() {
    let (mut with_borders, mut break_evens) = (0, 0);
    for seed in 0..30 {
        let case = slow_case(seed, 5 + seed as usize % 4);
        let problem = Problem::new(&case.process, &case.model, &case.question).unwrap();
        let [x, y] = [["n", "s"], ["m", "n"], ["t", "n"]][seed as usize % 3];
        match problem.sweep(&request(x, y, [70, 50]), Detail::ALL) {
            Ok(grid) => {
                matches_points(&problem, &grid, 97, seed);
                with_borders += usize::from(grid.regions.len() > 1);
            }
            Err(error) => assert_eq!(error.code, Code::NoPlan, "seed {seed}: {error}"),
        }
        break_evens += break_evens_match_points(&case, seed);
    }
    assert!(with_borders > 15 && break_evens > 40);
}

#[test]
fn sixteen_slow_starters_are_not_too_many() {
    let random = &mut fastrand::Rng::with_seed(1);
    let process = generate::line(random, 10);
    let model = with_startups(&generate::model(random, 16), || Some(10f64.powf(3.0 * random.f64())));
    let case = Case { process, model, question: Question::default() };
    let problem = Problem::new(&case.process, &case.model, &case.question).unwrap();
    matches_points(&problem, &problem.sweep(&request("n", "s", [100; 2]), Detail::ALL).unwrap(), 499, 1);
    assert!(break_evens_match_points(&case, 1) > 0);
    assert!(is_close(problem.pareto().unwrap()[0].time_ms, problem.best().unwrap().time_ms));
    let robust = problem.robust(&document::parse("ranges: {n: [10, 1e6]}").unwrap()).unwrap();
    assert!(robust.least_regret.worst_regret <= robust.least_expected.worst_regret);
}

#[test]
fn the_runner_up_matches_trying_every_set() {
    for seed in 0..6 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let operators = (0..12).map(|at| match at {
            0 => json!({"id": "o0", "kind": "receive", "rows": 20_000, "width": 8}),
            _ => json!({"id": format!("o{at}"), "kind": if at % 2 == 0 { "selection" } else { "orderby" }, "inputs": [format!("o{}", at - 1)], "selectivity": 0.7}),
        });
        let process =
            Process::new(document::from_value(json!({"operators": Vec::from_iter(operators)})).unwrap()).unwrap();
        let model = with_startups(&generate::model(random, 9), || Some(0.1 + 5.0 * random.f64()));
        let question = Question { max_systems: (seed % 2 == 0).then_some(2), ..Question::default() };
        let mut by_set = std::collections::BTreeMap::new();
        for set in 1..512 {
            let only =
                Some((0..9).filter(|system| set >> system & 1 == 1).map(|system| format!("s{system}")).collect());
            let question = Question { only, ..question.clone() };
            by_set.extend(
                Problem::new(&process, &model, &question).unwrap().best().map(|plan| (plan.systems, plan.time_ms)),
            );
        }
        let answer = breakeven_engine::ask(&process, &model, &question).unwrap();
        assert!(is_close(answer.best.time_ms, by_set.values().copied().fold(f64::INFINITY, f64::min)), "seed {seed}");
        by_set.remove(&answer.best.systems);
        assert!(by_set.values().all(|&time| answer.alternatives[0].time_ms <= time * (1.0 + 1e-9)), "seed {seed}");
    }
}

#[test]
fn lanes_that_tie_go_to_the_same_systems_in_every_search() {
    let process = "parameters: {n: {min: 1, max: 1e6, scale: log}, s: {min: 0, max: 1}}
operators:
  - {id: read, kind: receive, rows: n, width: 8}
  - {id: both, kind: fork, variant: parallel, inputs: [read], lanes: [[sort], [keep]]}
  - {id: sort, kind: orderby, inputs: [both]}
  - {id: keep, kind: selection, inputs: [both], selectivity: s}
  - {id: meet, kind: join, inputs: [sort, keep]}";
    let model = "systems:
      main: {operators: {receive: {}, fork/parallel: {}, orderby: {fixed: 100}, selection: {fixed: 5}, join: {}, transfer: {}}}
      aside: {operators: {selection: {fixed: 1}, transfer: {}}}
      other: {operators: {selection: {fixed: 2}, transfer: {}}}";
    let question = Question { max_systems: Some(2), ..Question::default() };
    let case = Case { process: Process::parse(process).unwrap(), model: Model::parse(model).unwrap(), question };
    let problem = Problem::new(&case.process, &case.model, &case.question).unwrap();
    assert_eq!(problem.best().unwrap().systems, ["main"]);
    matches_points(&problem, &problem.sweep(&request("n", "s", [40; 2]), Detail::ALL).unwrap(), 53, 0);
    assert_eq!(break_evens_match_points(&case, 0), 0);
}

/// Ten operators in a line, on sixteen systems of two types that are alike and slow to start.
fn ask_alike(change: impl Fn(&mut serde_json::Value), question: &str) -> Answer {
    let system = |at: usize| {
        let entry = json!({"fixed": 1.0 + 0.01 * at as f64, "in": 1e-5 * (16 - at) as f64});
        let operators = json!({"receive": entry, "selection": entry, "orderby": entry, "transfer": {"fixed": 0.1}});
        (format!("s{at}"), json!({"type": format!("t{}", at % 2), "startup_ms": 20 + at, "operators": operators}))
    };
    let mut systems = serde_json::Value::from_iter((0..16).map(system));
    change(&mut systems);
    let model = Model::new(document::from_value(json!({"systems": systems})).unwrap()).unwrap();
    let mut process = generate::line(&mut fastrand::Rng::with_seed(0), 10).file().clone();
    process.name = "line".to_owned();
    breakeven_engine::ask(&Process::new(process).unwrap(), &model, &document::parse(question).unwrap()).unwrap()
}

#[test]
fn alternatives_that_are_few_or_far_behind_are_found_among_many_slow_starters() {
    let usual = ask_alike(|_| {}, "{}");
    let deadline = usual.alternatives[0].time_ms * 1.000_001;
    assert_eq!(ask_alike(|_| {}, &format!("deadline_ms: {deadline}")).alternatives, usual.alternatives[..1]);
    assert_eq!(ask_alike(|_| {}, "level: type").alternatives.len(), 2);
    let with_whole = ask_alike(|systems| systems["s9"]["processes"] = json!({"line": {"whole": {"fixed": 1}}}), "{}");
    assert!(with_whole.best.whole_run && with_whole.alternatives[0].id == usual.best.id);
}

#[test]
fn a_limit_that_every_plan_meets_ends_the_break_evens() {
    let only_source = |systems: &mut serde_json::Value| {
        for system in systems.as_object_mut().unwrap().values_mut() {
            system["operators"].as_object_mut().unwrap().remove("receive");
        }
        systems["source"] = json!({"max_bytes": 7e6, "operators": {"receive": {}}});
    };
    let answer = ask_alike(only_source, "{at: {n: 860000}, alternatives: 0}");
    assert!(answer.break_evens.iter().all(|each| each.parameter != "n" || each.value < 875_000.0));
}
