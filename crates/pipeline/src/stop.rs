//! Tells an error that costs one source from an error that stops the whole build.

use std::panic::{AssertUnwindSafe, catch_unwind};

use repoquarry_dataset::Failure;
use serde::{Deserialize, Serialize};

use crate::error::Error;

/// What went wrong with one source. The build goes on without it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SourceError {
    pub cause: String,
    pub remedy: Remedy,
}

/// What might cure a source's error without the user's help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Remedy {
    None,
    CloneAgain,
    RunAgain,
}

impl SourceError {
    /// Makes the manifest's record of this error.
    pub(crate) fn failure_of(&self, subject: &str) -> Failure {
        let mut failure = Failure::default();
        (failure.subject, failure.cause) = (subject.to_owned(), self.cause.clone());
        failure
    }
}

/// Why work on one source ends early.
#[derive(Debug)]
pub(crate) enum Stop {
    Source(SourceError),
    /// The other sources would fare no better: the disk is full, say, or the build is cancelled.
    Build(Error),
}

impl Stop {
    pub(crate) fn because(cause: impl ToString) -> Self {
        Self::Source(SourceError { cause: cause.to_string(), remedy: Remedy::None })
    }

    /// Makes an error that a fresh clone may cure.
    pub(crate) fn damage(cause: impl ToString) -> Self {
        Self::Source(SourceError { cause: cause.to_string(), remedy: Remedy::CloneAgain })
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Build(error)
    }
}

impl From<repoquarry_disk::Error> for Stop {
    fn from(error: repoquarry_disk::Error) -> Self {
        Self::Build(error.into())
    }
}

impl From<repoquarry_progress::Cancelled> for Stop {
    fn from(cancelled: repoquarry_progress::Cancelled) -> Self {
        Self::Build(cancelled.into())
    }
}

impl From<repoquarry_extract::Error> for Stop {
    fn from(error: repoquarry_extract::Error) -> Self {
        use repoquarry_extract::Error::{Damaged, MissingObject};
        match error {
            Damaged { .. } | MissingObject(_) => Self::damage(error),
            _ => Self::because(error),
        }
    }
}

impl From<repoquarry_fetch::Error> for Stop {
    fn from(error: repoquarry_fetch::Error) -> Self {
        use repoquarry_fetch::Error::{Cache, Cancelled, Failed};
        match error {
            Cancelled => Self::Build(Error::Cancelled),
            _ if error.is_disk_full() => Self::Build(Error::Fetch(error)),
            // libgit2 reports a damaged clone in the same way as a remote that refuses.
            Cache { .. } | Failed { .. } => Self::damage(error),
            _ => Self::because(error),
        }
    }
}

/// Runs work on one source. The inner error costs that source alone, and the outer one stops the
/// build. A panic is our bug and not the source's, but it too costs only that source.
pub(crate) fn isolate<T>(
    work: impl FnOnce() -> Result<T, Stop>,
) -> Result<Result<T, SourceError>, Error> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(value)) => Ok(Ok(value)),
        Ok(Err(Stop::Source(error))) => Ok(Err(error)),
        Ok(Err(Stop::Build(error))) => Err(error),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
            let cause = format!(
                "a bug in repoquarry stopped the work on this source ({text}); please report it, \
                 with what a run under RUST_BACKTRACE=1 prints"
            );
            Ok(Err(SourceError { cause, remedy: Remedy::None }))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_our_bug_and_does_not_discard_a_clone() {
        let error = isolate::<()>(|| panic!("index {} is too large", 7)).unwrap().unwrap_err();
        assert!(error.cause.starts_with("a bug in repoquarry"), "{}", error.cause);
        assert!(error.cause.contains("index 7 is too large"));
        assert_eq!(error.remedy, Remedy::None);
    }
}
