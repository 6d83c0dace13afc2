//! The keys of a recipe, as they are written.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::path::PathBuf;

use repoquarry_extract::{Limits, RuleSet};
use repoquarry_imports::Columns;
use repoquarry_smartcap::{Caps, SnapshotCaps};
use repoquarry_splits::{CrossRepoSplit, Shares};
use serde::de::value::{SeqAccessDeserializer, StrDeserializer};
use serde::de::{self, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::until::Until;
use super::{EmbeddingSettings, WindowSettings};
use crate::options::{Executor, Part, SlurmOptions};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Keys {
    /// Read before all the others.
    #[serde(rename = "version")]
    _version: IgnoredAny,
    pub sample: bool,
    pub repos: OneOrMore<String>,
    pub repos_from: OneOrMore<PathBuf>,
    pub repo: Vec<RepoKeys>,
    pub import: Vec<ImportKeys>,
    pub until: Option<Until>,
    pub allow_licenses: Option<OneOrMore<String>>,
    pub out: Option<PathBuf>,
    pub cache_dir: Option<PathBuf>,
    pub jobs: Option<usize>,
    pub executor: Executor,
    pub only: Option<OneOrMore<Part>>,
    pub rules: RuleSet,
    pub seed: Option<u64>,
    pub test_paths: Option<OneOrMore<String>>,
    pub vendored: Option<OneOrMore<String>>,
    pub drop_credentials: bool,
    pub tokenizer: Option<String>,
    pub keep_rejected: bool,
    pub in_repo_shares: Shares,
    pub cross_repo_shares: Shares,
    pub pins: BTreeMap<String, Pin>,
    pub no_cap: bool,
    pub cap: Caps,
    pub snapshot_cap: SnapshotCaps,
    pub docstrings: repoquarry_filters::Settings,
    pub limits: Limits,
    pub embedding: EmbeddingKeys,
    pub slurm: SlurmOptions,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[repo]] table with a `source`")]
pub(super) struct RepoKeys {
    pub source: String,
    pub id: Option<String>,
    pub rev: Option<String>,
    pub split: Option<Pin>,
    pub until: Option<Until>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [[import]] table with a `source` and a `path`")]
pub(super) struct ImportKeys {
    pub source: String,
    pub path: String,
    pub revision: Option<String>,
    #[serde(default)]
    pub columns: Columns,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an [embedding] table")]
pub(super) struct EmbeddingKeys {
    pub enabled: bool,
    pub model: Option<String>,
    pub revision: Option<String>,
    diff_windows: WindowKeys,
    file_windows: WindowKeys,
    max_file_bytes: Option<u64>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "windows like {tokens = 512, overlap = 64}")]
struct WindowKeys {
    tokens: Option<usize>,
    overlap: Option<usize>,
    min_tokens: Option<usize>,
}

impl EmbeddingKeys {
    pub(super) fn settings(&self) -> EmbeddingSettings {
        let or = |keys: &WindowKeys, tokens, overlap, min_tokens| WindowSettings {
            tokens: keys.tokens.unwrap_or(tokens),
            overlap: keys.overlap.unwrap_or(overlap),
            min_tokens: keys.min_tokens.unwrap_or(min_tokens),
        };
        EmbeddingSettings {
            diff_windows: or(&self.diff_windows, 512, 64, 16),
            file_windows: or(&self.file_windows, 2048, 256, 8),
            max_file_bytes: self.max_file_bytes.unwrap_or(2_000_000),
        }
    }
}

/// A cross-repo split, under its own name or that of the in-repo split.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Pin(pub CrossRepoSplit);

impl TryFrom<String> for Pin {
    type Error = repoquarry_splits::Error;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        format!("cr_{name}").parse().or_else(|_| name.parse()).map(Self)
    }
}

/// A list, or one string that stands for a list of one.
#[derive(Debug)]
pub(super) struct OneOrMore<T>(pub Vec<T>);

impl<T> Default for OneOrMore<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

// An untagged enum would lose the message and the line of a bad element.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMore<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Elements(PhantomData)).map(Self)
    }
}

struct Elements<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Elements<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string or a list of strings")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
        Ok(vec![T::deserialize(StrDeserializer::new(text))?])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, elements: A) -> Result<Vec<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(elements))
    }
}
