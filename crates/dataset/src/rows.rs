//! The rows of each table. Every field is named as its column.

use std::ops::Range;
use std::sync::Arc;

use half::f16;
use repoquarry_labels::{Role, RowId};
use repoquarry_languages::{AnyLanguage, Slot};
use repoquarry_smartcap::{Candidate, Difficulty};
use repoquarry_splits::{CrossRepoSplit, InRepoSplit};
use serde::{Deserialize, Serialize};

use crate::Prefix;

/// One assertion to complete.
///
/// [`label_rows`](crate::label_rows) sets the fields from `id` to `copyable`. Those left unset are written as
/// nulls.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct QnaRow {
    /// The repository's name.
    pub repo_id: Arc<str>,
    /// The repository's split.
    pub cross_repo_split: CrossRepoSplit,
    /// The commit's position, from 0, among the repository's commits that gave rows.
    pub commit_index: i32,
    /// The commit's id.
    pub commit_sha: Arc<str>,
    /// The commit's split.
    pub in_repo_split: InRepoSplit,
    /// The file's path in the repository.
    pub test_file: Arc<str>,
    /// The line where the assertion starts, from 1.
    pub lineno: i32,
    /// The column where the assertion starts, in UTF-8 bytes from 0.
    pub col_offset: i32,
    /// `assert`, or the name of the call.
    pub assertion_type: String,
    /// The outermost enclosing function; empty outside one.
    pub test_function: String,
    /// The text before the target.
    pub prefix: Prefix,
    /// The text to complete.
    pub target: String,
    /// The earlier target that this one replaces. `assertion_event_type` is `modified` if there is
    /// one, and `added` if not.
    pub old_target: Option<String>,
    /// The commit that the snapshot was taken at. Only snapshot tables have it.
    pub anchor_sha: Option<Arc<str>>,
    /// The index of that commit. Only snapshot tables have it.
    pub anchor_index: Option<i32>,
    /// The kind of expression that the target is. Only snapshot tables have it.
    pub difficulty: Option<Difficulty>,
    /// The row's id, which is unique in its table.
    pub id: Option<RowId>,
    /// The commit's committer date, in UTC.
    pub committed_at: Option<Arc<str>>,
    /// What the target is to its assertion.
    pub target_role: Option<Role>,
    /// Whether the target is too short to learn from, by the smart cap's rule.
    pub trivial: Option<bool>,
    /// Whether the prefix and the target together are how the file starts.
    pub verbatim: Option<bool>,
    /// Whether the completed line stands earlier in the prefix.
    pub copyable: Option<bool>,
    /// The ids of the definitions that its test uses, most useful first. Only a table that was
    /// created with context has this column.
    pub context_ids: Option<Arc<[Arc<str>]>>,
    /// The place that a prediction fills.
    pub slot: Option<Slot>,
    /// The code that is checked, if it stands after the target.
    pub suffix: Option<String>,
    /// Where the assertion stands in the file that the prefix is a view of. It is not a column.
    pub span: Range<usize>,
    /// Where the suffix starts in that file. It is not a column.
    pub suffix_start: usize,
    /// The language of the file. It is not a column.
    pub language: AnyLanguage,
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

/// One commit that gave at least one assertion.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CommitRow {
    /// The repository's name.
    pub repo_id: String,
    /// The repository's split.
    pub cross_repo_split: CrossRepoSplit,
    /// The commit's position, from 0, among the repository's commits that gave rows.
    pub commit_index: i32,
    /// The commit's id.
    pub commit_sha: String,
    /// The author date, in ISO 8601.
    pub commit_timestamp: String,
    /// The commit's split.
    pub in_repo_split: InRepoSplit,
    /// The diff from the previous kept commit. Snapshot tables leave it out.
    pub production_code_diff: String,
    /// How many assertions the commit gave, before capping.
    pub n_new_assertions: i32,
    /// How many of those assertions were added.
    pub n_added_assertions: i32,
    /// How many of those assertions replaced one with another target.
    pub n_modified_assertions: i32,
    /// The embedding of the diff. Snapshot tables and tables without embeddings leave it out.
    pub diff_embedding: Option<Vec<f16>>,
    /// The embedding of the repository's code. Tables without embeddings leave it out.
    pub repo_state_embedding: Option<Vec<f16>>,
    /// The committer date, as [`committed_at`](crate::committed_at) writes it.
    pub committed_at: Option<String>,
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
    /// Why the pair was dropped. Only the table of rejected rows has it.
    pub reason: Option<String>,
    /// The row that a duplicate repeats, or the benchmark's item that a contaminated pair holds.
    /// Only the table of rejected rows has it.
    pub matched: Option<String>,
}

/// One version of a function, method, class or constant that a test uses.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DefinitionRow {
    /// The id by which the `context_ids` of assertions refer to it.
    pub definition_id: String,
    /// The repository's name.
    pub repo_id: String,
    /// The file's path in the repository.
    pub path: String,
    /// Its name within the file, such as `Parser.parse`.
    pub name: String,
    /// What it defines, such as `function` or `class`.
    pub kind: String,
    /// The source's own lines, with `...` for what is left out.
    pub text: String,
}
