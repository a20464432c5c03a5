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
