//! Makes typed paths absolute.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::error::{Error, Result};

/// The folder that relative paths start from.
#[derive(Clone, Debug)]
pub(super) struct Base {
    folder: PathBuf,
    /// Used for a path that exists only there.
    fallback: Option<PathBuf>,
}

impl Base {
    pub(super) fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), fallback: None }
    }

    pub(super) fn beside(file: &Path) -> Self {
        Self::new(file.parent().unwrap_or(file))
    }

    pub(super) fn or(self, fallback: &Self) -> Self {
        Self { fallback: Some(fallback.folder.clone()), ..self }
    }

    pub(super) fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        let in_home = path
            .strip_prefix("~")
            .ok()
            .and_then(|rest| Some(etcetera::home_dir().ok()?.join(rest)));
        let path = in_home.as_deref().unwrap_or(path);
        let near = self.folder.join(path);
        let far = self.fallback.as_ref().map(|folder| folder.join(path));
        far.filter(|far| !near.exists() && far.exists()).unwrap_or(near).components().collect()
    }

    pub(super) fn has(&self, text: &str) -> bool {
        !text.is_empty() && self.resolve(text).exists()
    }
}

/// Whether the text can only be a path, whether or not it exists.
pub(super) fn is_plainly_a_path(text: &str) -> bool {
    text.starts_with(['.', '/', '~']) || Path::new(text).is_absolute()
}

/// One spelling for every way to a file. A missing file keeps the one it has.
pub(super) fn canonical(path: PathBuf) -> PathBuf {
    path.canonicalize().unwrap_or(path)
}

/// `repoquarry` in the user's cache folder.
pub(crate) fn default_cache_dir() -> Result<PathBuf> {
    let folders = etcetera::choose_base_strategy().map_err(|_| {
        Error::Options("there is no home folder to keep the cache in; give --cache-dir".to_owned())
    })?;
    Ok(folders.cache_dir().join("repoquarry"))
}
