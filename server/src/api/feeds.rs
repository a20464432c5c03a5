//! What the routes of subscriptions and watches share: their feeds, by polling or as server-sent events.

use std::fmt::Write;
use std::time::Duration;

use actix_web::http::header::{self, ContentEncoding};
use actix_web::web::Bytes;
use actix_web::{HttpRequest, HttpResponse};
use breakeven_store::{FeedKind, Page};
use futures_util::{FutureExt, StreamExt, stream};
use serde::Deserialize;
use utoipa::IntoParams;

use super::extract::{accepts, header_text};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::operations::documents::JSON;
use crate::operations::feeds;

const EVENT_STREAM: &str = "text/event-stream";
const MAX_CHANGES: u32 = 10_000;
const MAX_WAIT_SECONDS: u32 = 60;
/// A quiet stream sends a comment this often, so that proxies keep it and a dead client is noticed.
const HEARTBEAT: Duration = Duration::from_secs(15);

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
pub struct ChangesQuery {
    /// The last revision that the reader has. Absent or 0: from the start.
    #[param(minimum = 0)]
    after: Option<i64>,
    /// The most changes to return, up to 10,000.
    #[param(minimum = 1)]
    limit: Option<u32>,
    /// How many seconds to wait if there is no change yet, up to 60.
    wait: Option<u32>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
pub struct ListQuery {
    /// List those whose names come after this one.
    after: Option<String>,
    /// The most to list: 1,000 unless stated.
    limit: Option<u16>,
}

impl ListQuery {
    pub async fn run<T>(
        &self,
        context: &Context,
        kind: FeedKind,
        view: fn(breakeven_store::Feed) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (after, limit) = (self.after.as_deref().unwrap_or_default(), self.limit.unwrap_or(1000));
        context.store.feeds(kind, after, limit.into()).await?.into_iter().map(view).collect()
    }
}

pub async fn changes(
    context: Context,
    request: &HttpRequest,
    kind: FeedKind,
    name: String,
    query: &ChangesQuery,
) -> Result<HttpResponse> {
    let limit = query.limit.unwrap_or(MAX_CHANGES).min(MAX_CHANGES);
    if limit == 0 {
        return Err(Error::invalid("ask for at least 1 change").at("limit"));
    }
    if query.after.is_some_and(i64::is_negative) {
        return Err(Error::invalid("a revision is 0 or more").at("after"));
    }
    let mut response = HttpResponse::Ok();
    response.insert_header((header::CACHE_CONTROL, "no-store"));
    if !accepts(request, EVENT_STREAM) {
        let wait = Duration::from_secs(query.wait.unwrap_or(0).min(MAX_WAIT_SECONDS).into());
        let page = feeds::read(&context, kind, &name, query.after.unwrap_or(0), limit, wait).await?;
        return Ok(response.content_type(JSON).body(as_json(&page)));
    }
    let after = match header_text(request, "Last-Event-ID") {
        Some(id) => id.trim().parse().map_err(|_| Error::invalid("expected a revision").at("Last-Event-ID"))?,
        None => query.after.unwrap_or(0),
    };
    let first = feeds::read(&context, kind, &name, after, limit, Duration::ZERO).await?;
    // A page is read only when the client has taken the one before. After an error the stream ends, and the
    // client's next connection is told the cause.
    let rest = stream::unfold((context, name, first.next), move |(context, name, after)| async move {
        let page = feeds::read(&context, kind, &name, after, limit, HEARTBEAT).await.ok()?;
        context.stopped().now_or_never().is_none().then_some(())?;
        let next = page.next;
        Some((page, (context, name, next)))
    });
    // An encoder or a proxy would hold events back.
    response.insert_header(ContentEncoding::Identity).insert_header(("X-Accel-Buffering", "no"));
    Ok(response
        .content_type(EVENT_STREAM)
        .streaming(stream::iter([first]).chain(rest).map(|page| Ok::<_, Error>(as_events(&page)))))
}

fn as_json(page: &Page) -> String {
    let changes: Vec<&str> = page.changes.iter().map(|change| change.json.as_str()).collect();
    let snapshot = if page.snapshot { r#","snapshot":true"# } else { "" };
    format!(r#"{{"changes":[{}],"next":{},"more":{}{snapshot}}}"#, changes.join(","), page.next, page.more)
}

fn as_events(page: &Page) -> Bytes {
    let mut text = if page.changes.is_empty() { ":\n\n" } else { "" }.to_owned();
    for (index, change) in page.changes.iter().enumerate() {
        // A snapshot has one revision, which a client may resume from only when it has all of it.
        if !page.snapshot || index + 1 == page.changes.len() {
            let _ = writeln!(text, "id: {}", change.revision);
        }
        let _ = write!(text, "data: {}\n\n", change.json);
    }
    text.into()
}
