//! Questions that are asked again when their inputs change.

mod advice;

use std::time::Duration;

use breakeven_engine::{Model, Plan, Process};
use breakeven_store::{Condition, Feed, FeedKind, Rule, WatchInputs, WatchOutcome, Written};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::catalog::{bound_parameters, parse_rule, rule_of, steps_of};
use super::documents::Stored;
use super::flat::Flat;
use super::question::WhatIf;
use crate::context::Context;
use crate::error::{Code, Error, Result};
use advice::{Advice, Policy};
pub use advice::{WatchChange, WatchChangeType};

const DEFAULT_TOLERATED_REGRET: f64 = 0.05;
/// How many watches are settled in one transaction.
const BATCH: u32 = 64;

/// A question to keep asking.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"question": {"process": "enrich-orders", "model": "measured"}, "tolerated_regret": 0.1})))]
pub struct WatchRequest {
    #[schema(value_type = WhatIf)]
    question: Value,
    /// The plan that runs now, as an answer gave it. The watch recommends it for as long as its regret is tolerated.
    #[serde(skip_serializing_if = "Option::is_none")]
    deployed: Option<Plan>,
    /// How much more than the best plan the recommended one may cost: 0.1 is 10%. It is 0.05 unless stated.
    #[schema(minimum = 0)]
    tolerated_regret: Option<f64>,
}

/// A stored watch and what it recommends now.
#[derive(Serialize, ToSchema)]
#[schema(as = Watch)]
pub struct WatchView {
    name: String,
    #[schema(value_type = WhatIf)]
    question: Value,
    /// As in the request.
    #[serde(skip_serializing_if = "Option::is_none")]
    deployed: Option<Plan>,
    /// As in the request.
    tolerated_regret: f64,
    /// The revision of its last change.
    revision: i64,
    /// The recommended plan, priced at `at`.
    plan: Plan,
    /// The value of every parameter when the question was last answered.
    at: IndexMap<String, f64>,
    /// Why the question cannot be answered now.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// What a watch remembers between evaluations.
#[derive(Serialize, Deserialize)]
struct State {
    advice: Advice,
    error: Option<String>,
    /// Tells whether the store follows the right inputs.
    inputs: String,
}

impl WatchView {
    pub fn of(feed: Feed) -> Result<Self> {
        let (request, State { advice, error, .. }) = stored(&feed)?;
        let (tolerated_regret, WatchRequest { question, deployed, .. }) = (request.tolerated_regret(), request);
        let (name, revision) = (feed.name, feed.revision);
        Ok(Self { name, question, deployed, tolerated_regret, revision, plan: advice.plan, at: advice.at, error })
    }
}

fn stored(feed: &Feed) -> Result<(WatchRequest, State)> {
    let request = serde_json::from_str(&feed.definition).map_err(Error::internal)?;
    Ok((request, serde_json::from_str(&feed.state).map_err(Error::internal)?))
}

impl WatchRequest {
    fn tolerated_regret(&self) -> f64 {
        self.tolerated_regret.unwrap_or(DEFAULT_TOLERATED_REGRET)
    }

    fn what_if(&self) -> Result<WhatIf> {
        WhatIf::from_value(self.question.clone()).map_err(|error| error.at("question"))
    }

    /// Answers the question, given what was recommended so far.
    async fn advise(&self, context: &Context, last: Option<Advice>) -> Result<(Advice, Vec<WatchChange>)> {
        let what_if = self.what_if()?;
        let given = what_if.question.clone();
        let asked = what_if.resolve(context).await.map_err(|error| error.at("question"))?;
        let bound = bound_parameters(&asked.process, &given).map(|(name, _)| name.clone()).collect();
        let policy = Policy { deployed: self.deployed.clone(), tolerated_regret: self.tolerated_regret(), bound };
        asked.lane(context).run(move |cancel| asked.solve(cancel, |problem| policy.advise(problem, last))).await
    }

