//! Real timings: the measured sample, and other people's where BREAKEVEN_PUBLIC_DATA names a folder of them.

use std::collections::BTreeMap;

use breakeven_engine::{Model, Problem, Process, Question};
use breakeven_statistics::{Fitted, model_yaml};
use breakeven_tables::Table;
use serde_json::Value;

use crate::support::*;

fn fit_sample() -> Fitted {
    let known = Model::parse(&sample("measured/systems.yaml")).unwrap();
    try_fit(&sample("measured/runs.csv"), known.file().clone(), &[]).unwrap()
}

#[test]
fn the_sample_model_is_what_its_log_gives() {
    let fitted = fit_sample();
    if std::env::var_os("BREAKEVEN_UPDATE").is_some() {
        std::fs::write(sample_path("measured/model.yaml"), model_yaml(fitted.model.file()).unwrap()).unwrap();
    }
    let stored = Model::parse(&sample("measured/model.yaml")).unwrap();
    assert!(
        stored.file() == fitted.model.file(),
        "samples/measured/model.yaml is stale; run this test with BREAKEVEN_UPDATE=1"
    );
}

/// Cases in which several choices were predicted and measured.
#[derive(Default)]
struct Score {
    errors: Vec<f64>,
    regrets: Vec<f64>,
}

impl Score {
    fn add(&mut self, choices: &[[f64; 2]]) {
        self.errors.extend(choices.iter().map(|[predicted, measured]| (predicted / measured - 1.0).abs()));
        let least = |side: usize| choices.iter().min_by(|a, b| a[side].total_cmp(&b[side])).unwrap()[1];
        self.regrets.push(least(0) / least(1) - 1.0);
    }

    /// The median error, the mean regret, and the share of cases within 10% of the fastest.
    fn figures(self, name: &str) -> [f64; 3] {
        let cases = self.regrets.len() as f64;
        let near = self.regrets.iter().filter(|&&regret| regret <= 0.1).count() as f64 / cases;
        let (error, regret) = (median(self.errors), self.regrets.iter().sum::<f64>() / cases);
        println!("{name}: median error {error:.4}, mean regret {regret:.4}, within 10% of the fastest {near:.3}");
        [error, regret, near]
    }
}

#[test]
fn the_sample_model_predicts_plans_that_it_has_never_seen() {
    let model = Model::parse(&sample("measured/model.yaml")).unwrap();
    let points: Vec<Value> = serde_json::from_str(&sample("measured/truth.json")).unwrap();
    let (mut score, mut held) = (Score::default(), Vec::new());
    for point in &points {
        let process =
            Process::parse(&sample(&format!("measured/{}.yaml", point["process"].as_str().unwrap()))).unwrap();
        let price = |plan: &Value| {
            let question: Question =
                serde_json::from_value(serde_json::json!({"at": point["at"], "pin": plan["pin"]})).unwrap();
            let priced = Problem::new(&process, &model, &question).unwrap().best().unwrap();
            let ([low, high], measured) = (priced.interval_ms.unwrap(), plan["time_ms"].as_f64().unwrap());
            held.push((low..=high).contains(&measured));
            [priced.time_ms, measured]
        };
        score.add(&point["plans"].as_array().unwrap().iter().map(price).collect::<Vec<_>>());
    }
    let coverage = held.iter().filter(|&&held| held).count() as f64 / held.len() as f64;
    println!("the 90% interval holds {coverage:.3}");
    let [error, regret, near] = score.figures("truth.json");
    assert!(error <= 0.10 && regret <= 0.015 && near >= 0.95 && (0.85..=0.97).contains(&coverage));
}

#[test]
fn two_sizes_of_db_benchmark_predict_ten_times_the_larger() {
    let Some(folder) = std::env::var_os("BREAKEVEN_PUBLIC_DATA") else { return };
    let folder = std::path::Path::new(&folder).join("db-benchmark");
    let model = fitted(&std::fs::read_to_string(folder.join("runs.csv")).unwrap()).model;
    let truth = Table::from_bytes(&std::fs::read(folder.join("truth.csv")).unwrap(), "truth.csv").unwrap();
    let [systems, variants] = ["system", "variant"].map(|name| truth.require(name).unwrap().texts().unwrap());
    let [rows, times] = ["rows_in", "duration_ms"].map(|name| truth.require(name).unwrap().numbers().unwrap());
    let mut queries: BTreeMap<&str, Vec<[f64; 2]>> = BTreeMap::new();
    for at in 0..truth.rows() {
        let entry =
            &model.file().systems[systems[at].unwrap()].operators[&format!("groupby/{}", variants[at].unwrap())];
        queries
            .entry(variants[at].unwrap())
            .or_default()
            .push([time(entry, [rows[at].unwrap(), 0.0, 0.0]), times[at].unwrap()]);
    }
    let mut score = Score::default();
    queries.values().for_each(|choices| score.add(choices));
    let [error, regret, _] = score.figures("db-benchmark");
    assert!(error <= 0.28 && regret <= 0.12);
}
