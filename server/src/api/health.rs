//! Health, readiness and metrics.

use std::time::Duration;

use actix_web::http::Method;
use actix_web::web::{Data, Json};
use actix_web::{HttpResponse, get};
use prometheus_client::encoding::{EncodeLabelSet, text};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use serde::Serialize;
use utoipa::ToSchema;

use super::Routes;
use crate::context::Context;
use crate::error::{Code, Error, Result};

pub fn routes(routes: &mut Routes) {
    routes.service(health).service(ready).service(metrics);
}

#[derive(Serialize, ToSchema)]
struct Health {
    /// Always `ok`.
    status: &'static str,
    /// The server's release.
    version: &'static str,
}

const HEALTHY: Health = Health { status: "ok", version: env!("CARGO_PKG_VERSION") };

/// Whether the server runs
#[utoipa::path(tag = "operations", security(()), responses((status = 200, description = "It does", body = Health)))]
#[get("/health")]
async fn health() -> Json<Health> {
    Json(HEALTHY)
}

/// Whether the server can reach its store
#[utoipa::path(tag = "operations", security(()), responses((status = 200, description = "It can", body = Health)))]
#[get("/ready")]
async fn ready(context: Context) -> Result<Json<Health>> {
    match tokio::time::timeout(Duration::from_secs(3), context.store.ready()).await {
        Ok(Ok(())) => Ok(Json(HEALTHY)),
        // Anyone may ask this, so the cause goes to the log alone.
        outcome => {
            let cause = outcome.ok().and_then(|outcome| outcome.err()).map(|cause| cause.message);
            tracing::error!(cause, "not ready");
            Err(Error::new(Code::StoreUnavailable, "the store does not answer"))
        }
    }
}

/// Metrics for Prometheus
#[utoipa::path(tag = "operations", responses(
    (status = 200, description = "OpenMetrics text", body = String, content_type = "application/openmetrics-text")))]
#[get("/metrics")]
async fn metrics(context: Context, counted: Data<Metrics>) -> Result<HttpResponse> {
    for (name, lane) in [("quick", &context.quick), ("heavy", &context.heavy)] {
        counted.jobs.get_or_create(&[("lane", name)]).set(lane.jobs() as i64);
    }
    let mut body = String::new();
    text::encode(&mut body, &counted.registry).map_err(Error::internal)?;
    Ok(HttpResponse::Ok().content_type("application/openmetrics-text; version=1.0.0; charset=utf-8").body(body))
}

#[derive(Clone, Debug, Hash, PartialEq, Eq, EncodeLabelSet)]
struct Outcome {
    method: &'static str,
    route: String,
    status: u16,
}

pub struct Metrics {
    registry: Registry,
    requests: Family<Outcome, Counter>,
    durations: Family<[(&'static str, String); 1], Histogram>,
    jobs: Family<[(&'static str, &'static str); 1], Gauge>,
}

impl Metrics {
    pub fn new() -> Self {
        let (requests, jobs) = (Family::default(), Family::default());
        let histogram: fn() -> Histogram = || Histogram::new(exponential_buckets(0.000_25, 2.0, 19));
        let durations = Family::new_with_constructor(histogram);
        let mut registry = Registry::with_prefix("breakeven");
        registry.register("requests", "Requests that have ended", requests.clone());
        registry.register("request_duration_seconds", "The time until a response begins", durations.clone());
        registry.register("jobs", "Jobs that are running or waiting", jobs.clone());
        Self { registry, requests, durations, jobs }
    }

    /// Labels come from fixed sets, so that no client can make the metrics grow.
    pub fn count(&self, method: &Method, route: Option<String>, status: u16, elapsed: Duration) {
        let method = ["GET", "POST", "PUT", "PATCH", "DELETE"]
            .into_iter()
            .find(|known| method.as_str() == *known)
            .unwrap_or("other");
        let route = route.unwrap_or_else(|| "other".to_owned());
        self.durations.get_or_create(&[("route", route.clone())]).observe(elapsed.as_secs_f64());
        self.requests.get_or_create(&Outcome { method, route, status }).inc();
    }
}
