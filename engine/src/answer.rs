//! Plans, and what is said about them.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::process::Kind;
use crate::question::{Level, Objective};

/// The answer to a what-if question.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Answer {
    /// The best plan, or the question's `plan` priced.
    pub best: Plan,
    /// The value of every parameter.
    pub at: IndexMap<String, f64>,
    /// What counts as a different answer here.
    pub level: Level,
    /// The best plan of each other choice at the level, cheapest first.
    pub alternatives: Vec<Plan>,
    /// For each system, the best plan that stays on it as far as the process allows, cheapest first.
    pub per_system: Vec<SystemPlan>,
    /// Where the best plan's work goes, most first.
    pub breakdown: Vec<Expense>,
    /// The nearest change of the answer in each direction along each parameter.
    pub break_evens: Vec<BreakEven>,
    /// What the question's `growth` leads to, soonest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forecast: Vec<Forecast>,
    /// The systems that were left out, and why.
    pub excluded: Vec<Exclusion>,
    /// Whether the best plan's time lies beyond what was measured. `best.extrapolations` says where.
    pub extrapolated: bool,
    /// For a fitted model, the chance that the first alternative is really the better one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runner_up_chance: Option<f64>,
}

/// A system and a variant for every operator that runs, priced at one point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Plan {
    /// Depends only on the plan's decisions.
    pub id: String,
    /// Elapsed time.
    pub time_ms: f64,
    /// For a fitted model, the interval that holds 90% of the runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval_ms: Option<[f64; 2]>,
    /// The price of one run, if the model has prices.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub money: Option<f64>,
    /// How much more it costs than the answer's best plan: 0.1 is 10%.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<f64>,
    /// For a fitted model, the chance that it is really better than the answer's best plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance: Option<f64>,
    /// The systems that it uses, by name.
    pub systems: Vec<String>,
    /// The start-up of those systems.
    pub startup_ms: f64,
    /// Whether its time comes from whole-run timings, which say nothing about single steps.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub whole_run: bool,
    /// The operators that run, each after those that it reads.
    pub steps: Vec<Step>,
    /// The outputs that move between systems.
    pub transfers: Vec<Transfer>,
    /// What lies beyond the measured data.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub extrapolations: Vec<Extrapolation>,
}

impl Plan {
    /// Its time or its money.
    pub fn cost(&self, objective: Objective) -> f64 {
        match objective {
            Objective::Time => self.time_ms,
            Objective::Money => self.money.unwrap_or(0.0),
        }
    }
}

/// One operator in a plan.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Step {
    /// The operator's id.
    pub operator: String,
    /// The operator's kind.
    pub kind: Kind,
    /// Where it runs.
    pub system: String,
    /// Its algorithm or endpoint; null for a plain entry.
    pub variant: Option<String>,
    /// The operators that it reads in this plan.
    pub inputs: Vec<String>,
    /// Output rows of one execution.
    pub rows_out: f64,
    /// Its expected time over all executions. Absent in a whole-run plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_ms: Option<f64>,
    /// For a fitted model, the interval that holds 90% of its times.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval_ms: Option<[f64; 2]>,
    /// In a switch or an iteration: how often it is expected to run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub executions: Option<f64>,
    /// For a switch: the positions of its paths, in the order to test them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path_order: Vec<usize>,
    /// The bytes that its variant holds, if the entry says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_bytes: Option<f64>,
    /// For a shed operator: the error that it leaves, in standard deviations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<f64>,
}

/// An operator's output, moved from one system to another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Transfer {
    /// The operator whose output moves.
    pub operator: String,
    /// The sending system. In a relay's second hop, it is not the operator's.
    pub from: String,
    /// The receiving system.
    pub to: String,
    /// Where one output is fetched in several ways: the first reader that this transfer serves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reader: Option<String>,
    /// The rows moved each time.
    pub rows: f64,
    /// Its expected time over all executions.
    pub time_ms: f64,
    /// For a fitted model, the interval that holds 90% of its times.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval_ms: Option<[f64; 2]>,
}

/// A size that lies beyond what was measured.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Extrapolation {
    /// The operator, or the one whose output is transferred. Absent for a whole run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operator: Option<String>,
    /// The system whose entry it is.
    pub system: String,
    /// The entry, such as `join/hash`, `transfer/postgres` or `whole`.
    pub entry: String,
    /// Which size, such as `in` or `out_width`; for a whole run, a parameter.
    pub size: String,
    /// Its value here.
    pub value: f64,
    /// The least and the most that was measured.
    pub measured: [f64; 2],
}

/// The best plan that stays on one system as far as the process allows.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct SystemPlan {
    /// The system.
    pub system: String,
    /// The plan.
    pub plan: Plan,
}

/// One part of a plan's work.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Expense {
    /// What kind of work it is.
    pub work: Work,
    /// The operator, or the one whose output is transferred.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operator: Option<String>,
    /// The system that does the work; for a transfer, the receiver.
    pub system: String,
    /// Its time.
    pub time_ms: f64,
    /// Its part of all the work, from 0 to 1.
    pub share: f64,
}

/// A kind of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    /// Starting a system.
    Startup,
    /// Running an operator.
    Operator,
    /// Moving an output.
    Transfer,
    /// A whole run that was timed as one.
    WholeRun,
}

/// Where the answer changes along one parameter.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct BreakEven {
    /// The parameter.
    pub parameter: String,
    /// Its value at the change.
    pub value: f64,
    /// The side of the question's point that it lies on.
    pub direction: Direction,
    /// The best plan just past it.
    pub plan: Plan,
}

/// A side of a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Towards the parameter's min.
    Below,
    /// Towards the parameter's max.
    Above,
}

/// Something that growth will lead to.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Forecast {
    /// What happens.
    pub event: Event,
    /// In how many months.
    pub months: f64,
    /// The growing parameters' values by then.
    pub at: IndexMap<String, f64>,
    /// The best plan just after, if any can run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
}

/// What growth can lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// The answer changes.
    BreakEven,
    /// Today's plan outgrows a memory limit, or another limit of its entries.
    MemoryLimit,
    /// Today's plan misses the deadline.
    Deadline,
}

/// A system that was left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Exclusion {
    /// The system.
    pub system: String,
    /// Why.
    pub reason: String,
    /// Set if it was still considered for other operators than those that the reason keeps it from.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partly: bool,
}
