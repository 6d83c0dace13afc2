//! Sends HTTP requests to the hub, with timeouts and retries.
//!
//! Redirects are followed here rather than by the HTTP client, because the hub puts a file's
//! metadata in the redirect's headers, and the token must go only to the hub itself.

use std::cell::Cell;
use std::time::Duration;

use ureq::http::{HeaderMap, Method, Request, Response};
use ureq::tls::{RootCerts, TlsConfig, TlsProvider};
use ureq::{Agent, Body};
use url::Url;

use super::environment::Environment;
use crate::error::{Error, Result};
use crate::retry::{is_transient_status, with_retries};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REDIRECTS: usize = 10;
/// The hub counts requests in windows of five minutes, so it never asks for a longer wait.
const MAX_WAIT: Duration = Duration::from_secs(310);

pub(super) struct Http {
    agent: Agent,
    pub(super) endpoint: Url,
    token: Option<String>,
    /// Whether the hub has answered 401 to the token. Public files are then asked for without it.
    pub(super) is_token_refused: Cell<bool>,
    /// The repository and the hub's address, for error messages.
    pub(super) what: String,
}

pub(super) fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

impl Http {
    pub(super) fn new(environment: &Environment, name: &str) -> Result<Self> {
        let endpoint = Url::parse(&environment.endpoint).ok();
        let endpoint =
            endpoint.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
                Error::failed(
                    name,
                    "HF_ENDPOINT is not a URL",
                    "write it like https://huggingface.co",
                )
            })?;
        let tls = TlsConfig::builder()
            .provider(TlsProvider::NativeTls)
            .root_certs(RootCerts::PlatformVerifier);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(environment.proxy.clone())
            .user_agent(concat!("repoquarry/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(SILENCE_TIMEOUT));
        Ok(Self {
            agent: config.build().new_agent(),
            what: format!("{name} on {}", endpoint.origin().ascii_serialization()),
            token: environment.token.clone(),
            is_token_refused: Cell::new(false),
            endpoint,
        })
    }

    /// Sends a request and passes the response to `read`. The request is retried if the hub is busy
    /// or the response breaks off. A failure to connect is not retried, so that the caller can turn
    /// to the cache at once.
    pub(super) fn request<T>(
        &self,
        method: &Method,
        url: &Url,
        mut read: impl FnMut(Response<Body>) -> Result<T>,
    ) -> Result<T> {
        let mut wait = Duration::ZERO;
        with_retries(|| {
            std::thread::sleep(std::mem::take(&mut wait));
            match self.send_following_redirects(method, url.clone()) {
                Err(error) => Ok(Err(error)),
                Ok(response) if is_transient_status(response.status().as_u16()) => {
                    wait = wait_asked_for(&response).unwrap_or_default().min(MAX_WAIT);
                    Err(Error::unreachable(&self.what, format!("it answers {}", response.status())))
                }
                Ok(response) => read(response).map(Ok),
            }
        })?
    }

    /// The error for a response that does not follow the hub's API.
    pub(super) fn unexpected_response(&self, cause: impl ToString) -> Error {
        Error::failed(&self.what, cause, "check HF_ENDPOINT and the proxy")
    }

    /// Sends a request and follows its redirects. The hub describes a file in the `x-` headers of a
    /// redirect, so those headers are copied to the final response.
    fn send_following_redirects(&self, method: &Method, mut url: Url) -> Result<Response<Body>> {
        let mut carried = HeaderMap::new();
        for _ in 0..=MAX_REDIRECTS {
            let mut response = self.send(method, &url)?;
            response.headers_mut().extend(carried.clone());
            let headers = response.headers();
            // Stop a HEAD request once it has the metadata. The redirect leads to a storage server,
            // whose signed URL may allow only GET.
            let has_metadata = method == Method::HEAD && headers.contains_key("x-linked-size");
            let location =
                header(headers, "location").filter(|_| response.status().is_redirection());
            let Some(location) = location.filter(|_| !has_metadata) else { return Ok(response) };
            url = url
                .join(location)
                .map_err(|_| self.unexpected_response("it redirects to an invalid URL"))?;
            for name in ["x-repo-commit", "x-linked-etag", "x-linked-size"] {
                carried.extend(
                    headers
                        .get(name)
                        .map(|value| (ureq::http::HeaderName::from_static(name), value.clone())),
                );
            }
        }
        Err(self.unexpected_response("it redirects without end"))
    }

    fn send(&self, method: &Method, url: &Url) -> Result<Response<Body>> {
        let mut request = Request::builder()
            .method(method)
            .uri(url.as_str())
            .header("accept-encoding", "identity");
        let sends_token = url.origin() == self.endpoint.origin() && !self.is_token_refused.get();
        let token = self.token.as_ref().filter(|_| sends_token);
        if let Some(token) = token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let request = request.body(()).map_err(|error| {
            Error::failed(&self.what, error, "check HF_TOKEN and HF_ENDPOINT for stray characters")
        })?;
        let response = self.agent.run(request).map_err(|it| Error::unreachable(&self.what, it))?;
        if token.is_some() && response.status() == 401 {
            self.is_token_refused.set(true);
            return self.send(method, url);
        }
        Ok(response)
    }
}

/// Reads `Retry-After: 30`, or the hub's `RateLimit: "api";r=0;t=30`, which every answer has.
fn wait_asked_for(response: &Response<Body>) -> Option<Duration> {
    let value = |name| header(response.headers(), name);
    let limit = value("ratelimit").filter(|_| response.status() == 429).unwrap_or_default();
    let until_reset = limit.split([';', ',']).filter_map(|part| part.trim().strip_prefix("t="));
    let seconds = value("retry-after").into_iter().chain(until_reset);
    seconds.filter_map(|it| it.trim().parse().ok()).max().map(Duration::from_secs)
}
