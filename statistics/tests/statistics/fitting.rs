use breakeven_engine::model::{EntryFile, ModelFile};
use breakeven_engine::process::Expression;
use breakeven_engine::{Model, Process};

use crate::support::*;

fn selection(runs: impl IntoIterator<Item = (f64, f64)>) -> EntryFile {
    let rows: String = runs.into_iter().map(|(rows, time)| format!("s,selection,{rows},{time}\n")).collect();
    fitted(&format!("system,kind,rows_in,duration_ms\n{rows}")).model.file().systems["s"].operators["selection"].clone()
}

fn at(entry: &EntryFile, rows: f64) -> f64 {
    time(entry, [rows, 0.0, 0.0])
}

fn size(dice: &mut fastrand::Rng) -> f64 {
    10f64.powf(1.0 + 5.0 * dice.f64()).round()
}

#[test]
fn exact_times_give_back_their_coefficients() {
    let mut dice = fastrand::Rng::with_seed(1);
    let mut text = "system,kind,variant,rows_in,rows_in2,rows_out,duration_ms\n".to_owned();
    for _ in 0..60 {
        let [first, second, output] = [(); 3].map(|()| size(&mut dice));
        text +=
            &format!("s,join,hash,{first},{second},{output},{}\n", 0.2 + 1e-5 * first + 3e-5 * second + 2e-4 * output);
        text += &format!("s,join,loops,{first},{second},{output},{}\n", 0.1 + 1e-6 * first * second);
    }
    let model = fitted(&text).model;
    let terms = |key: &str| {
        let mut terms: Vec<_> =
            model.file().systems["s"].operators[key].terms.iter().map(|(a, b)| format!("{a} {b}")).collect();
        terms.sort();
        terms
    };
    assert_eq!(terms("join/hash"), ["fixed 0.2", "in 0.00001", "in2 0.00003", "out 0.0002"]);
    assert_eq!(terms("join/loops"), ["fixed 0.1", "in_times_in2 0.000001"]);
}

#[test]
fn outliers_do_not_move_the_fit() {
    for seed in 0..10 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let entry = selection((0..80).map(|run| {
            let rows = size(&mut dice);
            let outlier = [50.0, 0.02].get(run % 16).copied().unwrap_or(1.0);
            (rows, (2.0 + 0.001 * rows) * noise(&mut dice, 0.1) * outlier)
        }));
        for rows in [10.0, 1e4, 1e6] {
            assert_near(at(&entry, rows), 2.0 + 0.001 * rows, 0.2);
        }
    }
}

#[test]
fn a_cost_bends_where_the_system_spills() {
    let mut dice = fastrand::Rng::with_seed(2);
    let truth = |rows: f64| 1.0 + 0.001 * rows + 0.01 * (rows - 130_000.0).max(0.0);
    let entry = selection(
        (0..150)
            .map(|_| size(&mut dice))
            .collect::<Vec<_>>()
            .into_iter()
            .map(|rows| (rows, truth(rows) * noise(&mut dice, 0.05))),
    );
    for rows in [100.0, 5e4, 3e5, 1e6, 5e6] {
        assert_near(at(&entry, rows), truth(rows), 0.12);
    }
}

#[test]
fn one_two_or_three_runs_give_sensible_lines() {
    assert_near(at(&selection([(1000.0, 5.0)]), 2000.0), 10.0, 1e-3);
    assert_near(at(&selection([(1000.0, 6.0), (10_000.0, 15.0)]), 1e5), 105.0, 1e-3);
    assert_near(at(&selection([(1000.0, 10.0), (10_000.0, 190.0)]), 1e5), 1990.0, 1e-2);
    assert_near(at(&selection([(100.0, 2.2), (10_000.0, 11.0), (1e6, 1050.0)]), 1e7), 1e4, 0.1);
    let falling = selection([(10.0, 9.0), (1000.0, 8.0)]);
    assert!(at(&falling, 1e6) >= at(&falling, 10.0) && at(&falling, 10.0) > 8.0);
    assert_eq!(at(&selection([(10.0, 0.0), (20.0, 0.0)]), 1e3), 0.0);
}

#[test]
fn any_log_gives_a_valid_model_that_never_falls() {
    for seed in 0..200 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut text =
            "system,process,instance,operator,kind,duration_ms,rows_in,rows_in2,rows_out,bytes_in,start_ms,wait_ms\n"
                .to_owned();
        for _ in 0..dice.usize(1..30) {
            let kind = dice.choice(["join", "invoke", "orderby", "startup", "process", "Sort"]).unwrap();
            let numbers =
                [(); 7].map(|()| dice.choice(["", "0", "1e-300", "0.5", "1", "7", "1000", "123456", "1e29"]).unwrap());
            text += &format!("s,p,{},o{},{kind},{}\n", dice.u8(0..4), dice.u8(0..3), numbers.join(","));
        }
        match try_fit(&text, ModelFile::default(), &[]) {
            Ok(fitted) => {
                let mut report = serde_json::to_value(&fitted.report).unwrap().to_string();
                report += &serde_json::to_string(fitted.model.file()).unwrap();
                assert!(!report.contains("null"), "a number is not finite for\n{text}\n{report}");
                for entry in fitted.model.file().systems["s"].operators.values() {
                    assert!(time(entry, [10.0; 3]) <= time(entry, [1e3; 3]));
                }
            }
            Err(error) => assert!(error.message.starts_with("no row of the log can be fitted"), "{error} for\n{text}"),
        }
    }
}

