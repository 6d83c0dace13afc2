//! Tries again after failures that may pass.

use std::thread::sleep;
use std::time::Duration;

use crate::error::{Error, Result};

const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];

/// Repeats `attempt` while it fails with [`Error::Unreachable`], three times in all.
pub(crate) fn with_retries<T>(mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    for pause in PAUSES {
        match attempt() {
            Err(Error::Unreachable { .. }) => sleep(pause),
            outcome => return outcome,
        }
    }
    attempt()
}

/// Whether an HTTP status means "not now".
pub(crate) fn is_transient_status(status: u16) -> bool {
    matches!(status, 408 | 429 | 500..)
}
