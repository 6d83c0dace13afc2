//! `dataset.lock`: what each source was, and the split of each repository.

mod differences;
mod splitting;
mod update;

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use repoquarry_splits::{CrossRepoSplit, Shares};
use serde::{Deserialize, Serialize};

pub(crate) use self::splitting::Splits;
use crate::config::Config;
use crate::error::{Error, Result};

const FORMAT_VERSION: u32 = 1;
const HEADER: &str =
    "# Written by repoquarry. Keep it with the recipe, to build the same dataset again.\n";

/// It holds no local path and no credential.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Lock {
    /// What the recorded splits were drawn with.
    pub splits: Option<Draw>,
    pub tokenizer: Option<LockedResource>,
    pub embedding_model: Option<LockedResource>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub repositories: BTreeMap<String, LockedRepository>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub imports: BTreeMap<String, Vec<LockedResource>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Draw {
    /// As text, since TOML's integers stop short of the largest seeds.
    pub seed: String,
    pub shares: Shares,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct LockedRepository {
    #[serde(flatten)]
    pub request: Request,
    pub commit: Option<String>,
    pub split: Option<CrossRepoSplit>,
    /// With these, a fork that comes later joins it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub roots: Vec<String>,
    /// No longer a source. It is kept so that it comes back to the same split.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub retired: bool,
}

/// What was asked for. A commit stays pinned while this is the same.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Request {
    /// Host and path, `file:` and a digest, `path` or `sample`.
    pub source: String,
    pub rev: Option<String>,
    /// The first instant that is left out.
    pub before: Option<String>,
}

/// An import, tokenizer or model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct LockedResource {
    /// Its name on the hub; none for local files, which may go by any name.
    pub name: Option<String>,
    /// The revision that was asked for.
    pub rev: Option<String>,
    pub commit: Option<String>,
    pub sha256: String,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    contents: T,
}

impl Lock {
    /// The one that a build starts from.
    pub(crate) fn of(config: &Config) -> Result<Self> {
        for path in [&config.lock_file].into_iter().chain(&config.recipe_lock_file) {
            if let Some(lock) = Self::read(path)? {
                return Ok(lock);
            }
        }
        let cause = "--locked needs this file; restore it, or build once without".to_owned();
        let missing = Error::Input { path: config.lock_file.clone(), cause };
        if config.locked { Err(missing) } else { Ok(Self::default()) }
    }

    /// Under `--locked`, refuses to become `new`.
    pub(crate) fn allow(&self, new: &Self, config: &Config) -> Result<()> {
        match config.locked.then(|| self.differences(new)) {
            Some(differences) if !differences.is_empty() => {
                Err(Error::Locked { path: config.lock_file.clone(), differences })
            }
            _ => Ok(()),
        }
    }

    /// None when there is no such file.
    fn read(path: &Path) -> Result<Option<Self>> {
        let invalid = |cause: String| Error::Input { path: path.to_owned(), cause };
        let text = match std::fs::read_to_string(path) {
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            text => text.map_err(|cause| invalid(format!("{cause}; restore it, or remove it")))?,
        };
        let damaged = |error: toml::de::Error| {
            let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
            invalid(format!(
                "line {line}: {}; restore the file, or remove it to choose commits and splits anew",
                error.message()
            ))
        };
        let Versioned { version, contents: () } = toml::from_str(&text).map_err(damaged)?;
        if version > FORMAT_VERSION {
            return Err(invalid(format!(
                "it has format version {version}, and this program reads up to {FORMAT_VERSION}; \
                 upgrade repoquarry"
            )));
        }
        toml::from_str(&text).map(Some).map_err(damaged)
    }

    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        let versioned = Versioned { version: FORMAT_VERSION, contents: self };
        let text = toml::to_string(&versioned).expect("every value has a form in TOML");
        // Through a link, not over it.
        let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
        crate::files::replace(path, format!("{HEADER}{text}").as_bytes(), true)
    }
}
