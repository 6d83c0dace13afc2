//! What the manifest says about one repository.

use repoquarry_splits::{CrossRepoSplit, RepositorySplit};
use serde::{Deserialize, Serialize};

use super::Counts;

/// One repository, at the commit that was read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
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
    /// The repository's split, or `None` if it gave no assertion. It is `Test` for `ood_test` too.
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
    /// Whether a `cross_repo_split` of `Test` is written as `ood_test`.
    pub is_ood_test: bool,
    /// The licence that its `pyproject.toml` or `setup.cfg` declares.
    pub declared_license: Option<String>,
    /// Why `license` is `None` although the repository says something about its licence.
    pub license_problem: Option<String>,
    /// Why it gave no assertions or no docstring pairs, one sentence for each.
    pub why_empty: Vec<String>,
}

impl Repository {
    /// The value of `cross_repo_split` in its rows and in the manifest's file.
    pub fn split(&self) -> Option<RepositorySplit> {
        Some(RepositorySplit::from_parts(self.cross_repo_split?, self.is_ood_test))
    }
}

/// A repository as the file has it, with its split under one key.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    id: String,
    url: Option<String>,
    commit: Option<String>,
    license: Option<String>,
    shallow: bool,
    cross_repo_split: Option<RepositorySplit>,
    kept_commits: u64,
    assertions: u64,
    rows: u64,
    docstrings: u64,
    skipped: Counts,
    skipped_examples: Vec<String>,
    excluded: Option<String>,
    declared_license: Option<String>,
    license_problem: Option<String>,
    why_empty: Vec<String>,
}

/// Makes a `$to` from the fields that both forms have, and from the others that are given.
macro_rules! convert {
    ($from:ident => $to:ident { $($rest:tt)* }) => {
        $to {
            $($rest)*
            id: $from.id,
            url: $from.url,
            commit: $from.commit,
            license: $from.license,
            shallow: $from.shallow,
            kept_commits: $from.kept_commits,
            assertions: $from.assertions,
            rows: $from.rows,
            docstrings: $from.docstrings,
            skipped: $from.skipped,
            skipped_examples: $from.skipped_examples,
            excluded: $from.excluded,
            declared_license: $from.declared_license,
            license_problem: $from.license_problem,
            why_empty: $from.why_empty,
        }
    };
}

impl From<Repository> for Stored {
    fn from(repository: Repository) -> Self {
        convert!(repository => Self { cross_repo_split: repository.split(), })
    }
}

impl From<Stored> for Repository {
    fn from(stored: Stored) -> Self {
        let (split, is_ood) = stored.cross_repo_split.map(RepositorySplit::parts).unzip();
        convert!(stored => Self { cross_repo_split: split, is_ood_test: is_ood == Some(true), })
    }
}
