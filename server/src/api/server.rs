//! The HTTP server, and what it does around every request.

use std::net::TcpListener;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use actix_web::body::MessageBody;
use actix_web::dev::{Server, ServiceRequest, ServiceResponse};
use actix_web::http::Method;
use actix_web::http::header::{self, HeaderName, HeaderValue};
use actix_web::middleware::{Compress, Next, from_fn};
use actix_web::{App, HttpServer, web};
use tracing::Instrument;
use utoipa_actix_web::AppExt;

use super::access::Access;
use super::extract::{accepts, header_text};
use super::health::Metrics;
use super::pages;
use crate::context::Context;
use crate::error::{Error, Result};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
/// What proxies log when the client leaves before the response.
const CLIENT_LEFT: u16 = 499;

/// Serves until the context is stopped and the running requests have finished.
pub fn serve(listener: TcpListener, context: Context, access: Access, viewer: Option<PathBuf>) -> Result<Server> {
    let (access, metrics) = (web::Data::new(access), web::Data::new(Metrics::new()));
    let (stopping, patience) = (context.clone(), context.limits.job_seconds.get());
    let app = move || {
        let viewer = viewer.clone();
        App::new()
            .app_data(context.clone())
            .app_data(access.clone())
            .app_data(metrics.clone())
            .app_data(web::QueryConfig::default().error_handler(|cause, _| Error::invalid(cause.to_string()).into()))
            .app_data(web::PathConfig::default().error_handler(|cause, _| Error::invalid(cause.to_string()).into()))
            .into_utoipa_app()
            .configure(super::routes)
            .into_app()
            .configure(pages::routes)
            .default_service(web::to(move |request| pages::fallback(request, viewer.clone())))
            .wrap(Compress::default())
            .wrap(from_fn(around))
    };
    let server = HttpServer::new(app)
        // Only then is a request dropped, and its job cancelled, when its client closes the connection.
        .h1_allow_half_closed(false)
        .tcp_nodelay(true)
        .client_request_timeout(Duration::from_secs(30))
        .shutdown_signal(async move { stopping.stopped().await })
        .shutdown_timeout(patience.into());
    Ok(server.listen(listener).map_err(Error::internal)?.run())
}

async fn around(
    access: web::Data<Access>,
    metrics: web::Data<Metrics>,
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse> {
    let id = request_id(&request);
    let span = tracing::error_span!("request", id, method = request.method().as_str(), path = request.path());
    let (method, route) = (request.method().clone(), request.match_pattern());
    let mut record = Record { metrics, span, method, route, started: Instant::now(), status: CLIENT_LEFT, error: None };
    // The connection knows the true method, and leaves the body out.
    if request.method() == Method::HEAD {
        request.head_mut().method = Method::GET;
    }
    // Compression only costs time on loopback, and would hold back a stream's events.
    if access.on_loopback || accepts(request.request(), "text/event-stream") {
        request.headers_mut().remove(header::ACCEPT_ENCODING);
    }
    let mut response = match access.admit(&request) {
        Ok(()) => next.call(request).instrument(record.span.clone()).await?.map_into_boxed_body(),
        Err(refusal) => request.error_response(refusal),
    };
    record.status = response.status().as_u16();
    record.error = response.response().error().and_then(|error| error.as_error::<Error>()).cloned();
    response.headers_mut().insert(REQUEST_ID, HeaderValue::from_str(&id)?);
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    Ok(response)
}

/// The caller's id, if it is fit for a log, or else a new one.
fn request_id(request: &ServiceRequest) -> String {
    let is_plain = |id: &&str| id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte));
    let given = header_text(request.request(), REQUEST_ID).filter(|id| (1..=128).contains(&id.len())).filter(is_plain);
    given.map_or_else(|| format!("{:016x}", fastrand::u64(..)), str::to_owned)
}

/// Logs and counts a request when it ends, however that is.
struct Record {
    metrics: web::Data<Metrics>,
    span: tracing::Span,
    method: Method,
    route: Option<String>,
    started: Instant,
    status: u16,
    error: Option<Error>,
}

impl Drop for Record {
    fn drop(&mut self) {
        let (status, elapsed) = (self.status, self.started.elapsed());
        let duration_ms = elapsed.as_micros() as f64 / 1e3;
        let is_probe = matches!(self.route.as_deref(), Some("/health" | "/ready" | "/metrics"));
        let _entered = self.span.enter();
        match &self.error {
            Some(error) if status >= 500 => tracing::error!(status, duration_ms, error = error.to_string(), "failed"),
            // The message may quote the request, which does not belong in a log.
            Some(error) => tracing::info!(status, duration_ms, code = error.code.name(), "refused"),
            None if status == CLIENT_LEFT => tracing::info!(status, duration_ms, "the client left"),
            None if is_probe => tracing::debug!(status, duration_ms, "answered"),
            None => tracing::info!(status, duration_ms, "answered"),
        }
        self.metrics.count(&self.method, self.route.take(), status, elapsed);
    }
}
