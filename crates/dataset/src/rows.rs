//! The rows of each table. Every field is named as its column.

use std::sync::Arc;

use half::f16;
use repoquarry_smartcap::{Candidate, Difficulty};
use repoquarry_splits::{CrossRepoSplit, InRepoSplit};

use crate::Prefix;

/// One assertion to complete.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct QnaRow {
    /// The repository's name.
    pub repo_id: Arc<str>,
    /// The repository's split.
    pub cross_repo_split: CrossRepoSplit,
    /// From 0, among the repository's kept commits.
    pub commit_index: i32,
    /// The commit's id.
    pub commit_sha: Arc<str>,
    /// The commit's split.
    pub in_repo_split: InRepoSplit,
    /// The file's path in the repository.
    pub test_file: Arc<str>,
    /// The line where the assertion starts, from 1.
    pub lineno: i32,
    /// Where in that line it starts, in UTF-8 bytes from 0.
    pub col_offset: i32,
    /// `assert`, or the name of the call.
    pub assertion_type: String,
    /// The outermost enclosing function; empty outside one.
    pub test_function: String,
    /// The text before the target.
    pub prefix: Prefix,
    /// The text to complete.
    pub target: String,
    /// The target that it replaces. With one, `assertion_event_type` is `modified`, else `added`.
    pub old_target: Option<String>,
    /// The commit that a snapshot was taken at. In snapshot tables only, as are the next two.
    pub anchor_sha: Option<Arc<str>>,
    /// That commit's index.
    pub anchor_index: Option<i32>,
    /// The kind of expression that the target is.
    pub difficulty: Option<Difficulty>,
}

impl Candidate for QnaRow {
    fn file(&self) -> &str {
        &self.test_file
    }

    fn function(&self) -> &str {
        &self.test_function
    }

    fn target(&self) -> &str {
        &self.target
    }
}

/// One kept commit.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CommitRow {
    /// The repository's name.
    pub repo_id: String,
    /// The repository's split.
    pub cross_repo_split: CrossRepoSplit,
    /// From 0, among the repository's kept commits.
    pub commit_index: i32,
    /// The commit's id.
    pub commit_sha: String,
    /// The author date, in ISO 8601.
    pub commit_timestamp: String,
    /// The commit's split.
    pub in_repo_split: InRepoSplit,
    /// The diff from the previous kept commit. Not in snapshot tables.
    pub production_code_diff: String,
    /// Its rows before capping.
    pub n_new_assertions: i32,
    /// Those that were added.
    pub n_added_assertions: i32,
    /// Those that were modified.
    pub n_modified_assertions: i32,
    /// In tables with embeddings, except snapshot tables.
    pub diff_embedding: Option<Vec<f16>>,
    /// In tables with embeddings.
    pub repo_state_embedding: Option<Vec<f16>>,
}

/// One function with its docstring.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DocstringRow {
    /// The function, without comments and docstrings.
    pub code: String,
    /// The docstring, with no line indented.
    pub docstring: String,
    /// `github-repos`, or the label of an import.
    pub source: String,
    /// The docstring as `inspect.cleandoc` gives it.
    pub docstring_indented: String,
    /// The repository's name.
    pub repo_id: Option<String>,
    /// The commit's id.
    pub commit_sha: Option<String>,
    /// The file's path in the repository.
    pub path: Option<String>,
    /// The function's name.
    pub function_name: Option<String>,
    /// The function's line, from 1.
    pub lineno: Option<i32>,
    /// The repository's split.
    pub cross_repo_split: Option<CrossRepoSplit>,
    /// Why it was dropped. In the table of rejected rows only, as is the next.
    pub reason: Option<String>,
    /// The row that it repeats.
    pub matched: Option<String>,
}
