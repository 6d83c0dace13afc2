//! Frees the cache, and nothing else in its folder.

use std::fs;
use std::path::{Path, PathBuf};

use repoquarry_publish::Access;
use repoquarry_recipe::default_cache_dir;

use super::{Cache, ROOT};
use crate::error::{At, Result};
use crate::event::Observer;
use crate::files;
use crate::monitor::Monitor;

/// Empties the cache once no build is using it, and returns its folder and the bytes freed.
pub fn clean(
    cache_dir: Option<&Path>,
    keep_clones: bool,
    observer: Observer<'_>,
) -> Result<(PathBuf, u64)> {
    let folder = cache_dir.map_or_else(default_cache_dir, |folder| Ok(folder.to_owned()))?;
    let mut freed = 0;
    if folder.join(ROOT).exists() {
        let cache = Cache::lock(&folder, Access::Exclusive, Monitor::uncancellable(observer))?;
        for child in fs::read_dir(&cache.root).at(&cache.root)? {
            let path = child.at(&cache.root)?.path();
            if path.is_dir() && !(keep_clones && path == cache.clones()) {
                freed += files::size_of(&path);
                fs::remove_dir_all(&path).at(&path)?;
            }
        }
    }
    Ok((folder, freed))
}
