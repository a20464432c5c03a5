//! Times registering a document under 1,000 and under 100,000 subscribed rules, and evaluating every rule.
//!
//! `cargo bench --bench prefilter [-- FEW_URL MANY_URL]` takes two stores, which it fills unless an earlier run has;
//! the default is SQLite in a temporary folder. Point `TMPDIR` at a memory file system to leave the disk's sync out.

use std::time::Instant;

use breakeven_store::{CATALOG, FeedKind, Options, Result, Rule, Store, Subscription, Write};
use serde_json::json;

const SIZES: [usize; 2] = [1_000, 100_000];
const DOCUMENTS: usize = 200;
/// Evaluating every rule is timed on every so many of them.
const SAMPLE_STEP: usize = 19;

/// Distinct rules of eight shapes. A document meets a part of most, such as a bound, and all of about two.
fn rule(number: usize) -> String {
    let n = number / 8;
    let condition = match number % 8 {
        0 => format!("p.cardinality > '{n}' and p.theme.themeName = 'theme {n}'"),
        1 => format!("p.cardinality > {}", 1_000_000 + n),
        2 => format!("p.cardinality >= {} and p.cardinality < {}", 10_000 + 10 * n, 10_010 + 10 * n),
        3 => format!("p.format = 'parquet' and p.region = 'north' and p.cardinality < {}", n as f64 / 100.0),
        4 => format!("p.title contains 'survey {n}.'"),
        5 => format!("p.owner = 'team {n}' or p.steward = 'team {n}'"),
        6 => format!("p.updated > '2030-01-01T{n:05}'"),
        _ => {
            return format!(
                "search Partition p, Theme t register p where p.theme = t and t.code = {n} and p.owner = 'unit {n}'"
            );
        }
    };
    format!("search Partition p register p where {condition}")
}

fn document(number: usize, round: u128) -> Write {
    let name = format!("part-{round}-{number}");
    let body = json!({
        "class": "Partition", "cardinality": 10_000 + number * 5, "format": "parquet", "region": "north",
        "title": format!("Guests of hotel {number}"), "owner": "analytics", "updated": "2026-05-01",
        "theme": {"id": format!("{name}#theme"), "class": "Theme", "themeName": format!("theme {}", number % 100), "code": number % 100},
    });
    Write::put(CATALOG, &name, "application/json", body.to_string())
}

async fn filled(url: &str, rules: usize) -> Result<Store> {
    let store = Store::open(url, Options::default()).await?;
    let start = Instant::now();
    for first in (0..rules).step_by(500) {
        if store.feed(FeedKind::Subscription, &first.to_string()).await.is_ok() {
            continue;
        }
        let mut batch = Vec::new();
        for number in first..first + 500 {
            let (name, definition) = (number.to_string(), rule(number));
            batch.push(Subscription { name, rule: Rule::parse(&definition)?, definition, ..Subscription::default() });
        }
        store.subscribe(batch).await?;
    }
    println!("filling the store with {rules} rules took {:.1} s", start.elapsed().as_secs_f64());
    Ok(store)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut urls = std::env::args().filter(|argument| argument.contains("://"));
    let mut stores = Vec::new();
    for rules in SIZES {
        let url = urls.next().unwrap_or_else(|| format!("sqlite://{}/{rules}.db", folder.path().display()));
        stores.push(filled(&url, rules).await?);
    }
    let round = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    let mut times = [Vec::new(), Vec::new()];
    let mut every_rule_ms = 0.0;
    for number in 0..DOCUMENTS {
        for (store, times) in stores.iter().zip(&mut times) {
            let (write, start) = (document(number, round), Instant::now());
            store.write_one(write).await?;
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
        // With the first document alone in the catalog, which is the best case for doing without a prefilter.
        if number == 0 {
            let rules = (0..SIZES[1])
                .step_by(SAMPLE_STEP)
                .map(|number| Rule::parse(&rule(number)))
                .collect::<Result<Vec<_>>>()?;
            let (mut catalog, start) = (stores[1].catalog().await?, Instant::now());
            for rule in &rules {
                catalog.search(rule).await?;
            }
            every_rule_ms = start.elapsed().as_secs_f64() * 1e3 * SIZES[1] as f64 / rules.len() as f64;
        }
    }
    let [few, many] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    println!("registering a document under {} rules: {few:.2} ms (median of {DOCUMENTS})", SIZES[0]);
    println!("registering a document under {} rules: {many:.2} ms, {:.2} times as long", SIZES[1], many / few);
    println!(
        "evaluating every rule (from one in {SAMPLE_STEP}): {every_rule_ms:.0} ms, {:.0} times as long",
        every_rule_ms / many
    );
    for store in &stores {
        let deletions = (0..DOCUMENTS).map(|number| Write::delete(CATALOG, &format!("part-{round}-{number}")));
        store.write(deletions.collect()).await?;
    }
    Ok(())
}
