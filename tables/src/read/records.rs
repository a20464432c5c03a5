//! Cuts CSV text into records. polars splits the fields, but it cannot say which line a row came from.

use std::borrow::Cow;

use super::limits::MAX_COLUMNS;

/// One record: a line, or several where a quoted field holds line ends.
#[derive(Debug, Clone, Copy)]
pub(super) struct Record<'a> {
    pub(super) text: &'a str,
    pub(super) line: usize,
    pub(super) quoting: Quoting,
}

/// How a record uses quotation marks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    None,
    /// Only around whole fields, as RFC 4180 has it.
    Strict,
    /// Also inside a field (`5" pipe`) or after spaces.
    Loose,
    Unclosed,
}

/// The records of a text, with any kind of line end.
#[derive(Debug, Clone)]
pub(super) struct Records<'a> {
    pub(super) rest: &'a str,
    line: usize,
    separator: u8,
}

impl<'a> Records<'a> {
    pub(super) fn new(text: &'a str, separator: u8) -> Self {
        Self { rest: text, line: 1, separator }
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        let bytes = Some(self.rest.as_bytes()).filter(|bytes| !bytes.is_empty())?;
        let (mut end, mut quoting) = (memchr::memchr3(b'\n', b'\r', b'"', bytes).unwrap_or(bytes.len()), Quoting::None);
        let line = self.line;
        if bytes.get(end) == Some(&b'"') {
            (end, quoting) = walk(self.rest, self.separator, |_, _| {});
            self.line += memchr::memchr_iter(b'\n', &bytes[..end]).count();
        }
        let (text, rest) = self.rest.split_at(end);
        self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
        self.line += 1;
        Some(Record { text, line, quoting })
    }
}

impl<'a> Record<'a> {
    /// The fields without quotes and surrounding spaces, and without the empty ones at the end. Of too many, one more
    /// than [`MAX_COLUMNS`] are given.
    pub(super) fn fields(self, separator: u8) -> Vec<Cow<'a, str>> {
        let mut fields = Vec::new();
        walk(self.text, separator, |field, quoted| {
            let field = field.trim();
            if fields.len() < MAX_COLUMNS || (fields.len() == MAX_COLUMNS && !field.is_empty()) {
                fields.push(if quoted && field.contains('"') {
                    field.replace("\"\"", "\"").into()
                } else {
                    Cow::from(field)
                });
            }
        });
        fields.truncate(fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1));
        fields
    }

    /// The number of fields, empty ones included.
    pub(super) fn width(self, separator: u8) -> usize {
        if self.quoting == Quoting::None {
            return 1 + memchr::memchr_iter(separator, self.text.as_bytes()).count();
        }
        let mut count = 0;
        walk(self.text, separator, |_, _| count += 1);
        count
    }

    pub(super) fn is_blank(self, separator: u8) -> bool {
        self.text.chars().all(|letter| letter == char::from(separator) || letter == '"' || letter.is_whitespace())
    }
}

/// Visits the fields of the first record in `text`, saying which were quoted, and returns where it ends.
fn walk<'a>(text: &'a str, separator: u8, mut visit: impl FnMut(&'a str, bool)) -> (usize, Quoting) {
    let bytes = text.as_bytes();
    let field_end =
        |from: usize| from + memchr::memchr3(separator, b'\n', b'\r', &bytes[from..]).unwrap_or(bytes.len() - from);
    let (mut start, mut quoting) = (0, Quoting::Strict);
    loop {
        let opening = start + bytes[start..].iter().take_while(|&&byte| byte == b' ').count();
        let end;
        if bytes.get(opening) == Some(&b'"') {
            let Some(closing) = closing_quote(bytes, opening + 1) else { return (bytes.len(), Quoting::Unclosed) };
            end = field_end(closing);
            if opening > start || end > closing + 1 {
                quoting = Quoting::Loose;
            }
            match text[closing + 1..end].trim() {
                "" => visit(&text[opening + 1..closing], true),
                _ => visit(&text[start..end], false),
            }
        } else {
            end = field_end(start);
            if bytes[start..end].contains(&b'"') {
                quoting = Quoting::Loose;
            }
            visit(&text[start..end], false);
        }
        if bytes.get(end) != Some(&separator) {
            return (end, quoting);
        }
        start = end + 1;
    }
}

fn closing_quote(bytes: &[u8], mut from: usize) -> Option<usize> {
    loop {
        let quote = from + memchr::memchr(b'"', &bytes[from..])?;
        if bytes.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}
