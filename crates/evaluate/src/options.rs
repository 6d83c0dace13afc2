//! How to score.

use std::path::PathBuf;

/// How to score.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Whether to score only the rows that have a prediction. Otherwise the rest count as wrong.
    pub partial: bool,
    /// The seed of the rows that the page shows, 3407 by default.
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
