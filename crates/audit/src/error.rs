//! What can go wrong, and what to do about it.

use std::path::PathBuf;

/// The result of reading a dataset.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a dataset could not be read. `verify` reports damage as faults instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    /// The dataset lacks the part that was asked for.
    #[error("{dir} has no {config} tables; build it with `{config}` in --only")]
    NotBuilt { dir: PathBuf, config: &'static str },
    /// A selection asks for docstrings and for something that only assertions have.
    #[error("docstrings have no suites or snapshots; ask for one or the other")]
    DocstringsHaveNoSuites,
    /// No row has the repository that was asked for.
    #[error("no row of `{repo_id}` in {searched}; {}", suggest(similar))]
    UnknownRepository { repo_id: String, searched: String, similar: Vec<String> },
    /// A table, the manifest or a temporary file cannot be used.
    #[error(transparent)]
    Dataset(#[from] repoquarry_dataset::Error),
    /// The caller asked to stop.
    #[error("the check was cancelled")]
    Cancelled(#[from] repoquarry_progress::Cancelled),
}

fn suggest(ids: &[String]) -> String {
    match ids {
        [] => "no row there names a repository".to_owned(),
        ids => format!("the closest are `{}`", ids.join("`, `")),
    }
}
