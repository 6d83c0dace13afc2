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

impl Written {
    /// Adds the counts of a later segment of the assertion tables.
    pub(super) fn absorb(&mut self, later: &Self) {
        let add = |counts: &mut Counts, more: &Counts| {
            more.iter().for_each(|(name, more)| *counts.entry(name.clone()).or_default() += more);
        };
        add(&mut self.suites, &later.suites);
        add(&mut self.dropped, &later.dropped);
        add(&mut self.credentials, &later.credentials);
        add(&mut self.rows, &later.rows);
        for (benchmark, matches) in &later.matches {
            add(self.matches.entry(benchmark.clone()).or_default(), matches);
        }
        self.example = self.example.take().or_else(|| later.example.clone());
    }
}

/// Adds to a count, which stays absent while it is zero.
pub(super) fn count(counts: &mut Counts, name: &str, more: usize) {
    match counts.get_mut(name) {
        Some(count) => *count += more as u64,
        None if more > 0 => _ = counts.insert(name.to_owned(), more as u64),
        None => {}
    }
}
