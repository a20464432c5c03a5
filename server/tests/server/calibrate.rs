//! `breakeven calibrate`, its route, and the sensors sample.

use serde_json::{Value, json};

use crate::harness::{Folder, Server, sample};
use crate::shed::readings;

fn step<'a>(answer: &'a Value, operator: &str) -> &'a Value {
    answer["best"]["steps"].as_array().unwrap().iter().find(|step| step["operator"] == operator).unwrap()
}

fn ask(folder: &Folder, model: &str, at: &[&str]) -> Value {
    let process = sample("sensors/sensor-alerts.yaml");
    let mut arguments = vec!["ask", &process, "--model", model, "--format", "json"];
    arguments.extend(at.iter().flat_map(|value| ["--at", value]));
    folder.run(&arguments).json()
}

#[test]
fn a_fresh_calibration_answers_the_sample() {
    let (folder, known) = (Folder::new(), sample("sensors/systems.yaml"));
    let arguments = ["--systems", &known, "--system", "gateway,server", "--max-profiles", "20", "-o", "model.yaml"];
    let printed = folder.run(&[&["calibrate", "--format", "json"], &arguments[..]].concat()).json();
    let keys: Vec<&str> = printed["entries"].as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!(keys.join(" "), "shed/predictive shed/tuples shed/sma shed/ema filter/scan filter/tree filter/index");
    let answer = ask(&folder, "model.yaml", &["profiles=10", "max_error=0.05"]);
    assert_eq!(step(&answer, "shed")["variant"], "predictive");
    assert!(step(&answer, "shed")["error"].as_f64().unwrap() < 0.05);
    assert!(step(&answer, "filter")["memory_bytes"].as_f64().unwrap() > 100.0);
}

#[test]
fn the_sample_has_a_region_for_each_filter_and_each_way_to_shed() {
    let (folder, model) = (Folder::new(), sample("sensors/model.yaml"));
    let cases = [
        (["profiles=300", "events=1"], "filter", "scan"),
        (["profiles=20", "events=1000000"], "filter", "tree"),
        (["profiles=20000", "events=100000"], "filter", "index"),
        (["rate=15000", "capacity=10000"], "shed", "predictive"),
        (["rate=5000", "capacity=100000"], "shed", "tuples"),
        (["rate=500", "capacity=2000000"], "shed", "none"),
    ];
    for (at, operator, variant) in cases {
        assert_eq!(step(&ask(&folder, &model, &at), operator)["variant"], variant, "{at:?}");
    }
    let bytes_ms = |capacity| ask(&folder, &model, &[capacity])["best"]["transfers"][0]["time_ms"].as_f64().unwrap();
    assert!((bytes_ms("capacity=2000000") / bytes_ms("capacity=16000") - 20.0).abs() < 1e-6);
}

#[test]
fn own_data_gives_the_errors_that_shedding_it_leaves() {
    let folder = Folder::new();
    folder.write("in.csv", readings(4000));
    folder.write("profiles.yaml", "profiles:\n  warm: temp > 20\n  damp: humid > 70 and sensor = 'north'\n");
    let columns = "--attributes temp,humid --stream-column sensor --format json";
    let run = |arguments: String| folder.run(&arguments.split(' ').collect::<Vec<_>>()).json();
    let printed =
        run(format!("calibrate --stream in.csv {columns} --profiles profiles.yaml --events in.csv -o model.json"));
    assert_eq!(serde_json::from_str::<Value>(&folder.read("model.json")).unwrap(), printed["model"]);
    assert_eq!(printed["entries"]["filter/scan"]["measured"]["profiles"], json!([1.0, 2.0]));
    let curve = printed["entries"]["shed/tuples"]["error"].as_array().unwrap();
    let promised = curve.iter().find(|pair| pair[0] == 0.1).unwrap()[1].as_f64().unwrap();
    let left = run(format!("shed in.csv {columns} --capacity 10% --variant tuples"))["error"].as_f64().unwrap();
    assert!((left..left + 1e-3).contains(&promised), "{left} {promised}");
}

#[test]
fn own_events_are_read_as_matching_reads_them() {
    let folder = Folder::new();
    folder.write("profiles.yaml", "attributes: {temp: {kind: decimal, max: 50}}\nprofiles: {warm: temp > 20}");
    // Only an event that reaches the filter under the attribute's name can be refused for its value.
    for events in ["Sensor;TEMP\na;60,5", r#"{"events": [{"temp": 60.5}]}"#] {
        folder.write("events", events);
        let arguments = "calibrate --only filter --profiles profiles.yaml --events events -o model.yaml";
        assert!(folder.run(&arguments.split(' ').collect::<Vec<_>>()).refusal().contains("`temp` is 60.5"));
    }
}

#[test]
fn the_route_gives_a_model_that_can_be_stored() {
    let server = Server::start();
    let request =
        json!({"only": "shed", "systems": ["edge"], "shed": {"stream": readings(2000), "attributes": "temp"}});
    let calibration = server.post("calibrations", &request).json();
    assert!(calibration["model"]["systems"]["edge"]["operators"]["shed/predictive"]["error"].is_array());
    server.put("models/edge", &calibration["model"]).success();
    let lacking = json!({"filter": {"profiles": {"profiles": {"P": "a > 1"}}}});
    assert_eq!(server.post("calibrations", &lacking).problem(422, "invalid")["path"], "filter.events");
}
