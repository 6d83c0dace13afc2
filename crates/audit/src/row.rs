//! Rows that borrow their text from the batch being read. A field is an `Option` if a table may
//! lack its column.

use std::fmt;

use repoquarry_dataset::QnaRow;
use repoquarry_labels::{Labels, Role, RowId};
use repoquarry_smartcap::{Caps, Difficulty};
use repoquarry_splits::{CrossRepoSplit, InRepoSplit};

use crate::Result;
use crate::file::TableFile;

/// The columns that identify a commit and its splits. The split names are not yet validated.
pub(crate) struct CommitKey<'a> {
    pub(crate) repo_id: &'a str,
    pub(crate) cross_repo_split: &'a str,
    pub(crate) in_repo_split: &'a str,
    pub(crate) index: i64,
    pub(crate) sha: &'a str,
    pub(crate) committed_at: Option<&'a str>,
}

impl CommitKey<'_> {
    pub(crate) fn splits(&self, file: &TableFile) -> Result<(CrossRepoSplit, InRepoSplit)> {
        let splits = || Ok((self.cross_repo_split.parse()?, self.in_repo_split.parse()?));
        splits()
            .map_err(|error: repoquarry_splits::Error| file.malformed(format!("{self}: {error}")))
    }
}

impl fmt::Display for CommitKey<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} commit {}", self.repo_id, self.index)
    }
}

pub(crate) struct Assertion<'a> {
    pub(crate) commit: CommitKey<'a>,
    pub(crate) test_file: &'a str,
    /// Line and column.
    pub(crate) position: Option<(i64, i64)>,
    pub(crate) assertion_type: &'a str,
    pub(crate) test_function: &'a str,
    pub(crate) prefix: &'a str,
    pub(crate) target: &'a str,
    pub(crate) event: Option<&'a str>,
    pub(crate) old_target: Option<&'a str>,
    /// `anchor_sha` and `anchor_index`.
    pub(crate) anchor: Option<(&'a str, i64)>,
    pub(crate) difficulty: Option<&'a str>,
    pub(crate) id: Option<&'a str>,
    pub(crate) target_role: Option<&'a str>,
    pub(crate) trivial: Option<bool>,
    pub(crate) verbatim: Option<bool>,
    pub(crate) copyable: Option<bool>,
    pub(crate) context_ids: Option<Vec<&'a str>>,
}

impl<'a> Assertion<'a> {
    /// The row as it will be read from its table.
    pub(crate) fn of(row: &'a QnaRow) -> Self {
        Self {
            commit: CommitKey {
                repo_id: &row.repo_id,
                cross_repo_split: row.cross_repo_split.name(),
                in_repo_split: row.in_repo_split.name(),
                index: row.commit_index.into(),
                sha: &row.commit_sha,
                committed_at: row.committed_at.as_deref(),
            },
            test_file: &row.test_file,
            position: Some((row.lineno.into(), row.col_offset.into())),
            assertion_type: &row.assertion_type,
            test_function: &row.test_function,
            prefix: &row.prefix,
            target: &row.target,
            event: Some(if row.old_target.is_some() { "modified" } else { "added" }),
            old_target: row.old_target.as_deref(),
            anchor: row.anchor_sha.as_deref().zip(row.anchor_index.map(i64::from)),
            difficulty: row.difficulty.map(Difficulty::name),
            id: row.id.as_ref().map(RowId::as_str),
            target_role: row.target_role.map(Role::name),
            trivial: row.trivial,
            verbatim: row.verbatim,
            copyable: row.copyable,
            context_ids: row.context_ids.as_ref().map(|ids| ids.iter().map(|id| &**id).collect()),
        }
    }

    /// The columns that the id and the labels follow from.
    pub(crate) fn unlabelled(&self) -> repoquarry_labels::Assertion<'_> {
        let mut row = repoquarry_labels::Assertion::default();
        (row.repo_id, row.commit_sha) = (self.commit.repo_id, self.commit.sha);
        (row.test_file, row.position) = (self.test_file, self.position);
        (row.assertion_type, row.test_function) = (self.assertion_type, self.test_function);
        (row.prefix, row.target) = (self.prefix, self.target);
        row
    }

    /// The row's labels. Those that its table lacks are worked out.
    pub(crate) fn labels(&self, caps: &Caps) -> Labels {
        let role = self.target_role.and_then(Role::from_name);
        self.unlabelled().complete_labels(caps, role, self.trivial, self.copyable)
    }
}

impl fmt::Display for Assertion<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.commit, self.test_file)?;
        self.position.map_or(Ok(()), |(line, _)| write!(out, ":{line}"))
    }
}

pub(crate) struct CommitRow<'a> {
    pub(crate) commit: CommitKey<'a>,
    pub(crate) timestamp: &'a str,
    pub(crate) new_assertions: i64,
    /// `n_added_assertions` and `n_modified_assertions`.
    pub(crate) events: Option<[i64; 2]>,
    /// A null embedding is read as an empty vector.
    pub(crate) diff_embedding: Option<Vec<f32>>,
    pub(crate) repo_state_embedding: Option<Vec<f32>>,
}

pub(crate) struct Docstring<'a> {
    /// The row's number in the table, from 1.
    pub(crate) number: u64,
    pub(crate) code: &'a str,
    pub(crate) docstring: &'a str,
    pub(crate) source: &'a str,
    pub(crate) repo_id: Option<&'a str>,
    pub(crate) path: Option<&'a str>,
    pub(crate) function_name: Option<&'a str>,
    pub(crate) lineno: Option<i64>,
    pub(crate) cross_repo_split: Option<&'a str>,
}
