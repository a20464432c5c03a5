//! Who may ask: host names, origins and tokens.

use std::net::{IpAddr, SocketAddr};

use actix_web::dev::ServiceRequest;
use actix_web::http::{Method, header};
use subtle::ConstantTimeEq;
use url::{Host, Url};

use super::extract::header_text;
use crate::error::{Code, Error, Result};

/// The `POST` routes that change nothing. A route that is not listed needs a read-write token.
const READING_POSTS: &[&str] = &[
    "/api/v1/what-if",
    "/api/v1/checks",
    "/api/v1/rankings",
    "/api/v1/pareto",
    "/api/v1/robust",
    "/api/v1/balance",
    "/api/v1/resolutions",
    "/api/v1/sweeps",
    "/api/v1/curves",
    "/api/v1/margins",
    "/api/v1/diagrams",
    "/api/v1/reports",
    "/api/v1/validations/process",
    "/api/v1/validations/model",
    "/api/v1/imports",
    "/api/v1/normalizations",
    "/api/v1/suggestions",
    "/api/v1/catalog/search",
    "/api/v1/matches",
    "/api/v1/profile-sets/{name}/matches",
    "/api/v1/shed",
    "/api/v1/shed/decode",
];

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Access")]
pub struct Access {
    /// A bearer token that may read and write; several are separated by commas
    #[arg(long, env = "BREAKEVEN_TOKEN", hide_env_values = true, value_delimiter = ',')]
    token: Vec<String>,
    /// A bearer token that may only read and ask
    #[arg(long, env = "BREAKEVEN_READ_TOKEN", value_name = "TOKEN", hide_env_values = true, value_delimiter = ',')]
    read_token: Vec<String>,
    /// A host name by which clients reach the server, such as a proxy's
    #[arg(long, env = "BREAKEVEN_ALLOW_HOST", value_name = "NAME", value_delimiter = ',')]
    allow_host: Vec<String>,
    #[arg(skip)]
    pub(super) on_loopback: bool,
}

impl Access {
    /// Refuses settings that would leave the server open to a network.
    pub fn listening_on(mut self, addresses: &[SocketAddr]) -> Result<Self> {
        self.on_loopback = addresses.iter().all(|address| address.ip().to_canonical().is_loopback());
        for token in self.token.iter_mut().chain(&mut self.read_token) {
            *token = token.trim().to_owned();
            // An empty token is usually a secret that failed to load.
            if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
                return Err(Error::invalid("a token must not be empty, and has only ASCII letters, digits and marks"));
            }
        }
        if !self.on_loopback && !self.has_tokens() {
            return Err(Error::invalid("listening beyond loopback needs a token; set BREAKEVEN_TOKEN or --token"));
        }
        Ok(self)
    }

    pub(super) fn admit(&self, request: &ServiceRequest) -> Result<()> {
        let host = header_text(request.request(), header::HOST).or(request.uri().authority().map(|host| host.as_str()));
        let host = host.unwrap_or_default();
        if !self.knows(host) {
            let cause = format!("the server does not answer to the host name `{host}`; start it with --allow-host");
            return Err(Error::new(Code::Forbidden, cause));
        }
        let origin = request.headers().get(header::ORIGIN).map(|origin| origin.to_str().unwrap_or_default());
        // The path as the router sees it, with its escapes decoded.
        let path = request.match_info().as_str();
        let guarded = path.starts_with("/api/") || path == "/metrics";
        // A browser sends no origin with an image or a link, but it does say this.
        let site = header_text(request.request(), "sec-fetch-site");
        if origin.is_some_and(|origin| !self.is_own(origin, host)) || guarded && site == Some("cross-site") {
            return Err(Error::new(Code::Forbidden, "requests from pages of other origins are refused"));
        }
        if guarded && self.has_tokens() { self.authorize(request) } else { Ok(()) }
    }

    fn has_tokens(&self) -> bool {
        !self.token.is_empty() || !self.read_token.is_empty()
    }

    /// Without this, a page could point its own host name at this machine and count as the same origin.
    fn knows(&self, host: &str) -> bool {
        if !self.on_loopback && self.allow_host.is_empty() {
            return true;
        }
        let Ok(url) = Url::parse(&format!("http://{host}")) else { return false };
        let name = url.host_str().unwrap_or_default();
        let is_local = |address: IpAddr| !self.on_loopback || address.to_canonical().is_loopback();
        let is_own = match url.host() {
            Some(Host::Ipv4(address)) => is_local(address.into()),
            Some(Host::Ipv6(address)) => is_local(address.into()),
            _ => name == "localhost",
        };
        is_own || self.allows(name) || self.allows(host)
    }

    fn allows(&self, host: &str) -> bool {
        self.allow_host.iter().any(|allowed| allowed.trim().eq_ignore_ascii_case(host))
    }

    fn is_own(&self, origin: &str, host: &str) -> bool {
        let authority = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
        authority.is_some_and(|authority| authority.eq_ignore_ascii_case(host) || self.allows(authority))
    }

    fn authorize(&self, request: &ServiceRequest) -> Result<()> {
        let credentials = header_text(request.request(), header::AUTHORIZATION).and_then(|text| text.split_once(' '));
        let Some((_, given)) = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) else {
            return Err(Error::new(Code::Unauthorized, "send a token in the header `Authorization: Bearer …`"));
        };
        let among =
            |tokens: &[String]| tokens.iter().any(|token| token.as_bytes().ct_eq(given.trim().as_bytes()).into());
        let only_reads = |route: String| request.method() == Method::POST && READING_POSTS.contains(&&*route);
        let reads = || request.method().is_safe() || request.match_pattern().is_some_and(only_reads);
        match (among(&self.token), among(&self.read_token)) {
            (true, _) => Ok(()),
            (false, true) if reads() => Ok(()),
            (false, true) => Err(Error::new(Code::Forbidden, "this token may only read")),
            (false, false) => Err(Error::new(Code::Unauthorized, "the token is not valid")),
        }
    }
}
