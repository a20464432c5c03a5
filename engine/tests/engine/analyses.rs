//! Robust choice, load balancing, forecasts, the gate and curves.

use breakeven_engine::analysis::{RobustRequest, Verdict, Workload, balance};
use breakeven_engine::answer::Event;
use breakeven_engine::sweep::SweepRequest;
use breakeven_engine::{Model, Plan, Problem, Process, Question, document};
use indexmap::IndexMap;

use crate::brute_force::all_plans;
use crate::generate::{self, Case, Operators, case};
use crate::{ask, is_close};

/// A case in which every plan that can run somewhere can run everywhere.
fn unlimited(seed: u64, size: usize, systems: usize) -> Option<(Case, Vec<Plan>)> {
    let case = case(seed, Operators::All, size, systems);
    let mut file = case.model.file().clone();
    file.systems.values_mut().for_each(|system| system.max_bytes = None);
    let case = Case { model: Model::new(file).unwrap(), ..case };
    let sheds = case.process.file().operators.iter().any(|operator| operator.capacity.is_some());
    let plans = all_plans(&case, 400).filter(|plans| !sheds && plans.len() > 1 && plans[0].time_ms > 0.0)?;
    Some((case, plans))
}

#[test]
fn robust_choices_match_brute_force() {
    let mut differing = 0;
    for (seed, (case, plans)) in
        (0..120).filter_map(|seed| Some((seed, unlimited(seed, 4, 2 + usize::from(seed % 3 == 0))?)))
    {
        let problem = Problem::new(&case.process, &case.model, &case.question).unwrap();
        let robust = problem.robust(&RobustRequest { ranges: IndexMap::from([("n".to_owned(), [1.0, 1e6])]) }).unwrap();
        let costs_of = |plan: &Plan| -> Vec<f64> {
            let at =
                |step: usize| IndexMap::from([("n".to_owned(), 1e6f64.powf(step as f64 / (robust.steps - 1) as f64))]);
            let fixed = problem.with_plan(plan).unwrap();
            (0..robust.steps)
                .map(|step| fixed.with_values(&at(step)).unwrap().best().unwrap().cost(case.question.objective))
                .collect()
        };
        let costs: Vec<Vec<f64>> = plans.iter().map(costs_of).collect();
        let least: Vec<f64> =
            (0..robust.steps).map(|step| costs.iter().map(|own| own[step]).fold(f64::INFINITY, f64::min)).collect();
        let regret = |own: &Vec<f64>| own.iter().zip(&least).map(|(cost, least)| cost / least).fold(1.0, f64::max);
        let sum = |own: &Vec<f64>| own.iter().sum::<f64>();
        assert!(
            (1.0 + robust.least_regret.worst_regret) / costs.iter().map(regret).fold(f64::INFINITY, f64::min)
                < 1.0 + 1e-8,
            "seed {seed}"
        );
        assert!(
            (regret(&costs_of(&robust.least_regret.plan)) / (1.0 + robust.least_regret.worst_regret) - 1.0).abs()
                < 1e-8,
            "seed {seed}"
        );
        assert!(
            is_close(sum(&costs_of(&robust.least_expected.plan)), costs.iter().map(sum).fold(f64::INFINITY, f64::min)),
            "seed {seed}"
        );
        differing += usize::from(robust.least_regret.plan.id != robust.least_expected.plan.id);
    }
    assert!(differing > 5);
}

#[test]
fn a_long_process_has_a_robust_choice_over_three_ranges() {
    let random = &mut fastrand::Rng::with_seed(2);
    let (process, mut file) = (generate::line(random, 100), generate::model(random, 6).file().clone());
    file.systems.values_mut().for_each(|system| system.max_bytes = None);
    let (model, question) = (Model::new(file).unwrap(), Question::default());
    let robust = Problem::new(&process, &model, &question).unwrap().robust(&RobustRequest::default()).unwrap();
    assert!(robust.least_regret.worst_regret < robust.least_expected.worst_regret);
}

#[test]
fn no_regret_is_given_against_a_plan_that_is_free() {
    let process = "parameters: {n: {min: 1, max: 100}}\noperators: [{id: read, kind: receive, rows: n, width: 1}]";
    let model = "systems:
      laptop: {max_bytes: 10, operators: {receive: {out: 1}}}
      cloud: {price_per_hour: 1, operators: {receive: {out: 1}}}";
    let (process, model) = (Process::parse(process).unwrap(), Model::parse(model).unwrap());
    let question = document::parse("objective: money").unwrap();
    let error = Problem::new(&process, &model, &question).unwrap().robust(&RobustRequest::default()).unwrap_err();
    assert!(error.message.starts_with("the best plan costs nothing"), "{error}");
}

