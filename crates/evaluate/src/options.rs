//! How to score, and how the caller follows the work.

use std::fmt;
use std::ops::ControlFlow;
use std::path::PathBuf;

use repoquarry_text::escape_line;

use crate::error::{Error, Result};

/// How to score.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Whether to score only the rows that have a prediction. Otherwise the rest count as wrong.
    pub partial: bool,
    /// The bootstrap's seed, 3407 by default.
    pub seed: u64,
    /// A file to write each scored row's metrics to, as JSON Lines.
    pub rows_file: Option<PathBuf>,
    /// A file to write the scores to as a web page, with rows on which the runs disagree.
    pub html_file: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self { partial: false, seed: 3407, rows_file: None, html_file: None }
    }
}

/// How far one stage has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The stage.
    pub stage: Stage<'a>,
    /// The rows or predictions that it has dealt with.
    pub done: u64,
    /// How many there are, where that is known.
    pub total: Option<u64>,
}

/// A part of the work. A suite is read when a run first needs it, in the middle of that run's stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage<'a> {
    /// Opening the folder, which for a dataset means reading its training rows.
    Opening,
    /// Reading the rows of this suite.
    Reading(&'a str),
    /// Scoring the predictions of this run.
    Scoring(&'a str),
    /// Scoring the baselines, and adding everything up.
    Summing,
    /// Writing the rows file.
    Writing,
}

impl fmt::Display for Stage<'_> {
    /// The label of a progress bar.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Opening => formatter.write_str("Opening the rows"),
            Self::Reading(suite) => write!(formatter, "Reading {suite}"),
            Self::Scoring(run) => write!(formatter, "Scoring {}", escape_line(run)),
            Self::Summing => formatter.write_str("Scoring the baselines"),
            Self::Writing => formatter.write_str("Writing rows"),
        }
    }
}

/// The caller's progress callback.
#[derive(Clone, Copy)]
pub(crate) struct Watcher<'a>(pub &'a (dyn Fn(Progress<'_>) -> ControlFlow<()> + Sync));

impl Watcher<'_> {
    /// Fails if the caller wants to stop.
    pub(crate) fn tell(self, stage: Stage<'_>, done: usize, total: Option<usize>) -> Result<()> {
        let progress =
            Progress { stage, done: done as u64, total: total.map(|total| total as u64) };
        self.0(progress).continue_value().ok_or(Error::Cancelled)
    }
}
