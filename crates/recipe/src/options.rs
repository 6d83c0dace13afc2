//! What a caller asks for: the flags of `repoquarry build-dataset`.

use std::ffi::OsString;
use std::path::PathBuf;

use repoquarry_extract::RuleSet;
use repoquarry_slurm::SlurmOptions;
use serde::{Deserialize, Serialize};

use crate::more_keys::MoreKeys;
use crate::size::Size;
use crate::until::Until;

/// A request for a build. What is set here wins over the recipe, and sources add to its own.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The recipe's file. If there is none and no source is given, `dataset.toml` is read.
    pub recipe: Option<PathBuf>,
    /// Each a path, a git URL or `owner/name`, optionally as `ID=REPO#REVISION`.
    pub repos: Vec<String>,
    /// Files that list more repositories.
    pub repos_from: Vec<PathBuf>,
    /// Tables of existing code and docstring rows, each as `SOURCE=PATH`.
    pub imports: Vec<String>,
    /// Adds the sample corpus.
    pub sample: bool,
    /// The dataset's folder; `dataset` by default.
    pub out: Option<PathBuf>,
    /// The cache's folder; the user's own by default.
    pub cache_dir: Option<PathBuf>,
    /// The parts to build; empty leaves it to the recipe.
    #[serde(deserialize_with = "list_of_parts")]
    pub only: Vec<Part>,
    /// Which assertions are new.
    pub rules: Option<RuleSet>,
    /// Keeps every training row.
    pub no_cap: bool,
    /// The seed of the splits and caps.
    pub seed: Option<u64>,
    /// Threads; one for each core by default.
    pub jobs: Option<usize>,
    /// A hub name, a path, `sample` or `none`.
    pub tokenizer: Option<String>,
    /// Also writes the docstrings that were dropped.
    pub keep_rejected: bool,
    /// Only counts credentials, and leaves them in the tables.
    pub keep_credentials: bool,
    /// Adds embeddings. It needs the Cargo feature `embed`.
    pub embed: bool,
    /// A hub name or a folder. It implies `embed`.
    pub embed_model: Option<String>,
    /// Where tasks run.
    pub executor: Option<Executor>,
    /// What to ask of Slurm, under [`Executor::Slurm`].
    #[serde(skip)]
    pub slurm: SlurmOptions,
    /// The program that Slurm's nodes run as `PROGRAM run-tasks PLAN INDEX COUNT`, which calls
    /// `repoquarry_pipeline::run_tasks`. It is `repoquarry` by default.
    pub worker: Option<PathBuf>,
    /// Refuses any difference from the lock file.
    pub locked: bool,
    /// Moves remote sources to their newest revisions.
    pub update: bool,
    /// Touches no network.
    pub offline: bool,
    /// Adds the code under test to each assertion.
    pub context: bool,
    /// Leaves out later commits. It replaces the recipe's `until`, and no repository's own is later.
    pub until: Option<Until>,
    /// Holds out the repositories that began later, as `ood_test`.
    pub holdout_after: Option<Until>,
    /// Benchmarks to keep out of the training data, each as `NAME=PATH`.
    pub decontaminate: Vec<String>,
    /// Arguments that the worker takes before `run-tasks`, such as Python's `-m repoquarry`.
    #[serde(skip)]
    pub worker_args: Vec<OsString>,
    /// More recipe keys. They are read as if they stood in the recipe's file. Each replaces
    /// the key of its name there, except that tables merge and lists of tables grow.
    pub more_keys: MoreKeys,
    /// The size that the cache is cut down to after the build.
    pub cache_limit: Option<Size>,
    /// The languages to read, or `all`; empty leaves it to the recipe.
    pub languages: Vec<String>,
}

/// One of the datasets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Part {
    /// `qna/` and `commits/`.
    Qna,
    /// `docstrings/`.
    Docstrings,
    /// `snapshots/`.
    Snapshots,
}

impl Part {
    /// Reads names with commas between them.
    pub fn list(text: &str) -> Result<Vec<Self>, &'static str> {
        let names = text.split([',', ' ']).filter(|name| !name.is_empty());
        let parts = names.map(|name| match name.to_ascii_lowercase().as_str() {
            "qna" | "commits" => Some(Self::Qna),
            "docstrings" => Some(Self::Docstrings),
            "snapshots" => Some(Self::Snapshots),
            _ => None,
        });
        let parts = parts.collect::<Option<Vec<_>>>().filter(|parts| !parts.is_empty());
        parts.ok_or("use any of qna, docstrings and snapshots, with commas between")
    }
}

fn list_of_parts<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<Part>, D::Error> {
    Part::list(&Vec::<String>::deserialize(from)?.join(",")).map_err(serde::de::Error::custom)
}

/// Where the tasks of each repository and import run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Executor {
    /// In this process.
    #[default]
    Local,
    /// As a job array, over a cache that every node can reach.
    Slurm,
}
