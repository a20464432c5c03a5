//! Questions at one point.

use actix_web::{HttpResponse, post};
use breakeven_engine::Answer;
use breakeven_engine::analysis::{Balance, Check, Robust};

use super::Routes;
use super::extract::FlatBody;
use super::respond::json_from;
use crate::context::Context;
use crate::error::Result;
use crate::operations::analysis::{self, BalanceRequest, ParetoFront, RobustQuestion};
use crate::operations::check::{self, CheckRequest, Ranking, RankingRequest};
use crate::operations::question::WhatIf;

pub fn routes(routes: &mut Routes) {
    routes.service(ask).service(check_plan).service(rank_checks).service(pareto).service(robust).service(balance);
    routes.service(resolve);
}

/// The best plan at one point
///
/// With the next best choices, the best plan on each system, where the time goes, and the break-evens.
/// `best_only` leaves those out.
#[utoipa::path(tag = "questions", request_body = WhatIf, responses((status = 200, description = "The answer", body = Answer)))]
#[post("/api/v1/what-if")]
async fn ask(context: Context, FlatBody(request): FlatBody<WhatIf>) -> Result<HttpResponse> {
    let asked = request.resolve(&context).await?;
    json_from(asked.lane(&context), move |cancel| asked.solve(cancel, |problem| problem.answer())).await
}

/// Whether a deployed plan should stay
#[utoipa::path(tag = "questions", request_body = CheckRequest, responses((status = 200, description = "The verdict", body = Check)))]
#[post("/api/v1/checks")]
async fn check_plan(context: Context, FlatBody(request): FlatBody<CheckRequest>) -> Result<HttpResponse> {
    let asked = request.what_if.resolve(&context).await?;
    json_from(asked.lane(&context), move |cancel| request.deployment.check(&asked, cancel)).await
}

/// Several checks, ranked by what moving would save
#[utoipa::path(tag = "questions", request_body = RankingRequest, responses((status = 200, description = "The ranking", body = Ranking)))]
#[post("/api/v1/rankings")]
async fn rank_checks(context: Context, FlatBody(request): FlatBody<RankingRequest>) -> Result<HttpResponse> {
    let candidates = request.resolve(&context).await?;
    json_from(&context.heavy, move |cancel| check::rank(candidates, cancel)).await
}

/// The plans that trade time for money
///
/// The model must have prices.
#[utoipa::path(tag = "questions", request_body(content = WhatIf, example = json!({
        "process": {"operators": [{"id": "read", "kind": "receive", "rows": 1000}]},
        "model": {"systems": {
            "small": {"price_per_hour": 1, "operators": {"receive": {"out": 0.5}}},
            "large": {"price_per_hour": 8, "operators": {"receive": {"out": 0.1}}}}}})),
    responses((status = 200, description = "The front", body = ParetoFront)))]
#[post("/api/v1/pareto")]
async fn pareto(context: Context, FlatBody(request): FlatBody<WhatIf>) -> Result<HttpResponse> {
    let asked = request.resolve(&context).await?;
    json_from(&context.heavy, move |cancel| analysis::pareto(&asked, cancel)).await
}

/// The plans that hold up best over ranges of the parameters
#[utoipa::path(tag = "questions", request_body = RobustQuestion, responses((status = 200, description = "The two plans", body = Robust)))]
#[post("/api/v1/robust")]
async fn robust(context: Context, FlatBody(request): FlatBody<RobustQuestion>) -> Result<HttpResponse> {
    let asked = request.what_if.resolve(&context).await?;
    json_from(&context.heavy, move |cancel| asked.solve(cancel, |problem| problem.robust(&request.ranges))).await
}

/// The split of several processes that keeps the busiest system least loaded
#[utoipa::path(tag = "questions", request_body = BalanceRequest, responses((status = 200, description = "The split", body = Balance)))]
#[post("/api/v1/balance")]
async fn balance(context: Context, FlatBody(request): FlatBody<BalanceRequest>) -> Result<HttpResponse> {
    let asked = request.resolve(&context).await?;
    json_from(&context.heavy, move |cancel| request.run(&asked, cancel)).await
}

/// A question that stands alone
///
/// Writes the stored process, the stored model and the catalog's values into the question, so that it gives the
/// same answer anywhere and at any later time.
#[utoipa::path(tag = "questions", request_body = WhatIf, responses((status = 200, description = "The question", body = WhatIf)))]
#[post("/api/v1/resolutions")]
async fn resolve(context: Context, FlatBody(request): FlatBody<WhatIf>) -> Result<HttpResponse> {
    let asked = request.resolve(&context).await?;
    json_from(asked.lane(&context), move |cancel| asked.standalone(cancel)).await
}
