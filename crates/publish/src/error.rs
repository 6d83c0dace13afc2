//! Why a dataset could not be put in place.

use std::io;
use std::path::{Path, PathBuf};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a dataset could not be put in place.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains it")]
pub enum Error {
    #[error("{} is not from repoquarry and is in the way; move it, or choose another folder", path.display())]
    Occupied { path: PathBuf },
    #[error("cannot use {}: {cause}; check its permissions and the free space", path.display())]
    Disk { path: PathBuf, cause: io::Error },
    #[error("the wait for a lock was cancelled")]
    Cancelled,
    #[error(transparent)]
    Dataset(#[from] repoquarry_dataset::Error),
}

/// Adds the file's name to an error of the operating system.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Disk { path: path.to_owned(), cause })
    }
}
