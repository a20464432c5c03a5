//! Reads the values of flags.

use serde::{Serialize, Serializer};
use serde_json::Value;

/// Repeated `NAME=VALUE` flags as one object.
pub fn as_map<S: Serializer, T: Serialize>(pairs: &[(String, T)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

/// A finite number, such as `250000`, `250_000`, `2.5e5` or `10%`.
pub fn number(text: &str) -> Result<f64, String> {
    let digits = text.trim().replace('_', "");
    let value = match digits.strip_suffix('%') {
        Some(percent) => percent.trim().parse::<f64>().map(|percent| percent / 100.0),
        None => digits.parse(),
    };
    let value = value.ok().filter(|value| value.is_finite());
    value.ok_or_else(|| format!("`{text}` is not a number such as 250000, 2.5e5, 0.1 or 10%"))
}

pub fn range(text: &str) -> Result<[f64; 2], String> {
    let (least, most) = text.split_once("..").or_else(|| text.split_once(':')).ok_or("write it as MIN..MAX")?;
    Ok([number(least)?, number(most)?])
}

pub fn named_text(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

pub fn named_number(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.rsplit_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), number(value)?))
}

pub fn named_range(text: &str) -> Result<(String, [f64; 2]), String> {
    named_text(text).and_then(|(name, value)| Ok((name, range(&value)?)))
}

/// A bare name means `true`.
pub fn property(text: &str) -> Result<(String, Value), String> {
    let (name, value) = named_text(text).unwrap_or_else(|_| (text.to_owned(), "true".to_owned()));
    Ok((name, serde_json::from_str(&value).unwrap_or(Value::String(value))))
}
