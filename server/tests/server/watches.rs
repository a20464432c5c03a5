//! Watches, on a model whose break-even is at 1,111 rows.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::catalog::{reading, two_systems};
use crate::harness::{Folder, Server, eventually, sample};

struct Watched(Server);

impl Watched {
    fn new(model: &Value, mut watch: Value) -> Self {
        let server = Server::start();
        server.put("models/two", model).success();
        server.put("processes/load", &reading(json!({"resource": "orders", "property": "rows"}))).success();
        server.put("catalog/documents/orders", &json!({"rows": 100})).success();
        watch["question"]["process"] = "load".into();
        watch["question"]["model"] = "two".into();
        assert_eq!(server.put("watches/w", &watch).json()["plan"]["systems"], json!(["light"]));
        Self(server)
    }

    /// Reports each row count, waits until the watch has judged it, and returns what it recommended.
    fn grow(&self, counts: &[u32]) -> Vec<String> {
        let judge = |rows: &u32| {
            self.0.put("catalog/documents/orders", &json!({"rows": rows})).success();
            let watch = eventually(|| {
                Some(self.0.get("watches/w").json()).filter(|watch| watch["at"]["rows"] == f64::from(*rows))
            });
            watch["plan"]["systems"][0].as_str().unwrap().to_owned()
        };
        counts.iter().map(judge).collect()
    }

    fn change(&self, revision: u32) -> Value {
        self.0.get(&format!("watches/w/changes?after={}&wait=60", revision - 1)).json()["changes"][0].take()
    }
}

#[test]
fn a_watch_reports_the_saving_and_does_not_flap() {
    let watched = Watched::new(&two_systems(), json!({}));
    assert_eq!(watched.grow(&[1090, 1130, 1090, 1130]), ["light"; 4]);
    assert_eq!(watched.grow(&[10_000, 1090, 1130, 1090, 500]), ["heavy", "heavy", "heavy", "heavy", "light"]);
    let change = watched.change(2);
    assert_eq!((&change["old_plan"]["time_ms"], &change["new_plan"]["time_ms"]), (&json!(100.0), &json!(20.0)));
    assert_eq!(
        (&change["type"], &change["saving_ms"], &change["saving"]),
        (&json!("changed"), &json!(80.0), &json!(0.8))
    );
    assert_eq!(watched.0.get("watches").json()["watches"][0]["revision"], 3);

    let followed = Folder::new().run(&["watch", "w", "--server", &watched.0.url, "--after", "0", "--until-change"]);
    assert_eq!((followed.code, followed.stdout.lines().count()), (1, 2), "{followed:?}");
    assert!(followed.stdout.contains("move from light") && followed.stdout.contains("saves 80"), "{followed:?}");
    assert!(Folder::new().run(&["watch", "absent", "--server", &watched.0.url]).refusal().contains("`absent`"));
}

#[test]
fn the_deployed_plan_stays_while_its_regret_is_tolerated() {
    let deployed = json!({"steps": [{"operator": "read", "system": "light"}]});
    let watched = Watched::new(&two_systems(), json!({"deployed": deployed, "tolerated_regret": 1}));
    // Its regret is 1 at 2,500 rows, and 0.9 at 2,346.
    assert_eq!(watched.grow(&[2400, 2600, 2400, 2600, 2300]), ["light", "heavy", "heavy", "heavy", "light"]);
}

#[test]
fn a_watch_does_not_flap_at_a_memory_limit() {
    let mut model = two_systems();
    model["systems"]["light"]["max_bytes"] = 4000.into();
    let watched = Watched::new(&model, json!({}));
    assert_eq!(watched.grow(&[499, 501, 499, 501, 400]), ["light", "heavy", "heavy", "heavy", "light"]);
    assert!(watched.change(2)["saving_ms"].is_null());
}

#[test]
fn a_watch_follows_its_model_its_process_and_its_candidates() {
    let mut model = two_systems();
    let watched = Watched::new(
        &model,
        json!({"question": {"candidates": "search System s register s where s.approved = true or s.name = 'light'"}}),
    );
    assert_eq!(watched.grow(&[5000]), ["light"]);
    watched.0.put("catalog/documents/approval", &json!({"id": "models/two#heavy", "approved": true})).success();
    assert_eq!(watched.change(2)["new_plan"]["systems"], json!(["heavy"]));
    watched.0.delete("catalog/documents/approval").success();
    assert_eq!(watched.change(3)["new_plan"]["systems"], json!(["light"]));

    model["systems"]["heavy"]["properties"] = json!({"approved": true});
    watched.0.put("models/two", &model).success();
    assert_eq!(watched.change(4)["new_plan"]["systems"], json!(["heavy"]));
    model["systems"]["heavy"]["startup_ms"] = 100.into();
    watched.0.put("models/two", &model).success();
    assert_eq!(watched.change(5)["saving_ms"], 65.0);

    watched.0.put("processes/load", &reading(json!({"resource": "returns", "property": "rows"}))).success();
    assert!(watched.change(6)["error"].as_str().unwrap().contains("no resource `returns`"));
    watched.0.put("catalog/documents/returns", &json!({"rows": 1e6})).success();
    assert_eq!([&watched.change(7)["type"], &watched.change(8)["type"]], ["recovered", "changed"]);
}

#[test]
fn a_watch_whose_rule_is_past_a_limit_holds_up_no_other() {
    let watched = Watched::new(&two_systems(), json!({}));
    let server = &watched.0;
    server.put("processes/other", &reading(json!({"resource": "orders", "property": "rows"}))).success();
    server.put("watches/other", &json!({"question": {"process": "other", "model": "two"}})).success();
    let ties: Vec<_> = (0..5).map(|left| format!("v{left}{0} = v{1}{0}", ".p".repeat(8), left + 1)).collect();
    let rule = format!("search A v0, A v1, A v2, A v3, A v4, A v5 register v0 where {}", ties.join(" and "));
    server.put("processes/other", &reading(json!({"rule": rule, "property": "rows"}))).success();
    assert_eq!(watched.grow(&[10_000]), ["heavy"]);
    eventually(|| server.get("watches/other").json()["error"].as_str()?.contains("60 properties").then_some(()));
}

#[test]
fn the_sample_names_the_new_plan() {
    let (server, binaries) = (Server::start(), Path::new(env!("CARGO_BIN_EXE_breakeven")).parent().unwrap());
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut script = Command::new("timeout");
    script.args(["120", "sh", &sample("catalog/run.sh")]).env("BREAKEVEN_SERVER", &server.url).env("PATH", path);
    let output = script.env("no_proxy", "127.0.0.1").output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{output:?}");
    assert!(printed.contains("the plan is postgres (") && printed.contains("move from postgres ("), "{printed}");
}
