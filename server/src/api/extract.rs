//! What handlers take as arguments. Each refuses with a problem document.

use std::future::{Ready, ready};

use actix_web::dev::{Decompress, Payload};
use actix_web::http::header::{self, AsHeaderName};
use actix_web::web::Bytes;
use actix_web::{FromRequest, HttpRequest};
use breakeven_engine::document;
use futures_util::StreamExt;
use futures_util::future::LocalBoxFuture;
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
/// A value of two bytes takes about a hundred once it is parsed.
const MAX_VALUES: usize = 2_000_000;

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

/// A file sent as the body, up to `--max-upload-mb`.
pub struct Upload(pub Bytes);

/// A body that is not parsed yet, up to `--max-document-mb`.
pub struct Text(pub Bytes);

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
            if text.bytes().filter(|byte| b",\n[".contains(byte)).count() > MAX_VALUES {
                return Err(Error::too_large(format!("a request may hold {MAX_VALUES} values at most")));
            }
            T::from_value(document::parse(text)?).map(Self).map_err(|error| error.located_in(text))
        }))
    }
}

async fn parse<T: Send + 'static>(request: HttpRequest, payload: Payload, parser: fn(&str) -> Result<T>) -> Result<T> {
    let (context, bytes) = read(request, payload, |context| context.limits.max_document_mb).await?;
    // Even a short YAML text can be slow, through its aliases.
    if bytes.len() <= SMALL_DOCUMENT && !bytes.contains(&b'&') {
        return parser(&text_of(&bytes)?);
    }
    context.lane_for(bytes.len()).run(move |_| parser(&text_of(&bytes)?)).await
}

async fn read(request: HttpRequest, payload: Payload, megabytes: fn(&Context) -> u16) -> Result<(Context, Bytes)> {
    let context = Context::extract(&request).await?;
    let megabytes = megabytes(&context);
    let within_limit = |bytes: usize| match bytes <= usize::from(megabytes) << 20 {
        true => Ok(()),
        false => Err(Error::new(Code::BodyTooLarge, format!("this route takes a body of {megabytes} MB at most"))),
    };
    within_limit(header_text(&request, header::CONTENT_LENGTH).and_then(|length| length.parse().ok()).unwrap_or(0))?;
    if header_text(&request, header::CONTENT_ENCODING).is_some_and(|name| !["gzip", "identity"].contains(&name)) {
        return Err(Error::new(Code::UnsupportedMediaType, "send the body as it is, or compressed with gzip"));
    }
    let mut chunks = Decompress::from_headers(payload, request.headers());
    let mut body = Reserved { bytes: Vec::new(), memory: None };
    let stalled = |_| Error::new(Code::Cancelled, "the rest of the body did not arrive");
    while let Some(chunk) = tokio::time::timeout(BODY_PAUSE, chunks.next()).await.map_err(stalled)? {
        let chunk = chunk.map_err(|cause| Error::new(Code::Syntax, format!("cannot read the body: {cause}")))?;
        within_limit(body.bytes.len() + chunk.len())?;
        body.extend(&chunk, &context)?;
    }
    Ok((context, Bytes::from_owner(body)))
}

/// A body, and its share of the memory for bodies, which it gives back when the last reader drops it.
struct Reserved {
    bytes: Vec<u8>,
    memory: Option<OwnedSemaphorePermit>,
}

impl Reserved {
    fn extend(&mut self, chunk: &[u8], context: &Context) -> Result<()> {
        // The first kilobytes are free, so that uploads never keep questions out.
        let kilobytes = |bytes: usize| bytes.saturating_sub(SMALL_DOCUMENT) / 1024;
        let more = kilobytes(self.bytes.len() + chunk.len()) - kilobytes(self.bytes.len());
        if more > 0 {
            let busy = |_| Error::new(Code::Busy, "too many large bodies are being handled; try again");
            let more = context.body_kilobytes.clone().try_acquire_many_owned(more as u32).map_err(busy)?;
            match &mut self.memory {
                Some(memory) => memory.merge(more),
                None => self.memory = Some(more),
            }
        }
        self.bytes.extend_from_slice(chunk);
        Ok(())
    }
}

impl AsRef<[u8]> for Reserved {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
