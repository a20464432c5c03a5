//! Writes `{"event":0,"profiles":["P1"]}` for each event.

use breakeven_engine::Cancel;
use breakeven_filter::Matches;

use crate::error::{Error, Result};

/// The receiver gets about this much at a time.
const CHUNK_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// One line for each event.
    Lines,
    /// One document, `{"matches": […]}`.
    Document,
}

pub struct Output<'a> {
    layout: Layout,
    cancel: &'a Cancel,
    receive: &'a mut dyn FnMut(&[u8]) -> Result<()>,
    buffer: Vec<u8>,
    events: u64,
    /// What may be wrong with the events, although they were matched.
    pub(super) notes: Vec<String>,
}

impl<'a> Output<'a> {
    pub fn new(layout: Layout, cancel: &'a Cancel, receive: &'a mut dyn FnMut(&[u8]) -> Result<()>) -> Self {
        let buffer = if layout == Layout::Document { br#"{"matches":["#.to_vec() } else { Vec::new() };
        Self { layout, cancel, receive, buffer, events: 0, notes: Vec::new() }
    }

    /// Adds the next event's matches.
    pub(super) fn push(&mut self, matches: Matches) -> Result<()> {
        self.cancel.check()?;
        let buffer = &mut self.buffer;
        if self.layout == Layout::Document && self.events > 0 {
            buffer.push(b',');
        }
        buffer.extend_from_slice(br#"{"event":"#);
        serde_json::to_writer(&mut *buffer, &self.events).map_err(Error::internal)?;
        buffer.extend_from_slice(br#","profiles":"#);
        serde::Serializer::collect_seq(&mut serde_json::Serializer::new(&mut *buffer), matches.names())
            .map_err(Error::internal)?;
        buffer.extend_from_slice(if self.layout == Layout::Lines { b"}\n" } else { b"}" });
        self.events += 1;
        if buffer.len() >= CHUNK_BYTES { self.flush() } else { Ok(()) }
    }

    /// Hands over what has been added so far.
    pub(super) fn flush(&mut self) -> Result<()> {
        let outcome = (self.receive)(&self.buffer);
        self.buffer.clear();
        outcome
    }

    /// Returns the notes, which a document also holds.
    pub fn finish(mut self) -> Result<Vec<String>> {
        if self.layout == Layout::Document {
            self.buffer.push(b']');
            if !self.notes.is_empty() {
                self.buffer.extend_from_slice(br#","notes":"#);
                serde_json::to_writer(&mut self.buffer, &self.notes).map_err(Error::internal)?;
            }
            self.buffer.push(b'}');
        }
        self.flush()?;
        Ok(self.notes)
    }
}
