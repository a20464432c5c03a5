//! Sweeps and break-evens, held to the search at one point.

use breakeven_engine::answer::Direction;
use breakeven_engine::sweep::{Detail, Grid, NO_REGION, SweepRequest};
use breakeven_engine::{Code, Level, Model, Plan, Problem, Process, Question};

use crate::generate::{Case, Operators, case};
use crate::{ask, is_close, sample};

fn best_at(problem: &Problem, values: &[(&str, f64)]) -> Option<Plan> {
    let best =
        problem.with_values(&values.iter().map(|&(name, value)| (name.to_owned(), value)).collect()).unwrap().best();
    best.inspect_err(|error| assert_eq!(error.code, Code::NoPlan, "{error}")).ok()
}

pub fn request(x: &str, y: &str, resolution: [usize; 2]) -> SweepRequest {
    let (x, y) = (Some(x.to_owned()), Some(y.to_owned()));
    SweepRequest {
        x,
        y,
        x_resolution: Some(resolution[0]),
        y_resolution: Some(resolution[1]),
        ..SweepRequest::default()
    }
}

/// Checks every `step`-th cell, and as many of those on a border.
pub fn matches_points(problem: &Problem, grid: &Grid, step: usize, seed: u64) {
    let cells = &grid.cells.values;
    let borders = (1..cells.len()).filter(|&cell| cells[cell] != cells[cell - 1]).flat_map(|cell| [cell - 1, cell]);
    let borders: Vec<usize> = borders.collect();
    let stride = (borders.len() * step / cells.len()) | 1;
    for cell in (0..cells.len()).step_by(step).chain(borders.into_iter().step_by(stride)) {
        let (i, j) = (cell % grid.cells.width, cell / grid.cells.width);
        let best = best_at(problem, &[(&grid.x.parameter, grid.x.values[i]), (&grid.y.parameter, grid.y.values[j])]);
        let Some(best) = best else {
            assert!(cells[cell] == NO_REGION && grid.costs().unwrap().at(i, j).is_nan(), "seed {seed}, cell {i} {j}");
            continue;
        };
        assert!(is_close(grid.costs().unwrap().at(i, j), best.cost(grid.objective)), "seed {seed}, cell {i} {j}");
        assert_eq!(grid.regions[usize::from(cells[cell])].key, problem.key(&best), "seed {seed}, cell {i} {j}");
    }
    assert!(is_close(grid.regions.iter().map(|region| region.share).sum::<f64>() + grid.no_plan_share, 1.0));
}

fn random_sweeps(seeds: std::ops::Range<u64>, operators: Operators) {
    let mut with_borders = 0;
    for seed in seeds.clone() {
        let mut case = case(seed, operators, 4 + seed as usize % 6, 2 + seed as usize % 3);
        case.question.relay = seed % 7 == 0;
        case.question.deadline_ms = (seed % 5 == 0).then_some(40.0);
        let problem = Problem::new(&case.process, &case.model, &case.question).unwrap();
        let [x, y] = [["n", "s"], ["s", "t"], ["m", "n"], ["t", "n"]][seed as usize % 4];
        let is_searched =
            case.question.deadline_ms.is_some() && case.question.objective == breakeven_engine::Objective::Money;
        let (resolution, step) = if seed % 3 == 0 || is_searched { ([19, 17], 1) } else { ([230, 170], 331) };
        match problem.sweep(&request(x, y, resolution), Detail::ALL) {
            Ok(grid) => {
                matches_points(&problem, &grid, step, seed);
                with_borders += usize::from(grid.regions.len() > 1);
            }
            Err(error) => {
                assert!(error.code == Code::NoPlan && best_at(&problem, &[]).is_none(), "seed {seed}: {error}")
            }
        }
    }
    assert!(with_borders > seeds.count() / 3);
}

#[test]
fn plain_cells_match_the_point_search() {
    random_sweeps(0..80, Operators::Plain);
}

#[test]
fn cells_with_every_kind_of_operator_match_the_point_search() {
    random_sweeps(100..220, Operators::All);
}

#[test]
fn the_star_join_has_189_plans_and_reduces_to_a_dozen() {
    let process = Process::parse(&sample("examples/star-join.yaml")).unwrap();
    let model = Model::parse(&sample("examples/eight-systems.model.yaml")).unwrap();
    let question = Question { level: Level::Plan, ..Question::default() };
    let problem = Problem::new(&process, &model, &question).unwrap();
    let full = problem.sweep(&request("a", "s", [1000; 2]), Detail::ALL).unwrap();
    assert_eq!(full.regions.len(), 189);
    matches_points(&problem, &full, 2_003, 0);
    let reduced =
        problem.sweep(&SweepRequest { reduce: Some(0.1), ..request("a", "s", [1000; 2]) }, Detail::ALL).unwrap();
    assert!(reduced.regions.len() <= 12, "{}", reduced.regions.len());
    let pairs = reduced.costs().unwrap().values.iter().zip(&full.costs().unwrap().values);
    assert!(
        pairs.into_iter().all(|(shown, best)| *shown <= best * 1.1 * (1.0 + 1e-12) && *shown >= best * (1.0 - 1e-9))
    );
    let region = &reduced.regions[usize::from(reduced.cells.at(700, 300))];
    let shown = best_at(
        &problem.with_plan(&region.plan).unwrap(),
        &[("a", reduced.x.values[700]), ("s", reduced.y.values[300])],
    );
    assert!(is_close(shown.unwrap().time_ms, reduced.costs().unwrap().at(700, 300)));
}

