//! The errors of this crate. Each message says what failed, why, and what to do about it.

use std::path::PathBuf;

/// The result of a fetch or a download.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be fetched. No field holds a credential.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    /// The local cache cannot be read or written.
    #[error("cannot use {path}: {cause}; check the cache's permissions and free space")]
    Cache { path: PathBuf, cause: String },
    /// The server gave no usable answer. A later attempt may work.
    #[error("cannot reach {what}: {cause}; check the network and the proxy, then run again")]
    Unreachable { what: String, cause: String },
    /// The server answered, but not with what was asked for. Asking again will not help.
    #[error("cannot fetch {what}: {cause}; {remedy}")]
    Failed { what: String, cause: String, remedy: &'static str },
    /// The repository exists, but the revision does not.
    #[error("{what} has no branch, tag or commit {revision:?}; check its spelling and case")]
    NoSuchRevision { what: String, revision: String },
    /// The network may not be used, and the hub cache lacks a file.
    #[error(
        "{what} is not complete in {cache}, and downloads are off; run once without --offline and \
         HF_HUB_OFFLINE, or give a local path"
    )]
    NotCached { what: String, cache: PathBuf },
    /// The caller asked to stop.
    #[error("the fetch was cancelled")]
    Cancelled,
}

impl Error {
    /// Whether the cache's disk is full, in which case every other fetch would fail too.
    pub fn is_disk_full(&self) -> bool {
        matches!(self, Self::Cache { cause, .. } if says_disk_full(cause))
    }

    pub(crate) fn failed(what: impl ToString, cause: impl ToString, remedy: &'static str) -> Self {
        Self::Failed { what: what.to_string(), cause: cause.to_string(), remedy }
    }

    pub(crate) fn unreachable(what: impl ToString, cause: impl ToString) -> Self {
        Self::Unreachable { what: what.to_string(), cause: cause.to_string() }
    }
}

/// Whether an error message means that the disk is full. The text has to be matched, because
/// libgit2 does not keep the operating system's error code.
pub(crate) fn says_disk_full(cause: &str) -> bool {
    ["No space left", "quota exceeded", "Quota exceeded", "File too large", "not enough space on"]
        .iter()
        .any(|words| cause.contains(words))
}

impl From<repoquarry_disk::Error> for Error {
    fn from(repoquarry_disk::Error { path, cause }: repoquarry_disk::Error) -> Self {
        // libgit2's errors end with codes that mean nothing to a user.
        let message = cause.downcast_ref().map(git2::Error::message);
        Self::Cache { path, cause: message.map_or_else(|| cause.to_string(), str::to_owned) }
    }
}
