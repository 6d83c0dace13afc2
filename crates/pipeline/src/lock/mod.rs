//! `dataset.lock`: what each source was, and the split of each repository.

mod differences;

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use repoquarry_recipe::{Config, Place, RepositorySource};
use repoquarry_splits::{CrossRepoSplit, Shares};
use serde::{Deserialize, Serialize};

use crate::cache::digest;
use crate::error::{Error, Result};

/// Version 2 adds the split `ood_test`. A file without that split is still written as version 1.
const FORMAT_VERSION: u32 = 2;
const HEADER: &str =
    "# Written by repoquarry. Keep it with the recipe, to build the same dataset again.\n";

/// The lock file is meant to be shared, so it holds no local path and no credential.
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
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub benchmarks: BTreeMap<String, LockedResource>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Draw {
    /// The seed is kept as text, since TOML's integers stop short of the largest seeds.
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
    /// Its root commits, by which a fork that is added later joins its split.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub roots: Vec<String>,
    /// Whether it is no longer a source. Its entry stays, so that it would return to the same split.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub retired: bool,
}

/// What was asked for. A commit stays pinned while this is the same.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Request {
    /// A remote's host and path, or `file:` and a digest, or the word `path` or `sample`.
    pub source: String,
    pub rev: Option<String>,
    /// The first instant that is left out.
    pub before: Option<String>,
}

impl Request {
    pub(crate) fn of(repository: &RepositorySource) -> Self {
        let source = match &repository.place {
            Place::Remote(remote) if remote.is_local() => {
                &format!("file:{:.16}", digest(&remote.identity()))
            }
            Place::Remote(remote) => remote.identity(),
            Place::Local(_) => "path",
            Place::Sample => "sample",
        };
        let before = repository.until.and_then(|second| jiff::Timestamp::from_second(second).ok());
        Self {
            source: source.to_owned(),
            rev: repository.revision.clone(),
            before: before.map(|instant| instant.to_string()),
        }
    }
}

/// An import, benchmark, tokenizer or model.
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
    /// Reads the lock file that a build starts from. It is empty for a first build.
    pub(crate) fn load(config: &Config) -> Result<Self> {
        for path in [&config.lock_file].into_iter().chain(&config.recipe_lock_file) {
            if let Some(lock) = Self::read(path)? {
                return Ok(lock);
            }
        }
        let cause = "--locked needs this file; restore it, or build once without".to_owned();
        let missing = Error::Input { path: config.lock_file.clone(), cause };
        if config.locked { Err(missing) } else { Ok(Self::default()) }
    }

    pub(crate) fn split_of(&self, id: &str) -> Option<CrossRepoSplit> {
        self.repositories.get(id)?.split
    }

    /// Marks the repositories that are no longer listed, and forgets those of them without a split.
    pub(crate) fn retire_unlisted(&mut self, config: &Config) {
        self.repositories.retain(|id, locked| {
            locked.retired = config.repositories.binary_search_by(|it| it.id.cmp(id)).is_err();
            !locked.retired || locked.split.is_some()
        });
    }

    pub(crate) fn forget_splits(&mut self) {
        self.repositories.retain(|_, locked| !locked.retired);
        for locked in self.repositories.values_mut() {
            (locked.split, locked.roots) = Default::default();
        }
    }

    /// Under `--locked`, fails with the differences if `new` is not the same as this.
    pub(crate) fn ensure_unchanged_if_locked(&self, new: &Self, config: &Config) -> Result<()> {
        match config.locked.then(|| self.differences(new)) {
            Some(differences) if !differences.is_empty() => {
                Err(Error::Locked { path: config.lock_file.clone(), differences })
            }
            _ => Ok(()),
        }
    }

    /// Returns `None` when there is no such file.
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
        let has_ood = self.repositories.values().any(|it| it.split == Some(CrossRepoSplit::Ood));
        let versioned =
            Versioned { version: if has_ood { FORMAT_VERSION } else { 1 }, contents: self };
        let text = toml::to_string(&versioned).expect("every value has a form in TOML");
        // If the lock file is a link, the file that it points to is replaced, and the link stays.
        let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
        Ok(repoquarry_disk::replace(path, format!("{HEADER}{text}").as_bytes(), true)?)
    }
}
