//! Rows that borrow their text from the batch being read. A field is an `Option` if a table may
//! lack its column.

#![allow(missing_docs, reason = "a field is named as its column, which the owned rows explain")]

use std::fmt;

use repoquarry_labels::{Labels, Role, RowId};
use repoquarry_languages::{AnyLanguage, Slot};
use repoquarry_smartcap::{Caps, Difficulty};
use repoquarry_splits::{CrossRepoSplit, InRepoSplit};

use crate::{QnaRow, Result, TableFile};

/// The columns that identify a commit and its splits. The split names are not yet validated.
pub struct CommitKey<'a> {
    pub repo_id: &'a str,
    pub cross_repo_split: &'a str,
    pub in_repo_split: &'a str,
    pub index: i64,
    pub sha: &'a str,
    pub committed_at: Option<&'a str>,
}

impl CommitKey<'_> {
    pub fn splits(&self, file: &TableFile) -> Result<(CrossRepoSplit, InRepoSplit)> {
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

/// One assertion of a table of any age.
pub struct StoredAssertion<'a> {
    pub commit: CommitKey<'a>,
    pub test_file: &'a str,
    /// Line and column.
    pub position: Option<(i64, i64)>,
    pub assertion_type: &'a str,
    pub test_function: &'a str,
    pub prefix: &'a str,
    pub target: &'a str,
    pub event: Option<&'a str>,
    pub old_target: Option<&'a str>,
    /// `anchor_sha` and `anchor_index`.
    pub anchor: Option<(&'a str, i64)>,
    pub difficulty: Option<&'a str>,
    pub id: Option<&'a str>,
    pub target_role: Option<&'a str>,
    pub trivial: Option<bool>,
    pub verbatim: Option<bool>,
    pub copyable: Option<bool>,
    pub context_ids: Option<Vec<&'a str>>,
    pub slot: Option<&'a str>,
    /// The inner `Option` is the value, which is null in most rows.
    pub suffix: Option<Option<&'a str>>,
    pub language: AnyLanguage,
}

impl<'a> StoredAssertion<'a> {
    /// The row as it will be read from its table, but for its slot.
    pub fn of(row: &'a QnaRow) -> Self {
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
            slot: None,
            suffix: Some(row.suffix.as_deref()),
            language: row.language,
        }
    }

    /// The columns that the id and the labels follow from.
    pub fn unlabelled(&self) -> repoquarry_labels::Assertion<'_> {
        let mut row = repoquarry_labels::Assertion::default();
        (row.repo_id, row.commit_sha) = (self.commit.repo_id, self.commit.sha);
        (row.test_file, row.position) = (self.test_file, self.position);
        (row.assertion_type, row.test_function) = (self.assertion_type, self.test_function);
        (row.prefix, row.target) = (self.prefix, self.target);
        (row.language, row.suffix) = (self.language, self.suffix);
        row.place = self.slot.and_then(|text| Some(text.parse::<Slot>().ok()?.place));
        row
    }

    /// The place that a prediction fills. It is worked out if the table lacks it.
    pub fn slot(&self) -> Slot {
        self.slot.and_then(|text| text.parse().ok()).unwrap_or_else(|| {
            let reading = self.language.recover(self.assertion_type, self.prefix, self.target);
            Slot::new(self.language, reading.place)
        })
    }

    /// The row's labels. Those that its table lacks are worked out.
    pub fn labels(&self, caps: &Caps) -> Labels {
        self.labels_when(caps, false)
    }

    /// The same for a prompt that may show the row's suffix, which can then be hard.
    pub fn labels_when(&self, caps: &Caps, suffix_is_shown: bool) -> Labels {
        let (mut row, role) = (self.unlabelled(), self.target_role.and_then(Role::from_name));
        row.suffix = row.suffix.map(|suffix| suffix.filter(|_| !suffix_is_shown));
        row.complete_labels(caps, role, self.trivial, self.copyable)
    }
}

impl fmt::Display for StoredAssertion<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.commit, self.test_file)?;
        self.position.map_or(Ok(()), |(line, _)| write!(out, ":{line}"))
    }
}

/// One kept commit.
pub struct StoredCommit<'a> {
    pub commit: CommitKey<'a>,
    pub timestamp: &'a str,
    pub new_assertions: i64,
    /// `n_added_assertions` and `n_modified_assertions`.
    pub events: Option<[i64; 2]>,
    /// A null embedding is read as an empty vector.
    pub diff_embedding: Option<Vec<f32>>,
    pub repo_state_embedding: Option<Vec<f32>>,
}

/// One function with its docstring.
pub struct StoredDocstring<'a> {
    /// The row's number in the table, from 1.
    pub number: u64,
    pub code: &'a str,
    pub docstring: &'a str,
    pub docstring_indented: Option<&'a str>,
    pub source: Option<&'a str>,
    pub commit_sha: Option<&'a str>,
    pub repo_id: Option<&'a str>,
    pub path: Option<&'a str>,
    pub function_name: Option<&'a str>,
    pub lineno: Option<i64>,
    pub cross_repo_split: Option<&'a str>,
}
