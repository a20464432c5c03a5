//! Load shedding.

use actix_web::{HttpRequest, HttpResponse, post, web};
use breakeven_tables::Format;

use super::Routes;
use super::extract::{Upload, accepts};
use super::respond;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::operations::shed::{self, DecodeRequest, Rebuilding, ShedRequest, ShedResponse};

const BYTES: &str = "application/octet-stream";
/// The answer is held in memory.
const MOST_REBUILT_CELLS: usize = 32_000_000;

pub fn routes(routes: &mut Routes) {
    routes.service(shed_stream).service(decode_wire);
}

/// Shed a stream
///
/// Fits the rows into the capacity, and says what that cost in accuracy. With `Accept: application/octet-stream`
/// the answer is the wire alone.
#[utoipa::path(
    tag = "shedding",
    params(ShedRequest),
    request_body(content = String, content_type = "text/csv", description = "The rows, as CSV, Parquet or JSON Lines."),
    responses(
        (status = 200, description = "The report and the wire.", content((ShedResponse = "application/json"), (String = "application/octet-stream"))),
    ),
)]
#[post("/api/v1/shed")]
async fn shed_stream(
    context: Context,
    http: HttpRequest,
    request: web::Query<ShedRequest>,
    Upload(rows): Upload,
) -> Result<HttpResponse> {
    let encode = move |cancel: &_| shed::encode(&rows, "", &request, cancel);
    if !accepts(&http, BYTES) {
        return respond::json_from(&context.heavy, encode).await;
    }
    Ok(HttpResponse::Ok().content_type(BYTES).body(context.heavy.run(encode).await?.wire))
}

/// Rebuild a stream
///
/// Gives one row per row that was shed, from a wire alone. Given a synopsis, it recovers the source's values within
/// their thresholds. The answer is CSV unless `Accept` names Parquet or JSON Lines.
#[utoipa::path(
    tag = "shedding",
    params(DecodeRequest),
    request_body(content = String, content_type = "application/octet-stream", description = "A wire or a synopsis."),
    responses(
        (status = 200, description = "The rows.", content((String = "text/csv"), (String = "application/x-ndjson"), (String = "application/vnd.apache.parquet"))),
    ),
)]
#[post("/api/v1/shed/decode")]
async fn decode_wire(
    context: Context,
    http: HttpRequest,
    request: web::Query<DecodeRequest>,
    Upload(wire): Upload,
) -> Result<HttpResponse> {
    let named = [Format::JsonLines, Format::Parquet].into_iter().find(|format| accepts(&http, format.media_type()));
    let format = named.unwrap_or(Format::Csv);
    let table = context.heavy.run(move |cancel| {
        let mut table = Vec::new();
        let rebuilding = Rebuilding::new(&wire, &request, MOST_REBUILT_CELLS, cancel)?;
        rebuilding.write(format, &mut table).map_err(Error::internal)??;
        Ok(table)
    });
    Ok(HttpResponse::Ok().content_type(format.media_type()).body(table.await?))
}
