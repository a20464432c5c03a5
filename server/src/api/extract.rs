//! What handlers take as arguments. Each refuses with a problem document.

use std::future::{Ready, ready};

use actix_web::dev::{Decompress, Payload};
use actix_web::error::PayloadError;
use actix_web::http::header::{self, AsHeaderName, ContentEncoding};
use actix_web::web::Bytes;
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use breakeven_engine::document;
use breakeven_store::Condition;
use futures_util::future::LocalBoxFuture;
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use serde::de::DeserializeOwned;
use tokio::sync::OwnedSemaphorePermit;

use crate::context::Context;
use crate::error::{Code, Error, Result};
use crate::operations::documents::text_of;
use crate::operations::flat::Flat;

/// How long a client may pause in the middle of a body.
const BODY_PAUSE: std::time::Duration = std::time::Duration::from_secs(60);
/// A document up to this size is parsed in less time than it takes to hand it to another thread.
const SMALL_DOCUMENT: usize = 8 * 1024;
const MAX_VALUES: usize = 2_000_000;
/// What a value of two bytes takes once it is parsed.
const PARSED_VALUE_BYTES: usize = 150;
/// gzip can grow a thousandfold, and what one piece grows to is in memory before it is counted.
const GZIP_PIECE: usize = 4 * 1024;

impl FromRequest for Context {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(request.app_data::<Self>().cloned().ok_or_else(|| Error::internal("the server has no context")))
    }
}

/// A header's value, if it is text.
pub fn header_text(request: &HttpRequest, name: impl AsHeaderName) -> Option<&str> {
    request.headers().get(name)?.to_str().ok()
}

/// Whether the `Accept` header names this media type itself.
pub fn accepts(request: &HttpRequest, media_type: &str) -> bool {
    let mut accepted = header_text(request, header::ACCEPT).unwrap_or_default().split(',');
    accepted.any(|entry| entry.split(';').next().is_some_and(|name| name.trim().eq_ignore_ascii_case(media_type)))
}

/// The request's `If-Match` and `If-None-Match`.
pub fn condition(request: &HttpRequest) -> Condition {
    // A tag that is not text matches nothing; it must not count as no condition.
    let tags = |name| request.headers().get(name).map(|tags| tags.to_str().unwrap_or_default().to_owned());
    Condition { if_match: tags(header::IF_MATCH), if_none_match: tags(header::IF_NONE_MATCH) }
}

/// A file sent as the body, up to `--max-upload-mb`.
pub struct Upload(pub Bytes);

/// A document that is not parsed yet, up to `--max-document-mb`.
pub struct Text(pub Bytes);

/// As [`Text`], with any number of values, for a reader that takes them one at a time.
pub struct Records(pub Bytes);

/// A JSON or YAML body, whatever its `Content-Type` says.
pub struct Body<T>(pub T);

/// As [`Body`], for a [`Flat`] request.
pub struct FlatBody<T>(pub T);

impl FromRequest for Upload {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let body = read(request.clone(), payload.take(), |context| context.limits.max_upload_mb);
        Box::pin(async { Ok(Self(body.await?.1)) })
    }
}

impl FromRequest for Text {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let body = read_document(request.clone(), payload.take());
        Box::pin(async { Ok(Self(body.await?.1)) })
    }
}

impl FromRequest for Records {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let body = read(request.clone(), payload.take(), |context| context.limits.max_document_mb);
        Box::pin(async { Ok(Self(body.await?.1)) })
    }
}

impl<T: DeserializeOwned + Send + 'static> FromRequest for Body<T> {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        Box::pin(parse(request.clone(), payload.take(), |text| Ok(Self(document::parse(text)?))))
    }
}

impl<T: Flat + Send + 'static> FromRequest for FlatBody<T> {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        Box::pin(parse(request.clone(), payload.take(), |text| {
            T::from_value(document::parse(text)?).map(Self).map_err(|error| error.located_in(text))
        }))
    }
}

async fn parse<T: Send + 'static>(request: HttpRequest, payload: Payload, parser: fn(&str) -> Result<T>) -> Result<T> {
    let (context, bytes) = read_document(request, payload).await?;
    // Even a short YAML text can be slow, through its aliases.
    if bytes.len() <= SMALL_DOCUMENT && !bytes.contains(&b'&') {
        return parser(&text_of(&bytes)?);
    }
    context.lane_for(bytes.len()).run(move |_| parser(&text_of(&bytes)?)).await
}