#[test]
fn a_size_that_just_meets_its_limit_fits() {
    let process = "parameters: {n: {min: 1, max: 1000, scale: log}, s: {min: 0, max: 1}}
operators: [{id: read, kind: receive, rows: n, width: 3}, {id: keep, kind: selection, inputs: [read], selectivity: s}]";
    let model = Model::parse("systems: {s: {max_bytes: 330, operators: {receive: {out: 1}, selection: {}}}}").unwrap();
    let (process, question) = (Process::parse(process).unwrap(), Question::default());
    let problem = Problem::new(&process, &model, &question).unwrap();
    let grid = problem.sweep(&request("n", "s", [4, 11]), Detail::ALL).unwrap();
    assert_eq!((grid.x.values[2], grid.cells.at(2, 1), grid.cells.at(2, 2)), (100.0, 0, NO_REGION));
    matches_points(&problem, &grid, 1, 0);
}

#[test]
fn a_grid_with_negative_rows_is_refused_with_the_cell() {
    let process = "parameters: {a: {min: 0, max: 9}, b: {min: 0, max: 9, default: 0}}\noperators: [{id: read, kind: receive, rows: a - b}]";
    let (process, model) =
        (Process::parse(process).unwrap(), Model::parse("systems: {s: {operators: {receive: {out: 1}}}}").unwrap());
    let question = Question::default();
    let error =
        Problem::new(&process, &model, &question).unwrap().sweep(&request("a", "b", [10; 2]), Detail::ALL).unwrap_err();
    assert_eq!(error.to_string(), "operators[0].rows: `read` has negative rows here: -1 (at a = 0, b = 1)");
}

/// Gives the number of break-evens.
pub fn break_evens_match_points(case: &Case, seed: u64) -> usize {
    let mut count = 0;
    let problem = Problem::new(&case.process, &case.model, &case.question).unwrap();
    let Ok(answer) = problem.answer().inspect_err(|error| assert_eq!(error.code, Code::NoPlan, "seed {seed}: {error}"))
    else {
        return 0;
    };
    for (name, parameter) in case.process.parameters() {
        for (direction, end, sign) in [(Direction::Below, parameter.min, -1.0), (Direction::Above, parameter.max, 1.0)]
        {
            let key = |value: f64| best_at(&problem, &[(name, value)]).map(|plan| problem.key(&plan));
            let found = answer.break_evens.iter().find(|each| each.parameter == *name && each.direction == direction);
            let inside = found.map_or(end, |found| found.value * (1.0 - sign * 1e-6));
            let way =
                (0..=12).map(|step| key(parameter.scale.between(answer.at[name], inside, f64::from(step) / 12.0)));
            let way: Vec<Option<String>> = way.take(if found.is_some() { 13 } else { 12 }).collect();
            assert!(
                way.iter().map_while(Option::as_ref).all(|key| *key == problem.key(&answer.best)),
                "seed {seed}, {name}: {way:?}"
            );
            if let Some(found) = found {
                assert!(way.iter().all(Option::is_some), "seed {seed}, {name}");
                assert_ne!(problem.key(&found.plan), problem.key(&answer.best), "seed {seed}, {name}");
                assert_eq!(
                    best_at(&problem, &[(name, found.value * (1.0 + sign * 1e-6))]).unwrap().id,
                    found.plan.id,
                    "seed {seed}, {name}"
                );
                count += 1;
            }
        }
    }
    count
}

#[test]
fn break_evens_are_the_nearest_changes() {
    let of_seed = |seed: u64| {
        break_evens_match_points(&case(seed, Operators::All, 4 + seed as usize % 5, 2 + seed as usize % 3), seed)
    };
    assert!((500..640).map(of_seed).sum::<usize>() > 150);
}

#[test]
fn one_search_gives_the_grids_of_all_levels() {
    let mut compared = 0;
    for seed in 700..730 {
        let case = case(seed, Operators::All, 6, 4);
        let (problem, levels) = (
            Problem::new(&case.process, &case.model, &case.question).unwrap(),
            [Level::Type, Level::System, Level::Plan],
        );
        let request = SweepRequest { reduce: (seed % 3 == 0).then_some(0.2), ..request("n", "s", [40, 30]) };
        for (grid, level) in problem.sweeps(&request, Detail::default(), &levels).into_iter().flatten().zip(levels) {
            assert_eq!(grid, problem.with_level(level).sweep(&request, Detail::default()).unwrap(), "seed {seed}");
            compared += 1;
        }
    }
    assert!(compared > 30);
}

#[test]
fn an_island_narrower_than_any_grid_is_found() {
    let process =
        "parameters: {n: {min: 1, max: 1e9, scale: log, default: 10}}\noperators: [{id: read, kind: receive, rows: n}]";
    let model = "systems:
      a: {operators: {receive/small: {out: 2}, receive/large: {fixed: 2000.02}}}
      b: {operators: {receive: {fixed: 1000, out: 1}}}";
    let found = &ask(process, model, "{}").unwrap().break_evens[0];
    assert!((found.value / 1000.0 - 1.0).abs() < 1e-7 && found.plan.systems == ["b"]);
}
