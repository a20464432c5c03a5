//! The profile set as a YAML or JSON document.

use std::fmt;

use indexmap::IndexMap;
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

/// Named profiles and, optionally, the types of the events that they test.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProfileSet {
    /// The format's version, which is 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    /// Attributes that events of every type may have.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub attributes: IndexMap<String, Attribute>,
    /// Event types, each with its attributes. An event names its type in the attribute `type`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub types: IndexMap<String, IndexMap<String, Attribute>>,
    /// The profiles by name. Matches are listed in this order.
    #[serde(deserialize_with = "ProfileSet::deserialize_profiles")]
    pub profiles: IndexMap<String, Profile>,
}

impl ProfileSet {
    /// Reads profiles by name for serde, and refuses a name given twice, which JSON allows.
    pub fn deserialize_profiles<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<IndexMap<String, Profile>, D::Error> {
        let mut profiles = IndexMap::new();
        deserializer.deserialize_map(EachProfile(&mut |name, profile| match profiles.insert_full(name, profile) {
            (_, None) => Ok(()),
            (at, Some(_)) => Err(format!("there are two profiles named `{}`", profiles.keys()[at])),
        }))?;
        Ok(profiles)
    }
}

/// Hands each profile of a map to a function, which may refuse it.
pub(crate) struct EachProfile<'a>(pub &'a mut dyn FnMut(String, Profile) -> Result<(), String>);

impl<'de> Visitor<'de> for EachProfile<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("profiles by name, such as `P1: a > 20`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut profiles: A) -> Result<(), A::Error> {
        while let Some((name, profile)) = profiles.next_entry()? {
            self.0(name, profile).map_err(de::Error::custom)?;
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for EachProfile<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

/// Predicates that must all hold for an event to match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(untagged)]
pub enum Profile {
    /// Predicates on events of any type, such as `a = 10 and b in (20, 30) and c between 50 and 80`.
    Predicates(String),
    /// Predicates on events of one type. Either field may be left out.
    Typed {
        /// Only events whose attribute `type` has this value match.
        #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
        event_type: Option<String>,
        /// The predicates, such as `a > 20 and region = 'north'`.
        #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
        predicates: Option<String>,
    },
}

impl Profile {
    /// The event type and the predicates.
    pub(crate) fn parts(&self) -> (Option<&str>, Option<&str>) {
        match self {
            Self::Predicates(predicates) => (None, Some(predicates)),
            Self::Typed { event_type, predicates } => (event_type.as_deref(), predicates.as_deref()),
        }
    }
}

impl From<&str> for Profile {
    fn from(predicates: &str) -> Self {
        Self::Predicates(predicates.to_owned())
    }
}

impl From<String> for Profile {
    fn from(predicates: String) -> Self {
        Self::Predicates(predicates)
    }
}

/// The declaration of an attribute: its kind alone, or its kind and domain.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(untagged)]
#[schema(as = EventAttribute)]
pub enum Attribute {
    /// Any value of this kind.
    Kind(AttributeKind),
    /// The values of a kind within a domain.
    Domain(AttributeDomain),
}

/// The values that an attribute may take. An event with another value is refused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AttributeDomain {
    /// What the attribute holds.
    #[serde(alias = "type")]
    pub kind: AttributeKind,
    /// The smallest integer or decimal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>)]
    pub min: Option<serde_json::Number>,
    /// The largest integer or decimal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>)]
    pub max: Option<serde_json::Number>,
    /// The most decimal places of a decimal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub places: Option<u8>,
    /// The values of an enumeration, lowest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
}

/// What an attribute holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AttributeKind {
    /// Whole numbers.
    Integer,
    /// Numbers, with or without a fraction.
    Decimal,
    /// One of the listed texts, ordered as listed.
    Enumeration,
    /// Any text, ordered by Unicode code point.
    Text,
}

impl<'de> Deserialize<'de> for Profile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Fields {
            r#type: Option<String>,
            r#where: Option<String>,
        }
        deserializer.deserialize_any(TextOrFields {
            expected: "predicates such as `a > 20`, or the fields `type` and `where`",
            from_text: Self::Predicates,
            from_fields: |fields: Fields| Self::Typed { event_type: fields.r#type, predicates: fields.r#where },
        })
    }
}

impl<'de> Deserialize<'de> for Attribute {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TextOrFields {
            expected: "integer, decimal or text, or the field `kind` with a domain",
            from_text: Self::Kind,
            from_fields: Self::Domain,
        })
    }
}

/// Unlike a derived untagged enum, this keeps the message that says which field is wrong.
struct TextOrFields<Text, Fields, Output> {
    expected: &'static str,
    from_text: fn(Text) -> Output,
    from_fields: fn(Fields) -> Output,
}

impl<'de, Text: Deserialize<'de>, Fields: Deserialize<'de>, Output> Visitor<'de>
    for TextOrFields<Text, Fields, Output>
{
    type Value = Output;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.expected)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Output, E> {
        Text::deserialize(StrDeserializer::new(text)).map(self.from_text)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Output, A::Error> {
        Fields::deserialize(MapAccessDeserializer::new(fields)).map(self.from_fields)
    }
}
