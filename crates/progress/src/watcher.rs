//! The link to a caller: events go out through it, and a cancellation comes in.

use std::sync::{Mutex, PoisonError};

use crate::Event;

/// Hears how work goes, from any thread, and can cancel it. By default it does neither.
pub trait Watcher: Sync {
    /// Hears every event. By default it passes counts on to [`progress`](Self::progress).
    fn hear(&self, event: Event<'_>) {
        if let Event::Progress { task, done, total } = event {
            self.progress(task, done, total);
        }
    }

    /// Hears that a task has done `done` of its `total`, for a watcher that wants nothing else.
    fn progress(&self, _task: &str, _done: u64, _total: u64) {}

    /// Is asked several times a second whether the work should stop.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Watcher for () {}

/// The caller asked the work to stop.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the work was cancelled")]
pub struct Cancelled;

impl dyn Watcher + '_ {
    /// Tells of something worth knowing.
    pub fn note(&self, text: &str) {
        self.hear(Event::Note(text));
    }

    /// Tells of something that makes the result less than it could be.
    pub fn warn(&self, text: &str) {
        self.hear(Event::Warning(text));
    }

    /// Tells how far a task is.
    pub fn report(&self, task: &str, done: u64, total: u64) {
        self.hear(Event::Progress { task, done, total });
    }

    /// Fails once the caller has cancelled. Every long loop calls this.
    pub fn ensure_not_cancelled(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    /// Reports that a task has started. It is reported as finished when the result is dropped.
    pub fn start(&self, task: impl Into<String>) -> Activity<'_> {
        self.start_counting(task, 0)
    }

    /// Starts a task that will [`advance`](Activity::advance) by `total` in all.
    pub fn start_counting(&self, task: impl Into<String>, total: u64) -> Activity<'_> {
        let task = task.into();
        self.hear(Event::Started { task: &task });
        Activity { task, watcher: self, done: Mutex::new(0), total }
    }
}

/// A task that is under way. As a watcher, it reports another library's counts under its own name.
pub struct Activity<'a> {
    task: String,
    watcher: &'a dyn Watcher,
    done: Mutex<u64>,
    total: u64,
}

impl Activity<'_> {
    /// The task's name.
    pub fn task(&self) -> &str {
        &self.task
    }

    /// Tells how far the task is, and fails if the caller has cancelled.
    pub fn reach(&self, done: u64, total: u64) -> Result<(), Cancelled> {
        self.watcher.report(&self.task, done, total);
        self.watcher.ensure_not_cancelled()
    }

    /// Adds to what the task's threads have done, and fails if the caller has cancelled.
    pub fn advance(&self, more: u64) -> Result<(), Cancelled> {
        // The lock is held during the report, so that the counts arrive in order.
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        *done += more;
        self.reach(*done, self.total)
    }
}

impl Watcher for Activity<'_> {
    fn hear(&self, event: Event<'_>) {
        match event {
            Event::Progress { done, total, .. } => self.watcher.report(&self.task, done, total),
            other => self.watcher.hear(other),
        }
    }

    fn is_cancelled(&self) -> bool {
        self.watcher.is_cancelled()
    }
}

impl Drop for Activity<'_> {
    fn drop(&mut self) {
        self.watcher.hear(Event::Finished { task: &self.task });
    }
}
