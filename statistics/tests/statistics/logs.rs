use breakeven_engine::Process;
use breakeven_tables::Format;

use crate::support::*;

fn refusal(text: &str, mapping: &[&str]) -> String {
    try_normalize(&[text], mapping, &[]).unwrap_err().to_string()
}

#[test]
fn other_names_and_units_are_mapped() {
    let mapping = ["system=Engine", "kind=Step", "duration_ms=Took:s", "bytes_in=Read:KiB"];
    let log = try_normalize(&["Nightly\n\nEngine;Step;Took;Read;Note\npg;Order By;1,5;2;=x\n"], &mapping, &[]).unwrap();
    let mut bytes = Vec::new();
    log.write(Format::Csv, &mut bytes).unwrap();
    assert_eq!(
        String::from_utf8(bytes).unwrap(),
        "Engine,Step,Took,Read,Note,system,kind,duration_ms,bytes_in,normalized_ms\n\
         pg,Order By,\"1,5\",2,'=x,pg,orderby,1500.0,2048,1500.0\n"
    );
}

#[test]
fn timestamps_and_units_in_names_need_no_mapping() {
    for text in [
        "system,kind,started_at,finished_at\ns,join,2026-03-01T23:59:59.9+01:00,2026-03-01 23:00:00.150001",
        "system,kind,start_ns,end_ns\ns,join,1772409599900000000,1772409600150001000",
        "system,kind,Duration (s)\ns,join,0.250001",
    ] {
        assert_all_within(&column(&normalized(text), "normalized_ms"), &[250.001], 1e-8);
    }
}

#[test]
fn refusals_name_the_place_and_the_cause() {
    for (text, mapping, expected) in [
        ("system,kind,duration_ms,rows_in\n\ns,join,1,-5", &[][..], "log.csv:3: column `rows_in`: -5.0 is negative"),
        ("system,kind,duration_ms\ns,join,fast", &[], "log.csv:2: column `duration_ms`: `fast` is not a number"),
        ("system,kind,start_ms,end_ms\ns,join,5,3", &[], "log.csv:2: this row ends 2 ms before it starts"),
        ("system,kind,duration\ns,join,5", &[], "its unit is unknown"),
        ("system,kind,duration_ms,max_share\ns,join,5,60", &[], "60.0 is more than 1.0"),
        ("system,kind,duration_ms\n,join,5", &[], "log.csv:2: column `system` is empty"),
        ("sytem,kind,duration_ms\ns,join,5", &[], "did you mean `sytem`?"),
        ("system,kind,rows_in\ns,join,5", &[], "the log has no times"),
        ("system,kind,start,duration_ms\ns,join,01/02/2024 10:00,5", &[], "the day or the month first"),
        ("system,kind,start,duration_s\ns,join,2024-03-01,5\ns,join,2024-03-01,5\ns,join,?,5", &[], "log.csv:4: "),
        ("system,kind,duration_ms,at.n\ns,process,5,-1e300", &[], "log.csv:2: column `at.n`"),
        ("system,kind,duration_ms\n", &[], "the log has no rows"),
        ("system,kind,took\ns,join,5", &["duration_ms=took:fortnights"], "unknown unit `fortnights`"),
        ("system,kind,took\ns,join,5", &["duration_ms=tok"], "there is no column `tok`"),
    ] {
        let found = refusal(text, mapping);
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn every_format_gives_the_same_model() {
    let log = normalized(&sample("measured/overlap-competing.csv"));
    let models = [Format::Csv, Format::Parquet, Format::JsonLines].map(|format| {
        use breakeven_statistics::*;
        let (mut bytes, mut again) = (Vec::new(), Log::new());
        log.write(format, &mut bytes).unwrap();
        again.read(&bytes, "again", &Mapping::default(), UNWATCHED).unwrap();
        let again = normalize(again, &Default::default(), &[], UNWATCHED).unwrap();
        fit(&again, Default::default(), &[], UNWATCHED).unwrap().model.file().clone()
    });
    assert_eq!(models[0], models[1]);
    assert_eq!(models[0], models[2]);
    assert_eq!(&models[0], fitted(&sample("measured/overlap-competing.csv")).model.file());
}

#[test]
fn any_column_name_is_safe() {
    let log = normalized("{\"system\": \"s\", \"kind\": \"process\", \"duration_ms\": 1, \"\u{a0}\u{a0}at.n\": 7}");
    assert_eq!(column(&log, "at.n"), [7.0]);
}

#[test]
fn letter_case_does_not_split_a_process_or_a_variant() {
    let log = |process: [&str; 3], variant: &str| {
        let [first, second, third] = process;
        format!(
            "system,process,operator,kind,variant,rows_in,duration_ms\n\
             s,{first},a,orderby,quick,10,1\ns,{second},a,orderby,{variant},100,9\ns,{third},b,orderby,quick,50,30"
        )
    };
    let process = [Process::parse("{name: daily, operators: [{id: a, kind: receive, rows: 1}]}").unwrap()];
    let model = |text: String| try_fit(&text, Default::default(), &process).unwrap().model.file().clone();
    assert_eq!(model(log(["DAILY", "DAILY", "Daily"], "Quick")), model(log(["daily"; 3], "quick")));
}

#[test]
fn a_log_past_the_limits_is_refused_at_its_row() {
    let refusal = |rows: usize, line: fn(usize) -> String| {
        let text = "system,kind,variant,duration_ms\n".to_owned() + &(0..rows).map(line).collect::<String>();
        try_fit(&text, Default::default(), &[]).err().map(|error| error.to_string()).unwrap_or_default()
    };
    let (systems, variants) = (|at| format!("s{at},join,,1\n"), |at| format!("s,join,v{at},1\n"));
    assert_eq!(refusal(64, systems) + &refusal(500, variants), "");
    assert!(refusal(5000, systems).starts_with("log.csv:66: a model may have 64 systems"));
    assert!(refusal(5000, variants).starts_with("log.csv:502: a system may have 500 combinations"));
    assert!(self::refusal(&"\n".repeat(100_000_002), &[]).contains("more than 100000000 rows"));
}

#[test]
fn only_the_operators_that_ran_most_get_their_own_cost() {
    let rows = (0..2500).chain([2499]).map(|id| format!("s,p,o{id},selection,100,1\n"));
    let model =
        fitted(&format!("system,process,operator,kind,rows_in,duration_ms\n{}", rows.collect::<String>())).model;
    let system = &model.file().systems["s"];
    let own = &system.processes["p"].operators;
    assert_eq!((own.len(), own.contains_key("o2499"), system.operators["selection"].runs), (2000, true, Some(2501)));
}
