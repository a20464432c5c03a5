//! Responses that several routes give.

use actix_web::http::{StatusCode, header};
use actix_web::{HttpRequest, HttpResponse, HttpResponseBuilder, ResponseError};
use breakeven_engine::Cancel;
use breakeven_store::{Document, Write, Written};

use super::extract::{condition, header_text};
use crate::error::{Code, Error, Result};
use crate::jobs::Lane;
use crate::operations::documents::JSON;

pub const PROBLEM: &str = "application/problem+json";

impl ResponseError for Error {
    fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(self.code.describe().0).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status_code());
        match self.code {
            Code::Busy | Code::StoreUnavailable => response.insert_header((header::RETRY_AFTER, "1")),
            Code::Unauthorized => response.insert_header((header::WWW_AUTHENTICATE, "Bearer")),
            _ => &mut response,
        };
        response.content_type(PROBLEM).json(self.problem())
    }
}

/// Holds a write to the request's `If-Match` and `If-None-Match`.
pub fn conditional(request: &HttpRequest, write: Write) -> Write {
    write.when(condition(request))
}

/// A document that was stored.
#[derive(serde::Serialize, utoipa::ToSchema)]
pub struct Saved {
    name: String,
    /// As the `ETag` header, for `If-Match`.
    etag: String,
}

pub fn saved(name: &str, outcome: Written) -> HttpResponse {
    written(&outcome).json(Saved { name: name.to_owned(), etag: outcome.etag })
}

/// 201 or 200, with the new `ETag`.
pub fn written(written: &Written) -> HttpResponseBuilder {
    let mut response = if written.created { HttpResponse::Created() } else { HttpResponse::Ok() };
    response.insert_header((header::ETAG, written.etag.as_str()));
    response
}

/// A document with its `ETag`, or 304 if the client has it already.
pub fn document(request: &HttpRequest, document: Document) -> HttpResponse {
    let known = header_text(request, header::IF_NONE_MATCH).is_some_and(|tags| tags.contains(&document.etag));
    let mut response = if known { HttpResponse::NotModified() } else { HttpResponse::Ok() };
    response.insert_header((header::ETAG, document.etag)).insert_header((header::CACHE_CONTROL, "no-cache"));
    response.insert_header((header::VARY, "Accept"));
    if known { response.finish() } else { response.content_type(document.content_type).body(document.body) }
}

/// Runs a job, and also writes its JSON off the threads that serve requests.
pub async fn json_from<T: serde::Serialize>(
    lane: &Lane,
    work: impl FnOnce(&Cancel) -> Result<T> + Send + 'static,
) -> Result<HttpResponse> {
    let body = lane.run(|cancel| serde_json::to_vec(&work(cancel)?).map_err(Error::internal)).await?;
    Ok(HttpResponse::Ok().content_type(JSON).body(body))
}

/// A file.
#[derive(utoipa::ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it only describes a body in the specification")]
pub struct Binary(Vec<u8>);
