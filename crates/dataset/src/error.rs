//! What can go wrong with a dataset's files.

use std::io;
use std::path::{Path, PathBuf};

/// A result with this crate's error.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a table or manifest could not be read or written. The message includes the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error("cannot read {path}: {cause}")]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {path}: {cause}; check its permissions and the free space")]
    Write { path: PathBuf, cause: io::Error },
    #[error(
        "cannot start a thread: {0}; allow more memory or processes (`ulimit`), or lower --jobs"
    )]
    Thread(io::Error),
    #[error(transparent)]
    Table(#[from] repoquarry_records::Error),
    #[error(
        "no table in {dir}; name the folder that holds qna/, commits/, snapshots/ or docstrings/"
    )]
    NoTables { dir: PathBuf },
    #[error("{path} lacks columns that are needed: {}. It has: {}", missing.join(", "), present.join(", "))]
    MissingColumns { path: PathBuf, missing: Vec<String>, present: Vec<String> },
    #[error("the column {column} of {path} must hold {expected}, but its type is {found}")]
    ColumnType { path: PathBuf, column: String, expected: &'static str, found: String },
    #[error(
        "{path} is not a manifest of ours ({cause}): build or export again, or remove the file"
    )]
    Manifest { path: PathBuf, cause: String },
    #[error(
        "{path} has format version {found}, and this program reads up to {supported}: upgrade repoquarry"
    )]
    NewerFormat { path: PathBuf, found: u64, supported: u64 },
    #[error("cannot use a temporary file in {folder}: {cause}. Set TMPDIR to a folder with room")]
    Spill { folder: PathBuf, cause: io::Error },
    #[error("`{0}` is not a suite: use train, ir_val, ir_test, cr_val, cr_test or ood_test")]
    UnknownSuite(String),
    #[error(
        "{folder} holds a mix of old and new tables, because a command is replacing them or was \
         killed while it did: run that command again, which finishes the replacement"
    )]
    Unfinished { folder: PathBuf },
}

impl Error {
    pub(crate) fn read(path: &Path, cause: io::Error) -> Self {
        Self::Read { path: path.to_owned(), cause }
    }

    pub(crate) fn write(path: &Path, cause: io::Error) -> Self {
        Self::Write { path: path.to_owned(), cause }
    }
}
