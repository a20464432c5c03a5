use breakeven_statistics::{Effect, Step};

use crate::support::*;

const HEADER: &str = "system,process,instance,operator,kind,duration_ms,rows_in,rows_in2,rows_out\n";

#[test]
fn missing_counts_are_interpolated_in_equal_steps() {
    let log =
        normalized(&format!("{HEADER}s,p,1,a,selection,1,1000,,\ns,p,1,b,translation,1,,,\ns,p,1,c,groupby,1,,,100"));
    assert_eq!(column(&log, "rows_in"), [1000.0, 700.0, 400.0]);
    assert_eq!(column(&log, "rows_out"), [700.0, 400.0, 100.0]);
}

#[test]
fn two_counts_that_contradict_each_other_are_both_replaced() {
    let log = normalized(&format!("{HEADER}s,p,1,a,selection,1,1000,,900\ns,p,1,b,selection,1,77777,,600"));
    assert_eq!(column(&log, "rows_in"), [1000.0, 800.0]);
    assert_eq!(log.report().changes.iter().map(|it| (it.step, it.rows)).collect::<Vec<_>>(), [(Step::Correction, 2)]);
}

fn join_instance(number: u32, [mapped, joined]: [&str; 2]) -> String {
    let (left, right) = (1000 * number, 30 + number);
    let [mapped, joined] = [(mapped, left), (joined, right)].map(|(text, rows)| text.replace('=', &rows.to_string()));
    format!(
        "s,p,{number},left,receive,1,,,{left}\ns,p,{number},map,translation,1,{mapped},,{left}\n\
         s,p,{number},right,receive,1,,,{right}\ns,p,{number},join,join,1,{left},{joined},{number}\n"
    )
}

#[test]
fn neighbours_are_learned_from_the_other_instances() {
    let sound: String = (1..=5).map(|number| join_instance(number, ["=", "="])).collect();
    assert!(normalized(&format!("{HEADER}{sound}")).report().changes.is_empty());
    let log = normalized(&format!("{HEADER}{sound}{}", join_instance(6, ["5", ""])));
    assert_eq!(column(&log, "rows_in")[20..], [-1.0, 6000.0, -1.0, 6000.0]);
    assert_eq!(column(&log, "rows_in2")[23], 36.0);
}

#[test]
fn a_shared_output_is_no_contradiction() {
    let log = normalized(&format!(
        "{HEADER}s,p,1,a,receive,1,,,1000\ns,p,1,b,selection,1,1000,,10\ns,p,1,c,groupby,1,1000,,5"
    ));
    assert!(log.report().changes.is_empty());
}

#[test]
fn the_measured_log_needs_no_correction() {
    let text = sample("measured/runs.csv");
    for text in
        [&text, &text.replacen("operator", "unread", 1), &text.replacen("process,instance,operator", "a,instance,b", 1)]
    {
        let log = normalized(text);
        assert!(log.report().changes.is_empty(), "{:?}", log.report().changes);
    }
}

#[test]
fn operators_may_run_in_another_order_in_some_instances() {
    let instance = |number: u32| {
        let [first, second] = if number < 6 { ["a", "b"] } else { ["b", "a"] };
        let [read, kept, left] = [1000, 300, 50].map(|rows| rows * number);
        format!(
            "s,p,{number},read,receive,1,,,{read}\ns,p,{number},{first},selection,1,{read},,{kept}\n\
             s,p,{number},{second},selection,1,{kept},,{left}\ns,p,{number},write,reply,1,{left},,0\n"
        )
    };
    assert!(normalized(&format!("{HEADER}{}", (1..9).map(instance).collect::<String>())).report().changes.is_empty());
}

#[test]
fn an_engines_own_names_get_their_meaning() {
    let log = normalized(&format!(
        "{HEADER}postgres,p,1,a,Hash,2,50,,50\npostgres,p,1,b,Hash Join,3,900,50,900\npostgres,p,1,c,Sort,4,900,,900\npostgres,p,2,d,Frobnicate,5,,,"
    ));
    assert_eq!(
        written(&log).require("kind").unwrap().texts().unwrap(),
        [Some("join"), Some("orderby"), Some("Frobnicate")]
    );
    assert_eq!(column(&log, "normalized_ms"), [5.0, 4.0, -1.0]);
    let dropped = log.report().changes.iter().find(|change| change.effect == Effect::Dropped).unwrap();
    assert_eq!(
        (dropped.reason.as_str(), dropped.first.as_str()),
        ("no rule gives a meaning to the kind `Frobnicate`", "log.csv:5")
    );
}

#[test]
fn an_engine_may_swap_a_joins_sides_or_add_an_operator() {
    let usual: String = (1..=5).map(|number| join_instance(number, ["=", "="])).collect();
    let other = "s,p,6,left,receive,1,,,6000\ns,p,6,map,translation,1,6000,,6000\ns,p,6,right,receive,1,,,36\n";
    for join in ["s,p,6,join,join,1,36,6000,6", "s,p,6,more,selection,1,36,,20\ns,p,6,join,join,1,20,6000,6"] {
        assert!(normalized(&format!("{HEADER}{usual}{other}{join}")).report().changes.is_empty());
    }
    let log = normalized(&format!("{HEADER}{usual}{other}s,p,6,join,join,1,,6000,6"));
    assert_eq!(column(&log, "rows_in")[23], 36.0);
}
