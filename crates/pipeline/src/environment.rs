//! What every stage of one build can read.

use repoquarry_recipe::Config;

use crate::cache::Cache;
use crate::error::Result;
use crate::lock::Lock;
use crate::monitor::Monitor;
use crate::setup::LoadedTools;

pub(crate) struct Environment<'a> {
    pub config: &'a Config,
    pub monitor: Monitor<'a>,
    pub cache: Cache,
    /// The lock file as it was when the build began.
    pub old_lock: Lock,
    pub tools: LoadedTools,
}

impl<'a> Environment<'a> {
    pub(crate) fn open(config: &'a Config, monitor: Monitor<'a>) -> Result<Self> {
        let cache = Cache::open(&config.cache_dir, monitor)?;
        let old_lock = Lock::load(config)?;
        Ok(Self { config, monitor, cache, old_lock, tools: LoadedTools::default() })
    }
}
