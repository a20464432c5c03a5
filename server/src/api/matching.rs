//! Batches of events in, matches out.

use actix_web::{HttpRequest, HttpResponse, post, web};
use breakeven_engine::{Cancel, document};
use breakeven_filter::{Algorithm, Attribute, Filter, Options, Profile, ProfileSet};
use breakeven_tables::Format;
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::Routes;
use super::extract::{Upload, accepts};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::operations::documents::{JSON, text_of};
use crate::operations::matching::{Layout, Output, match_file, match_objects, sets};

/// A batch up to this size does not wait behind sweeps.
const SMALL_BATCH_BYTES: usize = 64 * 1024;

pub fn routes(routes: &mut Routes) {
    routes.service(match_stored).service(match_once);
}

/// A profile set and events.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MatchRequest<'a> {
    /// Attributes that events of every type may have.
    #[serde(default)]
    attributes: IndexMap<String, Attribute>,
    /// Event types, each with its attributes.
    #[serde(default)]
    types: IndexMap<String, IndexMap<String, Attribute>>,
    /// The profiles by name.
    #[serde(deserialize_with = "ProfileSet::deserialize_profiles")]
    profiles: IndexMap<String, Profile>,
    /// Objects whose members are the attributes.
    #[serde(borrow)]
    #[schema(value_type = Vec<Object>)]
    events: Vec<&'a RawValue>,
    #[serde(default)]
    algorithm: Algorithm,
}

/// A batch of events.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the body in the specification")]
struct EventsToMatch {
    /// Objects whose members are the attributes.
    #[schema(value_type = Vec<Object>)]
    events: (),
}

/// What each event of a batch matches.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes what `Output` writes")]
struct BatchMatches {
    /// One entry for each event, in their order.
    matches: Vec<EventMatches>,
    /// What may be wrong with the events, such as a column that a table lacks. Absent if there is nothing.
    #[schema(required = false)]
    notes: Vec<String>,
}

/// What one event matches.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes what `Output` writes")]
struct EventMatches {
    /// The event's place in the batch, from 0.
    event: u64,
    /// The profiles' names, in the order of the set.
    profiles: Vec<String>,
}

/// Match events against a stored profile set
///
/// The body is `{"events": […]}`, an array of events, JSON Lines, CSV or Parquet; its content tells which. The whole
/// batch sees one state of the set. With `Accept: application/x-ndjson` the answer is one line for each event.
#[utoipa::path(
    tag = "matching",
    request_body(content((EventsToMatch = "application/json"), (String = "application/octet-stream"))),
    responses((status = 200, description = "The matches", content((BatchMatches = "application/json"), (String = "application/x-ndjson")))),
)]
#[post("/api/v1/profile-sets/{name}/matches")]
async fn match_stored(
    context: Context,
    request: HttpRequest,
    name: web::Path<String>,
    body: Upload,
) -> Result<HttpResponse> {
    let (live, size) = (sets::filter(&context, &name).await?, body.0.len());
    answer(&context, &request, size <= SMALL_BATCH_BYTES, move |output, _| {
        match_file(&live.filter.read(), &mut &*body.0, output)
    })
    .await
}

/// Match events against profiles that are not stored
///
/// With `Accept: application/x-ndjson` the answer is one line for each event.
#[utoipa::path(
    tag = "matching",
    request_body = MatchRequest,
    responses((status = 200, description = "The matches", content((BatchMatches = "application/json"), (String = "application/x-ndjson")))),
)]
#[post("/api/v1/matches")]
async fn match_once(context: Context, request: HttpRequest, body: Upload) -> Result<HttpResponse> {
    answer(&context, &request, false, move |output, cancel| {
        let mut text = text_of(&body.0)?;
        // Events are matched from their JSON text, which keeps every digit.
        if !text.trim_start().starts_with('{') {
            text = document::parse::<serde_json::Value>(&text)?.to_string();
        }
        let MatchRequest { attributes, types, profiles, events, algorithm } = document::parse_json(text.as_bytes())?;
        let set = ProfileSet { version: None, attributes, types, profiles };
        let filter = Filter::new_until(&set, Options { algorithm, ..Options::default() }, cancel)?;
        match_objects(&filter, &events, &text, output)
    })
    .await
}

/// Runs `work` as a job, and answers with what it writes.
async fn answer(
    context: &Context,
    request: &HttpRequest,
    is_small: bool,
    work: impl FnOnce(&mut Output, &Cancel) -> Result<()> + Send + 'static,
) -> Result<HttpResponse> {
    let lines = Format::JsonLines.media_type();
    let (layout, media_type) = if accepts(request, lines) { (Layout::Lines, lines) } else { (Layout::Document, JSON) };
    let megabytes = context.limits.max_upload_mb;
    let job = move |cancel: &Cancel| {
        let mut body = Vec::new();
        let mut collect = |bytes: &[u8]| {
            body.extend_from_slice(bytes);
            let too_large =
                || Error::too_large(format!("the matches exceed {megabytes} MB; send fewer events at a time"));
            if body.len() <= usize::from(megabytes) << 20 { Ok(()) } else { Err(too_large()) }
        };
        let mut output = Output::new(layout, cancel, &mut collect);
        work(&mut output, cancel)?;
        output.finish()?;
        Ok(body)
    };
    let lane = if is_small { &context.quick } else { &context.heavy };
    Ok(HttpResponse::Ok().content_type(media_type).body(lane.run(job).await?))
}
