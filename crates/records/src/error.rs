//! The errors of this crate. Each message names the file, the cause and the remedy.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// The result of finding or reading a table.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a table could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error("cannot read {path}: {cause}; check the path and its permissions")]
    Open { path: PathBuf, cause: io::Error },
    #[error(
        "found no table at {path}; give a .parquet, .jsonl, .csv or .tsv file (all but Parquet may \
         add .gz), or a folder that holds some, and unpack archives first"
    )]
    NoTable { path: PathBuf },
    /// A file is damaged, is past a limit, or is not in the format that its name says.
    #[error("{path}{}: {cause}; {remedy}", position.map(|it| format!(", {it}")).unwrap_or_default())]
    Malformed { path: PathBuf, position: Option<Position>, cause: String, remedy: &'static str },
    /// A table can be read, but lacks a column or a value that its kind of table must have.
    #[error(
        "{path}: {cause}; build or export it again. `repoquarry verify` lists a dataset's faults"
    )]
    Value { path: PathBuf, cause: String },
}

impl Error {
    /// A [`Malformed`](Self::Malformed) error.
    pub fn malformed(
        path: &Path,
        position: impl Into<Option<Position>>,
        cause: impl ToString,
        remedy: &'static str,
    ) -> Self {
        Self::Malformed {
            path: path.to_owned(),
            position: position.into(),
            cause: cause.to_string(),
            remedy,
        }
    }

    pub(crate) fn open(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Open { path: path.to_owned(), cause }
    }
}

/// Where a record is in its file, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// The line on which it starts.
    Line(u64),
    /// Its number in a table that has no lines.
    Row(u64),
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(formatter, "line {line}"),
            Self::Row(row) => write!(formatter, "row {row}"),
        }
    }
}
