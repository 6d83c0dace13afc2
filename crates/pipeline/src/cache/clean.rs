//! Frees the cache, or the part of it that was used longest ago, and nothing else in its folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::SystemTime;

use repoquarry_disk::{Access, At};
use repoquarry_progress::{Callback, Event, Observer, Watcher};
use repoquarry_recipe::{Size, default_cache_dir};

use super::contents::{self, KINDS};
use super::{CLONES, Cache, ROOT};
use crate::error::{Error, Result};

/// A request to free the cache. By default it empties the user's own.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Cleaning {
    /// The cache's folder.
    pub cache_dir: Option<PathBuf>,
    /// Keeps the clones, even if they alone are over the limit.
    pub keep_clones: bool,
    /// Drops only what was used longest ago, until the cache is no larger than this.
    pub limit: Option<Size>,
    /// Works out what would be freed, and removes nothing.
    pub dry_run: bool,
}

/// What a cache held, and what was freed of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cleaned {
    /// The cache's folder.
    pub folder: PathBuf,
    /// One entry for each kind of thing that a cache can hold.
    pub holdings: Vec<Holding>,
    /// When the most recent of the freed items was last used.
    newest_freed: Option<SystemTime>,
}

/// The things of one kind in a cache.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Holding {
    /// What they are, such as `clones`.
    pub name: &'static str,
    /// Their size in bytes, before any was removed.
    pub held: u64,
    /// How much of that was freed.
    pub freed: u64,
}

impl Cleaning {
    /// Frees the cache once no build is using it. A dry run does not wait.
    pub fn run(&self, observer: Observer<'_>) -> Result<Cleaned> {
        self.run_with(&Callback::new(observer))
    }

    fn run_with(&self, watcher: &dyn Watcher) -> Result<Cleaned> {
        let folder = self.cache_dir.clone().map_or_else(default_cache_dir, Ok)?;
        let root = folder.join(ROOT);
        let removes = root.exists() && !self.dry_run;
        let _lock =
            removes.then(|| Cache::lock(&folder, Access::Exclusive, watcher)).transpose()?;
        let holdings = KINDS.map(|name| Holding { name, held: 0, freed: 0 }).into();
        let mut cleaned = Cleaned { folder, holdings, newest_freed: None };

        let items = contents::items(&root);
        let mut left: u64 = items.iter().map(|item| item.bytes).sum();
        let is_kept = |path: &Path| self.keep_clones && path.starts_with(root.join(CLONES));
        for item in items {
            cleaned.holdings[item.kind].held += item.bytes;
            if left > self.limit.map_or(0, Size::bytes) && !is_kept(&item.path) {
                removes.then(|| remove(&item.path)).transpose()?;
                left -= item.bytes;
                cleaned.holdings[item.kind].freed += item.bytes;
                cleaned.newest_freed = Some(item.last_used);
            }
        }
        if removes && self.limit.is_none() {
            for child in fs::read_dir(&root).at(&root)? {
                let path = child.at(&root)?.path();
                (path.is_dir() && !is_kept(&path)).then(|| remove(&path)).transpose()?;
            }
        }
        Ok(cleaned)
    }
}

fn remove(path: &Path) -> repoquarry_disk::Result<()> {
    if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.at(path)
}

/// Cuts the cache down to its limit after a build, which needs what was used since `needed_since`.
/// The dataset is already in place, so nothing that goes wrong here fails the build.
pub(crate) fn hold_to_limit(
    folder: &Path,
    limit: Size,
    needed_since: SystemTime,
    observer: Observer<'_>,
) {
    let cleaning =
        Cleaning { cache_dir: Some(folder.to_owned()), limit: Some(limit), ..Cleaning::default() };
    // A watcher that is already cancelled does not wait for the lock.
    match cleaning.run_with(&Callback::new(observer).until(&AtomicBool::new(true))) {
        Ok(cleaned) if cleaned.newest_freed.is_none_or(|last_used| last_used < needed_since) => {}
        Ok(_) => observer(Event::Warning(
            "this build alone needs more than the cache's limit, so the next one will do some of its \
             work again; raise cache_limit to avoid that",
        )),
        Err(Error::Cancelled) => observer(Event::Note(
            "another build is using the cache, so it was not cut down to its limit this time",
        )),
        Err(error) => {
            observer(Event::Warning(&format!("the cache was not cut down to its limit: {error}")));
        }
    }
}
