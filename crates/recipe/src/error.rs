//! What can be wrong with a request.

use std::path::PathBuf;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// A mistake in a request. Each message ends with the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    /// A recipe or a list cannot be read, or is wrong.
    #[error("{path}: {cause}")]
    Input { path: PathBuf, cause: String },
    /// A flag, or a value that a program set, is wrong or contradicts another.
    #[error("{0}")]
    Options(String),
}
