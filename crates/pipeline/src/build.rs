//! A build, from its options to the published folder.

use std::path::{Path, PathBuf};
use std::time::Duration;

use repoquarry_dataset::Manifest;

use crate::config::Config;
use crate::error::Result;
use crate::event::Observer;
use crate::graph::Graph;
use crate::options::Options;

/// A request that has been checked.
#[derive(Debug)]
pub struct Build {
    config: Config,
}

/// What a build did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// What was built, dropped and skipped, and what failed.
    pub manifest: Manifest,
    /// The dataset's folder.
    pub out: PathBuf,
    /// Whether the folder was written. It is not when it was up to date, or every source failed.
    pub is_written: bool,
    /// How many tasks ran.
    pub tasks_run: usize,
    /// How many had their result in the cache.
    pub tasks_cached: usize,
    /// The wall time of each stage.
    pub timings: Vec<(&'static str, Duration)>,
}

impl Build {
    /// Reads the recipe and the lists. It writes nothing and touches no network.
    pub fn new(options: Options) -> Result<Self> {
        Ok(Self { config: Config::new(options)? })
    }

    /// Whether it makes embeddings, for which this crate needs its feature `embed`.
    pub fn embeds(&self) -> bool {
        self.config.embedding_model.is_some()
    }

    /// What [`run`](Self::run) would do, and why. It touches no network.
    pub fn graph(&self, _observer: Observer<'_>) -> Result<Graph> {
        unimplemented!()
    }

    /// Builds the dataset.
    pub fn run(&self, _observer: Observer<'_>) -> Result<Outcome> {
        unimplemented!()
    }
}

/// Empties the cache once no build is using it, and returns its folder and the bytes freed.
pub fn clean(
    _cache_dir: Option<&Path>,
    _keep_clones: bool,
    _observer: Observer<'_>,
) -> Result<(PathBuf, u64)> {
    unimplemented!()
}

/// Runs element `index` of the `count` in a Slurm array, and says whether all its tasks worked.
pub fn run_tasks(
    _plan: &Path,
    _index: usize,
    _count: usize,
    _observer: Observer<'_>,
) -> Result<bool> {
    unimplemented!()
}
