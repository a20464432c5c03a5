//! Requests that are one flat object, made of several structs' fields.
//!
//! `#[serde(flatten)]` would accept unknown fields and lose the path of a bad one.

use breakeven_engine::{document, suggestion};
use serde::de::{self, DeserializeOwned, Deserializer, Visitor};
use serde_json::{Map, Value};

use crate::error::{Code, Error, Result};

const MAX_LISTED: usize = 1_000;

/// A request that is read from [`Fields`].
pub trait Flat: Sized {
    /// Takes every part before it returns any part's error, so that all known fields are gone by then.
    fn take(fields: &mut Fields) -> Result<Self>;

    fn from_value(value: Value) -> Result<Self> {
        let Value::Object(rest) = value else { return Err(Error::invalid("expected an object with fields")) };
        let mut fields = Fields { rest, known: Vec::new() };
        let request = Self::take(&mut fields);
        // A misspelt field is the likely cause of a missing one, so it is reported first.
        let Some(name) = fields.rest.keys().next() else { return request };
        let repair = suggestion(name, fields.known.into_iter().flatten().copied());
        Err(Error::new(Code::UnknownField, format!("unknown field `{name}`; {repair}")).at(name))
    }
}

/// Reads the list of requests in `field`.
pub fn each<T: Flat>(field: &str, requests: Vec<Value>) -> Result<Vec<T>> {
    if !(1..=MAX_LISTED).contains(&requests.len()) {
        return Err(Error::invalid(format!("give 1 to {MAX_LISTED} of them")).at(field));
    }
    let read = |(position, request)| T::from_value(request).map_err(|error| error.at(format!("{field}[{position}]")));
    requests.into_iter().enumerate().map(read).collect()
}

/// The fields that no part has taken yet.
pub struct Fields {
    rest: Map<String, Value>,
    known: Vec<Names>,
}

type Names = &'static [&'static str];

impl Fields {
    /// Takes the fields of a struct that derives `Deserialize`.
    pub fn take<T: DeserializeOwned>(&mut self) -> Result<T> {
        let mut names: Names = &[];
        drop(T::deserialize(NameReader(&mut names)));
        self.known.push(names);
        let (own, rest) = std::mem::take(&mut self.rest).into_iter().partition(|(name, _)| names.contains(&&**name));
        self.rest = rest;
        document::from_value(Value::Object(own)).map_err(|error| {
            let missing = error.message.strip_prefix("missing field `").filter(|_| error.place.path.is_none());
            match missing.map(|name| name.trim_end_matches('`').to_owned()) {
                Some(name) => error.at(name).into(),
                None => error.into(),
            }
        })
    }
}

/// Learns a struct's field names, which serde hands to any deserializer.
struct NameReader<'a>(&'a mut Names);

impl<'de> Deserializer<'de> for NameReader<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom(""))
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, names: Names, visitor: V) -> Result<V::Value, Self::Error> {
        *self.0 = names;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
