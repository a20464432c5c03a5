//! What the questions beyond "which is fastest" take and give.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::answer::Plan;

/// The regret that a check tolerates unless stated.
pub const DEFAULT_TOLERATED_REGRET: f64 = 0.1;

/// What a check advises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The deployed plan is good enough.
    Keep,
    /// Another plan is clearly better, or the deployed one cannot run.
    Redeploy,
    /// It is a toss-up, or beyond the measured data.
    Undecided,
}

/// A deployed plan, held against the best one.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Check {
    /// What to do.
    pub verdict: Verdict,
    /// Why, in a sentence.
    pub reason: String,
    /// The deployed plan, priced. Absent if it cannot run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deployed: Option<Plan>,
    /// The best plan.
    pub best: Plan,
    /// How much more the deployed plan costs than the best: 0.1 is 10%.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regret: Option<f64>,
    /// The regret that was tolerated.
    pub tolerated_regret: f64,
    /// The time per run that moving would save.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saving_ms: Option<f64>,
    /// The money per run that moving would save, if the model has prices.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saving_money: Option<f64>,
}

/// The ranges that a robust choice must hold over.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
pub struct RobustRequest {
    /// By parameter, its least and its most. Absent: the min and max of every parameter that `at` does not fix.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub ranges: IndexMap<String, [f64; 2]>,
}

/// The plans that hold up best over ranges of the parameters.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Robust {
    /// The ranges.
    pub ranges: IndexMap<String, [f64; 2]>,
    /// The points tried along each range, ends included, evenly in the parameter's scale and in every combination.
    pub steps: usize,
    /// The plan whose worst regret is least.
    pub least_regret: RobustPlan,
    /// The plan whose mean cost is least.
    pub least_expected: RobustPlan,
}

/// A plan, and how it does over the ranges.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct RobustPlan {
    /// The plan, priced at `worst_at`.
    pub plan: Plan,
    /// The most that it costs above the best plan of any point: 0.1 is 10%.
    pub worst_regret: f64,
    /// Where that is.
    pub worst_at: IndexMap<String, f64>,
    /// Its mean time.
    pub expected_time_ms: f64,
    /// Its mean price, if the model has prices.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_money: Option<f64>,
}

/// A split of several processes' runs over plans.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Balance {
    /// The load of the busiest system. Above 1, the systems cannot keep up.
    pub busiest_load: f64,
    /// By system, its work as a share of its capacity.
    pub loads: IndexMap<String, f64>,
    /// One for each process, in order.
    pub splits: Vec<Split>,
}

/// How one process's runs are divided.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Split {
    /// The process's name.
    pub process: String,
    /// Its plans, most used first.
    pub plans: Vec<PlanShare>,
}

/// A plan, and the part of the runs that it gets.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct PlanShare {
    /// From 0 to 1.
    pub share: f64,
    /// Runs per second.
    pub rate: f64,
    /// The plan.
    pub plan: Plan,
}
