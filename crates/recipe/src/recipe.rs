//! A recipe as a value. Each field is named as its key in `dataset.toml`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use repoquarry_extract::{Limits, RuleSet};
use repoquarry_imports::Columns;
use repoquarry_slurm::SlurmOptions;
use repoquarry_smartcap::{Caps, SnapshotCaps};
use repoquarry_splits::{CrossRepoSplit, Shares};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::config::{EmbeddingSettings, WindowSettings};
use crate::one_or_more::one_or_more;
use crate::options::{Executor, Part};
use crate::size::Size;
use crate::until::Until;

/// The sources and settings of a build. Start from `default()` and set the fields you need.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Recipe {
    /// The format version is read before the other keys, so here it is only allowed.
    #[serde(rename = "version")]
    _version: IgnoredAny,
    /// Adds the sample corpus.
    pub sample: bool,
    /// Each a path, a git URL or `owner/name`, optionally as `ID=REPO#REVISION`.
    #[serde(deserialize_with = "one_or_more")]
    pub repos: Vec<String>,
    /// Files that list more repositories.
    #[serde(deserialize_with = "one_or_more")]
    pub repos_from: Vec<PathBuf>,
    /// Repositories with settings of their own.
    pub repo: Vec<RepoTable>,
    /// Tables of existing code and docstring rows.
    pub import: Vec<ImportTable>,
    /// Benchmarks to keep out of the training data.
    pub decontaminate: Vec<BenchmarkTable>,
    /// Later commits are left out.
    pub until: Option<Until>,
    /// Repositories that began later are held out as `ood_test`.
    pub holdout_after: Option<Until>,
    /// Repositories under other licences are left out. It holds SPDX ids, or `unknown`.
    #[serde(deserialize_with = "one_or_more::<_, String, _>")]
    pub allow_licenses: Option<Vec<String>>,
    /// The dataset's folder.
    pub out: Option<PathBuf>,
    /// The cache's folder.
    pub cache_dir: Option<PathBuf>,
    /// The size that the cache is cut down to after each build.
    pub cache_limit: Option<Size>,
    /// The number of threads.
    pub jobs: Option<usize>,
    /// Where tasks run.
    pub executor: Executor,
    /// The datasets to build, which are all of them by default.
    #[serde(deserialize_with = "one_or_more::<_, Part, _>")]
    pub only: Option<Vec<Part>>,
    /// Which assertions count as new.
    pub rules: RuleSet,
    /// The languages to read, or `all`.
    #[serde(deserialize_with = "one_or_more::<_, String, _>")]
    pub languages: Option<Vec<String>>,
    /// The seed of the splits and caps.
    pub seed: Option<u64>,
    /// Globs that replace the rule set's own test paths.
    #[serde(deserialize_with = "one_or_more::<_, String, _>")]
    pub test_paths: Option<Vec<String>>,
    /// Also takes a file for a test if it looks like one at the pinned commit.
    pub tests_by_content: bool,
    /// Folder names that replace the rule set's own vendored folders.
    #[serde(deserialize_with = "one_or_more::<_, String, _>")]
    pub vendored: Option<Vec<String>>,
    /// Removes credentials, which is the default, rather than only counting them.
    pub drop_credentials: Option<bool>,
    /// Adds the code under test to each assertion.
    pub context: bool,
    /// A hub name, a path, `sample` or `none`.
    pub tokenizer: Option<String>,
    /// Also writes the docstring pairs that were dropped.
    pub keep_rejected: bool,
    /// How a repository's commits are shared among train, val and test.
    pub in_repo_shares: Shares,
    /// How repositories are shared among them.
    pub cross_repo_shares: Shares,
    /// The repositories to hold in a split, by id.
    pub pins: BTreeMap<String, Pin>,
    /// Keeps every training row.
    pub no_cap: bool,
    /// The cap on training rows.
    pub cap: Caps,
    /// The cap on the training snapshot.
    pub snapshot_cap: SnapshotCaps,
    /// Which docstring pairs are kept.
    pub docstrings: repoquarry_filters::Settings,
    /// The sizes past which a file is skipped.
    pub limits: Limits,
    /// Embeddings of each diff and repository state.
    pub embedding: EmbeddingTable,
    /// What to ask of Slurm.
    pub slurm: SlurmOptions,
}

