//! The routes of a local node.

use actix_web::web::{Json, Path};
use actix_web::{HttpRequest, HttpResponse, delete, get, put};
use breakeven_store::Write;
use serde::Deserialize;
use utoipa::ToSchema;

use super::Routes;
use super::extract::Body;
use super::respond::{self, Saved};
use crate::context::Context;
use crate::error::Result;
use crate::operations::catalog::parse_rule;
use crate::operations::node::{Node, RULES, UpstreamStatus};

pub fn routes(routes: &mut Routes) {
    routes.service(get_upstream).service(put_upstream_rule).service(delete_upstream_rule);
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"rule": "search DataSet d register d"})))]
struct UpstreamRule {
    /// Selects resources of the backbone's catalog.
    rule: String,
}

/// Read a local node's rules and the state of its connection
#[utoipa::path(tag = "local node", responses((status = 200, description = "The node's state", body = UpstreamStatus)))]
#[get("/api/v1/upstream")]
async fn get_upstream(context: Context) -> Result<Json<UpstreamStatus>> {
    Ok(Json(Node::of(&context)?.status(&context.store).await?))
}

/// Create or replace a local node's rule
///
/// The node keeps a copy of what the rule selects upstream, with all that it references. The rule is stored at once,
/// and takes effect as soon as the backbone can be reached.
#[utoipa::path(tag = "local node", request_body = UpstreamRule,
    params(("If-Match" = Option<String>, Header, description = "Only replace the rule with this `ETag`")),
    responses((status = 200, description = "Replaced", body = Saved), (status = 201, description = "Created", body = Saved)),
)]
#[put("/api/v1/upstream/rules/{name}")]
async fn put_upstream_rule(
    context: Context,
    request: HttpRequest,
    name: Path<String>,
    body: Body<UpstreamRule>,
) -> Result<HttpResponse> {
    Node::of(&context)?;
    parse_rule(&body.0.rule, "rule")?;
    let write = respond::conditional(&request, Write::put(RULES, &name, "text/plain", body.0.rule));
    Ok(respond::saved(&name, context.store.write_one(write).await?))
}

/// Delete a local node's rule
#[utoipa::path(tag = "local node",
    params(("If-Match" = Option<String>, Header, description = "Only delete the rule with this `ETag`")),
    responses((status = 204, description = "Deleted")),
)]
#[delete("/api/v1/upstream/rules/{name}")]
async fn delete_upstream_rule(context: Context, request: HttpRequest, name: Path<String>) -> Result<HttpResponse> {
    Node::of(&context)?;
    context.store.write_one(respond::conditional(&request, Write::delete(RULES, &name))).await?;
    Ok(HttpResponse::NoContent().finish())
}
