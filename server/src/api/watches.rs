//! The routes of watches.

use actix_web::web::{Json, Path, Query};
use actix_web::{HttpRequest, HttpResponse, delete, get, http::header, put};
use breakeven_store::FeedKind::Watch;
use serde::Serialize;
use utoipa::ToSchema;

use super::extract::{Body, condition};
use super::feeds::{self, ChangesQuery, ListQuery};
use super::{Routes, respond};
use crate::context::Context;
use crate::error::Result;
use crate::operations::watches::{self, WatchChange, WatchRequest, WatchView};

pub fn routes(routes: &mut Routes) {
    routes.service(list_watches).service(get_watch).service(put_watch).service(delete_watch).service(get_watch_changes);
}

#[derive(Serialize, ToSchema)]
struct Watches {
    watches: Vec<WatchView>,
}

/// A run of a watch's changes.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the stored JSON in the specification")]
struct WatchChanges {
    changes: Vec<NumberedWatchChange>,
    /// What to pass as `after` next.
    next: i64,
    /// Whether there are more changes already.
    more: bool,
}

#[derive(Serialize, ToSchema)]
struct NumberedWatchChange {
    /// Its number. A feed counts its changes without gaps.
    revision: i64,
    /// Changes with the same number here happened together.
    write: i64,
    /// When it happened.
    #[schema(format = DateTime)]
    time: String,
    #[serde(flatten)]
    change: WatchChange,
}

/// List the watches
#[utoipa::path(tag = "watches", params(ListQuery), responses((status = 200, description = "The watches, by name", body = Watches)))]
#[get("/api/v1/watches")]
async fn list_watches(context: Context, query: Query<ListQuery>) -> Result<Json<Watches>> {
    Ok(Json(Watches { watches: query.run(&context, Watch, WatchView::of).await? }))
}

/// Read a watch and the plan that it recommends
#[utoipa::path(tag = "watches", responses((status = 200, description = "The watch", body = WatchView)))]
#[get("/api/v1/watches/{name}")]
async fn get_watch(context: Context, name: Path<String>) -> Result<HttpResponse> {
    let feed = context.store.feed(Watch, &name).await?;
    Ok(HttpResponse::Ok().insert_header((header::ETAG, feed.etag())).json(WatchView::of(feed)?))
}

/// Create or replace a watch
///
/// Its question is asked again whenever its process, its model or the metadata that it reads changes. When another
/// plan is better by more than the tolerated regret, the feed gets the old plan, the new plan and the saving.
/// `If-Match` and `If-None-Match: *` make the write conditional.
#[utoipa::path(tag = "watches", request_body = WatchRequest,
    params(("If-Match" = Option<String>, Header, description = "Only replace the watch with this `ETag`")),
    responses((status = 200, description = "Replaced", body = WatchView), (status = 201, description = "Created", body = WatchView)),
)]
#[put("/api/v1/watches/{name}")]
async fn put_watch(
    context: Context,
    request: HttpRequest,
    name: Path<String>,
    body: Body<WatchRequest>,
) -> Result<HttpResponse> {
    let (written, watch) = watches::put(&context, &name, body.0, &condition(&request)).await?;
    Ok(respond::written(&written).json(watch))
}

/// Delete a watch and its feed
#[utoipa::path(tag = "watches",
    params(("If-Match" = Option<String>, Header, description = "Only delete the watch with this `ETag`")),
    responses((status = 204, description = "Deleted")),
)]
#[delete("/api/v1/watches/{name}")]
async fn delete_watch(context: Context, request: HttpRequest, name: Path<String>) -> Result<HttpResponse> {
    context.store.delete_feed(Watch, &name, &condition(&request)).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Read a watch's feed
///
/// With `Accept: text/event-stream` the answer does not end: each change is an event whose id is its revision, and
/// `Last-Event-ID` takes the place of `after`. A cursor that the kept history does not reach gets 410.
#[utoipa::path(tag = "watches", params(ChangesQuery), responses(
    (status = 200, description = "The changes, in order", content((WatchChanges = "application/json"), (String = "text/event-stream"))),
))]
#[get("/api/v1/watches/{name}/changes")]
async fn get_watch_changes(
    context: Context,
    request: HttpRequest,
    name: Path<String>,
    query: Query<ChangesQuery>,
) -> Result<HttpResponse> {
    feeds::changes(context, &request, Watch, name.into_inner(), &query).await
}
