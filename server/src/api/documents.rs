//! Stored processes and models.

use actix_web::web::{Bytes, Json, Path};
use actix_web::{HttpRequest, HttpResponse, delete, get, post, put};
use breakeven_engine::model::ModelFile;
use breakeven_engine::process::ProcessFile;
use breakeven_engine::{Model, Process, document};
use breakeven_store::{Document, DocumentEntry, Write};
use serde::Serialize;
use serde::de::IgnoredAny;
use utoipa::ToSchema;

use super::Routes;
use super::extract::{Text, accepts};
use super::respond::{self, conditional, json_from};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::operations::documents::{JSON, Loaded, Stored, YAML, text_of};
use crate::operations::fit::logs_of;
use crate::operations::samples::{self, Samples};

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

/// A process or model that was stored.
#[derive(Serialize, ToSchema)]
struct Saved {
    name: String,
    /// As the `ETag` header, for `If-Match`.
    etag: String,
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
    let (_, write) = validated::<Process>(&context, &name, body.0).await?;
    save(&context, name.into_inner(), vec![conditional(&request, write)]).await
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
    let (model, write) = validated::<Model>(&context, &name, body.0).await?;
    let mut writes = vec![conditional(&request, write)];
    match Loaded::<Model>::stored(&context, &name).await {
        Ok(old) if old.file().fit.is_some() && old.file().fit == model.file().fit => {}
        Err(error) if !error.is_about_the_request() => return Err(error),
        _ => writes.push(Write::clear(&logs_of(&name))),
    }
    save(&context, name.into_inner(), writes).await
}

/// Delete a model and its run logs
#[utoipa::path(tag = "documents", params(("If-Match" = Option<String>, Header, description = "The `ETag` that it must still have")),
    responses((status = 204, description = "Deleted")))]
#[delete("/api/v1/models/{name}")]
async fn delete_model(context: Context, request: HttpRequest, name: Path<String>) -> Result<HttpResponse> {
    let delete = conditional(&request, Write::delete(Model::COLLECTION, &name));
    context.store.write(vec![delete, Write::clear(&logs_of(&name))]).await?;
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
    let stored = context.store.get(T::COLLECTION, name).await?;
    let wanted = if accepts(request, YAML) && !accepts(request, JSON) { YAML } else { JSON };
    if stored.content_type == wanted {
        return Ok(respond::document(request, stored));
    }
    let lane = context.lane_for(stored.body.len());
    let convert = move |_: &_| {
        let file: T::File = document::parse(&text_of(&stored.body)?)?;
        let body = match wanted {
            YAML => document::to_yaml(&file)?.into_bytes(),
            _ => serde_json::to_vec(&file).map_err(Error::internal)?,
        };
        Ok(Document { content_type: wanted.to_owned(), body, ..stored })
    };
    Ok(respond::document(request, lane.run(convert).await?))
}

async fn validated<T: Stored>(context: &Context, name: &str, body: Bytes) -> Result<(Loaded<T>, Write)> {
    let (name, lane) = (name.to_owned(), context.lane_for(body.len()));
    let validate = move |_: &_| {
        let loaded = Loaded::parse(&body, None)?;
        let text = text_of(&body)?;
        let content_type = if serde_json::from_str::<IgnoredAny>(&text).is_ok() { JSON } else { YAML };
        Ok((loaded, Write::put(T::COLLECTION, &name, content_type, text)))
    };
    lane.run(validate).await
}

async fn save(context: &Context, name: String, writes: Vec<Write>) -> Result<HttpResponse> {
    let written = context.store.write(writes).await?.swap_remove(0);
    Ok(respond::written(&written).json(Saved { name, etag: written.etag }))
}
