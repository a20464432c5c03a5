//! Readings of a document that look at its keys alone.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::Spanned;

/// A document's fields, as path segments, and where they stand.
#[derive(Default)]
pub(super) struct Outline(Vec<(String, serde_saphyr::Location, Outline)>);

impl Outline {
    pub fn find(&self, path: &str) -> Option<serde_saphyr::Location> {
        // Names may hold dots, so the longest one that fits is taken.
        let fits =
            |name: &str| path.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
        let (name, place, inner) = self.0.iter().filter(|field| fits(&field.0)).max_by_key(|field| field.0.len())?;
        let rest = &path[name.len()..];
        inner.find(rest.strip_prefix('.').unwrap_or(rest)).or(Some(*place))
    }
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Outline::default())
    }
}

/// A visitor's methods for the values that have no keys.
macro_rules! skip_leaves {
    () => {
        fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
            out.write_str("any value")
        }

        skip_leaves!(visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) visit_str(&str) visit_unit() visit_none());
    };
    ($($method:ident($($value:ty)?))+) => {
        $(fn $method<E>(self $(, _: $value)?) -> Result<Self, E> { Ok(self) })+
    };
}

impl<'de> Visitor<'de> for Outline {
    type Value = Self;

    skip_leaves!();

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element::<Spanned<Outline>>()? {
            self.0.push((format!("[{}]", self.0.len()), item.referenced, item.value));
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        while let Some((name, inner)) = fields.next_entry::<Spanned<String>, Outline>()? {
            self.0.push((name.value, name.referenced, inner));
        }
        Ok(self)
    }
}

/// Any document in which no map has a key twice. The JSON parser by itself would keep the last value.
pub(super) struct DistinctKeys;

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(transparent)]
struct Key<'k>(#[serde(borrow)] Cow<'k, str>);

impl<'de> Deserialize<'de> for DistinctKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

impl<'de> Visitor<'de> for DistinctKeys {
    type Value = Self;

    skip_leaves!();

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self, A::Error> {
        let mut seen = BTreeSet::new();
        while let Some(key) = fields.next_key::<Key>()? {
            if let Some(Key(name)) = seen.replace(key) {
                return Err(de::Error::custom(format_args!("`{name}` is given twice; remove one")));
            }
            fields.next_value::<Self>()?;
        }
        Ok(self)
    }
}
