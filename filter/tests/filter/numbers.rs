//! Exact comparison.

use breakeven_filter::Number;

use crate::holds;

fn number(text: &str) -> Number {
    Number::parse(text).unwrap()
}

#[test]
fn numbers_order_as_wide_integers_do() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..50_000 {
        let left = random.i128(..) >> random.u32(1..128);
        let right = left + (random.i128(..) >> random.u32(2..128));
        let scale = random.i32(-60..60);
        let (ours, theirs) = (number(&format!("{left}e{scale}")), number(&format!("{right}.000e{scale}")));
        assert_eq!(ours.cmp(&theirs), left.cmp(&right), "{left} and {right}");
        assert_eq!(number(&ours.to_string()), ours);
        assert_eq!(Number::from(left as i64), number(&(left as i64).to_string()));
    }
}

#[test]
fn a_float_is_its_shortest_decimal() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..50_000 {
        let float = (random.i64(..) >> random.u32(..64)) as f64 / 10_f64.powi(random.i32(0..12));
        assert_eq!(Number::from_float(float), Number::parse(&float.to_string()), "{float}");
    }
    assert_eq!(Number::from_float(f64::NAN), None);
}

#[test]
fn neighbours_that_floats_confuse_stay_apart() {
    assert!(!holds("a = 9007199254740992", r#"{"a": 9007199254740993}"#));
    assert!(holds("a > 18446744073709551614", r#"{"a": 18446744073709551615}"#));
    assert!(holds("a > 0.1", &format!(r#"{{"a": 0.1{}1}}"#, "0".repeat(80))));
    assert!(holds(
        "a > 9e126 and b < 0 and b > -1e-126 and c = 0",
        r#"{"a": 1e99999999999999999999, "b": -1e-999, "c": -0.0}"#
    ));
}
