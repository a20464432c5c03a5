//! The gate for deployment tools.

use serde_json::{Value, json};

use crate::harness::{Folder, sample};
use crate::small::{self, PROCESS, assert_close, question, words};

#[test]
fn the_exit_code_is_the_verdict() {
    let folder = small::folder();
    let check = |flags: &str| folder.run(&words(&format!("check small.yaml --model model.yaml {flags}")));
    assert!(check("").refusal().contains("small.plan.json: there is no deployed plan"));
    folder.run(&words("ask small.yaml --model model.yaml -o small.plan.json")).success();
    assert!(check("").success().starts_with("Keep"));
    assert_eq!(check("--at n=1e5").code, 1);
    assert_eq!(check("--at n=1e5 --tolerated-regret 200%").code, 0);
    assert_eq!(check("--at n=1e5 --plan small.plan.json").code, 1);

    let printed: Value =
        serde_json::from_str(&check("--at n=1e5 --deployed small.plan.json --format json").stdout).unwrap();
    assert_close(&printed["saving_ms"], 350.0);
    let deployed = serde_json::from_str::<Value>(&folder.read("small.plan.json")).unwrap()["best"].take();
    assert_eq!(
        small::server().post("checks", &question(json!({"at": {"n": 1e5}, "deployed": deployed}))).json(),
        printed
    );
}

#[test]
fn beyond_the_measured_data_it_is_undecided() {
    let folder = small::folder();
    folder.run(&words("ask enrich-orders --model measured --at orders=1e9 -o far.json")).success();
    assert_eq!(folder.run(&words("check enrich-orders --model measured --at orders=1e9 --deployed far.json")).code, 3);
}

#[test]
fn a_folder_is_ranked_by_saving_and_a_broken_file_hides_nothing() {
    let folder = small::folder();
    for (name, rows) in [("a", "1000"), ("nested/b", "1000000"), ("c", "100000")] {
        folder.write(&format!("all/{name}.yaml"), PROCESS.replace("default: 1000", &format!("default: {rows}")));
        folder.run(&words(&format!("ask small.yaml --model model.yaml -o all/{name}.plan.json"))).success();
    }
    folder.write("all/model.yaml", small::MODEL);
    let ranked = |code| {
        let outcome = folder.run(&words("check all --model model.yaml --at s=0.5 --format json"));
        assert_eq!(outcome.code, code, "{outcome:?}");
        let ranking: Value = serde_json::from_str(&outcome.stdout).unwrap();
        let names: Vec<_> = ranking["checks"].as_array().unwrap().iter().map(|check| &check["process"]).collect();
        assert_eq!(names, ["nested/b", "c", "a"]);
        ranking
    };
    assert_eq!(ranked(1)["verdict"], "redeploy");
    assert!(folder.run(&words("check all --model model.yaml --at t=1")).refusal().contains("unknown parameter `t`"));
    folder.write("all/broken.yaml", "operators: [");
    assert_eq!(ranked(2)["failures"][0]["process"], "broken");
}

#[test]
fn a_ranking_with_a_failure_never_says_keep() {
    let server = small::server();
    let deployed = server.post("what-if", &question(json!({}))).json()["best"].take();
    let checks = [question(json!({"deployed": deployed})), question(json!({"deployed": deployed, "process": "gone"}))];
    let ranking = server.post("rankings", &json!({"checks": checks})).json();
    assert_eq!([&ranking["verdict"], &ranking["checks"][0]["verdict"]], ["undecided", "keep"]);
    assert_eq!(ranking["failures"][0]["problem"]["code"], "not_found");
}

#[cfg(unix)]
#[test]
fn the_sample_pipeline_redeploys_only_past_a_break_even() {
    let folder = Folder::new();
    let deploy = |orders, customers| {
        let output = folder.script(&sample("gate/deploy.sh"), &[orders, customers]).success();
        (output, serde_json::from_str::<Value>(&folder.read("deployed.json")).unwrap()["best"]["id"].take())
    };
    let (_, first) = deploy("100", "100");
    let (output, second) = deploy("110", "100");
    assert!(output.starts_with("Keep") && second == first, "{output}");
    let (output, third) = deploy("1000", "500000");
    assert!(output.starts_with("Redeploy") && third != first, "{output}");
}
