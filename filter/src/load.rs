//! Builds a filter from a profile set's text, without holding all profiles as strings in between.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{SyncSender, sync_channel};

use breakeven_engine::{Cancel, Code, Error, document};
use serde::Deserializer;
use serde::de::{self, MapAccess, Visitor};

use crate::profiles::EachProfile;
use crate::{Filter, Options, Profile, ProfileSet};

/// The line after which a YAML document's profiles stand.
const PROFILES_LINE: &str = "profiles:";
const CHUNK_BYTES: usize = 1 << 18;

impl Filter {
    /// Builds a filter from a profile set in YAML or JSON. An error names the line.
    pub fn parse(text: impl AsRef<str>, options: Options) -> Result<Self, Error> {
        Self::parse_until(text.as_ref(), options, &Cancel::default())
    }

    /// As [`Filter::parse`], and stops reading once it is cancelled.
    pub fn parse_until(text: &str, options: Options, cancel: &Cancel) -> Result<Self, Error> {
        // The plain way takes every layout, and knows the words for each fault.
        Self::stream(&mut BufReader::new(Until(text.as_bytes(), cancel)), options).unwrap_or_else(|| {
            cancel.check()?;
            let filter = Self::unbuilt(&document::parse(text)?, cancel);
            filter.map_err(|error| document::locate(error, text))?.built(options)
        })
    }

    /// As [`Filter::parse`] without holding the text, for a set in UTF-8 whose profiles come last, in JSON or as a
    /// YAML block. For any other, and for most faults, it gives `None`; then use `parse`.
    pub fn stream(text: &mut (dyn BufRead + Send), options: Options) -> Option<Result<Self, Error>> {
        let is_json = text.fill_buf().ok()?.trim_ascii_start().starts_with(b"{");
        let filter = if is_json { stream_json(text) } else { stream_yaml(text) };
        Some(filter?.and_then(|filter| filter.built(options)))
    }

    /// False if there was a profile of that name.
    fn insert_new(&mut self, name: &str, profile: &Profile) -> Result<bool, Error> {
        let before = self.len();
        self.insert(name, profile)?;
        Ok(self.len() > before)
    }
}

/// Bytes that cannot be read on once the work is cancelled.
struct Until<'a>(&'a [u8], &'a Cancel);

impl Read for Until<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other)?;
        self.0.read(buffer)
    }
}

/// Some profiles, as a document of their own.
struct Chunk {
    set: ProfileSet,
    text: String,
}

/// One thread parses the block of profiles in chunks while this one compiles them.
fn stream_yaml(text: &mut (dyn BufRead + Send)) -> Option<Result<Filter, Error>> {
    let mut head = String::new();
    loop {
        let start = head.len();
        text.read_line(&mut head).ok().filter(|&length| length > 0)?;
        if head[start..].trim_start_matches('\u{feff}').trim_end() == PROFILES_LINE {
            break;
        }
    }
    let declared = document::parse(&format!("{} {{}}", head.trim_end())).ok()?;
    let mut filter = Filter::unbuilt(&declared, &Cancel::default()).ok()?;
    std::thread::scope(|scope| {
        let (sender, chunks) = sync_channel(2);
        let parser = scope.spawn(move || parse_chunks(text, &sender));
        // The line of the file that a chunk's first line stands for, less one.
        let mut lines_before = head.lines().count() as u64 - 1;
        for Chunk { set, text } in chunks {
            for (name, profile) in &set.profiles {
                match filter.insert_new(name, profile) {
                    Ok(is_new) => is_new.then_some(())?,
                    Err(error) => {
                        let mut error = document::locate(error, &text);
                        error.place.line = error.place.line.map(|line| line + lines_before);
                        return Some(Err(error));
                    }
                }
            }
            lines_before += text.lines().count() as u64 - 1;
        }
        parser.join().ok()?.map(|()| Ok(filter))
    })
}

/// Cuts only before lines that are indented like the first, each of which starts a profile. A cut that is wrong
/// all the same, such as between an anchor and its alias, leaves a chunk that does not parse.
fn parse_chunks(text: &mut dyn BufRead, sender: &SyncSender<Chunk>) -> Option<()> {
    let send = |text: &str| sender.send(Chunk { set: document::parse(text).ok()?, text: text.to_owned() }).ok();
    let (mut chunk, mut first_indent) = (format!("{PROFILES_LINE}\n"), None);
    loop {
        let start = chunk.len();
        if text.read_line(&mut chunk).ok()? == 0 {
            return send(&chunk);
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
            send(&chunk[..start])?;
            chunk.drain(PROFILES_LINE.len() + 1..start);
        }
    }
}

/// Compiles each profile as it is read.
fn stream_json(text: &mut dyn BufRead) -> Option<Result<Filter, Error>> {
    let (mut json, mut refusal) = (serde_json::Deserializer::from_reader(BufReader::new(text)), None);
    match json.deserialize_map(Fields { refusal: &mut refusal }) {
        Ok(filter) => json.end().ok().map(|()| Ok(filter)),
        // Reading a set that is past a limit again, only to learn the line, would take longest of all.
        Err(_) => refusal.filter(|error| error.code == Code::TooLarge).map(Err),
    }
}

struct Fields<'a> {
    /// Gets the fault of a profile, which serde could only carry as text.
    refusal: &'a mut Option<Error>,
}

impl<'de> Visitor<'de> for Fields<'_> {
    type Value = Filter;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a profile set")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Filter, A::Error> {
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
        let mut filter = Filter::unbuilt(&declared, &Cancel::default()).map_err(|_| give_up())?;
        fields.next_value_seed(EachProfile(&mut |name, profile| {
            let is_new = filter.insert_new(&name, &profile).map_err(|error| *self.refusal = Some(error));
            if is_new == Ok(true) { Ok(()) } else { Err(name) }
        }))?;
        if fields.next_key::<String>()?.is_some() { Err(give_up()) } else { Ok(filter) }
    }
}