#[test]
fn at_one_width_rows_get_the_cost_and_at_several_the_bytes_may() {
    let terms = |widths: &[f64]| {
        let row = |run: usize| {
            let (rows, width) = (2f64.powi(run as i32), widths[run % widths.len()]);
            format!("s,transfer,t,{rows},{},{}\n", rows * width, 1.0 + 1e-3 * rows * width)
        };
        let fitted = fitted(&format!(
            "system,kind,variant,rows_in,bytes_in,duration_ms\n{}",
            (0..20).map(row).collect::<String>()
        ));
        let entry = &fitted.model.file().systems["s"].operators["transfer/t"];
        (entry.terms.keys().cloned().collect::<Vec<_>>().join(" "), entry.measured["in_width"])
    };
    assert_eq!(terms(&[32.0]), ("fixed in".to_owned(), [32.0, 32.0]));
    assert_eq!(terms(&[8.0, 32.0, 200.0]), ("fixed in_bytes".to_owned(), [8.0, 200.0]));
}

#[test]
fn an_operator_fifty_times_as_slow_as_its_kind_keeps_its_own_cost() {
    let mut dice = fastrand::Rng::with_seed(3);
    let mut text = "system,process,operator,kind,rows_in,duration_ms\n".to_owned();
    for (operator, factor, runs) in
        [("a", 1.0, 30), ("b", 1.1, 30), ("c", 0.9, 30), ("slow", 50.0, 3), ("once", 1.0, 1)]
    {
        for _ in 0..runs {
            let rows = size(&mut dice);
            text += &format!(
                "s,p,{operator},translation,{rows},{}\n",
                factor * (1.0 + 0.001 * rows) * noise(&mut dice, 0.05)
            );
        }
    }
    let model = fitted(&text).model;
    let system = &model.file().systems["s"];
    let own = |operator: &str| &system.processes["p"].operators[operator]["translation"];
    for rows in [10.0, 1e6] {
        assert_near(at(&system.operators["translation"], rows), 1.0 + 0.001 * rows, 0.15);
        assert_near(at(own("slow"), rows), 50.0 * (1.0 + 0.001 * rows), 0.2);
        assert_near(at(own("once"), rows), 1.0 + 0.001 * rows, 0.2);
    }
}

#[test]
fn start_up_comes_from_its_rows_or_from_what_the_operators_leave() {
    let model = fitted(
        "system,instance,kind,duration_ms\na,1,startup,300\na,2,startup,310\na,3,startup,9000\n\
         b,4,process,50\nb,4,action,10\nb,5,process,70\nb,5,action,30",
    );
    let systems = &model.model.file().systems;
    assert_eq!([systems["a"].startup_ms, systems["b"].startup_ms], [Some(310.0), Some(40.0)]);
}

#[test]
fn known_entries_stay_where_the_log_has_none() {
    let known = Model::parse(
        "systems: {Postgres: {type: dbms, operators: {join: {fixed: 7}, selection: {fixed: 9, memory: {in: 4}}}}}",
    );
    let log = "system,kind,duration_ms,status\npostgres,selection,2,\nPOSTGRES,selection,2,\npostgres,join,1,failed";
    let model = try_fit(log, known.unwrap().file().clone(), &[]).unwrap().model;
    let operators = &model.file().systems["Postgres"].operators;
    assert_eq!(model.file().systems.len(), 1);
    assert_eq!(
        [operators["join"].terms["fixed"], operators["selection"].terms["fixed"], operators["selection"].memory["in"]],
        [7.0, 2.0, 4.0]
    );
}

#[test]
fn whole_runs_are_fitted_over_the_rows_that_flow() {
    let process = Process::parse(&sample("measured/sales-report.yaml")).unwrap();
    let mut dice = fastrand::Rng::with_seed(4);
    let truth = |orders: f64, recent: f64| 40.0 + 0.001 * orders + 0.01 * orders * recent;
    let mut text = "system,kind,at.orders,at.recent,duration_ms\n".to_owned();
    for _ in 0..25 {
        let (orders, recent) = (size(&mut dice), dice.f64());
        text += &format!("spark,process,{orders},{recent},{}\n", truth(orders, recent) * noise(&mut dice, 0.02));
    }
    let processes = [process];
    let model = try_fit(&text, ModelFile::default(), &processes).unwrap().model;
    let system = &model.file().systems["spark"];
    assert!(system.operators.is_empty());
    let whole = system.processes["sales-report"].whole.as_ref().unwrap();
    for point in [[100.0, 0.5, 0.1], [1e6, 0.3, 0.1], [1e6, 1.0, 0.1]] {
        let term =
            |name: &str| Expression::parse(name, &["orders", "recent", "groups"]).map_or(1.0, |it| it.value(&point));
        assert_near(
            whole.terms.iter().map(|(name, coefficient)| coefficient * term(name)).sum(),
            truth(point[0], point[1]),
            0.1,
        );
    }

    let refusal =
        |text: &str, processes: &[Process]| try_fit(text, ModelFile::default(), processes).unwrap_err().to_string();
    assert!(refusal(&text, &[]).contains("needs one process file"));
    assert!(refusal(&text.replace("at.orders", "at.order"), &processes).contains("did you mean `orders`"));
}
