//! The gate for deployment tools: keep a plan, or redeploy.

use breakeven_engine::analysis::{Check, Verdict};
use breakeven_engine::{Cancel, Objective, Plan};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::flat::{Fields, Flat, each};
use super::question::{Asked, WhatIf};
use crate::context::Context;
use crate::error::{Error, Problem, Result};

/// A question, and the plan that is deployed.
#[derive(Serialize, ToSchema)]
pub struct CheckRequest {
    #[serde(flatten)]
    pub what_if: WhatIf,
    #[serde(flatten)]
    pub deployment: Deployment,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Deployment {
    /// The deployed plan, as an earlier answer gave it. Steps with `operator` and `system` are enough.
    /// Absent: the question's `plan`.
    deployed: Option<Plan>,
    /// How much more than the best it may cost: 0.1 is 10%, and the default.
    #[schema(minimum = 0)]
    tolerated_regret: Option<f64>,
}

impl Flat for CheckRequest {
    fn take(fields: &mut Fields) -> Result<Self> {
        let (what_if, deployment) = (WhatIf::take(fields), fields.take());
        Ok(Self { what_if: what_if?, deployment: deployment? })
    }
}

impl Deployment {
    pub fn check(&self, asked: &Asked, cancel: &Cancel) -> Result<Check> {
        let mut asked = asked.clone();
        let deployed = match (self.deployed.clone(), asked.question.plan.take()) {
            (Some(plan), None) | (None, Some(plan)) => plan,
            (Some(_), Some(_)) => return Err(Error::invalid("give either `deployed` or `plan`").at("plan")),
            (None, None) => return Err(Error::invalid("give the plan that is deployed").at("deployed")),
        };
        asked.solve(cancel, |problem| problem.check(&deployed, self.tolerated_regret))
    }
}

/// Several deployed processes.
#[derive(ToSchema)]
pub struct RankingRequest {
    #[schema(min_items = 1, max_items = 1000)]
    checks: Vec<CheckRequest>,
}

impl Flat for RankingRequest {
    fn take(fields: &mut Fields) -> Result<Self> {
        #[derive(Deserialize)]
        struct Written {
            checks: Vec<Value>,
        }
        Ok(Self { checks: each("checks", fields.take::<Written>()?.checks)? })
    }
}

impl RankingRequest {
    /// A fault in one check stays with that check.
    pub async fn resolve(self, context: &Context) -> Result<Vec<Candidate>> {
        let mut candidates = Vec::new();
        for CheckRequest { what_if, deployment } in self.checks {
            let stored_name = what_if.sources.process.name().map(str::to_owned);
            let asked = match what_if.resolve(context).await {
                Err(error) if !error.is_about_the_request() => return Err(error),
                outcome => outcome,
            };
            let name = stored_name.or_else(|| Some(asked.as_ref().ok()?.name())).unwrap_or_default();
            candidates.push((name, asked.map(|asked| (asked, deployment))));
        }
        Ok(candidates)
    }
}

/// Several checks, ranked by what moving would save.
#[derive(Serialize, ToSchema)]
pub struct Ranking {
    /// `redeploy` if any check says so, else `undecided` if any does or any failed, else `keep`.
    pub verdict: Verdict,
    /// First the plans that can no longer run, then the largest saving.
    pub checks: Vec<RankedCheck>,
    /// The processes that could not be checked.
    pub failures: Vec<FailedCheck>,
}

#[derive(Serialize, ToSchema)]
pub struct RankedCheck {
    /// The process's name.
    pub process: String,
    /// Its position in the request.
    position: usize,
    #[serde(flatten)]
    pub check: Check,
}

#[derive(Serialize, ToSchema)]
pub struct FailedCheck {
    /// The process's name, if it is known.
    pub process: String,
    /// Its position in the request.
    position: usize,
    pub problem: Problem,
}

/// A process's name, and its check if that could be prepared.
pub type Candidate = (String, Result<(Asked, Deployment)>);

/// One faulty process does not hide the others' verdicts.
pub fn rank(candidates: Vec<Candidate>, cancel: &Cancel) -> Result<Ranking> {
    let mut prepared = candidates.iter().filter_map(|(_, prepared)| prepared.as_ref().ok());
    let by_money = prepared.all(|(asked, _)| asked.question.objective == Objective::Money);
    let run =
        |(name, prepared): Candidate| (name, prepared.and_then(|(asked, deployed)| deployed.check(&asked, cancel)));
    let outcomes: Vec<_> = candidates.into_par_iter().map(run).collect();
    cancel.check()?;

    let (mut checks, mut failures) = (Vec::new(), Vec::new());
    for (position, (process, outcome)) in outcomes.into_iter().enumerate() {
        match outcome {
            Ok(check) => checks.push(RankedCheck { process, position, check }),
            Err(error) => failures.push(FailedCheck { process, position, problem: error.problem() }),
        }
    }
    let saving = |check: &Check| match check.deployed {
        None => f64::INFINITY,
        Some(_) => if by_money { check.saving_money } else { check.saving_ms }.unwrap_or(0.0),
    };
    checks.sort_by(|first, second| saving(&second.check).total_cmp(&saving(&first.check)));
    let any = |verdict| checks.iter().any(|ranked| ranked.check.verdict == verdict);
    let verdict = match (any(Verdict::Redeploy), any(Verdict::Undecided) || !failures.is_empty()) {
        (true, _) => Verdict::Redeploy,
        (false, true) => Verdict::Undecided,
        (false, false) => Verdict::Keep,
    };
    Ok(Ranking { verdict, checks, failures })
}
