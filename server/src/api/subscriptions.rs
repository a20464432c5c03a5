//! The routes of subscriptions, and of the events that they can follow.

use actix_web::web::{Json, Path, Query};
use actix_web::{HttpRequest, HttpResponse, delete, get, http::header, post, put};
use breakeven_store::FeedKind::Subscription;
use serde::Serialize;
use utoipa::ToSchema;

use super::extract::{Body, Records, condition};
use super::feeds::{self, ChangesQuery, ListQuery};
use super::{Routes, respond};
use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::operations::documents::text_of;
use crate::operations::events::{self, Published};
use crate::operations::subscriptions::{self, SubscriptionChange, SubscriptionRequest, SubscriptionView};

pub fn routes(routes: &mut Routes) {
    routes.service(list_subscriptions).service(get_subscription).service(put_subscription);
    routes.service(delete_subscription).service(get_subscription_changes).service(post_events);
}

#[derive(Serialize, ToSchema)]
struct Subscriptions {
    subscriptions: Vec<SubscriptionView>,
}

/// A run of a subscription's changes.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the stored JSON in the specification")]
struct SubscriptionChanges {
    changes: Vec<SubscriptionChange>,
    /// What to pass as `after` next.
    next: i64,
    /// Whether there are more changes already.
    more: bool,
    /// Set if the start of the history is gone, and the changes are the current matches under one revision.
    snapshot: Option<bool>,
}

/// List the subscriptions
#[utoipa::path(tag = "subscriptions", params(ListQuery),
    responses((status = 200, description = "The subscriptions, by name", body = Subscriptions)),
)]
#[get("/api/v1/subscriptions")]
async fn list_subscriptions(context: Context, query: Query<ListQuery>) -> Result<Json<Subscriptions>> {
    Ok(Json(Subscriptions { subscriptions: query.run(&context, Subscription, SubscriptionView::of).await? }))
}

/// Read a subscription
#[utoipa::path(tag = "subscriptions", responses((status = 200, description = "The subscription", body = SubscriptionView)))]
#[get("/api/v1/subscriptions/{name}")]
async fn get_subscription(context: Context, name: Path<String>) -> Result<HttpResponse> {
    let feed = context.store.feed(Subscription, &name).await?;
    Ok(HttpResponse::Ok().insert_header((header::ETAG, feed.etag())).json(SubscriptionView::of(feed)?))
}

/// Create or replace a subscription
///
/// A new feed starts with the current matches. A replaced one goes on with the difference between the two rules.
/// `If-Match` and `If-None-Match: *` make the write conditional.
#[utoipa::path(tag = "subscriptions", request_body = SubscriptionRequest,
    params(("If-Match" = Option<String>, Header, description = "Only replace the subscription with this `ETag`")),
    responses((status = 200, description = "Replaced", body = SubscriptionView), (status = 201, description = "Created", body = SubscriptionView)),
)]
#[put("/api/v1/subscriptions/{name}")]
async fn put_subscription(
    context: Context,
    request: HttpRequest,
    name: Path<String>,
    body: Body<SubscriptionRequest>,
) -> Result<HttpResponse> {
    let written = subscriptions::put(&context, name.clone(), body.0, condition(&request)).await?;
    Ok(respond::written(&written).json(SubscriptionView::of(context.store.feed(Subscription, &name).await?)?))
}

/// Delete a subscription and its feed
#[utoipa::path(tag = "subscriptions",
    params(("If-Match" = Option<String>, Header, description = "Only delete the subscription with this `ETag`")),
    responses((status = 204, description = "Deleted")),
)]
#[delete("/api/v1/subscriptions/{name}")]
async fn delete_subscription(context: Context, request: HttpRequest, name: Path<String>) -> Result<HttpResponse> {
    context.store.delete_feed(Subscription, &name, &condition(&request)).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Read a subscription's feed
///
/// With `Accept: text/event-stream` the answer does not end: each change is an event whose id is its revision, and
/// `Last-Event-ID` takes the place of `after`. A cursor that the kept history does not reach gets 410.
#[utoipa::path(tag = "subscriptions", params(ChangesQuery), responses(
    (status = 200, description = "The changes, in order", content((SubscriptionChanges = "application/json"), (String = "text/event-stream"))),
))]
#[get("/api/v1/subscriptions/{name}/changes")]
async fn get_subscription_changes(
    context: Context,
    request: HttpRequest,
    name: Path<String>,
    query: Query<ChangesQuery>,
) -> Result<HttpResponse> {
    feeds::changes(context, &request, Subscription, name.into_inner(), &query).await
}

/// Publish events
///
/// The body is one event, a list of events or JSON Lines. Each goes into the feed of every subscription that has a
/// profile that it matches. Either all events are delivered or none.
#[utoipa::path(tag = "subscriptions",
    request_body(content(
        (serde_json::Value = "application/json", example = json!([{"type": "reading", "temperature": 21.5}])),
        (String = "application/x-ndjson"))),
    responses((status = 200, description = "The events are in the feeds", body = Published)),
)]
#[post("/api/v1/events")]
async fn post_events(context: Context, body: Records) -> Result<Json<Published>> {
    if body.0.is_empty() {
        return Err(Error::new(Code::Syntax, "the body is empty; send the events in it"));
    }
    Ok(Json(events::publish(&context, text_of(&body.0)?.into()).await?))
}
