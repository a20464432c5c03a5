//! Questions over a grid, as numbers and as pictures.

use actix_web::{HttpResponse, post};
use breakeven_engine::sweep::{Curves, Grid};
use breakeven_render::Picture;
use serde::Serialize;
use utoipa::ToSchema;

use super::Routes;
use super::extract::FlatBody;
use super::respond::{Binary, json_from};
use crate::context::Context;
use crate::error::Result;
use crate::operations::picture::{PictureRequest, about_other_model};
use crate::operations::sweep::{CompactGrid, GridQuestion, MarginGrid, Sweep, margins};

pub fn routes(routes: &mut Routes) {
    routes.service(sweep).service(cost_curves).service(sweep_margins).service(diagram).service(report);
}

/// A grid, in the format that was asked for.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes the response in the specification")]
enum AnyGrid<'a> {
    Json(Grid),
    Compact(CompactGrid<'a>),
}

/// The best choice at every cell of a grid
#[utoipa::path(tag = "sweeps", request_body = Sweep, responses((status = 200, description = "The grid", content(
    (AnyGrid = "application/json"), (String = "text/csv"), (Binary = "application/vnd.apache.parquet"),
    (String = "application/x-ndjson")))))]
#[post("/api/v1/sweeps")]
async fn sweep(context: Context, FlatBody(request): FlatBody<Sweep>) -> Result<HttpResponse> {
    let (asked, format) = (request.grid.what_if.clone().resolve(&context).await?, request.format());
    let bytes = context.heavy.run(move |cancel| format.write(&request.run(&asked, cancel)?)).await?;
    Ok(HttpResponse::Ok().content_type(format.media_type()).body(bytes))
}

/// Each choice's cost along `x`, with every break-even
#[utoipa::path(tag = "sweeps", request_body = GridQuestion, responses((status = 200, description = "The curves", body = Curves)))]
#[post("/api/v1/curves")]
async fn cost_curves(context: Context, FlatBody(request): FlatBody<GridQuestion>) -> Result<HttpResponse> {
    let asked = request.what_if.resolve(&context).await?;
    json_from(&context.heavy, move |cancel| asked.solve(cancel, |problem| problem.curves(&request.axes))).await
}

/// How close the runner-up is at every cell
///
/// The resolution is 80 unless stated, and 500 at most.
#[utoipa::path(tag = "sweeps", request_body = GridQuestion, responses((status = 200, description = "The margins", body = MarginGrid)))]
#[post("/api/v1/margins")]
async fn sweep_margins(context: Context, FlatBody(request): FlatBody<GridQuestion>) -> Result<HttpResponse> {
    let asked = request.what_if.resolve(&context).await?;
    json_from(&context.heavy, move |cancel| margins(&asked, request.axes, cancel)).await
}

/// Draw a diagram
#[utoipa::path(tag = "sweeps", request_body = PictureRequest, responses((status = 200, description = "The diagram", content(
    (Binary = "image/png"), (String = "image/svg+xml"), (String = "text/html")))))]
#[post("/api/v1/diagrams")]
async fn diagram(context: Context, FlatBody(request): FlatBody<PictureRequest>) -> Result<HttpResponse> {
    let asked = request.grid.what_if.clone().resolve(&context).await?;
    let other = match request.other_question() {
        Some(other) => Some(other.resolve(&context).await.map_err(about_other_model)?),
        None => None,
    };
    context.heavy.run(move |cancel| request.diagram(&asked, other.as_ref(), cancel)).await.map(respond)
}

/// Draw a report
///
/// The recommendation, the diagrams, the break-evens and the inputs, in one file. The same request gives the same
/// bytes.
#[utoipa::path(tag = "sweeps", request_body = PictureRequest, responses((status = 200, description = "The report", content(
    (Binary = "image/png"), (String = "image/svg+xml"), (String = "text/html")))))]
#[post("/api/v1/reports")]
async fn report(context: Context, FlatBody(request): FlatBody<PictureRequest>) -> Result<HttpResponse> {
    let asked = request.grid.what_if.clone().resolve(&context).await?;
    context.heavy.run(move |cancel| request.report(&asked, cancel)).await.map(respond)
}

fn respond(picture: Picture) -> HttpResponse {
    HttpResponse::Ok().content_type(picture.format.media_type()).body(picture.bytes)
}
