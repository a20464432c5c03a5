//! Small random processes and models.

use breakeven_engine::{Model, Process, Question, document};
use fastrand::Rng;
use serde_json::{Value, json};

pub struct Case {
    pub process: Process,
    pub model: Model,
    pub question: Question,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operators {
    Plain,
    All,
}

struct Draft<'r> {
    random: &'r mut Rng,
    operators: Vec<Value>,
    chains: Vec<Vec<String>>,
}

impl Draft<'_> {
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())].clone()
    }

    fn add(&mut self, mut operator: Value) -> String {
        let id = format!("o{}", self.operators.len());
        operator["id"] = json!(id);
        self.operators.push(operator);
        id
    }

    fn share(&mut self) -> Value {
        self.pick(&[
            json!("s"),
            json!("1 - s"),
            json!(0.3),
            json!("s * s"),
            json!("min(t, s)"),
            json!(2),
            json!("t / (1 + s)"),
        ])
    }

    fn source(&mut self) -> String {
        let rows =
            self.pick(&[json!("n"), json!("n"), json!("m"), json!(500), json!("max(n, m)"), json!("n + 100 * s")]);
        let width = self.pick(&[8, 40]);
        self.add(json!({"kind": "receive", "rows": rows, "width": width}))
    }

    fn unary(&mut self, input: &str) -> String {
        let (kind, selectivity, width) = (self.pick(&["selection", "orderby"]), self.share(), self.pick(&[0, 16]));
        self.add(json!({"kind": kind, "inputs": [input], "selectivity": selectivity, "adds_width": width}))
    }

    fn join(&mut self, left: &str, right: &str) -> String {
        let (of, selectivity) = (self.pick(&["left", "right", "larger", "sum"]), self.share());
        self.add(json!({"kind": "join", "inputs": [left, right], "of": of, "selectivity": selectivity}))
    }

    /// Adds operators that read some of `open`, and gives the one whose output leaves them.
    fn construct(&mut self, open: &[String], operators: Operators) -> String {
        let (input, other) = (open[open.len() - 1].clone(), self.pick(open));
        match self.random.usize(..if operators == Operators::Plain { 4 } else { 10 }) {
            0 => self.source(),
            1 => self.unary(&other),
            2 => self.unary(&input),
            3 => self.join(&input, &other),
            4 => {
                let own = self.unary(&input);
                let rival = if self.random.bool() { self.unary(&other) } else { other };
                self.add(json!({"kind": "choice", "inputs": [own, rival]}))
            }
            5 => {
                let side = if self.random.bool() { self.source() } else { other };
                let first = self.unary(&input);
                let selectivity = self.share();
                let second = self
                    .add(json!({"kind": "join", "inputs": [first, side], "of": "left", "selectivity": selectivity}));
                let third = self.random.bool().then(|| self.unary(&second));
                self.chains.push([Some(first), Some(second.clone()), third.clone()].into_iter().flatten().collect());
                third.unwrap_or(second)
            }
            6 => self.fork(&input, &other),
            7 => {
                let at = self.operators.len();
                let switch = self.add(json!({"kind": "switch", "inputs": [input]}));
                let (a, b) = (self.unary(&switch), self.unary(&switch));
                self.operators[at]["paths"] = json!([{"probability": "s", "operators": [a]}, {"operators": [b]}]);
                self.join(&a, &b)
            }
            8 => {
                let first = self.unary(&input);
                let last = self.join(&first, &other);
                let feedback = self.random.bool().then_some(&first);
                self.add(json!({"kind": "iteration", "inputs": [last], "body": [first, last], "count": "1 + 9 * t", "feedback": feedback}))
            }
            _ => self.add(json!({"kind": "shed", "inputs": [input], "capacity": "0.05 + 2 * s", "max_error": "t"})),
        }
    }

    fn fork(&mut self, input: &str, other: &str) -> String {
        let at = self.operators.len();
        let fork = self.add(json!({"kind": "fork", "inputs": [input]}));
        let mut first = vec![self.unary(&fork)];
        if self.random.bool() {
            first.push(self.unary(&first[0].clone()));
            self.chains.extend(self.random.bool().then(|| first.clone()));
        }
        let second = self.pick(&[fork.as_str(), other]).to_owned();
        let second = self.unary(&second);
        self.operators[at]["lanes"] = json!([first, [second]]);
        self.join(&first[first.len() - 1], &second)
    }
}

