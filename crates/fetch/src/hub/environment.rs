//! Reads the `HF_*` environment variables in the same way as Python's `huggingface_hub`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use ureq::{Proxy, ProxyProtocol};

use crate::error::{Error, Result};

/// Returns the value of an environment variable. Tests pass their own.
pub(crate) type Lookup<'a> = &'a dyn Fn(&str) -> Option<OsString>;

/// The hub's settings. It does not implement `Debug`, so that the token cannot be logged.
#[derive(Clone)]
pub(super) struct Environment {
    pub(super) endpoint: String,
    pub(super) token: Option<String>,
    pub(super) offline: bool,
    pub(super) proxy: Option<Proxy>,
    cache: Option<PathBuf>,
}

impl Environment {
    pub(super) fn read(offline: bool, lookup: Lookup) -> Self {
        let non_empty = |name| lookup(name).filter(|value| !value.is_empty());
        let text = |name| Some(non_empty(name)?.to_str()?.trim().to_owned());
        let is_on = |name| {
            text(name)
                .is_some_and(|value| ["1", "ON", "YES", "TRUE"].contains(&&*value.to_uppercase()))
        };
        let user_home = non_empty("HOME").or_else(|| non_empty("USERPROFILE")).map(PathBuf::from);
        let path = |name| {
            let path = PathBuf::from(non_empty(name)?);
            Some(match (path.strip_prefix("~"), &user_home) {
                (Ok(rest), Some(user_home)) => user_home.join(rest),
                _ => path,
            })
        };

        let caches = path("XDG_CACHE_HOME").or_else(|| Some(user_home.as_ref()?.join(".cache")));
        let hf_home = path("HF_HOME").or_else(|| Some(caches?.join("huggingface")));
        let in_home = |name| Some(hf_home.as_ref()?.join(name));
        let token = text("HF_TOKEN").or_else(|| text("HUGGING_FACE_HUB_TOKEN")).or_else(|| {
            let file = path("HF_TOKEN_PATH").or_else(|| in_home("token"))?;
            Some(std::fs::read_to_string(file).ok()?.trim().to_owned())
        });
        let endpoint = text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        Self {
            proxy: proxy(&endpoint, lookup),
            endpoint,
            token: token
                .filter(|token| !token.is_empty() && !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")),
            offline: offline || is_on("HF_HUB_OFFLINE"),
            cache: path("HF_HUB_CACHE")
                .or_else(|| path("HUGGINGFACE_HUB_CACHE"))
                .or_else(|| in_home("hub")),
        }
    }

    pub(super) fn cache(&self) -> Result<&Path> {
        self.cache.as_deref().ok_or_else(|| {
            Error::failed("from the hub", "there is no home folder for its cache", "set HF_HOME")
        })
    }
}

/// Chooses the proxy as Python and curl do. The HTTP client would take `all_proxy` first, and would
/// then connect directly if that is a SOCKS proxy, which it cannot use.
fn proxy(endpoint: &str, lookup: Lookup) -> Option<Proxy> {
    let variable = |name: &str| {
        let values = [name, &name.to_uppercase()].map(|name| lookup(name)?.into_string().ok());
        values.into_iter().flatten().find(|value| !value.is_empty())
    };
    let own = if endpoint.starts_with("http:") { "http_proxy" } else { "https_proxy" };
    let names = [own, "all_proxy", "https_proxy", "http_proxy"];
    let found = (names.into_iter().filter_map(|name| Proxy::new(&variable(name)?).ok()))
        .find(|proxy| matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https))?;

    // Only the builder takes the list of exceptions.
    let mut builder = Proxy::builder(found.protocol()).host(found.host()).port(found.port());
    if let Some(user) = found.username() {
        builder = builder.username(user).password(found.password().unwrap_or_default());
    }
    let exceptions = variable("no_proxy").unwrap_or_default();
    let exceptions = exceptions.split(',').map(str::trim).filter(|host| !host.is_empty());
    exceptions.fold(builder, |builder, host| builder.no_proxy(host)).build().ok()
}
