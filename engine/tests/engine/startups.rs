//! Models in which every system takes time to start, held to trying every set of systems.

use breakeven_engine::sweep::Detail;
use breakeven_engine::{Code, Model, Objective, Problem, Process, Question, document};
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
