//! The worked examples of Bittner (2002), and the manual's.

use crate::matches;

#[test]
fn five_profiles_over_three_attributes() {
    let profiles = "profiles:
  P1: a = 10 and b = 20 and c = 50
  P2: a = 40 and b = 10 and c = 80
  P3: a = 40 and b = 20 and c = 100
  P4: a = 40 and c = 100
  P5: a = 40 and b = 20 and c = 100";
    assert_eq!(matches(profiles, r#"{"a": 40, "b": 20, "c": 100}"#), ["P3", "P4", "P5"]);
    assert_eq!(matches(profiles, r#"{"a": 40, "b": 10, "c": 100}"#), ["P4"]);
    assert_eq!(matches(profiles, r#"{"a": 40, "b": 10, "c": 80}"#), ["P2"]);
    assert_eq!(matches(profiles, r#"{"a": 40, "c": 100}"#), ["P4"]);
}

#[test]
fn intervals_of_one_attribute() {
    let profiles = "profiles: {P1: a = 10, P2: a > 20, P3: a < 7, P4: a = 40}";
    let expected: [(i32, &[&str]); 7] =
        [(6, &["P3"]), (7, &[]), (10, &["P1"]), (20, &[]), (21, &["P2"]), (40, &["P2", "P4"]), (100, &["P2"])];
    for (a, names) in expected {
        assert_eq!(matches(profiles, &format!(r#"{{"a": {a}}}"#)), names);
    }
}

#[test]
fn a_typed_profile_sees_only_its_type() {
    let profiles = "profiles:
  P1: a = 10 and b in (20, 30) and c between 50 and 80
  P2: {type: reading, where: a > 20 and region = 'north'}
  P3: {type: alarm}";
    assert_eq!(matches(profiles, r#"{"a": 10, "b": 30, "c": 80, "type": "alarm"}"#), ["P1", "P3"]);
    assert_eq!(matches(profiles, r#"{"a": 21, "region": "north", "type": "reading"}"#), ["P2"]);
    assert!(matches(profiles, r#"{"a": 21, "region": "north"}"#).is_empty());
}
