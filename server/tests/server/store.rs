//! Several servers on one PostgreSQL.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::balancer::Balancer;
use crate::catalog::search;
use crate::harness::{Folder, Server, eventually};
use crate::postgres::{Postgres, new_database};

const ITEMS: &str = "search Item i register i";
const KILLS: usize = 50;

static STOP: AtomicBool = AtomicBool::new(false);
static ITEMS_WRITTEN: AtomicUsize = AtomicUsize::new(0);

#[test]
fn a_store_is_copied_into_postgres() {
    let (folder, target) = (Folder::new(), new_database());
    let source = format!("sqlite://{}", folder.path("store").display());
    let copy = || folder.run(&["store", "copy", "--from", &source, "--to", &target]);
    assert!(copy().refusal().contains("No such file"));
    let old = Server::with(&["--store", &source]);
    old.put("subscriptions/items", &json!({"rule": ITEMS})).success();
    old.put("catalog/documents/a", &json!({"class": "Item"})).success();
    copy().success();
    assert!(copy().refusal().contains("in use"));

    let new = Server::with(&["--store", &target]);
    assert_eq!(new.get("models").json(), old.get("models").json());
    new.delete("catalog/documents/a").success();
    assert_eq!(new.get("subscriptions/items/changes?after=1").json()["changes"][0]["type"], "removed");
}

/// Repeats a request until a server answers it, as a careful client does.
fn insist(method: &str, url: &str, body: &str) -> (u16, Value) {
    let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
    let agent: ureq::Agent = config.timeout_global(Some(Duration::from_secs(30))).build().into();
    eventually(|| {
        let mut response =
            agent.run(ureq::http::Request::builder().method(method).uri(url).body(body).unwrap()).ok()?;
        let (status, text) = (response.status().as_u16(), response.body_mut().read_to_string().ok()?);
        assert!(
            status < 300 || status == 503 || (method, status) == ("DELETE", 404),
            "{method} {url}: {status} {text}"
        );
        (status != 503).then(|| (status, serde_json::from_str(&text).unwrap_or_default()))
    })
}

/// Adds, changes and deletes items until told to stop, and returns the changes that were acknowledged.
fn write(url: &str, writer: &str) -> Vec<String> {
    let mut acknowledged = Vec::new();
    for number in (0..).take_while(|_| !STOP.load(Ordering::Relaxed)) {
        let id = format!("{writer}{number}");
        let url = format!("{url}/api/v1/catalog/documents/{id}");
        for (version, change) in ["added", "changed"].into_iter().enumerate() {
            insist("PUT", &url, &json!({"class": "Item", "version": version}).to_string());
            acknowledged.push(format!("{id} {change} {version}"));
        }
        if number % 3 == 0 {
            insist("DELETE", &url, "");
            acknowledged.push(format!("{id} removed 1"));
        }
        ITEMS_WRITTEN.fetch_add(1, Ordering::Relaxed);
        // The node applies all writers' changes one by one, and has to keep up.
        std::thread::sleep(Duration::from_millis(5));
    }
    acknowledged
}

/// Follows the feed while it is written, up to the item `end`.
fn read(url: &str) -> Vec<String> {
    let mut seen = Vec::new();
    loop {
        let (_, page) =
            insist("GET", &format!("{url}/api/v1/subscriptions/items/changes?after={}&wait=5", seen.len()), "");
        for change in page["changes"].as_array().unwrap() {
            assert_eq!(change["revision"], seen.len() + 1);
            let (id, version) = (&change["resource"]["id"], &change["resource"]["properties"]["version"][0]);
            if id == "end" {
                return seen;
            }
            seen.push(format!("{id} {} {version}", change["type"]).replace('"', ""));
        }
    }
}

#[test]
fn kills_and_a_database_crash_lose_no_write_and_disturb_no_feed() {
    let (postgres, folder) = (Postgres::start(), Folder::new());
    let (database, local) = (postgres.new_database(), format!("sqlite://{}", folder.path("node").display()));
    let (backbone, node) = (Balancer::new(), Balancer::new());
    let start = |slot: usize| match slot {
        2 => node.start(&["--store", &local, "--upstream", &backbone.url]),
        _ => backbone.start(&["--store", &database]),
    };
    let mut servers = [0, 1, 2].map(|slot| Some(start(slot)));
    for address in [&backbone, &node] {
        insist("PUT", &format!("{}/api/v1/subscriptions/items", address.url), &json!({"rule": ITEMS}).to_string());
    }
    let everything = json!({"rule": "search Resource r register r where r.version >= 0"});
    insist("PUT", &format!("{}/api/v1/upstream/rules/all", node.url), &everything.to_string());
    insist("PUT", &format!("{}/api/v1/catalog/documents/start", backbone.url), r#"{"version": 0}"#);
    eventually(|| (servers[2].as_ref().unwrap().get("catalog/resource?id=start").status == 200).then_some(()));

    let readers = [backbone.url.clone(), node.url.clone()].map(|url| std::thread::spawn(move || read(&url)));
    let writers = ["a", "b", "c"].map(|name| {
        let url = backbone.url.clone();
        (name, std::thread::spawn(move || write(&url, name)))
    });
    let mut random = fastrand::Rng::with_seed(6);
    for kill in 0..KILLS {
        // Paced by the writers, so that a slow machine tests as much as a fast one.
        let due = ITEMS_WRITTEN.load(Ordering::Relaxed) + random.usize(2..8);
        eventually(|| (ITEMS_WRITTEN.load(Ordering::Relaxed) >= due).then_some(()));
        let slot = random.usize(..3);
        servers[slot] = None;
        servers[slot] = Some(start(slot));
        if kill == KILLS / 2 {
            postgres.restart();
        }
    }
    STOP.store(true, Ordering::Relaxed);
    let writers = writers.map(|(name, writer)| (name, writer.join().unwrap()));
    insist("PUT", &format!("{}/api/v1/catalog/documents/end", backbone.url), r#"{"class": "Item", "version": 0}"#);

    let [at_backbone, at_node] = readers.map(|reader| reader.join().unwrap());
    println!("{} acknowledged writes", at_backbone.len());
    assert_eq!(at_node, at_backbone);
    let mut kept = vec!["end".to_owned()];
    for (name, acknowledged) in writers {
        assert_eq!(at_backbone.iter().filter(|line| line.starts_with(name)).cloned().collect::<Vec<_>>(), acknowledged);
        let ids = acknowledged.iter().filter_map(|line| line.strip_suffix(" added 0"));
        kept.extend(ids.filter(|id| !acknowledged.contains(&format!("{id} removed 1"))).map(str::to_owned));
    }
    kept.sort();
    for server in servers.iter().flatten() {
        assert_eq!(search(server, ITEMS), kept);
    }
}