async fn read_document(request: HttpRequest, payload: Payload) -> Result<(Context, Bytes)> {
    let (context, bytes) = read(request.clone(), payload, |context| context.limits.max_document_mb).await?;
    if bytes.len() > SMALL_DOCUMENT {
        let values = bytes.iter().filter(|byte| matches!(byte, b',' | b'\n' | b'[' | b'{')).count();
        if values > MAX_VALUES {
            return Err(Error::too_large(format!("a request may hold {MAX_VALUES} values at most")));
        }
        // The parsed form outlives the body while its job waits, so it has a share of its own until the request ends.
        let parsed = (bytes.len() + values * PARSED_VALUE_BYTES).min(context.limits.largest_body());
        request.extensions_mut().insert(context.reserve(parsed / 1024)?);
    }
    Ok((context, bytes))
}

async fn read(request: HttpRequest, payload: Payload, megabytes: fn(&Context) -> u16) -> Result<(Context, Bytes)> {
    let context = Context::extract(&request).await?;
    let megabytes = megabytes(&context);
    let limit = usize::from(megabytes) << 20;
    let within_limit = |bytes: usize| match bytes <= limit {
        true => Ok(()),
        false => Err(Error::new(Code::BodyTooLarge, format!("this route takes a body of {megabytes} MB at most"))),
    };
    let length = header_text(&request, header::CONTENT_LENGTH).and_then(|length| length.parse().ok());
    within_limit(length.unwrap_or(0))?;
    let expected = length.filter(|_| !request.headers().contains_key(header::CONTENT_ENCODING)).unwrap_or(limit);
    let mut chunks = decoded(&request, payload)?;
    let mut body = Reserved { bytes: Vec::new(), expected, memory: None };
    let stalled = |_| Error::new(Code::Cancelled, "the rest of the body did not arrive");
    while let Some(chunk) = tokio::time::timeout(BODY_PAUSE, chunks.next()).await.map_err(stalled)? {
        let chunk =
            chunk.map_err(|_| Error::new(Code::Syntax, "the body is cut off, or is not one whole gzip stream"))?;
        within_limit(body.bytes.len() + chunk.len())?;
        body.extend(&chunk, &context)?;
    }
    Ok((context, Bytes::from_owner(body)))
}

fn decoded(request: &HttpRequest, payload: Payload) -> Result<impl Stream<Item = Result<Bytes, PayloadError>> + use<>> {
    let (encoding, most) = match header_text(request, header::CONTENT_ENCODING).map(str::to_ascii_lowercase).as_deref()
    {
        None | Some("identity") => (ContentEncoding::Identity, usize::MAX),
        Some("gzip") => (ContentEncoding::Gzip, GZIP_PIECE),
        _ => return Err(Error::new(Code::UnsupportedMediaType, "send the body as it is, or compressed with gzip")),
    };
    let cut = move |mut chunk: Bytes| {
        let next = move || (!chunk.is_empty()).then(|| Ok::<_, PayloadError>(chunk.split_to(chunk.len().min(most))));
        stream::iter(std::iter::from_fn(next))
    };
    Ok(Decompress::new(payload.map_ok(cut).try_flatten(), encoding))
}

/// A body, and its share of the memory for bodies, which it gives back when the last reader drops it.
struct Reserved {
    bytes: Vec<u8>,
    /// The size that it cannot exceed.
    expected: usize,
    memory: Option<OwnedSemaphorePermit>,
}

impl Reserved {
    fn extend(&mut self, chunk: &[u8], context: &Context) -> Result<()> {
        // Room is what counts. It grows in few steps, and only with what has arrived.
        let (needed, had) = (self.bytes.len() + chunk.len(), self.bytes.capacity());
        let room = if needed <= had { had } else { (4 * had).min(self.expected).max(needed) };
        // The first kilobytes are free, so that uploads never keep questions out.
        let kilobytes = |bytes: usize| bytes.saturating_sub(SMALL_DOCUMENT) / 1024;
        let more = kilobytes(room) - kilobytes(had);
        if more > 0 {
            let more = context.reserve(more)?;
            match &mut self.memory {
                Some(memory) => memory.merge(more),
                None => self.memory = Some(more),
            }
        }
        self.bytes.reserve_exact(room - self.bytes.len());
        self.bytes.extend_from_slice(chunk);
        Ok(())
    }
}

impl AsRef<[u8]> for Reserved {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
