//! What can go wrong, and what to do about it.

use std::path::{Path, PathBuf};

/// A result with this crate's error.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a dataset could not be exported, or its rows could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    /// The settings are wrong, or do not suit this dataset.
    #[error("cannot use {flag}: {cause}")]
    Setting { flag: &'static str, cause: String },
    #[error(
        "{dir} has no {part} tables; name a dataset's folder that was built with `{part}` in \
         --only, or export its other tables with --from"
    )]
    NoTables { dir: PathBuf, part: &'static str },
    #[error("{path}: {cause}; build or export it again")]
    Malformed { path: PathBuf, cause: String },
    #[error(
        "{path} is in the way, and is not an unchanged file of an earlier export; move it, or \
         export to another folder"
    )]
    InTheWay { path: PathBuf },
    #[error(
        "{path} {cause}, as the manifest beside it shows; copy it again, or build or export again"
    )]
    NotAsListed { path: PathBuf, cause: &'static str },
    #[error("{dir} changed while it was read; run the command again once it is written")]
    Changed { dir: PathBuf },
    #[error("the export was cancelled, and nothing was written")]
    Cancelled,
    /// The tests cannot be run.
    #[error(transparent)]
    Judge(Box<dyn std::error::Error + Send + Sync>),
    #[error(transparent)]
    Disk(#[from] repoquarry_disk::Error),
    #[error(transparent)]
    Table(#[from] repoquarry_records::Error),
    #[error(transparent)]
    Dataset(#[from] repoquarry_dataset::Error),
    #[error(transparent)]
    Tokenizer(#[from] repoquarry_tokens::Error),
}

impl Error {
    pub(crate) fn setting(flag: &'static str, cause: impl Into<String>) -> Self {
        Self::Setting { flag, cause: cause.into() }
    }

    pub(crate) fn malformed(path: &Path, cause: impl ToString) -> Self {
        Self::Malformed { path: path.to_owned(), cause: cause.to_string() }
    }
}

impl From<repoquarry_progress::Cancelled> for Error {
    fn from(_: repoquarry_progress::Cancelled) -> Self {
        Self::Cancelled
    }
}

impl From<repoquarry_publish::Error> for Error {
    fn from(error: repoquarry_publish::Error) -> Self {
        match error {
            repoquarry_publish::Error::Occupied { path } => Self::InTheWay { path },
            repoquarry_publish::Error::Disk(error) => error.into(),
            repoquarry_publish::Error::Cancelled => Self::Cancelled,
            repoquarry_publish::Error::Dataset(error) => error.into(),
        }
    }
}
