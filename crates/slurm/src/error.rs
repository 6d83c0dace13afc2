//! Why an array could not be submitted or waited for.

use std::io;
use std::path::PathBuf;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an array could not be submitted or waited for.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    /// One of Slurm's commands is missing or failed. The message ends with a remedy.
    #[error("{0}")]
    Command(String),
    /// A setting cannot be passed to a program.
    #[error("a Slurm setting holds a NUL character; remove it")]
    NulInSetting,
    /// The batch script could not be saved.
    #[error("cannot write {path}: {cause}")]
    Write { path: PathBuf, cause: io::Error },
    /// The watcher asked to stop waiting. The jobs stay in the queue.
    #[error("the wait for Slurm was cancelled")]
    Cancelled,
}
