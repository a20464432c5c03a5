//! Event matching: files of events in, one JSON object for each event out, and the profile sets in the store.

pub mod events;
mod head;
mod live;
mod output;
mod run;
pub mod sets;

pub use live::LiveSets;
pub use output::{Layout, Output};
pub use run::{match_file, match_objects};
