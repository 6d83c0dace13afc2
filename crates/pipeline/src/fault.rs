//! Why a source is left out, as against why the whole build stops.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};

use crate::error::Error;

/// What went wrong with one source.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fault {
    pub cause: String,
    pub remedy: Remedy,
}

/// What could mend a fault without the user's help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Remedy {
    None,
    CloneAgain,
    RunAgain,
}

/// How work on one source ends early.
#[derive(Debug)]
pub(crate) enum Stop {
    Source(Fault),
    /// The machine is at fault, so the other sources would fare no better.
    Build(Error),
}

impl Stop {
    pub(crate) fn because(cause: impl ToString) -> Self {
        Self::Source(Fault { cause: cause.to_string(), remedy: Remedy::None })
    }

    /// A fault that a new clone may mend.
    pub(crate) fn damage(cause: impl ToString) -> Self {
        Self::Source(Fault { cause: cause.to_string(), remedy: Remedy::CloneAgain })
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Build(error)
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
        use repoquarry_fetch::Error::{Cache, Failed};
        match error {
            _ if error.is_disk_full() => Self::Build(Error::Fetch(error)),
            // libgit2 tells of a damaged clone as it does of a remote that refuses.
            Cache { .. } | Failed { .. } => Self::damage(error),
            _ => Self::because(error),
        }
    }
}

/// Runs work on one source. Even a panic in a dependency then costs that source alone.
pub(crate) fn isolate<T>(
    work: impl FnOnce() -> Result<T, Stop>,
) -> Result<Result<T, Fault>, Error> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(value)) => Ok(Ok(value)),
        Ok(Err(Stop::Source(fault))) => Ok(Err(fault)),
        Ok(Err(Stop::Build(error))) => Err(error),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
            let cause = format!("reading it broke off ({text}); check that it is not damaged");
            Ok(Err(Fault { cause, remedy: Remedy::CloneAgain }))
        }
    }
}
