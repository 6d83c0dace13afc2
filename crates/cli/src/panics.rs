//! The libraries turn a decoder's panic into an error, which the default hook would print as well.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, PoisonError};

use crate::output;
use crate::text::harmless;

/// A panic that crosses threads is raised again, so the last alone may not name the cause.
const REMEMBERED: usize = 3;

static LATEST: Mutex<VecDeque<String>> = Mutex::new(VecDeque::new());

/// Runs `work`, and prints a panic only if it gets this far or `RUST_BACKTRACE` asks for it.
pub(crate) fn quiet_when_caught<T>(work: impl FnOnce() -> T) -> T {
    let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    panic::set_hook(Box::new(move |info| {
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            output::tell(&harmless(&format!("{info}\n{backtrace}")));
        }
        let mut latest = latest();
        if latest.len() == REMEMBERED {
            latest.pop_front();
        }
        latest.push_back(info.to_string());
    }));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    drop(panic::take_hook());
    result.unwrap_or_else(|payload| {
        output::tell("error: this is a bug in repoquarry; RUST_BACKTRACE=1 shows more of it");
        latest().iter().for_each(|panic| output::tell(&harmless(panic)));
        panic::resume_unwind(payload)
    })
}
