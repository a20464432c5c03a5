//! Event types and domains.

use breakeven_filter::Filter;

use crate::{matches, refusal};

const TYPES: &str = "types:
  reading:
    count: {kind: integer, min: -100, max: 100}
    price: {kind: decimal, places: 2}
    level: {kind: enumeration, values: [low, medium, high]}
    region: text
";

fn set(profile: &str) -> String {
    format!("{TYPES}profiles:\n  P: {{type: reading, where: \"{profile}\"}}\n")
}

#[test]
fn an_enumeration_is_ordered_as_declared() {
    for (level, expected) in [("low", 0), ("medium", 1), ("high", 1)] {
        let event = format!(r#"{{"type": "reading", "level": "{level}"}}"#);
        assert_eq!(matches(&set("level > 'low'"), &event).len(), expected);
        assert_eq!(matches(&format!("profiles: {{P: level >= 'medium'}}\n{TYPES}"), &event).len(), expected);
        assert!(matches(&set("level > 'high'"), &event).is_empty());
    }
}

#[test]
fn a_declared_number_may_come_in_quotes() {
    assert_eq!(matches(&set("price = 12.5"), r#"{"price": "12.50", "type": "reading"}"#), ["P"]);
}

#[test]
fn profiles_are_held_to_the_declarations() {
    assert!(refusal(&set("prise > 1")).contains("did you mean `price`?"));
    assert!(refusal(&set("level = 'huge'")).contains("one of low, medium, high, but is compared with 'huge'"));
    assert!(refusal(&set("region = 5")).contains("put it in quotes"));
    assert!(refusal(&format!("{TYPES}profiles: {{P: {{type: readings}}}}")).contains("did you mean `reading`?"));
    let inverted = "attributes:\n  a: {kind: integer, min: 2, max: 1}\nprofiles: {}";
    assert_eq!(refusal(inverted), "line 2: attributes.a: `min` is above `max`");
}

#[test]
fn events_are_held_to_the_domains_of_their_type() {
    let filter = Filter::parse(set("count > 0"), Default::default()).unwrap();
    let mut matcher = filter.matcher();
    for (member, message) in [
        (r#""count": 101"#, "`count` is 101, but is declared as an integer from -100 to 100"),
        (r#""count": 0.5"#, "`count` is 0.5, but is declared as an integer from -100 to 100"),
        (r#""price": -0.001"#, "`price` is -0.001, but is declared as a decimal with up to 2 places"),
        (r#""level": "huge""#, "`level` is 'huge', but is declared as one of low, medium, high"),
    ] {
        assert_eq!(matcher.match_json(&format!(r#"{{"type": "reading", {member}}}"#)).unwrap_err().message, message);
        assert!(matcher.match_json(&format!(r#"{{"type": "other", {member}}}"#)).unwrap().is_empty());
    }
    assert_eq!(
        matcher.match_json(r#"{"type": "reading", "count": 1e2, "price": 1.100, "level": null}"#).unwrap().len(),
        1
    );
}
