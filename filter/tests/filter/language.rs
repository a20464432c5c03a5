//! What predicates mean, and how faults are reported.

use breakeven_filter::{Filter, Misfits, Needed, Value};

use crate::{holds, matches, names, refusal};

#[test]
fn a_missing_attribute_fails_every_predicate() {
    for predicate in ["a != 1", "a < 1", "a not in (1, 2)", "a != 'x'", "a <= 'x'"] {
        for event in ["{}", r#"{"a": null}"#, r#"{"a": [0]}"#, r#"{"b": 0}"#] {
            assert!(!holds(predicate, event), "{predicate} on {event}");
        }
    }
}

#[test]
fn tests_of_one_attribute_combine() {
    assert!(holds("a > 1 and a <= 2 and a != 1.5", r#"{"a": 2}"#));
    assert!(!holds("a > 1 and a <= 2 and a != 1.5", r#"{"a": 1.50}"#));
    for contradiction in ["a = 1 and a = 2", "a < 1 and a > 1", "a between 2 and 1", "a = 1 and a != 1"] {
        assert!(!holds(contradiction, r#"{"a": 1}"#));
    }
}

#[test]
fn other_spellings_mean_the_same() {
    let event = r#"{"a": 5, "wind speed": 3, "name": "it's", "ok": true, "größe": -0.5}"#;
    for predicates in [
        "a==5 AND a<>6 && a In [5,7] and a NOT IN (4)",
        "`wind speed` BETWEEN 3 AND 3e0",
        r#""wind speed" = +3.0"#,
        r#"name = 'it''s' and name = "it's""#,
        "ok = TRUE and ok != false and größe>-.6",
    ] {
        assert!(holds(predicates, event), "{predicates}");
    }
}

#[test]
fn truth_is_taken_as_programs_write_it() {
    for value in ["true", r#""true""#, r#""True""#, r#""TRUE""#] {
        let event = format!(r#"{{"a": {value}}}"#);
        assert!(holds("a = true and a != false", &event) && !holds("a != true", &event));
    }
}

#[test]
fn values_of_the_wrong_kind_are_counted() {
    let filter = Filter::parse("profiles: {P: a != 1, Q: b != 'x'}", Default::default()).unwrap();
    let mut matcher = filter.matcher();
    matcher.match_json(r#"{"a": "2", "b": null}"#).unwrap();
    assert_eq!(matcher.misfits(), None);
    assert!(matcher.match_json(r#"{"b": 2, "a": "2 kg"}"#).unwrap().is_empty());
    assert_eq!(matcher.misfits(), Some(Misfits { count: 2, attribute: "a", needed: Needed::Number }));
}

#[test]
fn dates_in_another_spelling_are_counted() {
    let filter = Filter::parse("profiles: {P: day >= '2024-03-15'}", Default::default()).unwrap();
    let mut matcher = filter.matcher();
    matcher.match_json(r#"{"day": "2024-03-16T10:00"}"#).unwrap();
    assert_eq!(matcher.misfits(), None);
    matcher.match_json(r#"{"day": "16.03.2024"}"#).unwrap();
    assert_eq!(matcher.misfits(), Some(Misfits { count: 1, attribute: "day", needed: Needed::Date }));
}

#[test]
fn a_cancelled_build_stops() {
    let (text, cancel) = ("profiles:\n  P: a = 1", breakeven_engine::Cancel::default());
    cancel.cancel();
    let set = breakeven_engine::document::parse(text).unwrap();
    for built in
        [Filter::parse_until(text, Default::default(), &cancel), Filter::new_until(&set, Default::default(), &cancel)]
    {
        assert_eq!(built.unwrap_err().code, breakeven_engine::Code::Cancelled);
    }
}

#[test]
fn a_set_past_a_limit_is_refused_as_it_streams() {
    let list =
        |count: usize, item: fn(usize) -> String, between| (0..count).map(item).collect::<Vec<_>>().join(between);
    let values = list(1001, |at| format!("v{at}"), ",");
    for (text, expected) in [
        (
            format!("profiles:\n{}", list(30_000, |at| format!("  P{at}: a{at} = 1"), "\n")),
            "line 20002: profiles.P20000",
        ),
        (
            format!(r#"{{"profiles": {{{}}}}}"#, list(20_001, |at| format!(r#""{at}": "a{at} = 1""#), ",")),
            "20000 different",
        ),
        (format!("profiles:\n  P: {}", list(1001, |_| "a = 1".into(), " and ")), "1000 predicates"),
        (format!("profiles:\n  P: a in ({})", list(60_001, |at| at.to_string(), ",")), "60000 values"),
        (format!("attributes:\n  a: {{kind: enumeration, values: [{values}]}}\nprofiles:\n  P: a > 'v1'"), "line 4: "),
        (
            format!(
                "attributes:\n  a: {{kind: enumeration, values: [{}]}}\nprofiles:\n{}",
                list(1000, |at| format!("v{at}"), ","),
                list(11_000, |at| format!("  P{at}: a > 'v1'"), "\n")
            ),
            "more than 10000000 values",
        ),
    ] {
        let error = Filter::stream(&mut text.as_bytes(), Default::default()).unwrap().unwrap_err();
        assert!(error.code == breakeven_engine::Code::TooLarge && error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn a_long_document_is_read_in_chunks_or_else_whole() {
    let entry = |number| format!("  # {number}\r\n  P{number}:\r\n    where: a = {number} and\r\n\r\n      b = 1\r\n");
    let body: String = (1..10_000).map(entry).collect();
    let streams = |text: &str| Filter::stream(&mut text.as_bytes(), Default::default()).is_some();
    let plain = format!("attributes: {{a: integer}}\nprofiles:\n  first: &shared a = 9999\n{body}");
    let aliased = format!("{plain}  last: *shared");
    assert!(streams(&plain) && !streams(&aliased));
    let filter = Filter::parse(&plain, Default::default()).unwrap();
    assert_eq!(
        (filter.len(), names(&filter, r#"{"a": 9999, "b": 1}"#)),
        (10_000, vec!["first".into(), "P9999".into()])
    );
    assert_eq!(names(&Filter::parse(aliased, Default::default()).unwrap(), r#"{"a": 9999}"#), ["first", "last"]);
    assert!(refusal(&format!("{plain}  P1: a = 1")).contains("P1"));
}

#[test]
fn an_untyped_cell_is_both_a_text_and_a_number() {
    let filter =
        Filter::parse("profiles: {text: a = '007', number: a = 7, other: a = '7'}", Default::default()).unwrap();
    assert!(
        filter.matcher().match_event([("a", Value::Both(7_i64.into(), "007"))]).unwrap().names().eq(["text", "number"])
    );
    assert_eq!(names(&filter, r#"{"a": "7"}"#), ["number", "other"]);
    assert_eq!(names(&filter, r#"{"a": 7}"#), ["number"]);
}

#[test]
fn faults_name_the_line_the_profile_and_the_character() {
    for (predicates, message) in [
        ("a = north", "expected a number, or a text in quotes such as 'north', but found `north` (at character 5)"),
        ("a = 1 or a = 2", "profiles have no `or`: use `in (…)`, or one profile for each case (at character 7)"),
        ("a between 1", "expected `and` and the upper end, but the profile ends (at character 12)"),
        ("a = 'x", "this quote is never closed (at character 5)"),
        ("a in (1, 'x')", "`a` is compared with both numbers and texts; use one kind (at character 3)"),
        ("a = 1,5", "expected `and`, but found `,5` (at character 6)"),
        ("5 < a", "expected the name of an attribute, but found `5` (at character 1)"),
    ] {
        assert_eq!(
            refusal(&format!("profiles:\n  P1: a = 1\n  P2: {predicates}")),
            format!("line 3: profiles.P2: {message}")
        );
    }
    assert!(refusal("profiles: {P: {type: x, wher: a = 1}}").contains("did you mean `where`?"));
    assert!(refusal("profiles: {P: {}}").contains("needs `type`, `where` or both"));
    assert!(refusal("profiles: {P: a < 1e200}").contains("1e126"));
    assert!(refusal("version: 2\nprofiles: {}").contains("version 2"));
    assert!(refusal(r#"{"profiles": {"P": "a = 1", "P": "a = 2"}}"#).contains("`P` is given twice"));
}

#[test]
fn a_number_may_name_a_profile() {
    assert_eq!(matches("profiles:\n  7: a = 1\n  no: a = 1", r#"{"a": 1}"#), ["7", "no"]);
}

#[test]
fn a_refused_profile_leaves_the_one_that_it_would_replace() {
    let mut filter = Filter::default();
    filter.add("P", &"a = 1".into()).unwrap();
    filter.add("P", &"a =".into()).unwrap_err();
    assert_eq!(names(&filter, r#"{"a": 1}"#), ["P"]);
}

#[test]
fn no_mangled_profile_panics() {
    let pieces =
        ["a", "é", " ", "'", "\"", "`", "(", ")", ",", "1", "e", "-", ".", "=", "<", " and ", " in ", " between "];
    let mut random = fastrand::Rng::with_seed(1);
    let mut filter = Filter::default();
    let mut accepted = 0;
    for _ in 0..100_000 {
        let text: String = (0..random.usize(..8)).map(|_| random.choice(pieces).unwrap()).collect();
        accepted += usize::from(filter.add("P", &text.into()).is_ok());
    }
    assert!(accepted > 10);
}
