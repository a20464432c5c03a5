//! What is served beside the API: the viewer, the specification and its reference page.

use std::path::{Component, Path, PathBuf};

use actix_web::http::header::{self, HeaderValue};
use actix_web::{HttpRequest, HttpResponse, ResponseError, web};
use breakeven_engine::suggestion;
use breakeven_store::Document;
use serde_json::Map;
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::respond;
use super::specification::{SPECIFICATION, json_schema};
use crate::error::{Code, Error, Result};

const CONTENT_POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; style-src 'self' 'unsafe-inline'; \
                              frame-ancestors 'none'; base-uri 'none'";

#[derive(rust_embed::Embed)]
#[folder = "../web/bundle"]
struct Viewer;

pub fn routes(routes: &mut web::ServiceConfig) {
    let reference = Config::new(["../openapi.json"]).validator_url("none").use_base_layout();
    routes
        .service(web::resource("/openapi.json").get(async || web::Json(&*SPECIFICATION)))
        .service(web::resource("/schemas/process.json").get(async || web::Json(json_schema("ProcessFile"))))
        .service(web::resource("/schemas/model.json").get(async || web::Json(json_schema("ModelFile"))))
        .service(web::redirect("/docs", "docs/"))
        .service(SwaggerUi::new("/docs/{file:.*}").config(reference));
}

/// Answers what no route took: with a file of the viewer, or with the reason.
pub async fn fallback(request: HttpRequest, folder: Option<PathBuf>) -> Result<HttpResponse> {
    let name = Some(request.path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html");
    if request.method().is_safe()
        && let Some(file) = viewer_file(name, folder.as_deref())
    {
        let mut response = respond::document(&request, file);
        response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(CONTENT_POLICY));
        return Ok(response);
    }
    let routes = &SPECIFICATION["paths"];
    let Some(methods) = request.match_pattern().and_then(|route| routes[route].as_object()) else {
        let repair = suggestion(request.path(), routes.as_object().into_iter().flat_map(Map::keys).map(String::as_str));
        let repair = if repair.ends_with('?') { &repair } else { "see /docs/" };
        return Err(Error::new(Code::NotFound, format!("there is no such route; {repair}")));
    };
    let allowed = methods.keys().map(|method| method.to_uppercase()).collect::<Vec<_>>().join(", ");
    let mut response = Error::new(Code::MethodNotAllowed, format!("this route takes {allowed}")).error_response();
    response.headers_mut().insert(header::ALLOW, HeaderValue::from_str(&allowed).map_err(Error::internal)?);
    Ok(response)
}

fn viewer_file(name: &str, folder: Option<&Path>) -> Option<Document> {
    if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
        return None;
    }
    let body = match folder {
        Some(folder) => std::fs::read(folder.join(name)).ok()?,
        None => Viewer::get(name)?.data.into_owned(),
    };
    let content_type = match mime_guess::from_path(name).first_or_octet_stream() {
        text if text.type_() == "text" => format!("{text}; charset=utf-8"),
        other => other.to_string(),
    };
    Some(Document { content_type, etag: format!("\"{:x}\"", xxhash_rust::xxh3::xxh3_64(&body)), body })
}
