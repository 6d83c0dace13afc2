//! What the manifest needs to know about a group of tables.

use std::collections::BTreeMap;

use repoquarry_dataset::{Counts, Example, FileEntry, Funnel};
use serde::{Deserialize, Serialize};

/// A group's files, and its part of the manifest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Written {
    pub files: Vec<FileEntry>,
    pub suites: Counts,
    pub dropped: Counts,
    pub credentials: Counts,
    pub funnels: Vec<Funnel>,
    /// How many rows of `qna` or `docstrings` each repository has.
    pub rows: BTreeMap<String, u64>,
    /// How many rows were dropped for each item of each benchmark.
    pub matches: BTreeMap<String, Counts>,
    pub docstring_splits: Counts,
    pub example: Option<Example>,
}

/// Adds to a count, which stays absent while it is zero.
pub(super) fn count(counts: &mut Counts, name: &str, more: usize) {
    match counts.get_mut(name) {
        Some(count) => *count += more as u64,
        None if more > 0 => _ = counts.insert(name.to_owned(), more as u64),
        None => {}
    }
}
