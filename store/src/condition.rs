//! `ETag`s, and the conditions on them that a write can be held to.

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::{Error, ErrorKind, Result};

/// The state in which a writer expects a document or feed. Each field is the value of the HTTP header of its name:
/// an `ETag`, a list of them, or `*`. The default expects nothing.
#[derive(Debug, Clone, Default)]
pub struct Condition {
    /// It must exist and have one of these.
    pub if_match: Option<String>,
    /// It must have none of these; with `*`, it must not exist.
    pub if_none_match: Option<String>,
}

impl Condition {
    pub(crate) fn check(&self, name: &str, current: Option<&str>) -> Result<()> {
        let fits = |header: &String| {
            current.is_some_and(|etag| header.trim() == "*" || header.split(',').any(|tag| bare(tag) == bare(etag)))
        };
        let cause = match (self.if_match.as_ref().is_none_or(fits), current) {
            (false, Some(_)) => "has changed since it was read; read it again",
            (false, None) => "does not exist",
            (true, _) if self.if_none_match.as_ref().is_some_and(fits) => "exists already",
            (true, _) => return Ok(()),
        };
        Err(Error::new(ErrorKind::PreconditionFailed, format!("`{name}` {cause}")))
    }
}

/// A proxy that compresses marks a tag as weak, and people at a shell lose the quotes.
fn bare(tag: &str) -> &str {
    tag.trim().trim_start_matches("W/").trim_matches('"')
}

/// The `ETag` of some content.
pub(crate) fn etag_of(content_type: &str, body: &[u8]) -> String {
    format!("\"{:032x}\"", xxh3_128_with_seed(body, xxh3_64(content_type.as_bytes())))
}
