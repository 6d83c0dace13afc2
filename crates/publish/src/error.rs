//! Why new files could not be put in place.

use std::path::PathBuf;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why new files could not be put in place.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message explains it")]
pub enum Error {
    #[error("{path} is not from repoquarry and is in the way; move it, or choose another folder")]
    Occupied { path: PathBuf },
    #[error(transparent)]
    Disk(#[from] repoquarry_disk::Error),
    #[error("the wait for a lock was cancelled")]
    Cancelled,
    #[error(transparent)]
    Dataset(#[from] repoquarry_dataset::Error),
}
