//! The order of attributes.

use breakeven_filter::{Algorithm, Filter, Options, Order, Value};

const PROFILES: &str = "attributes:
  a: {kind: integer, min: 1, max: 100}
  b: {kind: integer, min: 1, max: 100}
profiles:
  P1: a <= 10 and b <= 30
  P2: a <= 20 and b between 31 and 60";

fn order(filter: &Filter) -> Vec<String> {
    filter.attribute_order().into_iter().map(|each| each.attribute).collect()
}

#[test]
fn the_measures_of_a_small_set() {
    let measured = Filter::parse(PROFILES, Options::default()).unwrap().attribute_order();
    let percent = |share: f64| (100.0 * share).round();
    let shares: Vec<_> = measured.iter().map(|each| [each.a1, each.a2, each.survivors].map(percent)).collect();
    assert_eq!(shares, [[80.0, 80.0, 15.0], [40.0, 40.0, 30.0]]);
}

#[test]
fn the_order_follows_the_events_and_the_matches_stay() {
    for algorithm in [Algorithm::Tree, Algorithm::Index] {
        for by in [Order::A1, Order::A2, Order::Survivors] {
            let filter = Filter::parse(PROFILES, Options { algorithm, order: by, ..Options::default() }).unwrap();
            assert_eq!(order(&filter), ["a", "b"]);
            let mut matcher = filter.matcher();
            for (a, b, adapted) in [(5, 90, ["b", "a"]), (90, 5, ["a", "b"])] {
                for _ in 0..300_000 {
                    assert!(matcher.match_event([("a", Value::from(a)), ("b", Value::from(b))]).unwrap().is_empty());
                }
                assert_eq!(order(&filter), if by == Order::A1 { ["a", "b"] } else { adapted });
                assert!(matcher.match_json(r#"{"a": 15, "b": 40}"#).unwrap().names().eq(["P2"]));
            }
        }
    }
}