#[test]
fn a_balance_matches_the_best_mix_of_any_two_plans() {
    let mut mixed = 0;
    for (seed, (case, plans)) in (200..280).filter_map(|seed| Some((seed, unlimited(seed, 3, 2)?))) {
        let problem = Problem::new(&case.process, &case.model, &case.question).unwrap();
        let load = |plan: &Plan| {
            let question = Question { plan: Some(plan.clone()), ..case.question.clone() };
            let expenses = breakeven_engine::ask(&case.process, &case.model, &question).unwrap().breakdown;
            [("s0", 1.0), ("s1", 3.0)].map(|(system, capacity)| {
                expenses
                    .iter()
                    .filter(|each| each.system == system)
                    .map(|each| each.time_ms * 2.0 / 1000.0 / capacity)
                    .sum::<f64>()
            })
        };
        let loads: Vec<[f64; 2]> = plans.iter().map(load).collect();
        let mix = |a: &[f64; 2], b: &[f64; 2]| {
            let share = ((b[1] - b[0]) / (a[0] - a[1] + b[1] - b[0])).clamp(0.0, 1.0);
            let share = if share.is_nan() { 1.0 } else { share };
            f64::max(share * a[0] + (1.0 - share) * b[0], share * a[1] + (1.0 - share) * b[1])
        };
        let least = loads.iter().flat_map(|a| loads.iter().map(move |b| mix(a, b))).fold(f64::INFINITY, f64::min);
        let found = balance(&[Workload { problem, rate: 2.0 }], &IndexMap::from([("s1".to_owned(), 3.0)])).unwrap();
        assert!(
            (found.busiest_load - least).abs() <= 1e-5 * least,
            "seed {seed}: {} is not {least}",
            found.busiest_load
        );
        mixed += usize::from(found.splits[0].plans.len() > 1);
    }
    assert!(mixed > 5);
}

const PROCESS: &str = "parameters: {idle: {min: 0, max: 1}, n: {min: 1, max: 1e6, scale: log, default: 100}}
operators: [{id: read, kind: receive, rows: n, width: 1}]";
const MODEL: &str = "systems:
  small: {max_bytes: 3200, operators: {receive: {out: 2, spread: 0.2, measured: {out: [1, 1000]}}}}
  large: {operators: {receive: {fixed: 400, out: 1, spread: 0.2}}}";

#[test]
fn growth_dates_a_break_even_a_deadline_and_a_memory_limit() {
    let forecast = ask(PROCESS, MODEL, "{growth: {n: 1}, deadline_ms: 1600}").unwrap().forecast;
    let events: Vec<_> = forecast.iter().map(|each| (each.event, (each.months * 1e4).round() / 1e4)).collect();
    assert_eq!(events, [(Event::BreakEven, 2.0), (Event::Deadline, 3.0), (Event::MemoryLimit, 5.0)]);
}

#[test]
fn the_gate_keeps_moves_or_stays_undecided() {
    let process = Process::parse(PROCESS).unwrap();
    let deployed: Plan = document::parse("steps: [{operator: read, system: small}]").unwrap();
    let verdict = |model: &str, question: &str| {
        let (model, question) = (Model::parse(model).unwrap(), document::parse(question).unwrap());
        Problem::new(&process, &model, &question).unwrap().check(&deployed, Some(0.05)).unwrap().verdict
    };
    let fitted = format!("fit: {{}}\n{MODEL}");
    assert_eq!([verdict(MODEL, "at: {n: 420}"), verdict(MODEL, "at: {n: 500}")], [Verdict::Keep, Verdict::Redeploy]);
    assert_eq!([verdict(&fitted, "at: {n: 500}"), verdict(&fitted, "at: {n: 2000}")], [Verdict::Undecided; 2]);
    assert_eq!([verdict(&fitted, "at: {n: 4000}"), verdict(&fitted, "without: [small]")], [Verdict::Redeploy; 2]);
}

#[test]
fn curves_and_margins_follow_the_parameter_that_matters() {
    let (process, model, question) =
        (Process::parse(PROCESS).unwrap(), Model::parse(MODEL).unwrap(), Question::default());
    let problem = Problem::new(&process, &model, &question).unwrap();
    let request = SweepRequest { resolution: Some(7), ..SweepRequest::default() };
    let curves = problem.curves(&request).unwrap();
    assert_eq!(
        (curves.x.parameter.as_str(), curves.break_evens.len(), curves.break_evens[0].value.round()),
        ("n", 1, 400.0)
    );
    assert_eq!(
        (curves.curves[0].costs[0], curves.curves[0].costs[6], curves.curves[1].costs[0]),
        (Some(2.0), None, Some(401.0))
    );
    let margins = problem.margins(&request).unwrap().margin;
    assert!(is_close(margins.at(2, 0), 1.5) && margins.at(6, 0).is_nan());
    assert!(is_close(problem.cardinality(&request, None).unwrap().1.at(3, 3), 1000.0));
}
