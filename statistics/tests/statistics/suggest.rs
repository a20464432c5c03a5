use breakeven_engine::model::ModelFile;
use breakeven_engine::{Model, Problem, Process, Question};
use breakeven_statistics::{SuggestRequest, Suggestions, suggest};

use crate::support::*;

const PROCESS: &str = "
name: job
parameters:
  rows: {min: 1000, max: 100000000, scale: log}
  kept: {min: 0, max: 1, default: 0.5}
operators:
  - {id: read, kind: receive, rows: rows, width: 8}
  - {id: keep, kind: selection, inputs: [read], selectivity: kept}
  - {id: sort, kind: orderby, inputs: [keep]}
";

fn suggestions(model: &Model, count: usize) -> Suggestions {
    let (process, question) = (Process::parse(PROCESS).unwrap(), Question::default());
    let request = SuggestRequest { x: Some("rows".into()), y: Some("kept".into()), count: Some(count) };
    suggest(&Problem::new(&process, model, &question).unwrap(), &request).unwrap()
}

#[test]
fn a_system_that_lacks_an_entry_comes_first() {
    let model = Model::parse(
        "systems:
          a: {operators: {receive: {out: 0.001}, selection: {in: 0.001}, orderby: {in: 0.01}}}
          b: {operators: {receive: {fixed: 90}, selection: {in: 0.001}, orderby: {in: 0.001}}}
          new: {operators: {receive: {out: 0.001}, selection: {in: 0.001}}}",
    );
    let runs = suggestions(&model.unwrap(), 3).runs;
    assert_eq!((runs.len(), runs[0].system.as_str(), runs[0].expected_ms), (3, "new", None));
    assert!(runs[0].reason.contains("orderby"), "{}", runs[0].reason);
    assert!(runs[1..].iter().all(|run| run.system != "new" && run.expected_ms.is_some()));

    let blank = suggestions(&Model::parse("systems: {a: {}, b: {}}").unwrap(), 5);
    assert_eq!((blank.runs.len(), blank.unsettled), (2, 1.0));
}

/// Systems whose true costs are known, and a log of what has been run on them.
struct World {
    /// Start-up, time per row and time per kept row.
    systems: Vec<[f64; 3]>,
    dice: fastrand::Rng,
    log: String,
    spent_ms: f64,
}

impl World {
    /// The slower a system starts, the faster it tends to work. Each has been tried at two small sizes.
    fn new(seed: u64) -> Self {
        let mut dice = fastrand::Rng::with_seed(seed);
        let system = |rank: i32| {
            let per_row = 1e-2 / 3f64.powi(rank);
            [10.0 * 6f64.powi(rank), per_row, 2.0 * per_row].map(|cost| cost * noise(&mut dice, 0.7))
        };
        let systems = (0..4).map(system).collect();
        let mut world =
            Self { systems, dice, log: "system,kind,at.rows,at.kept,duration_ms\n".to_owned(), spent_ms: 0.0 };
        (0..4).for_each(|system| [1e3, 1e4].into_iter().for_each(|rows| world.run(system, rows, 0.5)));
        Self { spent_ms: 0.0, ..world }
    }

    fn time_ms(&self, system: usize, rows: f64, kept: f64) -> f64 {
        let [startup, per_row, per_kept_row] = self.systems[system];
        startup + rows * (per_row + per_kept_row * kept)
    }

    fn run(&mut self, system: usize, rows: f64, kept: f64) {
        let time = self.time_ms(system, rows, kept) * noise(&mut self.dice, 0.1);
        self.log += &format!("{system},process,{rows},{kept},{time}\n");
        self.spent_ms += time;
    }

    /// The mean over the diagram of how much slower the model's choice is than the true best.
    fn regret(&self, process: &Process, model: &Model) -> f64 {
        let cells =
            (0..16).flat_map(|i| (0..5).map(move |j| (1e3 * 10f64.powf(f64::from(i) / 3.0), f64::from(j) / 4.0)));
        let regret = |(rows, kept): (f64, f64)| {
            let question =
                Question { at: [("rows".into(), rows), ("kept".into(), kept)].into(), ..Question::default() };
            let chosen = Problem::new(process, model, &question).unwrap().best().unwrap().systems[0].parse().unwrap();
            let best = (0..4).map(|system| self.time_ms(system, rows, kept)).fold(f64::MAX, f64::min);
            self.time_ms(chosen, rows, kept) / best - 1.0
        };
        cells.map(regret).sum::<f64>() / 80.0
    }

    /// The run time until the regret is 3%; unending if a hundred runs do not get there.
    fn settle(mut self, choose: impl Fn(&Model, &mut fastrand::Rng) -> Option<(usize, f64, f64)>) -> f64 {
        let processes = [Process::parse(PROCESS).unwrap()];
        for _ in 0..100 {
            let model = try_fit(&self.log, ModelFile::default(), &processes).unwrap().model;
            if self.regret(&processes[0], &model) <= 0.03 {
                return self.spent_ms;
            }
            let Some((system, rows, kept)) = choose(&model, &mut self.dice) else { break };
            self.run(system, rows, kept);
        }
        f64::INFINITY
    }
}

#[test]
fn suggested_runs_settle_a_diagram_in_under_half_the_time_of_random_ones() {
    let suggested = |model: &Model, _: &mut fastrand::Rng| {
        let run = suggestions(model, 1).runs.pop()?;
        Some((run.system.parse().unwrap(), run.at["rows"], run.at["kept"]))
    };
    let random =
        |_: &Model, dice: &mut fastrand::Rng| Some((dice.usize(0..4), 1e3 * 1e5f64.powf(dice.f64()), dice.f64()));
    let times: Vec<[f64; 2]> =
        (0..15).map(|seed| [World::new(seed).settle(suggested), World::new(seed).settle(random)]).collect();
    let [with, without] = [0, 1].map(|side| median(times.iter().map(|pair| pair[side]).collect()));
    println!("median run time: suggested {with:.0} ms, random {without:.0} ms; each world: {times:.0?}");
    assert!(without.is_finite() && with <= without / 2.0);
}
