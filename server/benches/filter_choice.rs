//! Is the filter variant that the optimizer chooses really the fastest? `cargo bench --bench filter_choice [SEED]`
//!
//! Calibrates on this machine, asks for the best plan of the sensors sample at random points of its filter diagram,
//! and runs every variant there on profiles and events that the calibration has not seen.

use std::process::Command;

use breakeven_filter::{Algorithm, Design, Options, Shape, Workload, measure};
use serde_json::Value;

const POINTS: usize = 20;
const ROUNDS: usize = 5;
const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/sensors");

fn breakeven(arguments: &[&str]) -> Value {
    let output =
        Command::new(env!("CARGO_BIN_EXE_breakeven")).args(arguments).args(["--format", "json"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn main() {
    let seed = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1);
    let (mut random, folder) = (fastrand::Rng::with_seed(seed), tempfile::tempdir().unwrap());
    let model = folder.path().join("model.yaml").display().to_string();
    breakeven(&[
        "calibrate",
        "--systems",
        &format!("{SAMPLE}/systems.yaml"),
        "--system",
        "gateway,server",
        "-o",
        &model,
    ]);

    let mut on_axis = |most: f64| most.powf(random.f64()).round() as usize;
    let points: Vec<(usize, usize)> = (0..POINTS).map(|_| (on_axis(30_000.0), on_axis(1e6))).collect();
    let workload = Workload::generated(Shape::Ranges, seed + 1000);
    let mut times = [[f64::INFINITY; 3]; POINTS];
    // Rounds lie seconds apart, so that a slow spell of the machine does not decide a point.
    for round in 0..ROUNDS {
        for (&(profiles, events), times) in points.iter().zip(&mut times) {
            let is_hopeless = round > 0 && times[1] > 5.0 * times[2];
            let memory_budget = if is_hopeless { 0 } else { Options::default().memory_budget };
            let design = Design { profiles: vec![profiles], attributes: vec![2], events: vec![events], memory_budget };
            for each in measure(&workload, &design).unwrap() {
                let at = Algorithm::ALL.iter().position(|algorithm| *algorithm == each.algorithm).unwrap();
                times[at] = times[at].min(each.build_ms + each.match_ms);
            }
        }
    }

    println!(
        "| profiles | events | scan, ms | tree | index | chosen | predicted | slower by |\n|---|---|---|---|---|---|---|---|"
    );
    let mut near = 0;
    for (&(profiles, events), times) in points.iter().zip(times) {
        let at = [format!("profiles={profiles}"), format!("events={events}")];
        let answer = breakeven(&[
            "ask",
            &format!("{SAMPLE}/sensor-alerts.yaml"),
            "--model",
            &model,
            "--at",
            &at[0],
            "--at",
            &at[1],
        ]);
        let step =
            answer["best"]["steps"].as_array().unwrap().iter().find(|step| step["operator"] == "filter").unwrap();
        let chosen = Algorithm::ALL.iter().position(|algorithm| step["variant"] == algorithm.name()).unwrap();
        let excess = times[chosen] / times.into_iter().fold(f64::INFINITY, f64::min) - 1.0;
        near += usize::from(excess <= 0.2);
        let [scan, tree, index] =
            times.map(|time| if time.is_finite() { format!("{time:.3}") } else { "refused".into() });
        let (chosen, predicted) = (Algorithm::ALL[chosen], step["time_ms"].as_f64().unwrap());
        println!(
            "| {profiles} | {events} | {scan} | {tree} | {index} | {chosen} | {predicted:.3} | {:.0}% |",
            100.0 * excess
        );
    }
    println!("\nThe chosen variant ran within 20% of the fastest at {near} of {POINTS} points.");
}
