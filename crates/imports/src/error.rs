//! The errors of this crate. Each message names the file, the cause and the remedy.

use std::io;
use std::path::{Path, PathBuf};

/// The result of finding or reading a table.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a table could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder is absent or cannot be opened.
    #[error("cannot read {}: {cause}; check the path and its permissions", path.display())]
    Open {
        /// The file or folder.
        path: PathBuf,
        /// What the operating system said.
        cause: io::Error,
    },
    /// A file does not have the extension of a table, or a folder holds no table.
    #[error(
        "found no table at {}; give a .parquet, .jsonl, .csv or .tsv file (all but Parquet may \
         add .gz), or a folder that holds some, and unpack archives first",
        path.display()
    )]
    NoTable {
        /// The file or folder.
        path: PathBuf,
    },
    /// A file is damaged, has a row over the size limit, or is not in the format that its name
    /// says.
    #[error(
        "{}{}: {cause}; {remedy}",
        path.display(),
        line.map(|line| format!(", line {line}")).unwrap_or_default()
    )]
    Malformed {
        /// The file.
        path: PathBuf,
        /// The line number, counted from 1. `None` if the problem is not on one line, as in
        /// Parquet.
        line: Option<u64>,
        /// What is wrong.
        cause: String,
        /// What to do about it.
        remedy: &'static str,
    },
    /// No row has the code, the docstring, or a column that [`Columns`](crate::Columns) names.
    #[error(
        "{} has no column {}; its columns are {found:?}; name the right one as `{setting}` in the \
         import's `columns` setting in the recipe",
        path.display(),
        expected.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(" or ")
    )]
    MissingColumn {
        /// The file.
        path: PathBuf,
        /// The field of [`Columns`](crate::Columns) for which no column was found.
        setting: &'static str,
        /// The names that were looked for.
        expected: Vec<String>,
        /// The names that the file has.
        found: Vec<String>,
    },
}

impl Error {
    pub(crate) fn open(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Open { path: path.to_owned(), cause }
    }

    pub(crate) fn malformed(
        path: &Path,
        line: impl Into<Option<u64>>,
        cause: impl ToString,
        remedy: &'static str,
    ) -> Self {
        Self::Malformed {
            path: path.to_owned(),
            line: line.into(),
            cause: cause.to_string(),
            remedy,
        }
    }
}
