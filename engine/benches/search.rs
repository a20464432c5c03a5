//! Times answers and sweeps. With the arguments `PROCESS MODEL X Y RESOLUTION`, it times that one sweep and prints
//! JSON, for `benchmarks/sweep.py`.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use breakeven_engine::sweep::{Detail, SweepRequest};
use breakeven_engine::{Level, Model, Problem, Process, Question, ask, document};
use fastrand::Rng;
use serde_json::{Value, json};

/// As in the `breakeven` binary.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn median_ms<T>(mut work: impl FnMut() -> breakeven_engine::Result<T>) -> Result<f64> {
    let (mut times, start) = (Vec::new(), Instant::now());
    while times.len() < 5 || start.elapsed().as_secs_f64() < 0.4 {
        let start = Instant::now();
        black_box(work()?);
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

fn request(x: &str, y: &str, resolution: usize) -> SweepRequest {
    SweepRequest {
        x: Some(x.to_owned()),
        y: Some(y.to_owned()),
        resolution: Some(resolution),
        ..SweepRequest::default()
    }
}

fn sweep(process: &Process, model: &Model, request: &SweepRequest) -> Result<Value> {
    let question = Question { level: Level::Plan, ..Question::default() };
    let run = |detail: Detail| Problem::new(process, model, &question)?.sweep(request, detail);
    let with_times = Detail { costs: true, extrapolation: false };
    let grid = run(with_times)?;
    let times = grid.costs().map_or(&[][..], |costs| &costs.values);
    Ok(json!({
        "plans": grid.regions.len(),
        "mean_best_ms": times.iter().sum::<f64>() / times.len() as f64,
        "sweep_ms": median_ms(|| run(Detail::default()))?,
        "with_times_ms": median_ms(|| run(with_times))?,
    }))
}

/// Every system has its own entry for every operator and every transfer.
fn model(random: &mut Rng, systems: usize, slow_starters: usize) -> Result<Model> {
    let mut all = json!({});
    for system in 0..systems {
        let (fixed, per_row) = (10f64.powf(2.0 * random.f64() - 1.5), 10f64.powf(-3.0 - random.f64()));
        let speed = if system < slow_starters { 0.2 } else { 1.0 };
        let mut about = |size: f64| size * (0.5 + random.f64());
        let mut operators = json!({});
        for (key, term, factor) in [
            ("receive", "out", 1.0),
            ("selection", "in", 0.5),
            ("translation", "out_bytes", 0.03),
            ("orderby", "in_log_in", 0.1),
            ("join/hash", "in2", 2.0),
            ("join/merge", "in_log_in", 0.05),
        ] {
            operators[key] =
                json!({"fixed": about(fixed), "out": about(per_row * speed), term: about(per_row * factor * speed)});
        }
        for other in (0..systems).filter(|&other| other != system) {
            operators[format!("transfer/s{other}")] = json!({"fixed": about(0.5), "in_bytes": about(1e-5)});
        }
        all[format!("s{system}")] =
            json!({"startup_ms": (system < slow_starters).then(|| about(100.0)), "operators": operators});
    }
    Ok(Model::new(document::from_value(json!({"systems": all}))?)?)
}

fn process(operators: Vec<Value>, any_order: Value) -> Result<Process> {
    let rows = json!({"min": 10, "max": 1e8, "scale": "log", "default": 1e5});
    let share = json!({"min": 0, "max": 1, "default": 0.4});
    let parameters = json!({"a": rows, "b": rows, "s": share, "t": share});
    Ok(Process::new(document::from_value(
        json!({"parameters": parameters, "operators": operators, "any_order": any_order}),
    )?)?)
}

fn tree(random: &mut Rng, size: usize) -> Result<Process> {
    let (mut operators, mut open) = (Vec::new(), Vec::<String>::new());
    while operators.len() < size || open.len() > 1 {
        let must_join = operators.len() + open.len() > size;
        let mut operator = match random.usize(..6) {
            choice if open.len() > 1 && (must_join || choice == 0) => {
                json!({"kind": "join", "inputs": [open.swap_remove(random.usize(..open.len())), open.pop()], "of": "left", "width": 48})
            }
            choice if open.is_empty() || (choice == 1 && operators.len() + open.len() + 2 <= size) => {
                json!({"kind": "receive", "rows": (["a", "b", "20000"][random.usize(..3)]), "width": 32})
            }
            2 | 3 => {
                json!({"kind": "selection", "inputs": [open.pop()], "selectivity": (["s", "t", "0.9"][random.usize(..3)])})
            }
            4 => json!({"kind": "orderby", "inputs": [open.pop()]}),
            _ => json!({"kind": "translation", "inputs": [open.pop()]}),
        };
        open.push(format!("o{}", operators.len()));
        operator["id"] = json!(open.last());
        operators.push(operator);
    }
    process(operators, json!([]))
}

fn chain(random: &mut Rng, length: usize) -> Result<Process> {
    let mut operators = vec![json!({"id": "o0", "kind": "receive", "rows": "a", "width": 32})];
    for at in 1..=length {
        let selectivity = if at % 4 == 1 { json!("s") } else { json!(0.3 + random.f64()) };
        let (kind, input) = (["selection", "translation", "orderby"][at % 3], format!("o{}", at - 1));
        operators.push(json!({"id": format!("o{at}"), "kind": kind, "inputs": [input], "selectivity": selectivity, "adds_width": random.usize(..16)}));
    }
    process(operators, json!([Vec::from_iter((1..=length).map(|at| format!("o{at}")))]))
}

fn report(name: &str, process: &Process, model: &Model) -> Result<()> {
    let (full, alone) = (Question::default(), Question { best_only: true, ..Question::default() });
    let (full, alone) = (median_ms(|| ask(process, model, &full))?, median_ms(|| ask(process, model, &alone))?);
    println!("{name}: full answer {full:.3} ms, best plan alone {alone:.3} ms");
    Ok(())
}

fn main() -> Result<()> {
    let read = |path: &str| std::fs::read_to_string(path);
    if let [process, model, x, y, resolution] =
        &Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"))[..]
    {
        let (process, model) = (Process::parse(&read(process)?)?, Model::parse(&read(model)?)?);
        println!("{}", sweep(&process, &model, &request(x, y, resolution.parse()?))?);
        return Ok(());
    }
    let sample = |name: &str| read(&format!("{}/../samples/measured/{name}", env!("CARGO_MANIFEST_DIR")));
    report(
        "measured sample",
        &Process::parse(&sample("enrich-orders.yaml")?)?,
        &Model::parse(&sample("model.yaml")?)?,
    )?;
    for seed in 1..=3 {
        let random = &mut Rng::with_seed(seed);
        report("100 operators, 16 systems, 4 start-ups", &tree(random, 100)?, &model(random, 16, 4)?)?;
        let swept = sweep(&chain(random, 10)?, &model(random, 4, 0)?, &request("a", "s", 300))?;
        println!("10 operators in any order, 4 systems, 300 × 300: {swept}");
    }
    let random = &mut Rng::with_seed(4);
    report("1000 operators, 16 systems, 4 start-ups", &tree(random, 1000)?, &model(random, 16, 4)?)?;
    report("20 operators, 16 systems, 16 start-ups", &tree(random, 20)?, &model(random, 16, 16)?)
}
