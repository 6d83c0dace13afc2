//! Makes typed paths absolute.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::error::{Error, Result};

/// The folder that relative paths start from.
#[derive(Clone, Debug)]
pub(crate) struct Base {
    folder: PathBuf,
    /// A second folder, for a path that exists there and not in the first.
    fallback: Option<PathBuf>,
}

impl Base {
    pub(crate) fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), fallback: None }
    }

    pub(crate) fn beside(file: &Path) -> Self {
        Self::new(file.parent().unwrap_or(file))
    }

    pub(crate) fn or(self, fallback: &Self) -> Self {
        Self { fallback: Some(fallback.folder.clone()), ..self }
    }

    pub(crate) fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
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

    pub(crate) fn exists(&self, text: &str) -> bool {
        !text.is_empty() && self.resolve(text).exists()
    }
}

/// Whether the text can only be a path, whether or not it exists.
pub(crate) fn is_plainly_a_path(text: &str) -> bool {
    text.starts_with(['.', '/', '~']) || Path::new(text).is_absolute()
}

/// Resolves links and `..`, so that each file has one spelling. A missing file is left as it is.
pub(crate) fn canonical(path: PathBuf) -> PathBuf {
    path.canonicalize().unwrap_or(path)
}

/// Returns the folder `repoquarry` in the user's cache folder.
pub fn default_cache_dir() -> Result<PathBuf> {
    let folders = etcetera::choose_base_strategy().map_err(|_| {
        Error::Options("there is no home folder to keep the cache in; give --cache-dir".to_owned())
    })?;
    Ok(folders.cache_dir().join("repoquarry"))
}

pub(crate) fn working_folder() -> Result<PathBuf> {
    std::env::current_dir().map_err(|cause| Error::Input {
        path: ".".into(),
        cause: format!("{cause}; change to a folder that exists"),
    })
}
