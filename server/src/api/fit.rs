//! Run logs: normalizing them, fitting a stored model to them, and what to measure next.

use actix_web::{HttpRequest, HttpResponse, delete, get, post, web};
use breakeven_engine::Model;
use breakeven_statistics::{Mapping, Normalization, Normalized, Suggestions, suggest};
use breakeven_store::Write;
use breakeven_tables::Format;
use serde::Deserialize;
use utoipa::IntoParams;

use super::Routes;
use super::extract::{FlatBody, Upload, accepts};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::operations::documents::Loaded;
use crate::operations::fit::{self, ModelFit, Sent, SuggestQuestion};

pub fn routes(routes: &mut Routes) {
    routes.service(add_runs).service(get_runs).service(delete_runs).service(normalize_log).service(suggest_runs);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct LogQuery {
    /// What errors and the report call the log.
    name: Option<String>,
    /// Other names and units of columns, separated by commas: `duration_ms=Elapsed:s,system=Engine`.
    column: Option<String>,
    /// The stored process of the rows that name none. Whole-run timings need one.
    process: Option<String>,
    /// Report the fit, but store nothing.
    dry_run: Option<bool>,
}

impl LogQuery {
    fn with(self, body: Upload) -> Result<Sent> {
        let mapping =
            Mapping::parse(self.column.iter().flat_map(|list| list.split(',')).filter(|entry| !entry.is_empty()))?;
        let name = self.name.unwrap_or_else(|| "body".to_owned());
        Ok(Sent { bytes: Box::new(body.0), name, mapping, process: self.process })
    }
}

/// Add a run log to a model, and fit it again
///
/// The body is CSV, Parquet or JSON Lines. A model that does not exist is created. Logs accumulate: the model is
/// fitted to all that it has been sent, and its entries stay where they have none. The same log twice counts once.
#[utoipa::path(
    tag = "statistics",
    params(("name" = String, Path, description = "The model's name"), LogQuery),
    request_body(content = String, content_type = "text/csv"),
    responses((status = 200, description = "What normalization did, and how well the model fits", body = ModelFit)),
)]
#[post("/api/v1/models/{name}/runs")]
async fn add_runs(
    context: Context,
    name: web::Path<String>,
    query: web::Query<LogQuery>,
    body: Upload,
) -> Result<web::Json<ModelFit>> {
    let dry_run = query.dry_run.unwrap_or(false);
    fit::add_runs(&context, &name, query.into_inner().with(body)?, dry_run).await.map(web::Json)
}

/// See how well a model fits its run logs
#[utoipa::path(
    tag = "statistics",
    params(("name" = String, Path, description = "The model's name")),
    responses((status = 200, description = "What normalization did, and how well the model fits", body = ModelFit)),
)]
#[get("/api/v1/models/{name}/runs")]
async fn get_runs(context: Context, name: web::Path<String>) -> Result<web::Json<ModelFit>> {
    fit::fit_of(&context, &name).await.map(web::Json)
}

/// Forget a model's run logs
///
/// The model stays as it is. The next log alone decides the entries that it has rows for.
#[utoipa::path(
    tag = "statistics",
    params(("name" = String, Path, description = "The model's name")),
    responses((status = 204, description = "The logs are gone")),
)]
#[delete("/api/v1/models/{name}/runs")]
async fn delete_runs(context: Context, name: web::Path<String>) -> Result<HttpResponse> {
    Loaded::<Model>::stored(&context, &name).await?;
    context.store.write_one(Write::clear(&fit::logs_of(&name))).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Normalize a run log
///
/// Removes overlap, maps an engine's operators to the neutral ones and corrects row counts. Nothing is stored.
#[utoipa::path(
    tag = "statistics",
    params(LogQuery),
    request_body(content = String, content_type = "text/csv"),
    responses((
        status = 200,
        description = "What each step did; or, if `Accept` names a table format, the log with `normalized_ms`",
        content(
            (Normalization = "application/json"),
            (String = "text/csv"),
            (String = "application/x-ndjson"),
            (String = "application/vnd.apache.parquet"),
        ),
    )),
)]
#[post("/api/v1/normalizations")]
async fn normalize_log(
    context: Context,
    request: HttpRequest,
    query: web::Query<LogQuery>,
    body: Upload,
) -> Result<HttpResponse> {
    let format =
        [Format::Csv, Format::JsonLines, Format::Parquet].into_iter().find(|it| accepts(&request, it.media_type()));
    let encode = move |normalized: Normalized| {
        let mut bytes = Vec::new();
        match format {
            Some(format) => normalized.write(format, &mut bytes).map_err(Error::internal)?,
            None => serde_json::to_writer(&mut bytes, normalized.report()).map_err(Error::internal)?,
        }
        Ok(bytes)
    };
    let bytes = query.into_inner().with(body)?.normalize(&context, encode).await?;
    Ok(HttpResponse::Ok().content_type(format.map_or("application/json", Format::media_type)).body(bytes))
}

/// Suggest the next runs to measure
///
/// These are the runs that would settle the most of a diagram for the least run time. Systems that are kept out for
/// want of an entry come first.
#[utoipa::path(
    tag = "statistics",
    request_body = SuggestQuestion,
    responses((status = 200, description = "The runs, the most useful first", body = Suggestions)),
)]
#[post("/api/v1/suggestions")]
async fn suggest_runs(context: Context, body: FlatBody<SuggestQuestion>) -> Result<web::Json<Suggestions>> {
    let SuggestQuestion { what_if, request } = body.0;
    let asked = what_if.resolve(&context).await?;
    context.heavy.run(move |cancel| asked.solve(cancel, |problem| suggest(problem, &request))).await.map(web::Json)
}
