//! The `HF_*` variables, read as `huggingface_hub` reads them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

pub(crate) type Lookup<'a> = &'a dyn Fn(&str) -> Option<OsString>;

/// Not `Debug`, since it holds the token.
#[derive(Clone)]
pub(super) struct Environment {
    pub(super) endpoint: String,
    pub(super) token: Option<String>,
    pub(super) offline: bool,
    cache: Option<PathBuf>,
}

impl Environment {
    pub(super) fn read(offline: bool, lookup: Lookup) -> Self {
        let set = |name| lookup(name).filter(|value| !value.is_empty());
        let text = |name| Some(set(name)?.to_str()?.trim().to_owned());
        let is_on = |name| {
            text(name)
                .is_some_and(|value| ["1", "ON", "YES", "TRUE"].contains(&&*value.to_uppercase()))
        };
        let user = set("HOME").or_else(|| set("USERPROFILE")).map(PathBuf::from);
        let path = |name| {
            let path = PathBuf::from(set(name)?);
            Some(match (path.strip_prefix("~"), &user) {
                (Ok(rest), Some(user)) => user.join(rest),
                _ => path,
            })
        };

        let caches = path("XDG_CACHE_HOME").or_else(|| Some(user.as_ref()?.join(".cache")));
        let home = path("HF_HOME").or_else(|| Some(caches?.join("huggingface")));
        let in_home = |name| Some(home.as_ref()?.join(name));
        let token = text("HF_TOKEN").or_else(|| text("HUGGING_FACE_HUB_TOKEN")).or_else(|| {
            let file = path("HF_TOKEN_PATH").or_else(|| in_home("token"))?;
            Some(std::fs::read_to_string(file).ok()?.trim().to_owned())
        });
        Self {
            endpoint: text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into()),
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
