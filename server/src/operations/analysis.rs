//! The questions beyond "which is fastest": the Pareto front, robust choice and load balancing.

use breakeven_engine::analysis::{self, Balance, RobustRequest};
use breakeven_engine::{Cancel, Model, Plan, Problem, Question};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::documents::{ModelSource, ProcessSource, Source};
use super::flat::{Fields, Flat, each};
use super::question::{Asked, Sources, WhatIf};
use crate::context::Context;
use crate::error::{Error, Result};

/// The plans that no other beats in both time and money.
#[derive(Serialize, ToSchema)]
pub struct ParetoFront {
    /// Fastest first.
    pub plans: Vec<Plan>,
}

pub fn pareto(asked: &Asked, cancel: &Cancel) -> Result<ParetoFront> {
    Ok(ParetoFront { plans: asked.solve(cancel, |problem| problem.pareto())? })
}

/// A question, and the ranges that the choice must hold over.
#[derive(Serialize, ToSchema)]
#[schema(examples(json!({"process": "enrich-orders", "model": "measured", "ranges": {"orders": [1000, 500000]}})))]
pub struct RobustQuestion {
    #[serde(flatten)]
    pub what_if: WhatIf,
    #[serde(flatten)]
    pub ranges: RobustRequest,
}

impl Flat for RobustQuestion {
    fn take(fields: &mut Fields) -> Result<Self> {
        let (what_if, ranges) = (WhatIf::take(fields), fields.take());
        Ok(Self { what_if: what_if?, ranges: ranges? })
    }
}

/// Processes that share the systems of one model.
#[derive(ToSchema)]
#[schema(examples(json!({"model": "measured", "capacity": {"postgres": 4},
    "workloads": [{"process": "enrich-orders", "rate": 20}, {"process": "sales-report", "rate": 5}]})))]
pub struct BalanceRequest {
    #[schema(value_type = ModelSource)]
    model: Source,
    /// The processes, each with its rate.
    #[schema(min_items = 1, max_items = 1000)]
    pub workloads: Vec<Workload>,
    /// By system, how many runs it can work on at once: 1 unless stated.
    #[schema(required = false)]
    pub capacity: IndexMap<String, f64>,
}

/// A process, how often it runs, and a question's fields for it.
#[derive(Serialize, ToSchema)]
pub struct Workload {
    #[serde(flatten)]
    arrivals: Arrivals,
    #[serde(flatten)]
    question: Question,
}

#[derive(Serialize, Deserialize, ToSchema)]
struct Arrivals {
    #[schema(value_type = ProcessSource)]
    process: Source,
    /// Runs per second.
    #[schema(minimum = 0)]
    rate: f64,
}

impl Flat for Workload {
    fn take(fields: &mut Fields) -> Result<Self> {
        let (arrivals, question) = (fields.take(), fields.take());
        Ok(Self { arrivals: arrivals?, question: question? })
    }
}

impl Flat for BalanceRequest {
    fn take(fields: &mut Fields) -> Result<Self> {
        #[derive(Deserialize)]
        struct Written {
            model: Source,
            workloads: Vec<Value>,
            #[serde(default)]
            capacity: IndexMap<String, f64>,
        }
        let Written { model, workloads, capacity } = fields.take()?;
        Ok(Self { model, workloads: each("workloads", workloads)?, capacity })
    }
}

impl BalanceRequest {
    /// Each workload's question.
    pub fn questions(&self) -> impl Iterator<Item = WhatIf> {
        self.workloads.iter().map(|workload| WhatIf {
            sources: Sources { process: workload.arrivals.process.clone(), model: self.model.clone() },
            question: workload.question.clone(),
        })
    }

    /// As resolving each of [`Self::questions`], but the model is read once.
    pub async fn resolve(&self, context: &Context) -> Result<Vec<Asked>> {
        let (model, mut all) = (self.model.load::<Model>(context).await?, Vec::new());
        for (position, Workload { arrivals, question }) in self.workloads.iter().enumerate() {
            let placed = |error: Error| error.at(format!("workloads[{position}]"));
            let process = arrivals.process.load(context).await.map_err(placed)?;
            let asked = Asked { process, model: model.clone(), question: question.clone() };
            all.push(asked.with_catalog(context, self.model.name()).await.map_err(placed)?);
        }
        Ok(all)
    }

    /// `asked` holds [`Self::questions`], resolved.
    pub fn run(&self, asked: &[Asked], cancel: &Cancel) -> Result<Balance> {
        let mut workloads = Vec::new();
        for (position, (asked, workload)) in asked.iter().zip(&self.workloads).enumerate() {
            // A process that cannot run at all is named here, with its file.
            let runnable = asked.solve(cancel, |problem| problem.best()).and_then(|_| asked.problem(cancel));
            let problem: Problem<'_> = runnable.map_err(|error| error.inside(format!("workloads[{position}]")))?;
            workloads.push(analysis::Workload { problem, rate: workload.arrivals.rate });
        }
        let mut balance = analysis::balance(&workloads, &self.capacity)?;
        for (split, asked) in balance.splits.iter_mut().zip(asked) {
            split.process = asked.name();
        }
        Ok(balance)
    }
}
