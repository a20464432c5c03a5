//! Builds a filter from a profile set's text, without holding all profiles as strings in between.

use std::fmt;

use breakeven_engine::{Error, document};
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::profiles::EachProfile;
use crate::{Filter, Options, ProfileSet};

impl Filter {
    /// Builds a filter from a profile set in YAML or JSON. An error names the line.
    ///
    /// Given a `String`, it frees the text before it builds the algorithm's structures.
    pub fn parse(text: impl AsRef<str>, options: Options) -> Result<Self, Error> {
        let mut filter = match document::parse(text.as_ref()) {
            Ok(Streamed(filter)) => filter,
            // The plain way knows the words for each fault, and takes declarations that follow the profiles.
            Err(_) => Self::unbuilt(&document::parse(text.as_ref())?, options)
                .map_err(|error| document::locate(error, text.as_ref()))?,
        };
        drop(text);
        filter.options = options;
        filter.build()?;
        Ok(filter)
    }
}

/// A faultless profile set whose profiles come last, each compiled as it is read.
struct Streamed(Filter);

impl<'de> Deserialize<'de> for Streamed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Fields)
    }
}

struct Fields;

impl<'de> Visitor<'de> for Fields {
    type Value = Streamed;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a profile set")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Streamed, A::Error> {
        let give_up = || de::Error::custom("not a faultless set whose profiles come last");
        let mut declared = ProfileSet::default();
        loop {
            match fields.next_key::<String>()?.as_deref() {
                Some("attributes") if declared.attributes.is_empty() => declared.attributes = fields.next_value()?,
                Some("types") if declared.types.is_empty() => declared.types = fields.next_value()?,
                Some("version") if declared.version.is_none() => declared.version = fields.next_value()?,
                Some("profiles") => break,
                _ => return Err(give_up()),
            }
        }
        let mut filter = Filter::unbuilt(&declared, Options::default()).map_err(|_| give_up())?;
        fields.next_value_seed(EachProfile(&mut |name, profile| {
            let before = filter.len();
            filter.insert(&name, &profile).map_err(|error| error.message)?;
            if filter.len() > before { Ok(()) } else { Err(name) }
        }))?;
        if fields.next_key::<String>()?.is_some() { Err(give_up()) } else { Ok(Streamed(filter)) }
    }
}
