//! The errors of reading a repository. Each message gives the cause and a remedy.

use std::path::PathBuf;

/// The result of reading a repository.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a repository cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum Error {
    /// The list of languages is wrong.
    #[error("languages: {0}")]
    Languages(String),
    #[error(
        "{path} is not a git repository ({cause}); give the top of a work tree, or a bare repository"
    )]
    NotARepository { path: PathBuf, cause: String },
    #[error(
        "its references are in the reftable format, which cannot be read; run \
         `git refs migrate --ref-format=files` in it"
    )]
    Reftable,
    #[error("it has no branch, tag or commit `{0}`; check the name, or fetch it")]
    UnknownRevision(String),
    #[error("the checkpoint at {0} is not on this first-parent chain; mine from the start")]
    NotAnAncestor(String),
    #[error("HEAD names a branch with no commits, though there are others; name one of those")]
    UnbornHead,
    #[error(
        "object {0} is missing, as in a partial or damaged clone; clone it again without `--filter`"
    )]
    MissingObject(String),
    #[error("{what} is damaged ({cause}); check with `git fsck`, or clone it again")]
    Damaged { what: String, cause: String },
    #[error("a commit has folders nested over 256 deep, or over ten million files; leave it out")]
    TreeTooLarge,
    #[error("`{pattern}` is not a valid glob: {cause}")]
    Glob { pattern: String, cause: String },
}

impl Error {
    pub(crate) fn damaged(what: impl Into<String>, cause: &dyn std::error::Error) -> Self {
        Self::Damaged { what: what.into(), cause: root_cause(cause) }
    }
}

/// The message of the innermost error, which is the one that says what went wrong.
pub(crate) fn root_cause(mut error: &dyn std::error::Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    // gix may quote a whole file that it could not make sense of.
    error.to_string().chars().take(300).collect()
}
