//! Event matching: files of events in, one JSON object for each event out, and the profile sets in the store.

mod events;
mod head;
mod live;
mod output;
pub mod sets;

pub use events::{match_file, match_objects};
pub use live::LiveSets;
pub use output::{Layout, Output};
