//! What every stage of one build can read.

use repoquarry_progress::Watcher;
use repoquarry_recipe::Config;

use crate::cache::Cache;
use crate::error::Result;
use crate::lock::Lock;
use crate::setup::LoadedTools;

pub(crate) struct Environment<'a> {
    pub config: &'a Config,
    pub watcher: &'a dyn Watcher,
    pub cache: Cache,
    /// The lock file as it was when the build began.
    pub old_lock: Lock,
    pub tools: LoadedTools,
}

impl<'a> Environment<'a> {
    pub(crate) fn open(config: &'a Config, watcher: &'a dyn Watcher) -> Result<Self> {
        let cache = Cache::open(&config.cache_dir, watcher)?;
        let old_lock = Lock::load(config)?;
        Ok(Self { config, watcher, cache, old_lock, tools: LoadedTools::default() })
    }
}
