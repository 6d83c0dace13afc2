//! Requests to the hub: certificates, timeouts, redirects, and who gets to see the token.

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

pub(super) struct Http {
    agent: Agent,
    pub(super) endpoint: Url,
    token: Option<String>,
    /// How errors name the repository and the hub.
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
            endpoint,
        })
    }

    /// Sends a request and gives the answer to `read`. A busy hub or a broken answer is tried
    /// again. A hub that cannot be connected to is not, so that the caller learns of it at once.
    pub(super) fn ask<T>(
        &self,
        method: &Method,
        url: &Url,
        mut read: impl FnMut(Response<Body>) -> Result<T>,
    ) -> Result<T> {
        with_retries(|| match self.follow(method, url.clone()) {
            Err(error) => Ok(Err(error)),
            Ok(answer) if is_transient_status(answer.status().as_u16()) => {
                Err(Error::unreachable(&self.what, format!("it answers {}", answer.status())))
            }
            Ok(answer) => read(answer).map(Ok),
        })?
    }

    /// The error for an answer that is not as the hub's API promises.
    pub(super) fn strange(&self, cause: impl ToString) -> Error {
        Error::failed(&self.what, cause, "check HF_ENDPOINT and the proxy")
    }

    /// Follows redirects. The hub describes a file in the `x-` headers of its redirect, so these
    /// are carried over to the last answer.
    fn follow(&self, method: &Method, mut url: Url) -> Result<Response<Body>> {
        let mut carried = HeaderMap::new();
        for _ in 0..=MAX_REDIRECTS {
            let mut answer = self.send(method, &url)?;
            answer.headers_mut().extend(carried.clone());
            let headers = answer.headers();
            // A storage URL may be signed for GET alone, and has nothing to add.
            let described = method == Method::HEAD && headers.contains_key("x-linked-size");
            let location = header(headers, "location").filter(|_| answer.status().is_redirection());
            let Some(location) = location.filter(|_| !described) else { return Ok(answer) };
            url = url.join(location).map_err(|_| self.strange("it redirects to an invalid URL"))?;
            for name in ["x-repo-commit", "x-linked-etag", "x-linked-size"] {
                carried.extend(
                    headers
                        .get(name)
                        .map(|value| (ureq::http::HeaderName::from_static(name), value.clone())),
                );
            }
        }
        Err(self.strange("it redirects without end"))
    }

    fn send(&self, method: &Method, url: &Url) -> Result<Response<Body>> {
        let mut request = Request::builder()
            .method(method)
            .uri(url.as_str())
            .header("accept-encoding", "identity");
        if let Some(token) = self.token.as_ref().filter(|_| url.origin() == self.endpoint.origin())
        {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let request = request.body(()).map_err(|error| {
            Error::failed(&self.what, error, "check HF_TOKEN and HF_ENDPOINT for stray characters")
        })?;
        self.agent.run(request).map_err(|error| Error::unreachable(&self.what, error))
    }
}
