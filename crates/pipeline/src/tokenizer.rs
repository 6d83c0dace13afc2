//! Finds a tokenizer outside a build, from the same text that a build's `--tokenizer` takes.

use std::path::PathBuf;

use repoquarry_disk::At;
use repoquarry_fetch::Hub;
use repoquarry_progress::{Callback, Observer, Watcher};
use repoquarry_recipe::{Location, default_cache_dir};

use crate::cache::Cache;
use crate::error::{Error, Result};

/// A tokenizer's files on disk.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FoundTokenizer {
    /// Its folder, or its only file.
    pub path: PathBuf,
    /// Its name, unless it was given as a path.
    pub name: Option<String>,
}

/// Finds the tokenizer that a path, a hub name or the word `sample` stands for. One on the hub is
/// downloaded if need be, unless `offline` is set.
pub fn find_tokenizer(text: &str, offline: bool, observer: Observer<'_>) -> Result<FoundTokenizer> {
    let watcher: &dyn Watcher = &Callback::new(observer);
    let (path, name) = match Location::of_tokenizer(text)? {
        Some(Location::Local(path)) => (path, None),
        Some(Location::Hub { name, revision }) => {
            let _activity = (!offline).then(|| watcher.start(format!("fetch {name}")));
            let download = Hub::from_env(offline).tokenizer(&name, revision.as_deref());
            (download.map_err(Error::Fetch)?.folder, Some(name))
        }
        Some(Location::Sample) => {
            let folder = Cache::open(&default_cache_dir()?, watcher)?.sample();
            (repoquarry_sample::tokenizer(&folder).at(&folder)?, Some("sample".to_owned()))
        }
        None => {
            let cause = "--tokenizer: `none` cannot count tokens; name your model's tokenizer";
            return Err(Error::Options(cause.to_owned()));
        }
    };
    Ok(FoundTokenizer { path, name })
}
