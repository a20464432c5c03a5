//! Tells a catalog document's format, and reads the RDF ones.

use std::cell::Cell;
use std::io::Read;

use oxrdf::Term;
use oxrdfio::{RdfFormat, RdfParseError, RdfParser};
use quick_xml::events::Event;

use super::json::read_json;
use super::statement::{Statement, Statements};
use crate::error::place;
use crate::{Error, ErrorKind, Result};

/// Relative IRIs are resolved against this and lose it again: `#part` in `doc.rdf` becomes `doc.rdf#part`.
const BASE: &str = "breakeven:/";
const MAX_ENTITY_BYTES: usize = 4096;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Json,
    RdfXml,
    Turtle,
}

impl Format {
    /// The content decides where it can, since files named `.rdf` often hold Turtle, and `curl` calls all a form.
    pub fn detect(content_type: &str, body: &[u8]) -> Self {
        let text = String::from_utf8_lossy(body);
        let text = text.trim_start_matches('\u{feff}').trim_start();
        let first_tag = text.split('>').next().unwrap_or_default();
        let is_array = text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
        if text.starts_with('{') || is_array || (content_type.contains("json") && text.starts_with('[')) {
            Self::Json
        } else if text.starts_with("<?")
            || text.starts_with("<!")
            || (text.starts_with('<') && first_tag.contains("xmlns"))
        {
            Self::RdfXml
        } else if content_type.contains("json") && !text.starts_with(['@', '<', '#']) {
            Self::Json
        } else if content_type.contains("xml") && text.starts_with('<') && !first_tag.contains("://") {
            Self::RdfXml
        } else {
            Self::Turtle
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Json => "application/json",
            Self::RdfXml => "application/rdf+xml",
            Self::Turtle => "text/turtle",
        }
    }

    pub fn read(self, document: &str, body: &[u8]) -> Result<Vec<Statement>> {
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        let text =
            str::from_utf8(body).map_err(|error| self.error("it is not UTF-8", place(body, error.valid_up_to())))?;
        if text.trim().is_empty() {
            return Err(Error::new(ErrorKind::InvalidMetadata, "the document is empty"));
        }
        let json = || {
            serde_json::from_str::<serde_json::Value>(text).map_err(|error| {
                let cause = error.to_string();
                self.error(cause.split(" at line ").next().unwrap_or_default(), (error.line(), error.column().max(1)))
            })
        };
        let format = match self {
            Self::Json => return read_json(document, &json()?),
            Self::RdfXml => self.check_xml(text).map(|()| RdfFormat::RdfXml)?,
            Self::Turtle => RdfFormat::Turtle,
        };
        self.read_rdf(format, document, body)
    }

    fn read_rdf(self, format: RdfFormat, document: &str, body: &[u8]) -> Result<Vec<Statement>> {
        let base = format!("{BASE}{}", url::form_urlencoded::byte_serialize(document.as_bytes()).collect::<String>());
        let parser = RdfParser::from_format(format).with_base_iri(base);
        let parser = parser.map_err(|error| Error::new(ErrorKind::InvalidArgument, error.to_string()))?;
        let offset = Cell::new(0);
        let mut statements = Statements::default();
        let relative = |iri: &str| iri.strip_prefix(BASE).unwrap_or(iri).to_owned();
        let text_of = |term: Term| match term {
            Term::NamedNode(node) => relative(node.as_str()),
            // Pretty-printed XML puts white space around values.
            Term::Literal(literal) => literal.value().trim().to_owned(),
            blank => blank.to_string(),
        };
        let quads: Box<dyn Iterator<Item = std::result::Result<_, RdfParseError>>> = match self {
            Self::RdfXml => Box::new(parser.for_reader(ByTag { body, offset: &offset })),
            _ => Box::new(parser.for_slice(body).map(|quad| Ok(quad?))),
        };
        for quad in quads {
            let quad = quad.map_err(|error| {
                let location = if let RdfParseError::Syntax(error) = &error { error.location() } else { None };
                let cause = error.to_string();
                let cause = cause
                    .strip_prefix("Parser error")
                    .and_then(|rest| rest.split_once(": "))
                    .map_or(&*cause, |split| split.1);
                self.error(
                    cause,
                    place(body, location.map_or(offset.get().saturating_sub(1), |range| range.start.offset as usize)),
                )
            })?;
            statements.push(Statement {
                subject: text_of(quad.subject.into()),
                predicate: relative(quad.predicate.as_str()),
                is_link: !quad.object.is_literal(),
                value: text_of(quad.object),
            })?;
        }
        Ok(statements.finish(document))
    }

    /// The RDF/XML parser takes a document that was cut off for a whole one, and expands entities without bound.
    fn check_xml(self, text: &str) -> Result<()> {
        let (mut reader, mut depth) = (quick_xml::Reader::from_str(text), 0usize);
        let fail = |cause: &str, offset: u64| Err(self.error(cause, place(text.as_bytes(), offset as usize)));
        loop {
            match reader.read_event() {
                Err(error) => return fail(&error.to_string(), reader.error_position()),
                Ok(Event::Start(_)) if depth == 500 => return fail("it nests over 500 deep", reader.buffer_position()),
                Ok(Event::Start(_)) => depth += 1,
                Ok(Event::End(_)) => depth = depth.saturating_sub(1),
                Ok(Event::Eof) if depth > 0 => return fail("it ends inside an element", reader.buffer_position()),
                Ok(Event::Eof) => return Ok(()),
                Ok(Event::DocType(declarations)) => {
                    let largest = declarations.split('<').fold(0usize, |largest, declaration| {
                        let references = declaration.matches('&').count();
                        largest.max(references.saturating_mul(largest).saturating_add(declaration.len()))
                    });
                    if largest > MAX_ENTITY_BYTES || largest * text.matches('&').count() > 256 << 20 {
                        return fail("its entities expand too far", reader.buffer_position());
                    }
                }
                Ok(_) => {}
            }
        }
    }

    fn error(self, cause: &str, (line, column): (usize, usize)) -> Error {
        let format = match self {
            Self::Json => "JSON",
            Self::RdfXml => "RDF/XML",
            Self::Turtle => "Turtle",
        };
        Error::at(ErrorKind::InvalidMetadata, &format!("not valid {format}: {cause}"), (line, column))
    }
}

/// Hands out XML a tag at a time. The parser's errors have no place, so how far it has read stands in for one.
struct ByTag<'a> {
    body: &'a [u8],
    offset: &'a Cell<usize>,
}

impl Read for ByTag<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let rest = &self.body[self.offset.get()..];
        let mut tag =
            rest[..rest.len().min(buffer.len())].split_inclusive(|byte| *byte == b'>').next().unwrap_or_default();
        let length = tag.read(buffer)?;
        self.offset.set(self.offset.get() + length);
        Ok(length)
    }
}
