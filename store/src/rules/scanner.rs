//! Takes the words, names and symbols of a rule off the front of its text.
//!
//! The parser says what it expects, since `<` alone does not tell an IRI from a comparison.

use crate::catalog::MAX_NAME_BYTES;
use crate::error::place;
use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    /// Never starts with white space.
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text.trim_start_matches('\u{feff}').trim_start() }
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn length_while(&self, belongs: impl Fn(char) -> bool) -> usize {
        self.rest.find(|letter| !belongs(letter)).unwrap_or(self.rest.len())
    }

    pub fn symbol(&mut self, symbol: &str) -> bool {
        self.rest.starts_with(symbol) && !self.take(symbol.len()).is_empty()
    }

    pub fn word(&mut self) -> Option<&'a str> {
        // Scripts such as Devanagari have marks inside words that are neither letters nor digits.
        let is_mark =
            |letter: char| letter > '\u{2ff}' && !letter.is_whitespace() && !('\u{2000}'..'\u{3040}').contains(&letter);
        let length =
            self.length_while(|letter| letter.is_alphanumeric() || letter == '_' || letter == '-' || is_mark(letter));
        (length > 0).then(|| self.take(length))
    }

    pub fn keyword(&mut self, keyword: &str) -> bool {
        let mut ahead = *self;
        let found = ahead.word().is_some_and(|word| word.eq_ignore_ascii_case(keyword));
        if found {
            *self = ahead;
        }
        found
    }

    pub fn number(&mut self) -> Option<&'a str> {
        let length = self.length_while(|letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter));
        self.rest[..length].parse().is_ok_and(f64::is_finite).then(|| self.take(length))
    }

    /// A text in single or double quotes, in which a doubled quote stands for one.
    pub fn quoted(&mut self) -> Result<Option<String>> {
        let Some(quote) = self.rest.chars().next().filter(|first| matches!(first, '\'' | '"')) else { return Ok(None) };
        let (mut text, mut rest) = (String::new(), self.rest);
        while let Some(inside) = rest.strip_prefix(quote) {
            let (part, after) = inside.split_once(quote).ok_or_else(|| self.error("this quote is never closed"))?;
            text.push(quote);
            text.push_str(part);
            rest = after;
        }
        self.rest = rest.trim_start();
        Ok(Some(text.split_off(1)))
    }

    /// An IRI in angle brackets, or a bare one with `://`.
    pub fn iri(&mut self) -> Result<Option<&'a str>> {
        if self.rest.starts_with('<') {
            let end = self.rest.find('>').ok_or_else(|| self.error("this `<` is never closed"))?;
            return Ok(Some(&self.take(end + 1)[1..end]));
        }
        if !self.rest[self.length_while(|letter| letter.is_ascii_alphanumeric())..].starts_with("://") {
            return Ok(None);
        }
        let length = self.length_while(|letter| !letter.is_whitespace() && !"=!<>(),'\"".contains(letter));
        // After a fragment, a dot starts the path's next step.
        let fragment = self.rest[..length].find('#').unwrap_or(length);
        Ok(Some(self.take(self.rest[fragment..length].find('.').map_or(length, |dot| fragment + dot))))
    }

    /// The name of a class or property: a word, a quoted text or an IRI.
    pub fn name(&mut self, what: &str) -> Result<String> {
        let start = *self;
        let name = match self.iri()? {
            Some(iri) => Some(iri.to_owned()),
            None => self.quoted()?.or_else(|| self.word().map(str::to_owned)),
        };
        match name.filter(|name| !name.is_empty()) {
            Some(_) if self.rest.starts_with(':') => {
                Err(start.error("rules have no prefixes: write the local name or <the full IRI>"))
            }
            Some(name) if name.len() > MAX_NAME_BYTES => {
                Err(start.error(&format!("a name has at most {MAX_NAME_BYTES} bytes")))
            }
            Some(name) => Ok(name),
            None => Err(start.expected(what)),
        }
    }

    pub fn expected(&self, what: &str) -> Error {
        match self.rest.split_whitespace().next() {
            Some(next) => self.error(&format!("expected {what}, found `{}`", &next[..next.floor_char_boundary(30)])),
            None => self.error(&format!("expected {what}, but the rule ends")),
        }
    }

    pub fn error(&self, cause: &str) -> Error {
        Error::at(ErrorKind::InvalidRule, cause, place(self.text.as_bytes(), self.text.len() - self.rest.len()))
    }
}
