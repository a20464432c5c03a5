//! Under random rules and random inserts, changes and deletions, replaying a feed always equals searching afresh.

use std::collections::{BTreeMap, BTreeSet};

use breakeven_store::{CATALOG, FeedKind, Write};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::naive::{NaiveRule, Triple, closure, merged, random_triple, turtle};
use crate::support::Fixture;

on_both!(replaying_a_feed_equals_searching_afresh);

const READERS: usize = 16;

struct Reader {
    rule: NaiveRule,
    with_references: bool,
    cursor: i64,
    /// Each resource with whether it is selected.
    held: BTreeMap<String, (Value, bool)>,
}

impl Reader {
    async fn catch_up(&mut self, fixture: &Fixture, name: &str) -> usize {
        let changes = fixture.changes(name, self.cursor).await;
        for change in &changes {
            let revision = change["revision"].as_i64().unwrap();
            assert!(self.cursor == 0 || revision == self.cursor + 1, "a gap before {change}");
            self.cursor = revision;
            let id = change["resource"]["id"].as_str().unwrap().to_owned();
            let now = (change["resource"].clone(), change["referenced"].is_null());
            let sound = match change["type"].as_str().unwrap() {
                "added" => self.held.insert(id, now).is_none(),
                "changed" => {
                    self.held.insert(id, now.clone()).is_some_and(|old| old != now || change["via"].is_array())
                }
                _ => self.held.remove(&id) == Some(now),
            };
            assert!(sound, "{}: {change}", self.rule.text());
        }
        changes.len()
    }
}

fn random_write(random: &mut Rng, documents: &mut BTreeMap<String, Vec<Triple>>) -> Write {
    let name = format!("d{}", random.usize(..6));
    if random.usize(..8) == 0 && documents.remove(&name).is_some() {
        return Write::delete(CATALOG, &name);
    }
    let triples = documents.entry(name.clone()).or_default();
    for _ in 0..if triples.is_empty() { 8 } else { random.usize(1..3) } {
        if triples.len() >= random.usize(8..10) {
            triples.swap_remove(random.usize(..triples.len()));
        } else {
            triples.push(random_triple(random));
        }
    }
    Write::put(CATALOG, &name, "text/turtle", turtle(triples))
}

/// `BREAKEVEN_REPLAY_STEPS` makes the run longer, and is its seed.
async fn replaying_a_feed_equals_searching_afresh(fixture: Fixture) {
    let steps = std::env::var("BREAKEVEN_REPLAY_STEPS").map_or(150, |steps| steps.parse().unwrap());
    let mut random = Rng::with_seed(steps + u64::from(fixture.url.starts_with("sqlite")));
    let (mut documents, mut readers, mut changes) = (BTreeMap::new(), BTreeMap::<String, Reader>::new(), 0);
    for step in 0..steps {
        for _ in 0..if step == 0 { 2 * READERS } else { 1 } {
            let name = format!("s{}", random.usize(..READERS));
            let (rule, with_references) = (NaiveRule::random(&mut random), random.usize(..3) == 0);
            let mut old = readers.remove(&name);
            if random.bool() && old.take().is_some() {
                fixture.store.delete_feed(FeedKind::Subscription, &name, &Default::default()).await.unwrap();
            }
            fixture.subscribe(&name, &rule.text(), with_references).await;
            let (cursor, held) = old.map(|old| (old.cursor, old.held)).unwrap_or_default();
            readers.insert(name, Reader { rule, with_references, cursor, held });
        }
        let writes = (0..random.usize(1..3)).map(|_| random_write(&mut random, &mut documents)).collect();
        fixture.store.write(writes).await.unwrap();

        let triples = merged(&documents);
        let subjects: Vec<String> =
            triples.iter().map(|triple| triple.0.clone()).collect::<BTreeSet<_>>().into_iter().collect();
        let resources = fixture.store.catalog().await.unwrap().describe(&subjects).await.unwrap();
        for (name, reader) in &mut readers {
            changes += reader.catch_up(&fixture, name).await;
            let context = format!("step {step}: {}\n{}", reader.rule.text(), turtle(&triples));
            let selected = reader.rule.search(&triples);
            let members =
                if reader.with_references { closure(&triples, selected.clone(), None) } else { selected.clone() };
            let expected = resources.iter().filter(|resource| members.contains(&resource.id));
            let expected =
                expected.map(|resource| (resource.id.clone(), (json!(resource), selected.contains(&resource.id))));
            assert_eq!(reader.held, expected.collect(), "{context}");
            if random.usize(..4) == 0 {
                assert_eq!(fixture.search(&reader.rule.text()).await, Vec::from_iter(selected), "{context}");
            }
        }
    }
    assert!(changes as u64 > 5 * steps, "only {changes} changes: the rules select too little");
}
