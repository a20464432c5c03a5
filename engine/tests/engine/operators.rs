//! Worked examples of the operators that steer others, and of fitted models.

use crate::{ask, is_close};

const MODEL: &str = "
systems:
  a: {startup_ms: 100, operators: {receive: {}, translation: {in: 1}, switch: {in: 0.5}, setoperation: {}, transfer: {in: 2}}}
  b: {startup_ms: 7, operators: {selection: {in: 0.1}, transfer: {in: 2}}}";
const READ: &str = "operators:\n  - {id: read, kind: receive, rows: 10}\n";

fn time(operators: &str, model: &str) -> f64 {
    ask(&format!("{READ}{operators}"), model, "{}").unwrap().best.time_ms
}

#[test]
fn a_fork_takes_its_slowest_lane_if_that_pays() {
    let fork = "  - {id: fork, kind: fork, inputs: [read], lanes: [[short], [long, longer]]}
  - {id: short, kind: translation, inputs: [fork]}
  - {id: long, kind: translation, inputs: [fork]}
  - {id: longer, kind: translation, inputs: [long]}";
    let with_threads = |threads: f64| {
        MODEL.replace("receive: {}", &format!("receive: {{}}, fork: {{}}, fork/parallel: {{fixed: {threads}}}"))
    };
    assert_eq!(
        [time(fork, MODEL), time(fork, &with_threads(3.0)), time(fork, &with_threads(11.0))],
        [130.0, 123.0, 130.0]
    );
}

#[test]
fn a_switch_weighs_its_paths_and_tests_the_likeliest_first() {
    let switch = "  - {id: route, kind: switch, inputs: [read], paths: [{probability: 0.25, operators: [rare]}, {operators: [usual]}]}
  - {id: rare, kind: selection, inputs: [route]}
  - {id: usual, kind: translation, inputs: [route]}
  - {id: merge, kind: setoperation, inputs: [rare, usual]}";
    let best = ask(&format!("{READ}{switch}"), MODEL, "{}").unwrap().best;
    assert!(is_close(best.time_ms, 107.0 + 1.25 * 5.0 + 0.25 * (20.0 + 1.0 + 20.0) + 0.75 * 10.0));
    assert_eq!((&best.steps[1].path_order[..], best.steps[4].rows_out), (&[1, 0][..], 10.0));
}

#[test]
fn an_iteration_starts_up_and_fetches_what_does_not_change_once() {
    let nested = "  - {id: test, kind: selection, inputs: [read]}
  - {id: inner, kind: iteration, inputs: [test], body: [test], count: 4}
  - {id: outer, kind: iteration, inputs: [inner], body: [inner], count: 5}";
    assert!(is_close(time(nested, MODEL), 107.0 + 20.0 + 20.0 * 1.0));
    let back_and_forth = "  - {id: step, kind: translation, inputs: [read]}
  - {id: test, kind: selection, inputs: [step]}
  - {id: loop, kind: iteration, inputs: [test], body: [step, test], count: 5, feedback: step}";
    assert!(is_close(time(back_and_forth, MODEL), 107.0 + 5.0 * (10.0 + 20.0 + 1.0) + 4.0 * 20.0));
}

#[test]
fn a_selection_moves_ahead_only_where_the_file_allows() {
    let chain = "  - {id: tax, kind: translation, inputs: [read]}\n  - {id: keep, kind: selection, inputs: [tax], selectivity: 0.1}\n";
    let model = "systems: {a: {operators: {receive: {}, translation: {in: 1}, selection: {in: 0.1}}}}";
    assert_eq!([time(chain, model), time(&format!("{chain}any_order: [[tax, keep]]"), model)], [11.0, 2.0]);
}

#[test]
fn shedding_keeps_to_the_capacity_and_the_error_and_shrinks_the_stream() {
    let process = "parameters: {link: {min: 0.01, max: 2}, error: {min: 0, max: 1}}
operators:
  - {id: read, kind: receive, rows: 100, width: 10}
  - {id: shed, kind: shed, inputs: [read], capacity: link, max_error: error}
  - {id: match, kind: filter, inputs: [shed], profiles: 50, max_memory: 1000}";
    let model = "systems: {edge: {operators: {receive: {},
      shed/tuples: {fixed: 1, drops_rows: true, error: [[0.1, 0.9], [1, 0]]},
      shed/bits: {fixed: 5, error: [[0.1, 0.1], [1, 0]]},
      filter/scan: {in_times_profiles: 1}, filter/index: {in: 1}, filter/tree: {memory: {profiles_times_profiles: 1}}}}}";
    let outcome = |at: &str| {
        let best = ask(process, model, &format!("at: {at}")).unwrap().best;
        (best.steps[1].variant.clone().unwrap(), best.steps[2].variant.clone().unwrap(), best.time_ms)
    };
    assert_eq!(outcome("{link: 1.5, error: 0}"), ("none".into(), "index".into(), 100.0));
    assert_eq!(outcome("{link: 0.5, error: 0.6}"), ("tuples".into(), "index".into(), 51.0));
    assert_eq!(outcome("{link: 0.5, error: 0.4}"), ("bits".into(), "index".into(), 105.0));
    assert!(
        ask(process, model, "at: {link: 0.5, error: 0.01}")
            .unwrap_err()
            .message
            .contains("the capacity or the error allowed")
    );
}

const NAMED: &str = "name: job
parameters: {n: {min: 1, max: 1e6, scale: log, default: 100}}
operators: [{id: read, kind: receive, rows: n}, {id: sort, kind: orderby, inputs: [read]}]";

#[test]
fn whole_run_timings_price_only_what_was_measured() {
    let model = "fit: {}
systems:
  a: {processes: {job: {whole: {fixed: 1, n: 1, spread: 0.1, measured: {n: [10, 1000]}}}}}
  b: {processes: {job: {whole: {fixed: 501, n: 0.5}}}}";
    let answer = ask(NAMED, model, "{}").unwrap();
    assert_eq!((answer.best.time_ms, answer.alternatives.len(), answer.extrapolated), (101.0, 1, false));
    assert!((answer.break_evens[0].value - 1000.0).abs() < 1e-3 && answer.excluded.is_empty());
    assert!(ask(NAMED, model, "{at: {n: 5000}, without: [b]}").unwrap().extrapolated);
    assert!(ask(NAMED, model, "pin: {read: a, sort: b}").unwrap_err().message.contains("only whole-run timings"));
}

#[test]
fn a_fitted_model_gives_own_costs_intervals_and_what_is_extrapolated() {
    let model = "fit: {drift: 0.1}
systems:
  a:
    operators: {receive: {}, orderby: {in: 50}}
    processes: {job: {operators: {sort: {orderby: {in: 1, spread: 0.2, measured: {in: [10, 1000]}}}}}}";
    let near = ask(NAMED, model, "{}").unwrap();
    assert_eq!((near.best.time_ms, near.extrapolated), (100.0, false));
    let [low, high] = near.best.interval_ms.unwrap();
    assert!(low < 90.0 && high > 110.0 && high < 200.0);
    let far = ask(NAMED, model, "at: {n: 1e5}").unwrap().best;
    assert_eq!((far.extrapolations[0].operator.as_deref(), far.extrapolations[0].size.as_str()), (Some("sort"), "in"));
    assert!(far.interval_ms.unwrap()[1] / far.time_ms > high / 100.0);
}
