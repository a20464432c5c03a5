//! What a caller asks about a process and a model.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::answer::Plan;

/// A what-if question. Every field is optional.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Question {
    /// Values of parameters. The others take their defaults.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub at: IndexMap<String, f64>,
    /// By operator, the system that must run it.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub pin: IndexMap<String, String>,
    /// Systems to leave out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub without: Vec<String>,
    /// The only systems to consider.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only: Option<Vec<String>>,
    /// A catalog rule that selects the systems to consider. It needs a server.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidates: Option<String>,
    /// Properties that a system must have, with these values.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub require: IndexMap<String, serde_json::Value>,
    /// The most systems that a plan may use.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1)]
    pub max_systems: Option<usize>,
    /// What counts as a different answer.
    pub level: Level,
    /// Whether a transfer may go through a third system.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub relay: bool,
    /// Factors on costs. A key is a system, an operator id, `system/operator id`, `system/kind`,
    /// `system/transfer` or `system/startup`; all that apply are multiplied.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub scale: IndexMap<String, f64>,
    /// What the best plan has least of.
    pub objective: Objective,
    /// Only plans that take at most this long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline_ms: Option<f64>,
    /// A plan as an earlier answer gave it, to have it priced in place of the best one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
    /// How many next best choices to list: 3 unless stated, and 0 or `false` for none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alternatives: Option<Count>,
    /// `false` leaves out the break-evens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub break_evens: Option<bool>,
    /// `false` leaves out the best plan on each system.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_system: Option<bool>,
    /// `false` leaves out where the time goes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub breakdown: Option<bool>,
    /// Leaves out each of the four above that is not asked for.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub best_only: bool,
    /// By parameter, its compound growth per month: 0.1 is 10%. The answer then has a forecast.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub growth: IndexMap<String, f64>,
}

/// A number, or on and off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(untagged, expecting = "expected a whole number, true or false")]
pub enum Count {
    /// The usual number, or none.
    Switch(bool),
    /// That many.
    Number(usize),
}

/// What counts as a different answer, for regions, alternatives and break-evens alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Another plan.
    Plan,
    /// Another set of systems.
    #[default]
    System,
    /// Another set of system types.
    Type,
}

/// What the best plan has least of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    /// Elapsed time.
    #[default]
    Time,
    /// The price of the systems' work and of the transfers.
    Money,
}
