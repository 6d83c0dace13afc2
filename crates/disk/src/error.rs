//! An error that names its file.

use std::path::{Path, PathBuf};

/// A result with this crate's error.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A file or folder cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot use {path}: {cause}; check its permissions and the free space")]
pub struct Error {
    /// The file or folder.
    pub path: PathBuf,
    /// What the operating system, or a library, said.
    pub cause: Box<dyn std::error::Error + Send + Sync>,
}

/// Adds a file's name to an error.
pub trait At<T> {
    /// Says that the error, if there is one, is about this file or folder.
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Box<dyn std::error::Error + Send + Sync>>> At<T> for Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error { path: path.to_owned(), cause: cause.into() })
    }
}
