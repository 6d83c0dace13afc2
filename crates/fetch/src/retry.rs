//! Retries after temporary network failures.

use std::thread::sleep;
use std::time::Duration;

use crate::error::{Error, Result};

const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];

/// Calls `attempt` up to three times, for as long as it fails with [`Error::Unreachable`].
pub(crate) fn with_retries<T>(mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    for pause in PAUSES {
        match attempt() {
            Err(Error::Unreachable { .. }) => sleep(pause),
            outcome => return outcome,
        }
    }
    attempt()
}

/// Whether an HTTP status reports a temporary failure: a timeout, a rate limit or a server error.
pub(crate) fn is_transient_status(status: u16) -> bool {
    matches!(status, 408 | 429 | 500..)
}
