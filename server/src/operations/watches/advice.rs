//! Decides whether a watch recommends another plan. Each way of moving has a margin, so that none flaps.

use breakeven_engine::analysis::Verdict;
use breakeven_engine::{Plan, Problem, Result};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Without any margin, a value that wobbles at a break-even would move the watch each time.
const LEAST_MARGIN: f64 = 0.01;
/// How far below the tolerated regret the deployed plan must be to be recommended again.
const RETURN_MARGIN: f64 = 0.1;
/// At a memory limit costs jump, so no margin of cost helps: the catalog's values must have this much room.
const HEADROOM: f64 = 1.05;

/// One change of a watch's feed.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct WatchChange {
    #[serde(rename = "type")]
    pub change_type: WatchChangeType,
    /// The value of every parameter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<IndexMap<String, f64>>,
    /// The plan that was recommended until now, priced at `at` if it still runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_plan: Option<Plan>,
    /// The plan that is recommended from now on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_plan: Option<Plan>,
    /// The time that the new plan saves in each run. Absent if the old one cannot run or is ruled out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saving_ms: Option<f64>,
    /// The share of the old plan's cost that the new one saves, in the question's objective.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saving: Option<f64>,
    /// Why the question cannot be answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// What happened to a watch.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum WatchChangeType {
    /// It was created or replaced.
    Added,
    /// It recommends another plan.
    Changed,
    /// Its question cannot be answered any more.
    Failed,
    /// Its question can be answered again.
    Recovered,
}

impl WatchChange {
    pub(super) fn new(change_type: WatchChangeType) -> Self {
        Self { change_type, at: None, old_plan: None, new_plan: None, saving_ms: None, saving: None, error: None }
    }
}

/// What a watch recommends.
#[derive(Clone, Serialize, Deserialize)]
pub struct Advice {
    pub plan: Plan,
    pub at: IndexMap<String, f64>,
    is_deployed: bool,
    /// The key of the plan that was recommended before.
    left: Option<String>,
}

pub struct Policy {
    pub deployed: Option<Plan>,
    pub tolerated_regret: f64,
    /// The parameters that come from the catalog.
    pub bound: Vec<String>,
}

impl Policy {
    /// The advice at the problem's point, and what to tell those who had the last one.
    pub fn advise(&self, problem: &Problem<'_>, last: Option<Advice>) -> Result<(Advice, Vec<WatchChange>)> {
        let (best, at, mut changes) = (problem.best()?, problem.at(), Vec::new());
        let last = match last {
            Some(last) => last,
            None => {
                let plan = match &self.deployed {
                    Some(deployed) => problem.check(deployed, None)?.deployed.unwrap_or_else(|| deployed.clone()),
                    None => best.clone(),
                };
                changes.push(WatchChange {
                    at: Some(at.clone()),
                    new_plan: Some(plan.clone()),
                    ..WatchChange::new(WatchChangeType::Added)
                });
                Advice { plan, at: at.clone(), is_deployed: self.deployed.is_some(), left: None }
            }
        };
        let cost = |plan: &Plan| plan.cost(problem.question().objective);
        let within = |plan: &Plan, regret: f64| cost(plan) <= cost(&best) * (1.0 + regret + 1e-9);
        let current = priced(problem, &last.plan);
        let is_safe =
            |plan: &Plan| current.is_none() || last.left != Some(problem.key(plan)) || self.has_headroom(problem, plan);

        let deployed =
            self.deployed.as_ref().filter(|_| !last.is_deployed).and_then(|deployed| priced(problem, deployed));
        let deployed = deployed
            .filter(|deployed| within(deployed, (self.tolerated_regret - RETURN_MARGIN).max(0.0)) && is_safe(deployed));
        let (plan, is_deployed) = match (deployed, &current) {
            (Some(deployed), _) => (deployed, true),
            // The same answer at the question's level, whose details may drift.
            (None, _) if !last.is_deployed && problem.key(&best) == problem.key(&last.plan) => {
                return Ok((Advice { plan: best, at, ..last }, changes));
            }
            (None, Some(current)) if within(current, self.tolerated_regret.max(LEAST_MARGIN)) || !is_safe(&best) => {
                return Ok((Advice { plan: current.clone(), at, ..last }, changes));
            }
            (None, _) => (best.clone(), false),
        };
        changes.push(WatchChange {
            at: Some(at.clone()),
            saving_ms: current.as_ref().map(|old| old.time_ms - plan.time_ms),
            saving: current.as_ref().filter(|old| cost(old) > 0.0).map(|old| 1.0 - cost(&plan) / cost(old)),
            old_plan: Some(current.unwrap_or_else(|| last.plan.clone())),
            new_plan: Some(plan.clone()),
            ..WatchChange::new(WatchChangeType::Changed)
        });
        Ok((Advice { plan, at, is_deployed, left: Some(problem.key(&last.plan)) }, changes))
    }

    fn has_headroom(&self, problem: &Problem<'_>, plan: &Plan) -> bool {
        let mut at = problem.at();
        at.iter_mut().filter(|(name, _)| self.bound.contains(name)).for_each(|(_, value)| *value *= HEADROOM);
        // Where no plan at all could run, such as at a share above 1, there is nothing to hold against this one.
        let grown = problem.with_values(&at).ok().filter(|grown| grown.best().is_ok());
        grown.is_none_or(|grown| priced(&grown, plan).is_some())
    }
}

/// A plan at the problem's point, if the question allows it and it can run there.
fn priced(problem: &Problem<'_>, plan: &Plan) -> Option<Plan> {
    // With any regret tolerated, only a plan that is ruled out has to go.
    let check = problem.check(plan, Some(f64::MAX)).ok().filter(|check| check.verdict != Verdict::Redeploy)?;
    check.deployed.filter(|plan| problem.question().deadline_ms.is_none_or(|deadline| plan.time_ms <= deadline))
}
