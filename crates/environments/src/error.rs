//! Why an environment cannot be made.

/// A result with this crate's error.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an environment cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(
        "environments are made with uv, which is not on PATH; install it with `pip install uv`"
    )]
    NoUv,
    #[error(
        "no Python {wanted} is installed, and uv cannot download one; install it with pyenv, or with \
         `conda create python={wanted}`, and put its `bin` folder on PATH"
    )]
    NoPython { wanted: String },
    /// The same attempt would fail again.
    #[error("{0}")]
    Unsatisfiable(String),
    #[error(
        "the package index cannot be reached ({0}); check the network, UV_DEFAULT_INDEX and SSL_CERT_FILE"
    )]
    NoIndex(String),
    #[error(transparent)]
    Sandbox(#[from] repoquarry_sandbox::Error),
    #[error(transparent)]
    Disk(#[from] repoquarry_disk::Error),
}
