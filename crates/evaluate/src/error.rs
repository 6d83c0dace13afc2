//! What can go wrong, and what to do about it.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// A value, or why the runs could not be scored.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the runs could not be scored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The dataset or export cannot be read.
    #[error(transparent)]
    Rows(#[from] repoquarry_export::Error),
    /// The runs or options make no sense together.
    #[error("{0}")]
    Usage(String),
    /// A file of predictions is absent, damaged, empty or of another form.
    #[error("{place}: {cause}; {remedy}")]
    Predictions {
        /// Where it is wrong.
        place: Place,
        /// What is wrong.
        cause: String,
        /// What to do about it.
        remedy: &'static str,
    },
    /// A prediction is for no row.
    #[error("{place}: {} has no row with the id {id:?}{}", folder.display(), unknown_id_remedy(*others_match, example.as_deref()))]
    UnknownId {
        /// Where the prediction is.
        place: Place,
        /// The start of its id.
        id: String,
        /// The dataset or export.
        folder: PathBuf,
        /// Whether other predictions near it are for rows that exist.
        others_match: bool,
        /// The id of a row that exists, if any does.
        example: Option<String>,
    },
    /// A run has two predictions for one row.
    #[error(
        "{place}: the id {id:?} is repeated from {first}; keep one prediction for each row, and give \
         each model as a run of its own"
    )]
    RepeatedId {
        /// Where the second prediction is.
        place: Place,
        /// Its id.
        id: String,
        /// Where the first one is.
        first: Place,
    },
    /// The file of each row's scores cannot be written.
    #[error("cannot write {}: {cause}; check its folder, the permissions and the free space", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        cause: io::Error,
    },
    /// The caller asked to stop.
    #[error("scoring was cancelled")]
    Cancelled,
}

fn unknown_id_remedy(others_match: bool, example: Option<&str>) -> String {
    match example {
        None => "; it has no rows at all, so give another dataset or export".to_owned(),
        Some(_) if others_match => "; give the dataset or export that the predictions were made \
                                    for (an export may leave rows out), or remove this one"
            .to_owned(),
        Some(example) => format!(
            "; ids look like {example:?}, so copy each from the `id` column \
             of the dataset or export that you score against"
        ),
    }
}

impl Error {
    pub(crate) fn predictions(place: Place, cause: impl ToString, remedy: &'static str) -> Self {
        Self::Predictions { place, cause: cause.to_string(), remedy }
    }
}

/// A place among a run's predictions. Numbers count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A whole file or folder.
    Path(PathBuf),
    /// A line of a file.
    Line(PathBuf, u64),
    /// A row of a table that has no lines.
    Row(PathBuf, u64),
    /// One of the pairs of the run with this name.
    Pair(String, u64),
}

impl Place {
    pub(crate) fn of(path: &Path, line: Option<u64>) -> Self {
        line.map_or_else(|| Self::Path(path.to_owned()), |line| Self::Line(path.to_owned(), line))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => write!(formatter, "{}", path.display()),
            Self::Line(path, line) => write!(formatter, "{}, line {line}", path.display()),
            Self::Row(path, row) => write!(formatter, "{}, row {row}", path.display()),
            Self::Pair(run, pair) => write!(formatter, "run {run:?}, prediction {pair}"),
        }
    }
}
