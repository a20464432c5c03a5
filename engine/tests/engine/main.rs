//! The tests of this crate, in one binary.

mod analyses;
mod brute_force;
mod documents;
mod generate;
mod operators;
mod points;
mod startups;
mod sweeps;

use breakeven_engine::{Answer, Model, Process, Question, Result, document};

fn ask(process: &str, model: &str, question: &str) -> Result<Answer> {
    breakeven_engine::ask(&Process::parse(process)?, &Model::parse(model)?, &document::parse::<Question>(question)?)
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs().max(b.abs())
}

fn sample(path: &str) -> String {
    std::fs::read_to_string(format!("{}/../samples/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
