//! Times the event filter beside a-tree and quamina, on one core and in the thread's own CPU time.
//!
//! `cargo bench` runs every workload at every size. Arguments choose among them: a workload's name, a number of
//! profiles, an algorithm, `alone` for no peers, `limit=SECONDS` for a peer's loading, `seed=N`. `million` builds
//! a million profiles instead (`wide`, `narrow`, `equal` or `mixed`), and
//! `algorithms` compares the filter's own.

mod alone;
mod contenders;
mod workloads;

use std::time::Duration;

use breakeven_filter::Options;
use contenders::{Case, Timing};
use workloads::{WORKLOADS, Workload};

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let has = |word: &str| arguments.iter().any(|argument| argument == word);
    let setting = |name: &str| arguments.iter().find_map(|argument| argument.strip_prefix(name)?.parse::<u64>().ok());
    if has("million") {
        return alone::build_million(["narrow", "equal", "mixed"].into_iter().find(|way| has(way)).unwrap_or("wide"));
    }
    if has("algorithms") {
        return alone::compare_algorithms();
    }
    let mut sizes: Vec<usize> = arguments.iter().filter_map(|argument| argument.parse().ok()).collect();
    if sizes.is_empty() {
        sizes = vec![1_000, 10_000, 100_000];
    }
    let algorithm = arguments.iter().find_map(|argument| argument.parse().ok()).unwrap_or_default();
    let load_limit = Duration::from_secs(setting("limit=").unwrap_or(60));
    for name in WORKLOADS.into_iter().filter(|name| has(name) || !WORKLOADS.into_iter().any(has)) {
        for &size in &sizes {
            let workload = Workload::new(name, size, setting("seed=").unwrap_or(1));
            let json = workload.events.iter().map(|event| workloads::json(event).into_bytes()).collect();
            let mut case = Case { workload: &workload, json, expected: Vec::new(), load_limit };
            let ours = contenders::breakeven(&mut case, Options { algorithm, ..Options::default() });
            let matches = case.expected.iter().map(Vec::len).sum::<usize>() as f64 / case.expected.len() as f64;
            println!("{name}, {size} profiles, {matches:.1} matches an event");
            report("breakeven", Ok(&ours), &ours);
            if !has("alone") {
                report("a-tree", guarded(contenders::a_tree, &case).as_ref(), &ours);
                report("quamina", guarded(contenders::quamina, &case).as_ref(), &ours);
            }
        }
    }
}

/// quamina panics on some large sets.
fn guarded(peer: fn(&Case) -> Result<Timing, String>, case: &Case) -> Result<Timing, String> {
    std::panic::catch_unwind(|| peer(case)).unwrap_or_else(|_| Err("panicked".to_owned()))
}

fn report(name: &str, timing: Result<&Timing, &String>, ours: &Timing) {
    match timing {
        Ok(Timing { load, parsed, json }) => println!(
            "  {name:<10} load {load:8.3} s   parsed {parsed:10.0} ns {:7.1}×   JSON {json:10.0} ns {:7.1}×",
            parsed / ours.parsed,
            json / ours.json
        ),
        Err(cause) => println!("  {name:<10} {cause}"),
    }
}

/// A figure of this process's memory. 0 outside Linux.
fn megabytes(field: &str) -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().next()?.parse().ok());
    kibibytes.map_or(0, |kibibytes: u64| kibibytes * 1024 / 1_000_000)
}
