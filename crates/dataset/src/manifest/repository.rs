//! What the manifest says about one repository.

use std::collections::BTreeMap;

use repoquarry_splits::CrossRepoSplit;
use serde::{Deserialize, Serialize};

use super::Counts;

/// One repository, at the commit that was read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Repository {
    /// Its `repo_id`.
    pub id: String,
    /// Where to clone it from, without credentials, when known.
    pub url: Option<String>,
    /// The commit that was read, or `None` for a repository with no commits.
    pub commit: Option<String>,
    /// An SPDX expression, when one was recognised.
    pub license: Option<String>,
    /// Whether its history was cut short by a shallow clone.
    pub shallow: bool,
    /// The repository's split, or `None` if it gave no assertion and was not held out.
    pub cross_repo_split: Option<CrossRepoSplit>,
    /// How many commits gave at least one row.
    pub kept_commits: u64,
    /// Rows before capping.
    pub assertions: u64,
    /// Rows in `qna`.
    pub rows: u64,
    /// Rows in `docstrings`.
    pub docstrings: u64,
    /// Files, definitions and diffs that could not be used, by reason.
    pub skipped: Counts,
    /// The first few of those, each as `commit:path: reason`.
    pub skipped_examples: Vec<String>,
    /// Why the settings left the whole repository out.
    pub excluded: Option<String>,
    /// The licence that its `pyproject.toml` or `setup.cfg` declares.
    pub declared_license: Option<String>,
    /// Why `license` is `None` although the repository says something about its licence.
    pub license_problem: Option<String>,
    /// Why it gave no assertions or no docstring pairs, one sentence for each.
    pub why_empty: Vec<String>,
    /// The folders that have other terms of their own and were read, each with its licence or `unknown`.
    pub folder_licenses: BTreeMap<String, String>,
    /// The folders that gave nothing because `allow_licenses` does not admit their own terms.
    pub excluded_folders: Vec<String>,
}

impl Repository {
    /// Says which folders have terms of their own, and what became of them.
    pub fn notes_on_folders(&self) -> impl Iterator<Item = String> {
        let read = self
            .folder_licenses
            .iter()
            .map(|(path, it)| format!("{path}/ has its own licence: {it}"));
        read.chain(
            self.excluded_folders.iter().map(|path| format!("{path}/ is left out for its licence")),
        )
    }
}
