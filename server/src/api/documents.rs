//! Stored processes and models.

use actix_web::web::{Json, Path};
use actix_web::{HttpRequest, HttpResponse, delete, get, post, put};
use breakeven_engine::model::ModelFile;
use breakeven_engine::process::ProcessFile;
use breakeven_engine::{Model, Process};
use breakeven_store::{DocumentEntry, Write};
use serde::Serialize;
use utoipa::ToSchema;

use super::Routes;
use super::extract::{Text, accepts, condition};
use super::respond::{self, Saved, conditional, json_from};
use crate::context::Context;
use crate::error::Result;
use crate::operations::documents::{JSON, Loaded, Stored, YAML};
use crate::operations::samples::{self, Samples};
use crate::operations::storing;

pub fn routes(routes: &mut Routes) {
    routes.service(list_processes).service(get_process).service(put_process).service(delete_process);
    routes.service(list_models).service(get_model).service(put_model).service(delete_model);
    routes.service(validate_process).service(validate_model).service(list_samples);
}

#[derive(Serialize, ToSchema)]
struct ProcessList {
    processes: Vec<DocumentEntry>,
}

#[derive(Serialize, ToSchema)]
struct ModelList {
    models: Vec<DocumentEntry>,
}

/// List the processes
#[utoipa::path(tag = "documents", responses((status = 200, description = "By name", body = ProcessList)))]
#[get("/api/v1/processes")]
async fn list_processes(context: Context) -> Result<Json<ProcessList>> {
    Ok(Json(ProcessList { processes: context.store.list(Process::COLLECTION).await? }))
}

/// Read a process
///
/// As JSON or, with `Accept: application/yaml`, as it was written.
#[utoipa::path(tag = "documents", params(("name", example = "enrich-orders")), responses(
    (status = 200, description = "The process", content((ProcessFile = "application/json"), (ProcessFile = "application/yaml"))),
    (status = 304, description = "It still has the `ETag` in `If-None-Match`")))]
#[get("/api/v1/processes/{name}")]
async fn get_process(context: Context, request: HttpRequest, name: Path<String>) -> Result<HttpResponse> {
    read::<Process>(&context, &request, &name).await
}

/// Store a process
///
/// The body is JSON or YAML. `If-Match` and `If-None-Match: *` make the write conditional.
#[utoipa::path(tag = "documents", params(("If-Match" = Option<String>, Header, description = "The `ETag` that it must still have")),
    request_body = ProcessFile, responses(
    (status = 200, description = "Replaced", body = Saved), (status = 201, description = "Created", body = Saved)))]
#[put("/api/v1/processes/{name}")]
async fn put_process(context: Context, request: HttpRequest, name: Path<String>, body: Text) -> Result<HttpResponse> {
    Ok(respond::saved(&name, storing::put_process(&context, &name, body.0, condition(&request)).await?))
}

/// Delete a process
#[utoipa::path(tag = "documents", params(("If-Match" = Option<String>, Header, description = "The `ETag` that it must still have")),
    responses((status = 204, description = "Deleted")))]
#[delete("/api/v1/processes/{name}")]
async fn delete_process(context: Context, request: HttpRequest, name: Path<String>) -> Result<HttpResponse> {
    context.store.write_one(conditional(&request, Write::delete(Process::COLLECTION, &name))).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// List the models
#[utoipa::path(tag = "documents", responses((status = 200, description = "By name", body = ModelList)))]
#[get("/api/v1/models")]
async fn list_models(context: Context) -> Result<Json<ModelList>> {
    Ok(Json(ModelList { models: context.store.list(Model::COLLECTION).await? }))
}

/// Read a model
///
/// As JSON or, with `Accept: application/yaml`, as it was written.
#[utoipa::path(tag = "documents", params(("name", example = "measured")), responses(
    (status = 200, description = "The model", content((ModelFile = "application/json"), (ModelFile = "application/yaml"))),
    (status = 304, description = "It still has the `ETag` in `If-None-Match`")))]
#[get("/api/v1/models/{name}")]
async fn get_model(context: Context, request: HttpRequest, name: Path<String>) -> Result<HttpResponse> {
    read::<Model>(&context, &request, &name).await
}

/// Store a model
///
/// The body is JSON or YAML. `If-Match` and `If-None-Match: *` make the write conditional. A fitted model
/// that is edited and keeps its `fit` section also keeps its run logs; any other model starts without logs.
#[utoipa::path(tag = "documents", params(("If-Match" = Option<String>, Header, description = "The `ETag` that it must still have")),
    request_body = ModelFile, responses(
    (status = 200, description = "Replaced", body = Saved), (status = 201, description = "Created", body = Saved)))]
#[put("/api/v1/models/{name}")]
async fn put_model(context: Context, request: HttpRequest, name: Path<String>, body: Text) -> Result<HttpResponse> {
    Ok(respond::saved(&name, storing::put_model(&context, &name, body.0, condition(&request)).await?))
}

/// Delete a model and its run logs
#[utoipa::path(tag = "documents", params(("If-Match" = Option<String>, Header, description = "The `ETag` that it must still have")),
    responses((status = 204, description = "Deleted")))]
#[delete("/api/v1/models/{name}")]
async fn delete_model(context: Context, request: HttpRequest, name: Path<String>) -> Result<HttpResponse> {
    storing::delete_model(&context, &name, condition(&request)).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Validate a process without storing it
#[utoipa::path(tag = "documents", request_body = ProcessFile, responses((status = 200, description = "It is valid", body = ProcessFile)))]
#[post("/api/v1/validations/process")]
async fn validate_process(context: Context, body: Text) -> Result<HttpResponse> {
    json_from(context.lane_for(body.0.len()), move |_| Ok(Loaded::<Process>::parse(&body.0, None)?.file().clone()))
        .await
}

/// Validate a model without storing it
#[utoipa::path(tag = "documents", request_body = ModelFile, responses((status = 200, description = "It is valid", body = ModelFile)))]
#[post("/api/v1/validations/model")]
async fn validate_model(context: Context, body: Text) -> Result<HttpResponse> {
    json_from(context.lane_for(body.0.len()), move |_| Ok(Loaded::<Model>::parse(&body.0, None)?.file().clone())).await
}

/// List the samples that the store still holds
#[utoipa::path(tag = "documents", responses((status = 200, description = "The samples", body = Samples)))]
#[get("/api/v1/samples")]
async fn list_samples(context: Context) -> Result<Json<Samples>> {
    Ok(Json(samples::stored(&context.store).await?))
}

async fn read<T: Stored>(context: &Context, request: &HttpRequest, name: &str) -> Result<HttpResponse> {
    let wanted = if accepts(request, YAML) && !accepts(request, JSON) { YAML } else { JSON };
    Ok(respond::document(request, storing::read::<T>(context, name, wanted).await?))
}
