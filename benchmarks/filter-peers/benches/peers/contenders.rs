//! Each library, loaded with a workload, checked against the expected matches and then timed.

use std::hint::black_box;
use std::time::Duration;

use a_tree::{ATree, AttributeDefinition};
use breakeven_filter::{Filter, Options, ProfileSet, Value};
use cpu_time::ThreadTime;
use quamina::QuaminaBuilder;
use serde::Deserialize;

use crate::workloads::{self, ATTRIBUTES, Cell, INTEGERS, Workload};

const CHECKED_FOR: Duration = Duration::from_millis(500);
const ROUND: Duration = Duration::from_millis(60);
const MOST_MEGABYTES: u64 = 4000;
const ROUNDS: usize = 5;

/// Seconds to load, and nanoseconds for each event.
pub struct Timing {
    pub load: f64,
    pub parsed: f64,
    pub json: f64,
}

/// A workload, its events as JSON, and each event's matches as Breakeven found them.
pub struct Case<'a> {
    pub workload: &'a Workload,
    pub json: Vec<Vec<u8>>,
    pub expected: Vec<Vec<u32>>,
    pub load_limit: Duration,
}

impl Case<'_> {
    /// The best of several rounds through the events.
    fn time(&self, mut run: impl FnMut(usize) -> usize) -> f64 {
        let mut events = (0..self.json.len()).cycle();
        let round = |_| {
            let (start, mut count) = (ThreadTime::now(), 0);
            while start.elapsed() < ROUND {
                let batch = 1 + count / 4;
                events.by_ref().take(batch).for_each(|event| _ = black_box(run(black_box(event))));
                count += batch;
            }
            start.elapsed().as_nanos() as f64 / count as f64
        };
        (0..ROUNDS).map(round).fold(f64::INFINITY, f64::min)
    }

    /// Compares all events, or as many as a slow peer gets through in the time.
    fn check(&self, run: impl Fn(usize) -> Vec<u32>) -> Result<(), String> {
        let start = ThreadTime::now();
        for (event, expected) in self.expected.iter().enumerate().take_while(|_| start.elapsed() < CHECKED_FOR) {
            let mut found = run(event);
            found.sort_unstable();
            if found != *expected {
                return Err(format!("event {event} gave {} matches, not {}", found.len(), expected.len()));
            }
        }
        Ok(())
    }

    fn load(
        &self,
        spell: fn(&workloads::Profile) -> String,
        mut add: impl FnMut(u32, &str) -> Result<(), String>,
    ) -> Result<f64, String> {
        let texts: Vec<String> = self.workload.profiles.iter().map(spell).collect();
        let (start, resident) = (ThreadTime::now(), crate::megabytes("VmRSS:"));
        for (number, text) in (0..).zip(&texts) {
            add(number, text).map_err(|cause| format!("refused profile {number}: {cause:.80}"))?;
            if number % 1024 == 0 && crate::megabytes("VmRSS:") > resident + MOST_MEGABYTES {
                return Err(format!("loaded only {number} profiles in {MOST_MEGABYTES} MB"));
            }
            if number % 16 == 0 && start.elapsed() > self.load_limit {
                return Err(format!("loaded only {number} profiles in {} s", self.load_limit.as_secs()));
            }
        }
        Ok(start.elapsed().as_secs_f64())
    }
}

