//! Downloads tokenizers, models and datasets from the Hugging Face hub, or from a mirror of it.

mod cache;
mod client;
mod environment;
mod http;
mod snapshot;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;

use repoquarry_disk::At;
use serde::Deserialize;

use self::cache::{Cache, RepoKind, is_relative_path};
use self::client::Client;
use self::environment::Environment;
use self::snapshot::{Snapshot, Source};
use crate::error::{Error, Result};
use crate::files::is_commit_id;

/// A Hugging Face hub, and the cache that is shared with Python's `huggingface_hub`.
///
/// In each method `revision` is a branch, a tag or a full commit id, and `None` is `main`.
#[derive(Clone)]
pub struct Hub {
    environment: Environment,
}

/// The downloaded files of one revision of a repository.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Download {
    /// The folder in the cache that holds the files. It may hold other files of the revision too.
    pub folder: PathBuf,
    /// The full id of the commit that the revision resolved to.
    pub revision: String,
    /// The sorted paths of the files, each of which starts with `folder`.
    pub files: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct ShardIndex {
    weight_map: BTreeMap<String, String>,
}

impl Hub {
    /// Uses the hub and the cache that the `HF_*` environment variables name. With `offline`, as
    /// with `HF_HUB_OFFLINE`, only the cache is read.
    pub fn from_env(offline: bool) -> Self {
        Self::from_variables(offline, &|name| std::env::var_os(name))
    }

    pub(crate) fn from_variables(offline: bool, lookup: environment::Lookup) -> Self {
        Self { environment: Environment::read(offline, lookup) }
    }

    /// Whether `text` has the form of a hub name: `name` or `owner/name`.
    pub fn is_name(text: &str) -> bool {
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let is_part = |part: &str| {
            part.len() <= 96
                && part.starts_with(is_word)
                && part.ends_with(is_word)
                && part.chars().all(|c| is_word(c) || c == '-' || c == '.')
        };
        text.splitn(2, '/').all(is_part)
            && !(text.contains("--") || text.contains("..") || text.ends_with(".git"))
    }

    /// Downloads a tokenizer: `tokenizer.json` if there is one, otherwise `vocab.json` and
    /// `merges.txt`.
    pub fn tokenizer(&self, name: &str, revision: Option<&str>) -> Result<Download> {
        self.download(RepoKind::Model, name, revision, &|snapshot| {
            if snapshot.get("tokenizer.json")?.is_some()
                || snapshot.get("vocab.json")?.is_some() && snapshot.get("merges.txt")?.is_some()
            {
                return Ok(());
            }
            Err(snapshot.missing_error("tokenizer.json, nor vocab.json with merges.txt"))
        })
    }

    /// Downloads a model: `config.json`, `tokenizer.json`, and either `model.safetensors` or its
    /// index and shards.
    pub fn model(&self, name: &str, revision: Option<&str>) -> Result<Download> {
        self.download(RepoKind::Model, name, revision, &|snapshot| {
            snapshot.require("config.json")?;
            snapshot.require("tokenizer.json")?;
            if snapshot.get("model.safetensors")?.is_some() {
                return Ok(());
            }
            let Some(index) = snapshot.get("model.safetensors.index.json")? else {
                return Err(snapshot.missing_error("model.safetensors, whole or in shards"));
            };
            let ShardIndex { weight_map } =
                serde_json::from_slice(&std::fs::read(&index).at(&index)?).map_err(|error| {
                    snapshot.missing_error(&format!("valid index of its shards ({error})"))
                })?;
            let shards: BTreeSet<_> = weight_map.into_values().collect();
            shards.iter().try_for_each(|shard| snapshot.require(shard))
        })
    }

    /// Downloads the files of a dataset for which `wanted` returns `true`. It is given paths such
    /// as `data/train.parquet`. Fails if no file is wanted.
    pub fn dataset(
        &self,
        name: &str,
        revision: Option<&str>,
        wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Download> {
        self.download(RepoKind::Dataset, name, revision, &|snapshot| {
            let (files, others): (Vec<_>, Vec<_>) =
                snapshot.list()?.into_iter().partition(|file| wanted(file));
            if files.is_empty() {
                let sample = &others[..others.len().min(8)];
                return Err(
                    snapshot.missing_error(&format!("file that can be read, among {sample:?}"))
                );
            }
            files.iter().try_for_each(|file| snapshot.require(file))
        })
    }

    /// Runs `gather`, which asks a snapshot for the files that it needs. The cache alone is used
    /// when we are offline, or when it has all the files of a commit id. Otherwise the hub is
    /// asked, and the cache is the fallback if the hub cannot be reached or refuses the token.
    fn download(
        &self,
        kind: RepoKind,
        name: &str,
        revision: Option<&str>,
        gather: &dyn Fn(&mut Snapshot) -> Result<()>,
    ) -> Result<Download> {
        let revision = revision.unwrap_or("main");
        if !Self::is_name(name) {
            return Err(Error::failed(name, "it is not a hub name", "write it as owner/name"));
        }
        if !is_relative_path(revision) {
            return Err(Error::NoSuchRevision { what: name.into(), revision: revision.into() });
        }
        let cache = Cache::new(self.environment.cache()?, kind, name);
        let from = |source| {
            let mut snapshot = Snapshot::open(&cache, source, name, revision);
            gather(&mut snapshot)?;
            snapshot.finish()
        };
        if self.environment.offline {
            return from(Source::BestEffortCache);
        }
        if is_commit_id(revision)
            && let Ok(download) = from(Source::CompleteCache)
        {
            return Ok(download);
        }
        let client = Client::new(&self.environment, kind, name)?;
        match from(Source::Hub(&client)) {
            Err(error @ Error::Unreachable { .. }) => from(Source::BestEffortCache).or(Err(error)),
            Err(error) if client.is_token_refused() => from(Source::BestEffortCache).or(Err(error)),
            outcome => outcome,
        }
    }
}

impl fmt::Debug for Hub {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Hub")
            .field("offline", &self.environment.offline)
            .finish_non_exhaustive()
    }
}
