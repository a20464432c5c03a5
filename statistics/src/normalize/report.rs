//! What normalization tells its user.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use utoipa::ToSchema;

use crate::log::{Log, Name, Row};

/// The most reasons that a report lists by name; the others are counted together.
const MOST_REASONS: usize = 50;

/// What normalization did to a log.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Normalization {
    /// The rows of all logs.
    pub rows_read: usize,
    /// The rows that have a normalized time.
    pub rows_kept: usize,
    /// What each step changed or dropped, and why.
    pub changes: Vec<Change>,
    /// For each system whose instances overlapped, how much that slows it.
    pub slowdowns: Vec<Slowdown>,
    /// The abstract cost and the weight of each operator on each system.
    pub weights: Vec<Weight>,
}

/// A step that a log's rows pass through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = NormalizationStep)]
pub enum Step {
    /// Setting aside rows that hold no time to learn from.
    Reading,
    /// Removing queue waits and the slowdown from other instances.
    Overlap,
    /// Mapping an engine's operators to the neutral ones.
    Meaning,
    /// Mending row counts.
    Correction,
    /// Choosing the rows that an entry is fitted to.
    Fit,
}

/// What happened to a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = NormalizationEffect)]
pub enum Effect {
    /// Its time, its kind or a row count is another now.
    Changed,
    /// It is not fitted.
    Dropped,
}

/// The rows that one step treated alike.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = NormalizationChange)]
pub struct Change {
    /// The step.
    pub step: Step,
    /// What it did.
    pub effect: Effect,
    /// To how many rows.
    pub rows: usize,
    /// Why.
    pub reason: String,
    /// The first such row, as `file:line`.
    pub first: String,
}

/// How much other instances slow a system.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Slowdown {
    /// The system.
    pub system: String,
    /// Set where this kind of work, as `kind` or `kind/variant`, differs clearly from the rest of the system's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// The most instances that ran at once.
    pub most_instances: u32,
    /// The learned `max_share`: n instances take max(1, n × this) times as long. 0 where the log shows no slowdown.
    pub max_share: f64,
}

/// The two-level cost of one operator on one system, as means over its executions.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Weight {
    /// The system.
    pub system: String,
    /// The process, where the log names one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub process: Option<String>,
    /// The operator's id, where the log has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operator: Option<String>,
    /// `kind` or `kind/variant`.
    pub entry: String,
    /// How many executions.
    pub runs: usize,
    /// The time as logged.
    pub logged_ms: f64,
    /// The time after normalization.
    pub normalized_ms: f64,
    /// C: the work, from the row counts alone. Absent without row counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub abstract_cost: Option<f64>,
    /// NC: normalized time divided by C. Lower is faster, whatever the workload was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<f64>,
}

/// A reason is a fixed text and, where it has one, the name that ends it.
type Reason = (Step, Effect, &'static str, Name);

/// Counts rows by what happened to them, with the file and line of the first.
#[derive(Debug, Default)]
pub(crate) struct Tally(IndexMap<Reason, (usize, u16, u32), FxBuildHasher>);

impl Tally {
    pub fn count(&mut self, step: Step, effect: Effect, text: &'static str, name: Name, row: &Row) {
        let mut reason = (step, effect, text, name);
        if self.0.len() >= MOST_REASONS && name != Name::NONE && !self.0.contains_key(&reason) {
            reason = (step, effect, "further names, as above", Name::NONE);
        }
        self.0.entry(reason).or_insert((0, row.file, row.line)).0 += 1;
    }

    pub fn changes(&self, log: &Log) -> Vec<Change> {
        let change = |(&(step, effect, text, name), &(rows, file, line)): (&Reason, &(usize, u16, u32))| Change {
            step,
            effect,
            rows,
            reason: log.names.get(name).map_or_else(|| text.to_owned(), |name| format!("{text} `{name:.60}`")),
            first: format!("{}:{line}", log.files[usize::from(file)]),
        };
        let mut changes: Vec<Change> = self.0.iter().map(change).collect();
        changes.sort_by_key(|change| change.step);
        changes
    }
}