fn entry(random: &mut Rng, is_coarse: bool) -> Value {
    let terms = [
        ("fixed", 1.0),
        ("in", 1e-3),
        ("in2", 1e-3),
        ("out", 1e-3),
        ("in_bytes", 3e-5),
        ("out_bytes", 3e-5),
        ("in_log_in", 1e-4),
        ("in_times_in2", 1e-7),
        ("sqrt_in", 3e-2),
        ("out_over_3000", 2e-3),
        ("in_times_log_out", 1e-4),
    ];
    let mut entry = json!({});
    for (term, size) in terms.into_iter().take(if is_coarse { 2 } else { terms.len() }) {
        if random.f64() < 0.4 || (term == "fixed" && random.bool()) {
            entry[term] = json!(if is_coarse { size } else { size * 10f64.powf(2.0 * random.f64() - 1.0) });
        }
    }
    entry
}

/// Some models have few different coefficients, so that plans tie.
pub fn model(random: &mut Rng, systems: usize) -> Model {
    let is_coarse = random.f64() < 0.2;
    let mut all = json!({});
    for system in 0..systems {
        let kinds = [
            "receive",
            "selection",
            "orderby",
            "join/hash",
            "join/merge",
            "fork",
            "fork/parallel",
            "switch",
            "shed/rows",
            "shed/bits",
        ];
        let transfers = (0..systems).filter(|&other| other != system).map(|other| format!("transfer/s{other}"));
        let mut operators = json!({});
        for key in kinds.map(str::to_owned).into_iter().chain(transfers) {
            if random.f64() < 0.85 {
                operators[&key] = entry(random, is_coarse);
                if key.starts_with("shed") {
                    operators[&key]["error"] = json!([[0.1, random.f64()], [0.5, 0.3 * random.f64()], [1, 0]]);
                    operators[&key]["drops_rows"] = json!(key == "shed/rows");
                }
            }
        }
        all[format!("s{system}")] = json!({
            "type": format!("t{}", system / 2),
            "startup_ms": random.bool().then(|| 10f64.powf(3.0 * random.f64() - 1.0)),
            "max_bytes": (random.f64() < 0.2).then(|| 10f64.powf(4.0 + 3.0 * random.f64())),
            "price_per_hour": 3.6e6 * 10f64.powf(2.0 * random.f64() - 1.0),
            "price_per_gb": random.bool().then(|| 1e4 * random.f64()),
            "operators": operators,
        });
    }
    Model::new(document::from_value(json!({"systems": all})).unwrap()).unwrap()
}

pub fn process(random: &mut Rng, operators: Operators, size: usize) -> Process {
    let mut draft = Draft { random, operators: Vec::new(), chains: Vec::new() };
    let mut open = vec![draft.source()];
    while draft.operators.len() < size {
        open.push(draft.construct(&open, operators));
    }
    draft.random.shuffle(&mut draft.operators);
    let parameters = json!({
        "n": {"min": 1, "max": 1e6, "scale": "log"}, "m": {"min": 0, "max": 1e4},
        "s": {"min": 0, "max": 1}, "t": {"min": 0.01, "max": 1, "scale": "log"},
    });
    let file =
        json!({"name": "random", "parameters": parameters, "operators": draft.operators, "any_order": draft.chains});
    Process::new(document::from_value(file).unwrap()).unwrap()
}

/// Operators in a line, which keeps even a long process easy to search.
pub fn line(random: &mut Rng, length: usize) -> Process {
    let mut operators = vec![json!({"id": "o0", "kind": "receive", "rows": "n", "width": 8})];
    for at in 1..length {
        let selectivity = if at % 10 == 2 { json!(["s", "t"][at / 10 % 2]) } else { json!(0.6 + random.f64()) };
        let kind = ["selection", "orderby"][at % 2];
        operators.push(json!({"id": format!("o{at}"), "kind": kind, "inputs": [format!("o{}", at - 1)], "selectivity": selectivity}));
    }
    let share = json!({"min": 0.7, "max": 1});
    let parameters = json!({"n": {"min": 1, "max": 1e6, "scale": "log"}, "s": share, "t": share});
    Process::new(document::from_value(json!({"parameters": parameters, "operators": operators})).unwrap()).unwrap()
}

pub fn case(seed: u64, operators: Operators, size: usize, systems: usize) -> Case {
    let random = &mut Rng::with_seed(seed);
    let (process, model) = (process(random, operators, size), model(random, systems));
    let level = ["plan", "system", "type"][random.usize(..3)];
    let question = json!({
        "at": {"n": 10f64.powf(6.0 * random.f64()), "m": 1e4 * random.f64(), "s": random.f64(), "t": 0.01 + 0.99 * random.f64()},
        "level": level,
        "max_systems": (random.f64() < 0.25).then(|| random.usize(1..=systems)),
        "without": if random.f64() < 0.1 { vec!["s0"] } else { vec![] },
        "objective": if operators == Operators::All && random.f64() < 0.2 { "money" } else { "time" },
    });
    Case { process, model, question: document::from_value(question).unwrap() }
}
