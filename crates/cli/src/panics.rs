//! Decides when a panic is printed.
//!
//! The libraries catch some panics, such as a Parquet decoder's on a damaged file, and return them as
//! errors. Rust's default hook would print those too, so the user would hear of each twice.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, PoisonError};

use repoquarry_text::escape_message;

use crate::output;

/// A panic is raised again when it crosses threads, so the last one may not name the cause.
const REMEMBERED: usize = 3;

static LATEST: Mutex<VecDeque<String>> = Mutex::new(VecDeque::new());

/// Runs `work`, and prints a panic only if it gets this far or `RUST_BACKTRACE` asks for it.
pub(crate) fn quiet_when_caught<T>(work: impl FnOnce() -> T) -> T {
    let latest = || LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    panic::set_hook(Box::new(move |info| {
        let backtrace = Backtrace::capture();
        if backtrace.status() == BacktraceStatus::Captured {
            output::tell(&escape_message(&format!("{info}\n{backtrace}")));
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
        latest().iter().for_each(|panic| output::tell(&escape_message(panic)));
        panic::resume_unwind(payload)
    })
}
