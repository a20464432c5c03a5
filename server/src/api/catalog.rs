//! The routes of the metadata catalog.

use actix_web::web::{Json, Path, Query};
use actix_web::{HttpRequest, HttpResponse, delete, get, http::header, post, put};
use breakeven_store::{CATALOG, Class, DocumentEntry, ResourceDetails, SearchResults, Write};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Routes;
use super::extract::{Body, Text, header_text};
use super::respond::{self, Saved};
use crate::context::Context;
use crate::error::Result;
use crate::operations::catalog::parse_rule;
use crate::operations::documents::text_of;

pub fn routes(routes: &mut Routes) {
    routes.service(list_catalog_documents).service(get_catalog_document).service(put_catalog_document);
    routes.service(delete_catalog_document).service(search_catalog).service(get_resource).service(list_classes);
}

#[derive(Serialize, ToSchema)]
struct CatalogDocuments {
    documents: Vec<DocumentEntry>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"rule": "search System s register s where s.transactional = true"})))]
struct SearchRequest {
    /// `search CLASS VARIABLE, … register VARIABLE [where CONDITION]`.
    rule: String,
    /// The most resources to return. Absent: all.
    #[schema(format = Int64, maximum = 4_294_967_295_u32)]
    limit: Option<u32>,
    /// How many resources to skip.
    #[schema(format = Int64, maximum = 4_294_967_295_u32)]
    offset: Option<u32>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
struct ResourceQuery {
    /// The resource's id.
    #[param(example = "models/measured#postgres")]
    id: String,
}

#[derive(Serialize, ToSchema)]
struct Classes {
    classes: Vec<Class>,
}

/// List the catalog's documents
#[utoipa::path(tag = "catalog", responses((status = 200, description = "The documents, by name", body = CatalogDocuments)))]
#[get("/api/v1/catalog/documents")]
async fn list_catalog_documents(context: Context) -> Result<Json<CatalogDocuments>> {
    Ok(Json(CatalogDocuments { documents: context.store.list(CATALOG).await? }))
}

/// Read a catalog document
#[utoipa::path(tag = "catalog", responses(
    (status = 200, description = "The document as it was sent", content(
        (serde_json::Value = "application/json"), (String = "text/turtle"), (String = "application/rdf+xml"))),
    (status = 304, description = "It still has the `ETag` of `If-None-Match`"),
))]
#[get("/api/v1/catalog/documents/{name}")]
async fn get_catalog_document(context: Context, request: HttpRequest, name: Path<String>) -> Result<HttpResponse> {
    let mut response = respond::document(&request, context.store.get(CATALOG, &name).await?);
    // A browser would run the scripts of an XML document that it is sent to.
    response.headers_mut().insert(header::CONTENT_DISPOSITION, header::HeaderValue::from_static("attachment"));
    Ok(response)
}

/// Register or replace a catalog document
///
/// The body is RDF/XML, Turtle or plain JSON; its content decides which. When this returns, every
/// subscription that the document affects has the changes in its feed.
#[utoipa::path(tag = "catalog",
    params(("If-Match" = Option<String>, Header, description = "Only replace the document with this `ETag`")),
    request_body(content(
        (serde_json::Value = "application/json", example = json!({"id": "orders", "class": "DataSet", "rows": 250000})),
        (String = "text/turtle"), (String = "application/rdf+xml"))),
    responses((status = 200, description = "Replaced", body = Saved), (status = 201, description = "Created", body = Saved)),
)]
#[put("/api/v1/catalog/documents/{name}")]
async fn put_catalog_document(
    context: Context,
    request: HttpRequest,
    name: Path<String>,
    body: Text,
) -> Result<HttpResponse> {
    let write =
        Write::put(CATALOG, &name, header_text(&request, header::CONTENT_TYPE).unwrap_or_default(), text_of(&body.0)?);
    let written = context.store.write_one(respond::conditional(&request, write)).await?;
    Ok(respond::saved(&name, written))
}

/// Delete a catalog document
#[utoipa::path(tag = "catalog",
    params(("If-Match" = Option<String>, Header, description = "Only delete the document with this `ETag`")),
    responses((status = 204, description = "Deleted")),
)]
#[delete("/api/v1/catalog/documents/{name}")]
async fn delete_catalog_document(context: Context, request: HttpRequest, name: Path<String>) -> Result<HttpResponse> {
    context.store.write_one(respond::conditional(&request, Write::delete(CATALOG, &name))).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Search the catalog by a rule
#[utoipa::path(tag = "catalog", request_body = SearchRequest,
    responses((status = 200, description = "What the rule selects", body = SearchResults)),
)]
#[post("/api/v1/catalog/search")]
async fn search_catalog(context: Context, Body(search): Body<SearchRequest>) -> Result<HttpResponse> {
    let rule = context.quick.run(move |_| parse_rule(&search.rule, "rule")).await?;
    let (offset, limit) = (search.offset.unwrap_or(0) as usize, search.limit.unwrap_or(u32::MAX) as usize);
    let results = context.store.search(rule, offset, limit).await?;
    respond::json_from(&context.quick, move |_| Ok(results)).await
}

/// Read one resource of the catalog
#[utoipa::path(tag = "catalog", params(ResourceQuery),
    responses((status = 200, description = "The resource, its sources and what references it", body = ResourceDetails)),
)]
#[get("/api/v1/catalog/resource")]
async fn get_resource(context: Context, query: Query<ResourceQuery>) -> Result<Json<ResourceDetails>> {
    Ok(Json(context.store.catalog().await?.details(&query.id).await?))
}

/// List the catalog's classes
#[utoipa::path(tag = "catalog", responses((status = 200, description = "The classes that have resources", body = Classes)))]
#[get("/api/v1/catalog/classes")]
async fn list_classes(context: Context) -> Result<Json<Classes>> {
    Ok(Json(Classes { classes: context.store.catalog().await?.classes().await? }))
}
