//! `breakeven shed` and its routes.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::harness::{Folder, Server};

/// Two sensors that take turns, a row a second, with a gap in `humid` now and then.
pub fn readings(rows: usize) -> String {
    let line = |row: usize| {
        let (turn, sensor) = ((row / 2) as f64, ["north", "south"][row % 2]);
        let humid = if row % 97 == 5 { String::new() } else { format!("{:.1}", 60.0 + 20.0 * (turn / 31.0).cos()) };
        format!("{sensor},{row},{:.2},{humid}\n", 15.0 + 8.0 * (turn / 17.0).sin() + (row % 2) as f64)
    };
    std::iter::once("sensor,second,temp,humid\n".to_owned()).chain((0..rows).map(line)).collect()
}

fn column(csv: &str, name: &str) -> Vec<Option<f64>> {
    let at = csv.lines().next().unwrap().split(',').position(|each| each == name).unwrap();
    csv.lines().skip(1).map(|line| line.split(',').nth(at).unwrap().parse().ok()).collect()
}

fn largest_error(sent: &str, received: &str, name: &str) -> f64 {
    let (sent, received) = (column(sent, name), column(received, name));
    assert!(sent.iter().map(Option::is_some).eq(received.iter().map(Option::is_some)), "the gaps of {name} moved");
    sent.iter().flatten().zip(received.iter().flatten()).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

fn folder_with(csv: &str) -> Folder {
    let folder = Folder::new();
    folder.write("in.csv", csv);
    folder
}

fn run(folder: &Folder, arguments: &str) -> crate::harness::Outcome {
    folder.run(&arguments.split(' ').collect::<Vec<_>>())
}

const SHED: &str = "shed in.csv --attributes temp,humid --stream-column sensor --wire out.wire";

#[test]
fn a_long_stream_fits_its_share_and_is_rebuilt_from_the_wire_alone() {
    let sent = readings(100_000);
    let folder = folder_with(&sent);
    let report = run(&folder, &format!("{SHED} --capacity 3% --format json")).json();
    let bytes = std::fs::metadata(folder.path("out.wire")).unwrap().len();
    assert!(bytes <= 48_000 && report["wire_bytes"] == bytes);
    std::fs::remove_file(folder.path("in.csv")).unwrap();
    run(&folder, "shed --decode out.wire -o out.csv").success();
    let received = folder.read("out.csv");
    assert!(received.starts_with("sensor,temp,humid\nnorth,15.0,80.0\nsouth,"), "{}", &received[..80]);
    assert_eq!(largest_error(&sent, &received, "temp"), report["attributes"][0]["largest_error"].as_f64().unwrap());
    assert!(largest_error(&sent, &received, "humid") < 5.0 && report["error"].as_f64().unwrap() < 0.02);
}

#[test]
fn the_routes_give_what_the_command_gives() {
    let (sent, server) = (readings(3000), Server::start());
    let folder = folder_with(&sent);
    let printed = run(&folder, &format!("{SHED} --capacity 20% --variant ema --weights TEMP=9 --format json")).json();
    let route = "shed?attributes=temp,humid&stream_column=sensor&capacity=20%25&variant=ema&weights=TEMP=9";
    assert_eq!(server.send("POST", route, &[], &sent).json(), printed);
    let wire = server.send("POST", route, &[("Accept", "application/octet-stream")], &sent).success().body;
    assert_eq!(wire, BASE64_STANDARD.decode(printed["wire"].as_str().unwrap()).unwrap());
    assert_eq!(server.send("POST", "shed/decode", &[], &wire).text(), run(&folder, "shed --decode out.wire").success());
    let first = server.send("POST", "shed/decode?rows=0&attributes=temp", &[("Accept", "application/x-ndjson")], &wire);
    assert_eq!(first.text(), "{\"sensor\":\"north\",\"temp\":15.0}\n");
    server.send("POST", "shed/decode", &[], &wire[..wire.len() - 3]).problem(422, "invalid");
    assert_eq!(server.send("POST", "shed", &[], &sent).problem(422, "invalid")["path"], "capacity");
}

#[test]
fn a_rate_is_held_against_the_time_column() {
    let folder = folder_with(&readings(6000));
    let rate = "--capacity 0.4B/s --window 10min --time-column second --time-unit s --format json";
    let report = run(&folder, &format!("{SHED} {rate}")).json();
    assert_eq!((&report["windows"], &report["capacity_bytes"]), (&10.into(), &2400.into()));
    assert!((2000..=2400).contains(&report["wire_bytes"].as_u64().unwrap()), "{}", report["wire_bytes"]);
}

#[test]
fn keys_arrive_exactly_and_stay_text() {
    let folder = folder_with("id,value\n=1+1,1.5\n9007199254740993,\n\"a,b\",2\n");
    run(&folder, "shed in.csv --keys id --capacity 400% --wire out.wire").success();
    assert_eq!(
        run(&folder, "shed --decode out.wire").success(),
        "id,value\n'=1+1,1.5\n9007199254740993,\n\"a,b\",2.0\n"
    );
}

#[test]
fn a_missing_value_of_a_lone_attribute_is_not_an_empty_line() {
    let folder = folder_with("id,value\na,1\nb,\nc,3\n");
    run(&folder, "shed in.csv --attributes value --capacity 900% --wire out.wire").success();
    assert_eq!(run(&folder, "shed --decode out.wire").success(), "value\n1.0\n\"\"\n3.0\n");
}

#[test]
fn a_table_of_several_batches_is_rebuilt_in_every_format() {
    let folder = folder_with(&format!("id,value\n{}", format!("{},1.5\n", "k".repeat(250)).repeat(40_000)));
    run(&folder, "shed in.csv --keys id --capacity 50% --wire out.wire").success();
    for output in ["out.csv", "out.jsonl", "out.parquet"] {
        run(&folder, &format!("shed --decode out.wire -o {output}")).success();
        let table = breakeven_tables::Table::from_bytes(&std::fs::read(folder.path(output)).unwrap(), output).unwrap();
        assert!(table.require("value").unwrap().numbers().unwrap() == [Some(1.5); 40_000], "{output}");
    }
    assert!(run(&folder, "shed --decode out.wire --rows 40000-").refusal().contains("only 40000 rows"));
}

#[test]
fn shed_values_are_recovered_from_the_synopsis() {
    let sent = readings(3000);
    let folder = folder_with(&sent);
    for method in ["matrix", "euclidean"] {
        let recovery = format!("--synopsis kept --threshold 0.5,humid=2 --recovery {method}");
        run(&folder, &format!("{SHED} --capacity 5% --variant sma {recovery}")).success();
        let recovered = run(&folder, "shed --recover kept").success();
        assert!((0.3..=0.5).contains(&largest_error(&sent, &recovered, "temp")));
        assert!((1.0..=2.0).contains(&largest_error(&sent, &recovered, "humid")));
        let part = run(&folder, "shed --recover kept --rows 100-109 --attributes humid").success();
        assert_eq!(column(&part, "humid"), column(&recovered, "humid")[100..110]);
    }
}

#[test]
fn refusals_name_the_cause_and_leave_no_file() {
    let folder = folder_with(&readings(500).replace("north,40,", "north,40,warm"));
    folder.write("good.csv", readings(500));
    folder.write("empty.csv", "temp,humid\n");
    let cases = [
        ("in.csv --attributes temp --capacity 25%", "in.csv:42"),
        ("in.csv --capacity 25%", "in.csv:42"),
        ("good.csv --attributes tmp --capacity 25%", "`temp`"),
        ("good.csv --capacity 25", "neither a share"),
        ("good.csv --capacity 1kB/s", "a rate needs the column"),
        ("good.csv --capacity 1kB/s --window 1s --time-column second --variant tuples", "say their unit"),
        ("good.csv --capacity 0.01%", "raise the capacity"),
        ("good.csv --capacity 25% --weights wind=2", "`wind` is not one of"),
        ("good.csv --capacity 25% --synopsis good.csv", "named twice"),
        ("good.csv --capacity 25% --synopsis kept --threshold 0,5", "decimals take a point"),
        ("empty.csv --capacity 25%", "no rows"),
    ];
    for (arguments, cause) in cases {
        let message = run(&folder, &format!("shed {arguments} --wire out.wire")).refusal();
        assert!(message.contains(cause) && !folder.path("out.wire").exists(), "{arguments}: {message}");
    }
    assert!(run(&folder, "shed --decode good.csv -o out.csv").refusal().contains("not a readable wire file"));
    assert!(!folder.path("out.csv").exists());
}
