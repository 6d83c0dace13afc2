//! What can go wrong, and what to do about it.

use std::path::PathBuf;

/// A value, or why the runs could not be scored.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the runs could not be scored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    /// The dataset or export cannot be read.
    #[error(transparent)]
    Rows(#[from] repoquarry_export::Error),
    /// The runs or options make no sense together.
    #[error("{0}")]
    Usage(String),
    /// A file of predictions is absent, damaged, empty or of another form.
    #[error("{place}: {cause}; {remedy}")]
    Predictions { place: String, cause: String, remedy: &'static str },
    /// A prediction is for no row. `others_match` says whether others near it are for rows that exist.
    #[error("{place}: {folder} has no row with the id {id:?}{}", unknown_id_remedy(*others_match, example.as_deref()))]
    UnknownId {
        place: String,
        id: String,
        folder: PathBuf,
        others_match: bool,
        example: Option<String>,
    },
    #[error(
        "{place}: the id {id:?} is repeated from {first}; give each model as a run of its own, and \
         several samples of one model a column `sample` that tells them apart"
    )]
    RepeatedId { place: String, id: String, first: String },
    /// The rows file or the page cannot be written.
    #[error(transparent)]
    Write(#[from] repoquarry_disk::Error),
    #[error("scoring was cancelled")]
    Cancelled(#[from] repoquarry_progress::Cancelled),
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
    pub(crate) fn predictions(
        place: impl ToString,
        cause: impl ToString,
        remedy: &'static str,
    ) -> Self {
        Self::Predictions { place: place.to_string(), cause: cause.to_string(), remedy }
    }
}

impl From<repoquarry_records::Error> for Error {
    fn from(error: repoquarry_records::Error) -> Self {
        use repoquarry_records::Error::{NoTable, Open};
        match error {
            Open { path, cause } => {
                Self::predictions(path.display(), cause, "check the path and its permissions")
            }
            NoTable { path } => {
                let remedy = "give JSON Lines, CSV or Parquet files, and unpack archives first";
                Self::predictions(path.display(), "found no file of predictions", remedy)
            }
            other => Self::Usage(other.to_string()),
        }
    }
}
