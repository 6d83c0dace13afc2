//! What stops a whole build. What stops one source is a failure in the manifest instead.

use std::path::PathBuf;

/// A result with this crate's error.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a build could not start or finish. The previous dataset is whole either way.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains it")]
pub enum Error {
    /// A recipe, list or lock file is unreadable or wrong. The cause ends with the remedy.
    #[error("{path}: {cause}")]
    Input { path: PathBuf, cause: String },
    /// The options are wrong, or contradict the recipe.
    #[error("{0}")]
    Options(String),
    #[error(
        "{} would change, which --locked forbids:\n  {}\nrun without --locked to accept that",
        path.display(), differences.join("\n  ")
    )]
    Locked { path: PathBuf, differences: Vec<String> },
    #[error("{path} is not from repoquarry and is in the way; move it, or choose another --out")]
    Occupied { path: PathBuf },
    #[error(transparent)]
    Disk(#[from] repoquarry_disk::Error),
    #[error("this program was built without embeddings; build it with `--features embed`")]
    NoEmbeddings,
    #[error("Slurm: {0}")]
    Slurm(String),
    /// Tests cannot be run on this machine.
    #[error(transparent)]
    Environment(repoquarry_environments::Error),
    #[error("cannot start threads: {0}; try a lower --jobs")]
    Threads(String),
    /// A download failed. That stops a build only when the disk is full.
    #[error(transparent)]
    Fetch(repoquarry_fetch::Error),
    #[error(transparent)]
    Splits(#[from] repoquarry_splits::Error),
    #[error(transparent)]
    Dataset(#[from] repoquarry_dataset::Error),
    #[error(transparent)]
    Report(#[from] repoquarry_audit::Error),
    #[error("the work was cancelled; the tasks that finished are cached for the next run")]
    Cancelled,
}

impl Error {
    /// Whether the request was at fault, rather than the machine.
    pub fn is_usage(&self) -> bool {
        use Error::{Input, Locked, NoEmbeddings, Occupied, Options, Splits};
        matches!(
            self,
            Input { .. } | Options(_) | Locked { .. } | Occupied { .. } | Splits(_) | NoEmbeddings
        )
    }
}

impl From<repoquarry_recipe::Error> for Error {
    fn from(error: repoquarry_recipe::Error) -> Self {
        match error {
            repoquarry_recipe::Error::Input { path, cause } => Self::Input { path, cause },
            other => Self::Options(other.to_string()),
        }
    }
}

impl From<repoquarry_publish::Error> for Error {
    fn from(error: repoquarry_publish::Error) -> Self {
        use repoquarry_publish::Error::{Cancelled, Dataset, Disk, Occupied};
        match error {
            Occupied { path } => Self::Occupied { path },
            Disk(error) => Self::Disk(error),
            Cancelled => Self::Cancelled,
            Dataset(error) => Self::Dataset(error),
        }
    }
}

impl From<repoquarry_slurm::Error> for Error {
    fn from(error: repoquarry_slurm::Error) -> Self {
        use repoquarry_slurm::Error::{Cancelled, NulInSetting, Write};
        match error {
            NulInSetting => Self::Options(error.to_string()),
            Write { path, cause } => {
                Self::Disk(repoquarry_disk::Error { path, cause: cause.into() })
            }
            Cancelled => Self::Cancelled,
            other => Self::Slurm(other.to_string()),
        }
    }
}

impl From<repoquarry_environments::Error> for Error {
    fn from(error: repoquarry_environments::Error) -> Self {
        use repoquarry_environments::Error::{Disk, Sandbox};
        match error {
            Sandbox(repoquarry_sandbox::Error::Cancelled(_)) => Self::Cancelled,
            Disk(error) => Self::Disk(error),
            other => Self::Environment(other),
        }
    }
}

impl From<repoquarry_progress::Cancelled> for Error {
    fn from(_: repoquarry_progress::Cancelled) -> Self {
        Self::Cancelled
    }
}
