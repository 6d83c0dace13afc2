//! Tells the caller how far an export has come, and lets the caller cancel it.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use crate::{Error, Result};

/// A function that is told of progress, many times a second and from any thread, but never from
/// two at once. It cancels the export by returning `Break`.
pub type OnProgress<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

/// How far one stage has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The stage that is running.
    pub stage: Stage,
    /// The rows that it has read.
    pub done: u64,
    /// All the rows that it will read.
    pub total: u64,
}

/// The stages of an export, in order. A stage that is not needed is skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Reading the training rows, to find the evaluation rows that repeat them.
    ReadingTraining,
    /// Choosing the rows of each commit and repository.
    Sampling,
    /// Cutting and writing the prompts.
    Writing,
}

impl Stage {
    /// What the stage does, as the label of a progress bar.
    pub const fn label(self) -> &'static str {
        match self {
            Self::ReadingTraining => "Reading training rows",
            Self::Sampling => "Sampling rows",
            Self::Writing => "Writing prompts",
        }
    }
}

/// Adds up the rows that the threads of one stage have read.
pub(crate) struct Meter<'a> {
    /// This is `None` once the caller has cancelled, so that the other threads stop too.
    progress: Mutex<Option<Progress>>,
    on_progress: OnProgress<'a>,
}

impl<'a> Meter<'a> {
    pub(crate) fn start(stage: Stage, total: u64, on_progress: OnProgress<'a>) -> Result<Self> {
        let progress = Mutex::new(Some(Progress { stage, done: 0, total }));
        let meter = Self { progress, on_progress };
        meter.advance(0)?;
        Ok(meter)
    }

    /// A meter that tells nobody and never cancels.
    pub(crate) fn silent() -> Self {
        let progress = Mutex::new(Some(Progress { stage: Stage::Writing, done: 0, total: 0 }));
        Self { progress, on_progress: &ignore_progress }
    }

    pub(crate) fn advance(&self, rows: u64) -> Result<()> {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        *progress = progress
            .map(|before| Progress { done: before.done + rows, ..before })
            .filter(|&now| (self.on_progress)(now).is_continue());
        progress.map(drop).ok_or(Error::Cancelled)
    }
}

/// The callback of a caller who wants neither progress nor cancelling.
pub(crate) fn ignore_progress(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}
