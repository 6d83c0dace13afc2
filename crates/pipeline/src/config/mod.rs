//! Options and a recipe, checked once and merged into the one value that a build reads.

mod assemble;
mod checks;
mod imports;
mod keys;
mod list;
mod location;
mod paths;
mod pins;
mod recipe;
mod repeats;
mod repo;
mod settings;
mod sources;
#[cfg(test)]
mod tests;
mod text;
mod until;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use repoquarry_fetch::Remote;
use repoquarry_imports::Columns;
use repoquarry_smartcap::{Caps, SnapshotCaps};
use repoquarry_splits::{CrossRepoSplit, Shares};
use serde::{Deserialize, Serialize};

use crate::options::{Executor, Part, SlurmOptions};
pub(crate) use paths::default_cache_dir;

/// The `source` of docstrings from repositories, which no import may take.
pub(crate) const REPOSITORIES_LABEL: &str = "github-repos";

/// Every path is absolute.
#[derive(Debug)]
pub(crate) struct Config {
    /// Sorted by id. Two places can share an id; whether they agree shows once both are resolved.
    pub repositories: Vec<RepositorySource>,
    /// Sorted by label, without repeats. Several can share a label.
    pub imports: Vec<ImportSource>,
    /// None turns step 8 off.
    pub tokenizer: Option<Location>,
    /// Set when embeddings are asked for.
    pub embedding_model: Option<Location>,
    /// Every id is that of a repository above.
    pub pins: BTreeMap<String, CrossRepoSplit>,
    pub settings: Settings,
    pub out: PathBuf,
    pub cache_dir: PathBuf,
    pub lock_file: PathBuf,
    /// What `lock_file` starts from, when the command line adds sources to a recipe.
    pub recipe_lock_file: Option<PathBuf>,
    pub jobs: usize,
    pub executor: Executor,
    pub slurm: SlurmOptions,
    /// Absolute, or a bare name to find on the `PATH`.
    pub worker: PathBuf,
    pub locked: bool,
    pub update: bool,
    pub offline: bool,
    /// What was merged or passed over, such as a repository listed twice.
    pub notes: Vec<String>,
}

/// What decides the rows, given the sources.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    /// Never empty.
    pub only: BTreeSet<Part>,
    pub extract: repoquarry_extract::Settings,
    pub seed: u64,
    pub in_repo_shares: Shares,
    pub cross_repo_shares: Shares,
    pub cap: Option<Caps>,
    pub snapshot_cap: SnapshotCaps,
    pub docstrings: repoquarry_filters::Settings,
    pub keep_rejected: bool,
    /// SPDX ids, or `unknown`. None allows all.
    pub allow_licenses: Option<Vec<String>>,
    pub drop_credentials: bool,
    pub embedding: EmbeddingSettings,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct EmbeddingSettings {
    pub diff_windows: WindowSettings,
    pub file_windows: WindowSettings,
    pub max_file_bytes: u64,
}

/// `overlap < tokens` and `min_tokens <= tokens`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct WindowSettings {
    pub tokens: usize,
    pub overlap: usize,
    pub min_tokens: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct RepositorySource {
    pub id: String,
    pub place: Place,
    /// A branch, tag or commit; none is HEAD.
    pub revision: Option<String>,
    /// Commits from this Unix second on are left out.
    pub until: Option<i64>,
}

#[derive(Clone, Debug)]
pub(crate) enum Place {
    /// It may not exist or be a repository, which fails that source alone.
    Local(PathBuf),
    Remote(Remote),
    /// The sample repository with this source's id.
    Sample,
}

#[derive(Clone, Debug)]
pub(crate) struct ImportSource {
    pub label: String,
    pub location: Location,
    pub columns: Columns,
}

/// Where an import, tokenizer or model is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Location {
    /// It may not exist, which fails that source alone.
    Local(PathBuf),
    Hub {
        name: String,
        revision: Option<String>,
    },
    /// The sample tokenizer.
    Sample,
}
