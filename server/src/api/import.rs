//! An engine's own statistics to a run log.

use actix_web::{HttpRequest, HttpResponse, post, web};
use breakeven_engine::Cancel;
use breakeven_importers::{Engine, Import, Options, Rules};
use breakeven_tables::Format;
use serde::Deserialize;
use utoipa::IntoParams;

use super::Routes;
use super::extract::{Upload, accepts};
use super::respond::json_from;
use crate::context::Context;
use crate::error::Result;
use crate::operations::import;

pub fn routes(routes: &mut Routes) {
    routes.service(import_statistics);
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ImportQuery {
    /// The engine that wrote the file. Absent, its content decides.
    from: Option<Engine>,
    /// The system's name in the log. Absent, it is the engine's, or a span's service.
    system: Option<String>,
    /// The process's name. Absent, it is made from the plan.
    name: Option<String>,
    /// The text of a rule file, whose rules come before the built-in ones.
    rules: Option<String>,
}

/// Turn an engine's statistics into a run log and a draft process
///
/// The body is a PostgreSQL plan or server log, a DuckDB profile, a Spark event log or OTLP/JSON traces, plain or
/// compressed with zstd. Nothing is stored. Without `from`, any other file gets the code `unsupported_media_type`.
#[utoipa::path(
    tag = "statistics",
    params(ImportQuery),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((
        status = 200,
        description = "The rows, the notes and the draft; or, with `Accept: text/csv`, the run log alone",
        content((Import = "application/json"), (String = "text/csv")),
    )),
)]
#[post("/api/v1/imports")]
async fn import_statistics(
    context: Context,
    request: HttpRequest,
    query: web::Query<ImportQuery>,
    body: Upload,
) -> Result<HttpResponse> {
    let ImportQuery { from, system, name, rules } = query.into_inner();
    let rules = rules.as_deref().map(Rules::parse).transpose().map_err(|error| error.at("rules"))?.unwrap_or_default();
    let run =
        move |cancel: &Cancel| import::upload(&body.0, &Options { from, system, name, rules, cancel: cancel.clone() });
    if !accepts(&request, Format::Csv.media_type()) {
        return json_from(&context.heavy, run).await;
    }
    let log = context.heavy.run(move |cancel| Ok(import::table(&run(cancel)?.rows).to_bytes(Format::Csv)?)).await?;
    Ok(HttpResponse::Ok().content_type(Format::Csv.media_type()).body(log))
}
