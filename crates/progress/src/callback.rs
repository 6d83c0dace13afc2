//! A function as a watcher.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Event, Watcher};

/// A function that hears events. It is called from any thread.
pub type Observer<'a, R = ()> = &'a (dyn Fn(Event<'_>) -> R + Sync);

/// What an [`Observer`] returns: nothing, or a `ControlFlow` whose `Break` cancels the work.
pub trait Reply {
    /// Whether the work should stop.
    fn cancels(self) -> bool;
}

impl Reply for () {
    fn cancels(self) -> bool {
        false
    }
}

impl Reply for ControlFlow<()> {
    fn cancels(self) -> bool {
        self.is_break()
    }
}

/// Makes a watcher of an [`Observer`].
pub struct Callback<'a, R = ()> {
    observer: Observer<'a, R>,
    has_cancelled: AtomicBool,
    flag: Option<&'a AtomicBool>,
}

impl<'a, R> Callback<'a, R> {
    /// Makes a watcher that only the observer's reply can cancel.
    pub fn new(observer: Observer<'a, R>) -> Self {
        Self { observer, has_cancelled: AtomicBool::new(false), flag: None }
    }

    /// Lets another thread cancel too, by setting `flag`.
    pub fn until(self, flag: &'a AtomicBool) -> Self {
        Self { flag: Some(flag), ..self }
    }
}

impl<R: Reply> Watcher for Callback<'_, R> {
    fn hear(&self, event: Event<'_>) {
        if (self.observer)(event).cancels() {
            self.has_cancelled.store(true, Ordering::Relaxed);
        }
    }

    fn is_cancelled(&self) -> bool {
        self.flag.into_iter().chain([&self.has_cancelled]).any(|it| it.load(Ordering::Relaxed))
    }
}
