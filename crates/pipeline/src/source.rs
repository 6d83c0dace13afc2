//! A source is what tasks work on: a repository at one commit, or one file of an import.

use std::path::PathBuf;

use repoquarry_fetch::Remote;
use repoquarry_imports::Columns;
use serde::{Deserialize, Serialize};

use crate::files;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Source {
    Repository(PinnedRepository),
    Import(ImportFile),
}

/// A repository on disk, at one commit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PinnedRepository {
    pub id: String,
    pub path: PathBuf,
    /// There is none when the repository has no commits.
    pub commit: Option<String>,
    /// The commits at which its history is cut off, if it is a shallow clone.
    pub shallow: Vec<String>,
    /// The commits in it at which other sources are cut off. They show which shallow clones are its
    /// forks.
    pub cuts_of_others: Vec<String>,
    /// Where anyone could clone it from.
    pub url: Option<String>,
    /// What its clone in the cache was made from. This may hold credentials, so it is never saved.
    #[serde(skip)]
    pub remote: Option<Remote>,
    #[serde(skip)]
    pub fetch: Fetch,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ImportFile {
    pub label: String,
    /// The file's path within the import. It is empty while the import has not been fetched.
    pub name: String,
    pub path: PathBuf,
    pub sha256: String,
    pub columns: Columns,
    #[serde(skip)]
    pub fetch: Fetch,
}

/// Whether a build goes to the network for a source.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Fetch {
    /// The source needs no fetch of its own.
    #[default]
    None,
    /// The cache has the commit that the lock file pins.
    Cached,
    /// The build fetches it, for this reason.
    Needed(&'static str),
}

impl Fetch {
    pub(crate) const MISSING: Self = Self::Needed("it is not in the cache");
}

impl Source {
    pub(crate) fn repository(&self) -> Option<&PinnedRepository> {
        if let Self::Repository(repository) = self { Some(repository) } else { None }
    }

    /// Returns its name in messages, such as `pallets/click` or `CodeSearchNet:train.jsonl`.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Repository(repository) => repository.id.clone(),
            Self::Import(file) if file.name.is_empty() => file.label.clone(),
            Self::Import(file) => format!("{}:{}", file.label, file.name),
        }
    }

    pub(crate) fn fetch(&self) -> Fetch {
        match self {
            Self::Repository(repository) => repository.fetch,
            Self::Import(file) => file.fetch,
        }
    }

    /// Whether this only stands in, during a dry run, for what a build would download. The cache
    /// can have no result for it.
    pub(crate) fn is_stand_in(&self) -> bool {
        self.fetch() == Fetch::MISSING
    }

    /// Measures its size on disk, which is a rough guide to how long its tasks take.
    pub(crate) fn bytes(&self) -> u64 {
        match self {
            Self::Repository(repository) => ["objects/pack", ".git/objects/pack"]
                .map(|packs| files::size_of(&repository.path.join(packs)))
                .iter()
                .sum(),
            Self::Import(file) => file.path.metadata().map_or(0, |metadata| metadata.len()),
        }
    }
}
