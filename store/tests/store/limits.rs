//! Large writes, and inputs at and past the stated limits.

use std::collections::BTreeSet;
use std::time::Duration;

use breakeven_store::{CATALOG, Error, ErrorKind, FeedKind, Options, Rule, Write};
use serde_json::{Value, json};

use crate::support::Fixture;

on_both!(
    large_writes_reach_the_feeds_as_a_search_finds_them,
    a_long_chain_of_classes_is_refused,
    a_long_rdf_list_is_followed,
    many_resources_may_lead_to_one_with_many_values,
    too_many_joins_are_refused,
    a_page_ends_at_its_size,
    a_write_past_the_time_limit_changes_nothing,
);

/// What a reader of the whole feed holds.
async fn replayed(fixture: &Fixture, name: &str) -> Vec<String> {
    let mut held = BTreeSet::new();
    for change in fixture.changes(name, 0).await {
        let id = change["resource"]["id"].as_str().unwrap().to_owned();
        let sound = match change["type"].as_str().unwrap() {
            "added" => held.insert(id),
            "changed" => held.contains(&id),
            _ => held.remove(&id),
        };
        assert!(sound, "{change}");
    }
    held.into_iter().collect()
}

async fn large_writes_reach_the_feeds_as_a_search_finds_them(fixture: Fixture) {
    let mut rules = vec![
        "search DataSet d register d where d.rows < 300 and d.next.rows > 500".to_owned(),
        "search Table a, Table b register a where a.rows = b.rows and a != b".to_owned(),
    ];
    let mut random = fastrand::Rng::with_seed(3);
    fixture.put("classes", json!({"id": "Table", "subclass_of": "DataSet"})).await;
    // Few rules are searched afresh, and many go through the prefilter.
    for more in [0, 30] {
        rules.extend((0..more).map(|step| format!("search Table t register t where t.rows > {}", 960 + step)));
        for rule in rules.iter().enumerate() {
            fixture.subscribe(&rule.0.to_string(), rule.1, false).await;
        }
        for count in [1100, 700] {
            let table = |id: u32| json!({"id": id, "class": "Table", "rows": random.u32(..1000), "next": {"id": random.u32(..count)}});
            fixture.put("tables", (0..count).map(table).collect::<Value>()).await;
            for (name, rule) in rules.iter().enumerate() {
                assert_eq!(replayed(&fixture, &name.to_string()).await, fixture.search(rule).await, "{rule}");
            }
            assert!(replayed(&fixture, "0").await.len() > 50);
        }
    }
    fixture.delete("tables").await;
    assert!(replayed(&fixture, "1").await.is_empty());
}

async fn a_long_chain_of_classes_is_refused(fixture: Fixture) {
    let chain = |length: u32| {
        let class = |id: u32| json!({"id": id, "class": id.to_string(), "subclass_of": (id + 1).to_string()});
        (0..length).map(class).collect::<Value>()
    };
    for length in [201, 5000] {
        let error = fixture.try_put("chain", chain(length)).await.unwrap_err();
        assert_eq!(error.message, "the class `0` has more than 200 superclasses");
    }
    fixture.put("chain", chain(200)).await;
    assert_eq!(fixture.search("search '200' c register c").await.len(), 200);
}

async fn a_long_rdf_list_is_followed(fixture: Fixture) {
    let list = |item: &str| format!("<a> a <Table> ; <columns> ({}) .", item.repeat(5000));
    fixture.subscribe("s", "search Table t register t", false).await;
    fixture.put("list", list(" 1")).await;
    fixture.put("list", list(" 2")).await;
    assert_eq!(fixture.story("s", 0).await, ["1 added a", "2 changed a"]);
    assert_eq!(fixture.changes("s", 1).await[0]["via"].as_array().unwrap().len(), 100);
}

async fn many_resources_may_lead_to_one_with_many_values(fixture: Fixture) {
    fixture
        .put("spokes", (0..1000).map(|id| json!({"id": id, "class": "A", "hub": {"id": "hub"}})).collect::<Value>())
        .await;
    fixture.subscribe("s", "search A a register a where a.hub.value = 0", false).await;
    fixture.put("hub", json!({"value": Vec::from_iter(0..600)})).await;
    assert_eq!(replayed(&fixture, "s").await.len(), 1000);
}

async fn too_many_joins_are_refused(fixture: Fixture) {
    let rule = |steps: usize| {
        let path = ".p".repeat(steps);
        let ties: Vec<_> = (0..5).map(|left| format!("v{left}{path} = v{}{path}", left + 1)).collect();
        format!("search A v0, A v1, A v2, A v3, A v4, A v5 register v0 where {}", ties.join(" and "))
    };
    fixture.subscribe("s", &rule(6), false).await;
    fixture.put("a", json!({"class": "A", "p": {"id": "a"}})).await;
    assert_eq!(fixture.story("s", 0).await, ["1 added a"]);
    let error = fixture.store.search(Rule::parse(&rule(7)).unwrap(), 0, 1).await.unwrap_err();
    assert!(error.kind == ErrorKind::Limit && error.message.contains("60 properties"), "{error}");
}

async fn a_page_ends_at_its_size(fixture: Fixture) {
    fixture.subscribe("s", "search A a register a", false).await;
    let large = |id: u32| json!({"id": id, "class": "A", "text": "x".repeat(9 << 20)});
    fixture.put("large", (0..3).map(large).collect::<Value>()).await;
    for (after, expected) in [(0, (2, 2, true)), (2, (1, 3, false))] {
        let page = fixture.store.changes(FeedKind::Subscription, "s", after, 100).await.unwrap();
        assert_eq!((page.changes.len(), page.next, page.more), expected);
    }
}

async fn a_write_past_the_time_limit_changes_nothing(fixture: Fixture) {
    let hasty = fixture.reopen(Options { time_limit: Duration::ZERO, ..Options::default() }).await;
    let document = (0..5000).map(|id| json!({"id": id, "class": "A"})).collect::<Value>().to_string();
    let error = hasty.store.write_one(Write::put(CATALOG, "many", "", document)).await.unwrap_err();
    assert_eq!(error.kind, ErrorKind::Limit, "{error}");
    fixture.put("one", json!({"class": "A"})).await;
    assert_eq!(fixture.search("search A a register a").await, ["one"]);
}

#[test]
fn rules_that_multiply_out_too_far_are_refused() {
    let wide = format!("search A a register a where {}", ["(a.x = 1 or a.y = 2)"; 9].join(" and "));
    let error = Rule::parse(&format!("{wide} and a.z contains '{}'", "x".repeat(5000))).unwrap_err();
    assert!(error.message.starts_with("multiplied out, a rule has at most 2000000 bytes"), "{error}");
    assert!(Rule::any::<Error>((0..19).map(|_| Rule::parse(&wide))).is_ok());
    assert_eq!(Rule::any::<Error>(std::iter::repeat_with(|| Rule::parse(&wide))).unwrap_err().kind, ErrorKind::Limit);
}
