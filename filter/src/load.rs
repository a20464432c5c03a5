//! Builds a filter from a profile set's text, without holding all profiles as strings in between.

use std::fmt;
use std::io::{BufRead, BufReader};
use std::sync::mpsc::{SyncSender, sync_channel};

use breakeven_engine::{Error, document};
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::profiles::EachProfile;
use crate::{Filter, Options, Profile, ProfileSet};

/// The line after which a YAML document's profiles stand.
const PROFILES_LINE: &str = "profiles:";
const CHUNK_BYTES: usize = 1 << 18;

impl Filter {
    /// Builds a filter from a profile set in YAML or JSON. An error names the line.
    pub fn parse(text: impl AsRef<str>, options: Options) -> Result<Self, Error> {
        let text = text.as_ref();
        // The plain way takes every layout, and knows the words for each fault.
        Self::stream(&mut text.as_bytes(), options).unwrap_or_else(|| {
            let filter = Self::unbuilt(&document::parse(text)?);
            filter.map_err(|error| document::locate(error, text))?.built(options)
        })
    }

    /// As [`Filter::parse`] without holding the text, for a faultless set in UTF-8 whose profiles come last, in JSON
    /// or as a YAML block. For any other it gives `None`; then use `parse`.
    pub fn stream(text: &mut (dyn BufRead + Send), options: Options) -> Option<Result<Self, Error>> {
        let filter = if text.fill_buf().ok()?.trim_ascii_start().starts_with(b"{") {
            serde_json::from_reader::<_, Streamed>(BufReader::new(text)).ok()?.0
        } else {
            stream_yaml(text)?
        };
        Some(filter.built(options))
    }

    fn insert_new(&mut self, name: &str, profile: &Profile) -> Option<()> {
        let before = self.len();
        self.insert(name, profile).ok()?;
        (self.len() > before).then_some(())
    }
}

/// One thread parses the block of profiles in chunks while this one compiles them.
fn stream_yaml(text: &mut (dyn BufRead + Send)) -> Option<Filter> {
    let mut head = String::new();
    loop {
        let start = head.len();
        text.read_line(&mut head).ok().filter(|&length| length > 0)?;
        if head[start..].trim_start_matches('\u{feff}').trim_end() == PROFILES_LINE {
            break;
        }
    }
    let declared = document::parse(&format!("{} {{}}", head.trim_end())).ok()?;
    let mut filter = Filter::unbuilt(&declared).ok()?;
    std::thread::scope(|scope| {
        let (sender, chunks) = sync_channel(2);
        let parser = scope.spawn(move || parse_chunks(text, &sender));
        for chunk in chunks {
            chunk.profiles.iter().try_for_each(|(name, profile)| filter.insert_new(name, profile))?;
        }
        parser.join().ok()?
    })?;
    Some(filter)
}

/// Cuts only before lines that are indented like the first, each of which starts a profile. A cut that is wrong
/// all the same, such as between an anchor and its alias, leaves a chunk that does not parse.
fn parse_chunks(text: &mut dyn BufRead, sender: &SyncSender<ProfileSet>) -> Option<()> {
    let (mut chunk, mut first_indent) = (format!("{PROFILES_LINE}\n"), None);
    loop {
        let start = chunk.len();
        if text.read_line(&mut chunk).ok()? == 0 {
            return sender.send(document::parse(&chunk).ok()?).ok();
        }
        let content = chunk[start..].trim_start_matches(' ');
        if content.trim_start().is_empty() || content.starts_with('#') {
            continue;
        }
        let indent = chunk.len() - start - content.len();
        let first_indent = *first_indent.get_or_insert(indent);
        if indent == 0 || indent < first_indent {
            return None;
        }
        if indent == first_indent && start >= CHUNK_BYTES {
            sender.send(document::parse(&chunk[..start]).ok()?).ok()?;
            chunk.drain(PROFILES_LINE.len() + 1..start);
        }
    }
}

/// A profile set in JSON, each profile compiled as it is read.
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
        let mut filter = Filter::unbuilt(&declared).map_err(|_| give_up())?;
        fields.next_value_seed(EachProfile(&mut |name, profile| filter.insert_new(&name, &profile).ok_or(name)))?;
        if fields.next_key::<String>()?.is_some() { Err(give_up()) } else { Ok(Streamed(filter)) }
    }
}
