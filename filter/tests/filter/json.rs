//! The fast JSON reader, held to `serde_json`.

use breakeven_filter::{Filter, Number, Value};

use crate::{holds, names};

#[test]
fn nesting_escapes_and_white_space() {
    let event =
        " {\t\"skipped\": [1, {\"a\": \"]\"}], \"a\" : {\"b\": {\"c\": 1}, \"\\u00e9\": \"x\\\"\\ud83d\\ude00\"} }\r\n";
    assert!(holds("a.b.c = 1 and a.é = 'x\"😀'", event));
    assert!(!holds("c = 1", event));
}

#[test]
fn faults_are_named() {
    let filter = Filter::default();
    let deep = format!("{}1{}", r#"{"a":"#.repeat(100), "}".repeat(100));
    for (event, cause) in [
        ("[1]", "must be a JSON object"),
        (r#"{"a": 1,}"#, "not valid JSON"),
        ("{} {}", "trailing"),
        (&deep, "64 deep"),
    ] {
        let message = filter.matcher().match_json(event).unwrap_err().message;
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn mutated_events_read_as_with_serde_json() {
    let profiles = r#"profiles: {A: a > 5, B: ab = 'xy', C: b = true, D: abcdefghij < 'y', E: '`a"` = 1', F: b.a = 2}"#;
    let filter = Filter::parse(profiles, Default::default()).unwrap();
    let original = r#"{"a":12.5,"ab":"xy","a\"":1, "b":true,"abcdefghij":"x is a long text","n":15e1,"o":{"p":{},"a":0},"c":[null]}"#;
    assert_eq!(names(&filter, original), ["A", "B", "C", "D", "E"]);
    let (mut matcher, mut random) = (filter.matcher(), fastrand::Rng::with_seed(4));
    for _ in 0..50_000 {
        let mut event: Vec<char> = original.chars().collect();
        for _ in 0..random.usize(..3) {
            let at = random.usize(..event.len());
            let inserted = random.choice("{}[]\",:\\ab1 é\n".chars().collect::<Vec<_>>()).filter(|_| random.bool());
            event.splice(at..at + random.usize(..2), inserted);
        }
        let event: String = event.into_iter().collect();
        let ours = matcher.match_json(&event).map(|found| found.names().map(str::to_owned).collect::<Vec<_>>());
        match serde_json::from_str::<serde_json::Map<_, _>>(&event) {
            Ok(members) => {
                let values = members.iter().map(|(name, value)| {
                    let value = match value {
                        serde_json::Value::Number(number) => Number::parse(&number.to_string()).unwrap().into(),
                        serde_json::Value::String(text) => text.as_str().into(),
                        &serde_json::Value::Bool(truth) => truth.into(),
                        _ => Value::Missing,
                    };
                    (name.as_str(), value)
                });
                assert!(filter.matcher().match_event(values).unwrap().names().eq(ours.unwrap()), "{event}");
            }
            Err(error) => assert!(ours.is_err() || error.to_string().contains("invalid number"), "{event}"),
        }
    }
}
