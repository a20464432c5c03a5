//! Normalizes run logs and fits cost models to them.
//!
//! Data flows one way: files become a [`Log`], [`normalize`] makes its times comparable, and [`fit`] turns them into
//! a model that knows how sure it is. [`suggest`] says what to measure next.

mod fit;
mod log;
mod model_text;
mod normalize;
mod progress;
mod suggest;
mod summary;

use breakeven_engine::Process;
pub use fit::{FitReport, Fitted, FittedEntry, Prediction, fit, fit_terms};
pub use log::{Log, MAX_ROWS, Mapping, WholeRun};
pub use model_text::model_yaml;
pub use normalize::{Change, Effect, Normalization, Normalized, Slowdown, Step, Weight, normalize};
pub use progress::{Progress, Stage, UNWATCHED};
pub use suggest::{SuggestRequest, SuggestedRun, Suggestions, suggest};

/// The process that a row belongs to. Where the row or the file has no name, there must be only one.
fn process_named<'a>(processes: &'a [Process], name: Option<&str>) -> Option<&'a Process> {
    match (processes, name) {
        ([only], None) => Some(only),
        ([only], _) if only.name().is_empty() => Some(only),
        (_, name) => {
            processes.iter().find(|process| name.is_some_and(|name| name.eq_ignore_ascii_case(process.name())))
        }
    }
}
