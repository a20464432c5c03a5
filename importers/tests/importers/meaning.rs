use breakeven_importers::{LogRow, Rules, abstract_cost};

use crate::{assert_close, outline};

fn row(system: &str, kind: &str, duration_ms: f64, rows_in: Option<f64>, rows_out: f64) -> LogRow {
    LogRow {
        system: system.into(),
        kind: kind.into(),
        duration_ms,
        rows_in,
        rows_out: Some(rows_out),
        ..Default::default()
    }
}

fn translate(rules: &Rules, rows: &[LogRow]) -> Vec<LogRow> {
    rules.translate(rows).into_iter().map(|translated| translated.row).collect()
}

#[test]
fn abstract_costs_are_those_of_the_published_example() {
    for (received, translated, costs) in
        [(1573.0, 1345.0, [1573.0, 2918.0, 1345.0]), (1105.0, 1017.0, [1105.0, 2122.0, 1017.0])]
    {
        let cost = |kind, rows_in, rows_out| abstract_cost(kind, None, rows_in, 0.0, rows_out);
        assert_eq!(
            [
                cost("receive", 0.0, received),
                cost("translation", received, translated),
                cost("invoke", translated, 0.0)
            ],
            costs
        );
    }
}

#[test]
fn all_four_shapes_of_rule_apply() {
    let rules = "rules:
      - {operator: Read, into: receive}
      - {operator: Map, absorbs: Parse, into: translation}
      - {operator: Clean, into: [selection, assign]}
      - {operator: Load, absorbs: [Check], into: [validate, projection, invoke/write]}";
    let log = [
        row("etl", "Read", 1.0, None, 100.0),
        row("etl", "Parse", 2.0, Some(100.0), 120.0),
        row("etl", "Map", 3.0, Some(120.0), 100.0),
        row("etl", "Clean", 24.0, Some(100.0), 60.0),
        row("etl", "Check", 5.0, Some(60.0), 60.0),
        row("etl", "Load", 7.0, Some(60.0), 0.0),
    ];
    let rules = Rules::parse(rules).unwrap();
    let rows = translate(&rules, &log);
    let expected = [
        "- receive >100",
        "- translation 100>100",
        "- selection 100>80",
        "- assign 80>60",
        "- validate 60>40",
        "- projection 40>20",
        "- invoke/write 20>0",
    ];
    assert_eq!(outline(&rows), expected);
    rows.iter()
        .zip([1.0, 5.0, 10.0, 14.0, 6.0, 4.0, 2.0])
        .for_each(|(row, expected)| assert_close(row.duration_ms, expected));
    assert_eq!(rules.translate(&log)[6].from, [4, 5]);
}

#[test]
fn built_in_names_work_in_a_log() {
    let join = LogRow { rows_in2: Some(5.0), ..row("pg", "Hash Join", 4.0, Some(10.0), 8.0) };
    let log = [
        row("pg", "Seq Scan", 6.0, Some(50.0), 10.0),
        row("pg", "seq scan", 1.0, None, 5.0),
        row("pg", "Hash", 2.0, Some(5.0), 5.0),
        join,
    ];
    let rows = translate(&Rules::default(), &log);
    assert_eq!(
        outline(&rows),
        ["- invoke/read_table >50", "- selection 50>10", "- invoke/read_table >5", "- join/hash 10,5>8"]
    );
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row.duration_ms)), [3.0, 3.0, 1.0, 6.0]);
}

#[test]
fn an_engines_filter_is_a_selection_and_ours_stays() {
    let kind = |system, kind| translate(&Rules::default(), &[row(system, kind, 1.0, Some(2.0), 1.0)])[0].kind.clone();
    assert_eq!(
        [kind("duckdb-1", "FILTER"), kind("duckdb", "filter"), kind("mine", "FILTER")],
        ["selection", "filter", "filter"]
    );
}

#[test]
fn neutral_and_unknown_rows_are_unchanged() {
    let mut log = ["startup", "selection", "Frobnicate", "transfer", "Gather", "join", "process"]
        .map(|kind| row("a", kind, 1.5, Some(3.0), 2.0));
    log[3].variant = Some("b".into());
    assert_eq!(translate(&Rules::default(), &log), log);
}

#[test]
fn no_time_is_lost_or_counted_twice() {
    let names = [
        "Seq Scan",
        "Hash",
        "Hash Join",
        "Sort",
        "GroupAggregate",
        "Gather",
        "PROJECTION",
        "selection",
        "Odd",
        "startup",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let mut random_row = || {
            row(
                ["a", "b"][random.usize(..9) / 8],
                names[random.usize(..10)],
                random.f64(),
                Some(random.u8(..4).into()),
                random.u8(..4).into(),
            )
        };
        let log: Vec<LogRow> = (0..12).map(|_| random_row()).collect();
        let translated = Rules::default().translate(&log);
        assert_close(
            translated.iter().map(|each| each.row.duration_ms).sum(),
            log.iter().map(|row| row.duration_ms).sum(),
        );
        assert!((0..12).all(|position| translated.iter().any(|each| each.from.contains(&position))));
    }
}

#[test]
fn a_bad_rule_is_refused_with_its_place() {
    for (text, cause) in [
        ("rules:\n  - {operator: A, into: selecton}", "did you mean `selection`"),
        ("rules:\n  - {operator: A, into: join, absorb: B}", "absorb"),
        ("rules:\n  - {operator: A}", "into"),
    ] {
        let error = Rules::parse(text).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("rules[0]"), "{error}");
    }
}
