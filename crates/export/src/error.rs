//! What can go wrong, and what to do about it.

use std::io;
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
    #[error("{dir} is an export of docstrings, which cannot be scored; name one of assertions")]
    NotAssertions { dir: PathBuf },
    #[error("{path}: {cause}; build or export it again")]
    Malformed { path: PathBuf, cause: String },
    #[error(
        "{path} is in the way, and is not an unchanged file of an earlier export; move it, or \
         export to another folder"
    )]
    InTheWay { path: PathBuf },
    #[error("cannot read {path}: {cause}")]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {path}: {cause}; check its permissions and the free space")]
    Write { path: PathBuf, cause: io::Error },
    #[error("the export was cancelled, and nothing was written")]
    Cancelled,
    #[error(transparent)]
    Dataset(#[from] repoquarry_dataset::Error),
    #[error(transparent)]
    Tokenizer(#[from] repoquarry_filters::Error),
}

impl Error {
    pub(crate) fn setting(flag: &'static str, cause: impl Into<String>) -> Self {
        Self::Setting { flag, cause: cause.into() }
    }

    pub(crate) fn malformed(path: &Path, cause: impl ToString) -> Self {
        Self::Malformed { path: path.to_owned(), cause: cause.to_string() }
    }

    /// A function for `map_err`.
    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self + Copy {
        |cause| Self::Read { path: path.to_owned(), cause }
    }

    /// A function for `map_err`.
    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self + Copy {
        |cause| Self::Write { path: path.to_owned(), cause }
    }
}