/// Also fills in the expected matches.
pub fn breakeven(case: &mut Case, options: Options) -> Timing {
    let profile = |(number, profile): (usize, _)| (number.to_string(), workloads::expression(profile).into());
    let set =
        ProfileSet { profiles: case.workload.profiles.iter().enumerate().map(profile).collect(), ..Default::default() };
    let start = ThreadTime::now();
    let filter = Filter::new(&set, options).unwrap();
    let load = start.elapsed().as_secs_f64();
    let mut matcher = filter.matcher();
    let text = |event: usize| std::str::from_utf8(&case.json[event]).unwrap();
    let numbers =
        |found: breakeven_filter::Matches| found.names().map(|name| name.parse().unwrap()).collect::<Vec<u32>>();
    fn value(cell: &Cell) -> Value<'_> {
        match cell {
            Cell::Integer(integer) => (*integer).into(),
            Cell::Text(text) => text.as_str().into(),
        }
    }
    let parsed: Vec<Vec<_>> = case
        .workload
        .events
        .iter()
        .map(|event| ATTRIBUTES.into_iter().zip(event.iter().map(value)).collect())
        .collect();
    for (event, values) in parsed.iter().enumerate() {
        case.expected.push(numbers(matcher.match_json(text(event)).unwrap()));
        assert_eq!(numbers(matcher.match_event(values.iter().copied()).unwrap()), case.expected[event]);
    }
    Timing {
        load,
        parsed: case.time(|event| matcher.match_event(parsed[event].iter().copied()).unwrap().len()),
        json: case.time(|event| matcher.match_json(text(event)).unwrap().len()),
    }
}

/// a-tree reads no JSON, so it gets `serde_json` at its fastest: a fixed struct that borrows its texts.
#[derive(Deserialize)]
struct Record<'a> {
    amount: i64,
    age: i64,
    score: i64,
    weight: i64,
    level: i64,
    account: &'a str,
    country: &'a str,
    device: &'a str,
    product: &'a str,
    channel: &'a str,
}

pub fn a_tree(case: &Case) -> Result<Timing, String> {
    let (integers, texts) = ATTRIBUTES.split_at(INTEGERS);
    let definitions = integers.iter().map(|name| AttributeDefinition::integer(name));
    let definitions: Vec<_> = definitions.chain(texts.iter().map(|name| AttributeDefinition::string(name))).collect();
    let mut tree = ATree::<u32>::new(&definitions).unwrap();
    let load =
        case.load(workloads::expression, |number, text| tree.insert(&number, text).map_err(|cause| cause.to_string()))?;
    let parse = |event: usize| {
        let record: Record = serde_json::from_slice(&case.json[event]).unwrap();
        let mut builder = tree.make_event();
        for (name, value) in integers.iter().zip([record.amount, record.age, record.score, record.weight, record.level])
        {
            builder.with_integer(name, value).unwrap();
        }
        for (name, value) in
            texts.iter().zip([record.account, record.country, record.device, record.product, record.channel])
        {
            builder.with_string(name, value).unwrap();
        }
        builder.build().unwrap()
    };
    let parsed: Vec<_> = (0..case.json.len()).map(parse).collect();
    case.check(|event| tree.search(&parsed[event]).unwrap().matches().iter().map(|&&number| number).collect())?;
    let search = |event: &a_tree::Event| tree.search(event).unwrap().matches().len();
    Ok(Timing {
        load,
        parsed: case.time(|event| search(&parsed[event])),
        json: case.time(|event| search(&parse(event))),
    })
}

/// quamina takes only JSON, so its time for parsed events is the whole less its own reading of the JSON.
pub fn quamina(case: &Case) -> Result<Timing, String> {
    let mut quamina = QuaminaBuilder::<u32>::new().with_arena_byte_budget(2 << 30).build().unwrap();
    let add = |number, pattern: &str| quamina.add_pattern(number, pattern).map_err(|cause| cause.to_string());
    let added = case.load(workloads::quamina_pattern, add)?;
    // The first event freezes the automaton.
    let start = ThreadTime::now();
    quamina.matches_for_event(&case.json[0]).unwrap();
    let load = added + start.elapsed().as_secs_f64();
    case.check(|event| quamina.matches_for_event(&case.json[event]).unwrap())?;
    let json = case.time(|event| quamina.matches_for_event(&case.json[event]).unwrap().len());
    Ok(Timing { load, parsed: json - case.time(|event| quamina.flatten_only(&case.json[event]).unwrap()), json })
}
