//! Shows the progress of a command that works in steps, one after another, as a build's tasks are.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use repoquarry_pipeline::{Event, Observer};

use super::{Detail, watch};
use crate::caller::Caller;

pub(crate) struct Steps<'a> {
    observer: Observer<'a>,
    cancelled: &'a AtomicBool,
    current: Mutex<Option<String>>,
}

/// Runs `work`, shows the steps that it reports, and lets the caller cancel it.
pub(crate) fn watch_steps<T>(
    name: &str,
    caller: Caller<'_>,
    detail: Detail,
    work: impl FnOnce(&Steps<'_>) -> T,
) -> T {
    caller.cancellable(|cancelled| {
        watch(caller, detail, |observer| {
            observer(Event::Stage { name, tasks: 0 });
            work(&Steps { observer, cancelled, current: Mutex::default() })
        })
    })
}

impl Steps<'_> {
    /// Shows how far a step has come, and returns whether to go on. An unknown `total` is 0.
    pub(crate) fn report(&self, step: &str, done: u64, total: u64) -> ControlFlow<()> {
        let mut current = self.current.lock().unwrap_or_else(PoisonError::into_inner);
        if current.as_deref() != Some(step) {
            if let Some(task) = &current.replace(step.to_owned()) {
                (self.observer)(Event::Finished { task });
            }
            (self.observer)(Event::Started { task: step });
        }
        (self.observer)(Event::Progress { task: step, done, total });
        match self.cancelled.load(Ordering::Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}
