//! What an import left out or had to assume.

use indexmap::IndexMap;

const MAX_NOTES: usize = 50;

/// Each remark once, with how often it applied.
#[derive(Default)]
pub(crate) struct Notes(IndexMap<String, usize>);

impl Notes {
    pub fn add(&mut self, note: impl Into<String>) {
        *self.0.entry(note.into()).or_default() += 1;
    }

    pub fn into_lines(self) -> Vec<String> {
        let more =
            self.0.len().checked_sub(MAX_NOTES).filter(|&more| more > 0).map(|more| format!("and {more} more notes"));
        let line = |(note, count)| if count == 1 { note } else { format!("{note} ({count} times)") };
        self.0.into_iter().take(MAX_NOTES).map(line).chain(more).collect()
    }
}
