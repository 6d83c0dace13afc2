//! The checked value that a build reads.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::PathBuf;

use repoquarry_fetch::Remote;
use repoquarry_imports::Columns;
use repoquarry_slurm::SlurmOptions;
use repoquarry_smartcap::{Caps, SnapshotCaps};
use repoquarry_splits::{CrossRepoSplit, Shares};
use serde::{Deserialize, Serialize};

use crate::options::{Executor, Part};
use crate::size::Size;
use crate::until::Until;

/// The `source` column of docstrings that come from repositories. No import may take this label.
pub const REPOSITORIES_LABEL: &str = "github-repos";

/// Options and a recipe, merged and checked. Every path in it is absolute.
#[derive(Debug)]
#[non_exhaustive]
pub struct Config {
    /// The repositories, sorted by id. Two may share an id, which is an error only if they turn
    /// out to be at different commits.
    pub repositories: Vec<RepositorySource>,
    /// The imports, sorted by label and without repeats. Several may share a label.
    pub imports: Vec<ImportSource>,
    /// The benchmarks to keep out of the training data, sorted by name.
    pub benchmarks: Vec<BenchmarkSource>,
    /// The tokenizer that measures docstrings. Without one, their tokens are not counted.
    pub tokenizer: Option<Location>,
    /// The embedding model, when embeddings are asked for.
    pub embedding_model: Option<Location>,
    /// The repositories that the recipe holds in a split, by id.
    pub pins: BTreeMap<String, CrossRepoSplit>,
    /// What decides the rows.
    pub settings: Settings,
    /// The dataset's folder.
    pub out: PathBuf,
    /// The cache's folder.
    pub cache_dir: PathBuf,
    /// The size that the cache is cut down to after the build.
    pub cache_limit: Option<Size>,
    /// The lock file that the build reads and writes.
    pub lock_file: PathBuf,
    /// The recipe's own lock file. When flags add sources, `lock_file` starts as a copy of it.
    pub recipe_lock_file: Option<PathBuf>,
    /// The number of threads.
    pub jobs: usize,
    /// Where tasks run.
    pub executor: Executor,
    /// What to ask of Slurm.
    pub slurm: SlurmOptions,
    /// The program that Slurm's nodes run: a path, or a bare name to find on their `PATH`.
    pub worker: PathBuf,
    /// The arguments that it takes before `run-tasks`.
    pub worker_args: Vec<OsString>,
    /// Whether any difference from the lock file is refused.
    pub locked: bool,
    /// Whether remote sources move to their newest revisions.
    pub update: bool,
    /// Whether the network is forbidden.
    pub offline: bool,
    /// What was merged or passed over, such as a repository that is listed twice.
    pub notes: Vec<String>,
}

impl Config {
    /// Whether the build may fetch from this remote. A `file://` URL needs no network.
    pub fn may_reach(&self, remote: &Remote) -> bool {
        !self.offline || remote.is_local()
    }
}

/// Everything that decides the rows, given the sources.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// The datasets to build.
    pub only: BTreeSet<Part>,
    /// How histories are mined.
    pub extract: repoquarry_extract::Settings,
    /// Whether a file is also a test if it looks like one at the pinned commit.
    pub tests_by_content: bool,
    /// Repositories that began after this are held out as `ood_test`.
    pub holdout_after: Option<Until>,
    /// The seed of the splits and caps.
    pub seed: u64,
    /// How a repository's commits are shared among train, val and test.
    pub in_repo_shares: Shares,
    /// How repositories are shared among them.
    pub cross_repo_shares: Shares,
    /// The cap on training rows, unless it is turned off.
    pub cap: Option<Caps>,
    /// The cap on the training snapshot.
    pub snapshot_cap: SnapshotCaps,
    /// Which docstring pairs are kept.
    pub docstrings: repoquarry_filters::Settings,
    /// Whether dropped docstring pairs are written too.
    pub keep_rejected: bool,
    /// The SPDX ids, or `unknown`, that a repository's licence must be among. `None` allows all.
    pub allow_licenses: Option<Vec<String>>,
    /// Whether credentials are removed, rather than only counted.
    pub drop_credentials: bool,
    /// Whether assertions get the code under test. It is never set when none are built.
    pub context: bool,
    /// How text is cut up for the embedding model.
    pub embedding: EmbeddingSettings,
}

impl Settings {
    /// Whether this dataset is built.
    pub fn builds(&self, part: Part) -> bool {
        self.only.contains(&part)
    }

    /// Whether any dataset that is built needs the repositories' histories.
    pub fn needs_histories(&self) -> bool {
        self.builds(Part::Qna) || self.builds(Part::Snapshots)
    }
}

/// How text is cut up for the embedding model.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EmbeddingSettings {
    /// The windows of a diff.
    pub diff_windows: WindowSettings,
    /// The windows of a file.
    pub file_windows: WindowSettings,
    /// Larger files are not embedded.
    pub max_file_bytes: u64,
}

/// The overlapping runs of tokens that a text is cut into.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WindowSettings {
    /// The length of a window.
    pub tokens: usize,
    /// How many tokens a window shares with the next. It is less than `tokens`.
    pub overlap: usize,
    /// Shorter windows are dropped. It is at most `tokens`.
    pub min_tokens: usize,
}

/// A repository to build from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RepositorySource {
    /// Its `repo_id` in the tables.
    pub id: String,
    /// Where it is.
    pub place: Place,
    /// A branch, tag or commit. `None` means HEAD.
    pub revision: Option<String>,
    /// Commits from this Unix second on are left out.
    pub until: Option<i64>,
}

/// Where a repository is.
#[derive(Clone, Debug)]
pub enum Place {
    /// A folder. If it is missing or is no repository, that fails this source alone.
    Local(PathBuf),
    /// A URL.
    Remote(Remote),
    /// The sample repository that has the source's id.
    Sample,
}

/// A table of existing code and docstring rows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImportSource {
    /// The `source` column of its rows.
    pub label: String,
    /// Where it is.
    pub location: Location,
    /// The names of its columns, where they are unusual.
    pub columns: Columns,
}

/// A table of texts that a model must not be trained on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BenchmarkSource {
    /// Its name in the manifest and in the rejected rows.
    pub name: String,
    /// Where it is.
    pub location: Location,
    /// The columns that hold its texts. With none, every column is read.
    pub columns: Vec<String>,
    /// How many tokens in a row make a match.
    pub match_tokens: usize,
}

/// Where an import, benchmark, tokenizer or model is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Location {
    /// A file or folder. If it is missing, that fails this source alone.
    Local(PathBuf),
    /// The Hugging Face hub.
    Hub {
        /// Its name there.
        name: String,
        /// A branch, tag or commit.
        revision: Option<String>,
    },
    /// The sample tokenizer.
    Sample,
}
