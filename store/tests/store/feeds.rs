use std::collections::BTreeMap;

use breakeven_store::{ErrorKind, FeedKind, Options, Rule, Subscription, WatchInputs, WatchOutcome, Write};
use serde_json::json;

use crate::support::{Fixture, HOTELS_RULE};

on_both!(
    a_referenced_resource_counts,
    old_cursors_are_gone_and_new_readers_get_the_matches,
    a_namesake_does_not_take_old_cursors,
    concurrent_writers_leave_no_gap,
    events_go_by_the_current_profiles,
    a_watch_is_settled_once,
);

async fn a_referenced_resource_counts(fixture: Fixture) {
    let part = |rows: u32| json!({"class": "Partition", "cardinality": rows, "theme": {"id": "theme"}});
    fixture.put("part", part(2000)).await;
    fixture.put("theme", json!({"themeName": "Hotels"})).await;
    fixture.subscribe("s", HOTELS_RULE, false).await;
    fixture.put("part", part(3000)).await;
    fixture.put("part", part(3000)).await;
    fixture.put("theme", json!({"themeName": "Hotels", "stars": 3})).await;
    fixture.put("theme", json!({"themeName": "Bars"})).await;
    fixture.put("theme", json!({"themeName": "Hotels"})).await;
    fixture.delete("theme").await;
    let expected = ["1 added", "2 changed", "3 changed", "4 removed", "5 added", "6 removed"];
    assert_eq!(fixture.story("s", 0).await, expected.map(|change| format!("{change} part")));
    assert_eq!(fixture.changes("s", 2).await[0]["via"], json!(["theme"]));
}

async fn old_cursors_are_gone_and_new_readers_get_the_matches(fixture: Fixture) {
    let fixture = fixture.reopen(Options { history: 3, ..Options::default() }).await;
    fixture.subscribe("s", "search Table t register t", false).await;
    fixture.put("a", json!({"class": "Table"})).await;
    for rows in 0..5 {
        fixture.put("b", json!({"class": "Table", "rows": rows})).await;
    }
    for after in [-1, 2, 7, i64::MAX] {
        let error = fixture.store.changes(FeedKind::Subscription, "s", after, 10).await.unwrap_err();
        assert_eq!(error.kind, ErrorKind::CursorGone);
    }
    let page = fixture.store.changes(FeedKind::Subscription, "s", 3, 2).await.unwrap();
    assert_eq!((page.changes.len(), page.next, page.more), (2, 5, true));
    assert_eq!(fixture.story("s", 0).await, ["6 added a", "6 added b"]);
}

async fn a_namesake_does_not_take_old_cursors(fixture: Fixture) {
    fixture.put("a", json!({"class": "Table"})).await;
    fixture.subscribe("s", "search Table t register t", false).await;
    fixture.store.delete_feed(FeedKind::Subscription, "s", &Default::default()).await.unwrap();
    assert!(fixture.store.feeds(FeedKind::Subscription, "", 10).await.unwrap().is_empty());
    fixture.subscribe("s", "search Table t register t", false).await;
    assert_eq!(
        fixture.store.changes(FeedKind::Subscription, "s", 1, 10).await.unwrap_err().kind,
        ErrorKind::CursorGone
    );
    assert_eq!(fixture.story("s", 0).await, ["3 added a"]);
}

async fn concurrent_writers_leave_no_gap(first: Fixture) {
    let second = first.reopen(Options::default()).await;
    first.subscribe("s", "search Table t register t", false).await;
    let write = async |server: &Fixture, prefix: &str| {
        for number in 0..15 {
            server.put(&format!("{prefix}{number}"), json!({"class": "Table"})).await;
        }
    };
    let read = async {
        let (mut seen, mut writes) = (Vec::new(), second.store.writes());
        while seen.len() < 45 {
            let changes = second.changes("s", seen.len() as i64).await;
            if changes.is_empty() {
                writes.changed().await.unwrap();
            }
            seen.extend(changes.iter().map(|change| change["revision"].as_i64().unwrap()));
        }
        seen
    };
    let (seen, ..) = tokio::join!(read, write(&first, "a"), write(&first, "b"), write(&second, "c"));
    assert_eq!(seen, (1..=45).collect::<Vec<_>>());
}

async fn events_go_by_the_current_profiles(fixture: Fixture) {
    let (store, changes) =
        (&fixture.store, BTreeMap::from([("s".to_owned(), vec![json!({"type": "event"}).to_string()])]));
    let stale = store.profiles_revision().await.unwrap();
    let subscription =
        Subscription { name: "s".into(), definition: "a > 1".into(), has_profiles: true, ..Default::default() };
    store.subscribe(vec![subscription]).await.unwrap();
    assert_eq!(store.event_subscriptions().await.unwrap()[0].definition, "a > 1");
    assert!(!store.deliver(stale, changes.clone()).await.unwrap());
    assert!(store.deliver(store.profiles_revision().await.unwrap(), changes).await.unwrap());
    assert_eq!(fixture.story("s", 0).await, ["1 event null"]);
}

async fn a_watch_is_settled_once(fixture: Fixture) {
    let store = &fixture.store;
    let outcome = |inputs| WatchOutcome { state: String::new(), changes: vec![json!({"type": "changed"})], inputs };
    let due = async || store.due_watches(10).await.unwrap();
    let inputs =
        WatchInputs { documents: vec!["models/m".into()], rule: Rule::resource("orders"), with_references: false };
    store.put_watch("w", "{}", &Default::default(), outcome(Some(inputs))).await.unwrap();
    let watch = due().await.remove(0);
    store.settle_watches(vec![(watch.clone(), outcome(None)), (watch, outcome(None))]).await.unwrap();
    assert_eq!(store.feed(FeedKind::Watch, "w").await.unwrap().revision, 2);

    fixture.put("customers", json!({"rows": 1})).await;
    store.write_one(Write::put("models", "other", "", "")).await.unwrap();
    assert!(due().await.is_empty());

    fixture.put("orders", json!({"rows": 1})).await;
    let watch = due().await.remove(0);
    store.write_one(Write::put("models", "m", "", "")).await.unwrap();
    store.settle_watches(vec![(watch, outcome(None))]).await.unwrap();
    assert_eq!(due().await.len(), 1, "the model changed during the evaluation");
}
