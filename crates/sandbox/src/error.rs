//! Why a job cannot be run.

/// Why a job cannot be run. A job that runs and fails is no error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(
        "tests are other people's code, and there is no sandbox for them: {cause}. It needs Linux with \
         user namespaces, and bubblewrap: `apt install bubblewrap`, or without root `conda install -c \
         conda-forge bubblewrap`. If this is a sandbox already, pass --no-sandbox"
    )]
    NoSandbox { cause: String },
    #[error("cannot run {program}: {cause}; check that it is installed, and the free space")]
    Start { program: String, cause: std::io::Error },
    #[error(transparent)]
    Cancelled(#[from] repoquarry_progress::Cancelled),
}
