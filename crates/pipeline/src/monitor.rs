//! The link to a build's caller: events go out through it, and a cancellation comes in.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};
use crate::event::{Event, Observer};

#[derive(Clone, Copy)]
pub(crate) struct Monitor<'a> {
    observer: Observer<'a>,
    cancelled: &'a AtomicBool,
}

impl<'a> Monitor<'a> {
    pub(crate) fn new(observer: Observer<'a>, cancelled: &'a AtomicBool) -> Self {
        Self { observer, cancelled }
    }

    /// Makes a monitor for work that its caller has no way to cancel.
    pub(crate) fn uncancellable(observer: Observer<'a>) -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self::new(observer, &NEVER)
    }

    pub(crate) fn send(self, event: Event<'_>) {
        (self.observer)(event);
    }

    pub(crate) fn is_cancelled(self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Fails once the caller has cancelled. Every long loop calls this.
    pub(crate) fn ensure_not_cancelled(self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Reports that a task has started. It is reported as finished when the result is dropped.
    pub(crate) fn start(self, task: String) -> Activity<'a> {
        self.send(Event::Started { task: &task });
        Activity { task, monitor: self }
    }
}

impl repoquarry_publish::Listener for Monitor<'_> {
    fn note(&self, text: &str) {
        self.send(Event::Note(text));
    }

    fn warn(&self, text: &str) {
        self.send(Event::Warning(text));
    }

    fn is_cancelled(&self) -> bool {
        Monitor::is_cancelled(*self)
    }
}

/// A task that is under way.
pub(crate) struct Activity<'a> {
    task: String,
    pub monitor: Monitor<'a>,
}

impl Activity<'_> {
    pub(crate) fn task(&self) -> &str {
        &self.task
    }

    pub(crate) fn progress(&self, done: u64, total: u64) {
        self.monitor.send(Event::Progress { task: &self.task, done, total });
    }

    /// Reports the progress of a library's work, and tells the library whether to go on.
    pub(crate) fn progress_or_break(&self, done: u64, total: u64) -> ControlFlow<()> {
        self.progress(done, total);
        if self.monitor.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Drop for Activity<'_> {
    fn drop(&mut self) {
        self.monitor.send(Event::Finished { task: &self.task });
    }
}
