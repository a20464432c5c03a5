//! Calls another Breakeven server. Every call blocks.

use std::sync::Arc;
use std::time::Duration;

use breakeven_store::redact;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::tls::TlsConfig;
use url::Url;

use crate::error::{Code, Error, Result};

/// How long a request for changes lets the other server wait.
pub const LONG_POLL_SECONDS: u64 = 20;

#[derive(Clone)]
pub struct Remote {
    base: Url,
    token: Option<String>,
    agent: ureq::Agent,
}

/// A run of a feed's changes.
#[derive(Deserialize)]
pub struct RemotePage<T> {
    pub changes: Vec<T>,
    pub next: i64,
    pub more: bool,
    #[serde(default)]
    pub snapshot: bool,
}

impl Remote {
    pub fn new(url: &str, token: Option<String>) -> Result<Self> {
        let base = Url::parse(url.trim_end_matches('/').trim_end_matches("/api/v1")).ok();
        let base = base.filter(|base| matches!(base.scheme(), "http" | "https"));
        let base = base.ok_or_else(|| Error::invalid("a server's URL starts with http:// or https://"))?;
        #[allow(deprecated, reason = "it is the provider that the database driver brings")]
        let tls =
            TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let mut config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(Duration::from_secs(5)))
            .timeout_recv_response(Some(Duration::from_secs(2 * LONG_POLL_SECONDS)))
            .timeout_global(Some(Duration::from_secs(600)));
        if matches!(base.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            config = config.proxy(None);
        }
        Ok(Self { base, token, agent: config.build().into() })
    }

    /// Its URL, without credentials.
    pub fn name(&self) -> String {
        redact(self.base.as_str())
    }

    /// The changes of the feed at `/api/v1/COLLECTION/NAME`.
    pub fn changes<T: DeserializeOwned>(
        &self,
        collection: &str,
        name: &str,
        after: i64,
        wait: u64,
    ) -> Result<RemotePage<T>> {
        let mut url = self.url(&[collection, name, "changes"]);
        url.set_query(Some(&format!("after={after}&wait={wait}")));
        self.read(self.authorized(self.agent.get(url.as_str())).call())
    }

    pub fn get<T: DeserializeOwned>(&self, path: &[&str]) -> Result<T> {
        self.read(self.authorized(self.agent.get(self.url(path).as_str())).call())
    }

    pub fn post(&self, path: &[&str], body: &Value) -> Result<Value> {
        self.read(self.authorized(self.agent.post(self.url(path).as_str())).send_json(body))
    }

    /// With `must_exist`, it only replaces.
    pub fn put(&self, path: &[&str], body: &Value, must_exist: bool) -> Result<Value> {
        let request = self.authorized(self.agent.put(self.url(path).as_str()));
        self.read(if must_exist { request.header("If-Match", "*") } else { request }.send_json(body))
    }

    fn url(&self, path: &[&str]) -> Url {
        let mut url = self.base.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(["api", "v1"]).extend(path);
        }
        url
    }

    fn authorized<B>(&self, request: ureq::RequestBuilder<B>) -> ureq::RequestBuilder<B> {
        match &self.token {
            Some(token) => request.header("Authorization", format!("Bearer {}", token.trim())),
            None => request,
        }
    }

    /// Whatever may pass by itself is [`Code::UpstreamUnavailable`].
    fn read<T: DeserializeOwned>(&self, response: Result<ureq::http::Response<ureq::Body>, ureq::Error>) -> Result<T> {
        let failed = |code, cause: &dyn std::fmt::Display| Error::new(code, format!("{}: {cause}", self.name()));
        let mut response = response.map_err(|cause| failed(Code::UpstreamUnavailable, &cause))?;
        let body = response.body_mut().with_config().limit(1 << 30).read_to_vec();
        let body = body.map_err(|cause| failed(Code::UpstreamUnavailable, &cause))?;
        let code = match response.status().as_u16() {
            200..300 => {
                return serde_json::from_slice(&body)
                    .map_err(|_| failed(Code::Invalid, &"this is not a Breakeven server"));
            }
            404 => Code::NotFound,
            410 => Code::CursorGone,
            412 => Code::PreconditionFailed,
            408 | 429 | 500.. => Code::UpstreamUnavailable,
            _ => Code::Invalid,
        };
        let problem: Value = serde_json::from_slice(&body).unwrap_or_default();
        Err(failed(code, &problem["detail"].as_str().map_or_else(|| response.status().to_string(), str::to_owned)))
    }
}