/// A `[[repo]]` table: one repository with settings of its own.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[repo]] table with a `source`")]
#[non_exhaustive]
pub struct RepoTable {
    /// A path, a git URL or `owner/name`.
    pub source: String,
    /// Its `repo_id` in the tables.
    pub id: Option<String>,
    /// A branch, tag or commit.
    pub rev: Option<String>,
    /// The split to hold it in.
    pub split: Option<Pin>,
    /// A cut-off that replaces the recipe's.
    pub until: Option<Until>,
}

/// An `[[import]]` table: existing code and docstring rows.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [[import]] table with a `source` and a `path`")]
#[non_exhaustive]
pub struct ImportTable {
    /// The `source` column of its rows.
    pub source: String,
    /// A file, a folder, or a dataset's name on the hub.
    pub path: String,
    /// A branch, tag or commit on the hub.
    pub revision: Option<String>,
    /// The names of its columns, where they are unusual.
    #[serde(default)]
    pub columns: Columns,
}

/// A `[[decontaminate]]` table: a benchmark to keep out of the training data.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[decontaminate]] table with a `name` and a `path`")]
#[non_exhaustive]
pub struct BenchmarkTable {
    /// Its name in the manifest and in the rejected rows.
    pub name: String,
    /// A file, a folder, or a dataset's name on the hub.
    pub path: String,
    /// A branch, tag or commit on the hub.
    pub revision: Option<String>,
    /// The columns that hold its texts, which are all of them by default.
    #[serde(default, deserialize_with = "one_or_more")]
    pub columns: Vec<String>,
    /// How many tokens in a row make a match.
    pub tokens: Option<usize>,
}

/// The `[embedding]` table. What is unset takes the Code2LoRA authors' value.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an [embedding] table")]
#[non_exhaustive]
pub struct EmbeddingTable {
    /// Adds embeddings.
    pub enabled: bool,
    /// A hub name or a folder.
    pub model: Option<String>,
    /// A branch, tag or commit on the hub.
    pub revision: Option<String>,
    /// The windows of a diff.
    pub diff_windows: WindowTable,
    /// The windows of a file.
    pub file_windows: WindowTable,
    /// Larger files are not embedded.
    pub max_file_bytes: Option<u64>,
}

/// The overlapping runs of tokens that a text is cut into.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "windows like {tokens = 512, overlap = 64}")]
#[non_exhaustive]
pub struct WindowTable {
    /// The length of a window.
    pub tokens: Option<usize>,
    /// How many tokens a window shares with the next.
    pub overlap: Option<usize>,
    /// Shorter windows are dropped.
    pub min_tokens: Option<usize>,
}

impl EmbeddingTable {
    pub(crate) fn settings(&self) -> EmbeddingSettings {
        let or = |table: &WindowTable, tokens, overlap, min_tokens| WindowSettings {
            tokens: table.tokens.unwrap_or(tokens),
            overlap: table.overlap.unwrap_or(overlap),
            min_tokens: table.min_tokens.unwrap_or(min_tokens),
        };
        EmbeddingSettings {
            diff_windows: or(&self.diff_windows, 512, 64, 16),
            file_windows: or(&self.file_windows, 2048, 256, 8),
            max_file_bytes: self.max_file_bytes.unwrap_or(2_000_000),
        }
    }
}

/// The cross-repo split that a repository is held in. A recipe may write `cr_val` as `val`, `cr_test`
/// as `test`, and `ood_test` as `ood`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pin(pub(crate) CrossRepoSplit);

impl From<CrossRepoSplit> for Pin {
    fn from(split: CrossRepoSplit) -> Self {
        Self(split)
    }
}

impl From<Pin> for CrossRepoSplit {
    fn from(pin: Pin) -> Self {
        pin.0
    }
}

impl TryFrom<String> for Pin {
    type Error = repoquarry_splits::Error;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let long = [format!("cr_{name}"), format!("{name}_test")];
        long.iter().find_map(|name| name.parse().ok()).map_or_else(|| name.parse(), Ok).map(Self)
    }
}