    /// What the answer depends on, as far as the question can be read now, and a text that differs when that does.
    async fn inputs(&self, context: &Context) -> Result<(WatchInputs, String)> {
        let WhatIf { sources, question } = self.what_if()?;
        let names = [(Process::COLLECTION, sources.process.name()), (Model::COLLECTION, sources.model.name())];
        let documents =
            names.into_iter().filter_map(|(collection, name)| Some(format!("{collection}/{}", name?))).collect();
        let process = match sources.process.load::<Process>(context).await {
            Err(error) if is_passing(&error) => return Err(error),
            process => process.ok(),
        };
        let bound: Vec<_> =
            process.iter().flat_map(|process| bound_parameters(process, &question)).map(|(_, source)| source).collect();
        let candidates = question.candidates.iter().map(|rule| parse_rule(rule, "candidates"));
        let readable = bound.iter().map(|source| rule_of(source)).chain(candidates).filter(Result::is_ok);
        let rule = Rule::any(readable)?;
        let with_references = bound.iter().any(|source| steps_of(source).len() > 1);
        Ok((WatchInputs { documents, rule, with_references }, json!(bound).to_string()))
    }
}

/// Whether an error is the server's and not the question's, so that trying again may help.
fn is_passing(error: &Error) -> bool {
    matches!(error.code, Code::Busy | Code::StoreUnavailable)
}

fn outcome(state: &State, changes: &[WatchChange], inputs: Option<WatchInputs>) -> WatchOutcome {
    WatchOutcome {
        state: json!(state).to_string(),
        changes: changes.iter().map(|change| json!(change)).collect(),
        inputs,
    }
}

/// Creates or replaces a watch, whose question must have an answer now.
pub async fn put(
    context: &Context,
    name: &str,
    request: WatchRequest,
    condition: &Condition,
) -> Result<(Written, WatchView)> {
    if !(request.tolerated_regret() >= 0.0 && request.tolerated_regret().is_finite()) {
        return Err(Error::invalid("use a share that is not negative, such as 0.1 for 10%").at("tolerated_regret"));
    }
    if request.what_if()?.question.plan.is_some() {
        return Err(Error::invalid("a watch looks for the best plan; give this one as `deployed`").at("question.plan"));
    }
    let (advice, changes) = request.advise(context, None).await?;
    let (inputs, fingerprint) = request.inputs(context).await?;
    let outcome = outcome(&State { advice, error: None, inputs: fingerprint }, &changes, Some(inputs));
    let written = context.store.put_watch(name, &json!(request).to_string(), condition, outcome).await?;
    Ok((written, WatchView::of(context.store.feed(FeedKind::Watch, name).await?)?))
}

/// Evaluates the watches that are due, for as long as the server runs. Every server does; the store lets one win.
pub fn spawn(context: Context) {
    tokio::spawn(async move {
        let mut writes = context.store.writes();
        loop {
            let pause = match settle_due(&context).await {
                Ok(0) => Duration::from_secs(60),
                Ok(_) => continue,
                Err(error) => {
                    tracing::warn!(%error, "cannot evaluate the watches");
                    Duration::from_secs(1)
                }
            };
            tokio::select! {
                _ = writes.changed() => {}
                () = tokio::time::sleep(pause) => {}
                () = context.stopped() => return,
            }
        }
    });
}

async fn settle_due(context: &Context) -> Result<usize> {
    let (mut outcomes, mut failure) = (Vec::new(), None);
    for watch in context.store.due_watches(BATCH).await? {
        match evaluate(context, &watch).await {
            Ok(outcome) => outcomes.push((watch, outcome)),
            Err(error) if error.code == Code::StoreUnavailable => return Err(error),
            // It stays due, and does not hold up the others.
            Err(error) => failure = Some(error),
        }
    }
    let count = outcomes.len();
    if count > 0 {
        context.store.settle_watches(outcomes).await?;
    }
    failure.filter(|_| count == 0).map_or(Ok(count), Err)
}

async fn evaluate(context: &Context, watch: &Feed) -> Result<WatchOutcome> {
    let (request, mut state) = stored(watch)?;
    let (answer, inputs) = match request.inputs(context).await {
        Ok(inputs) => (request.advise(context, Some(state.advice.clone())).await, Some(inputs)),
        Err(error) => (Err(error), None),
    };
    // The store would refuse to follow a rule that is past a limit, and with it every watch of the batch.
    let is_past_a_limit = answer.as_ref().is_err_and(|error| error.code == Code::TooLarge);
    let inputs = inputs.filter(|(_, fingerprint)| *fingerprint != state.inputs && !is_past_a_limit);
    let inputs = inputs.map(|(inputs, fingerprint)| {
        state.inputs = fingerprint;
        inputs
    });
    let mut changes = Vec::new();
    match answer {
        Err(error) if is_passing(&error) => return Err(error),
        Err(error) => {
            if state.error.replace(error.to_string()).is_none() {
                changes.push(WatchChange { error: state.error.clone(), ..WatchChange::new(WatchChangeType::Failed) });
            }
        }
        Ok((advice, moves)) => {
            changes.extend(state.error.take().map(|_| WatchChange::new(WatchChangeType::Recovered)));
            changes.extend(moves);
            state.advice = advice;
        }
    }
    Ok(outcome(&state, &changes, inputs))
}
