//! Visits the rows of a table one by one, while reading it a batch at a time.

use std::ops::ControlFlow;

use repoquarry_dataset::{Batch, IntegerColumn, TextColumn};

use crate::file::TableFile;
use crate::row::{Assertion, CommitKey, CommitRow, Docstring};
use crate::{Error, Result};

const COMMIT_COLUMNS: [&str; 6] =
    ["repo_id", "cross_repo_split", "in_repo_split", "commit_index", "commit_sha", "committed_at"];

pub(crate) fn assertions(
    file: &TableFile,
    mut visit: impl FnMut(&Assertion) -> Result<()>,
) -> Result<()> {
    let texts = ["test_file", "assertion_type", "test_function", "prefix", "target"];
    let more_texts = ["assertion_event_type", "old_target", "anchor_sha", "difficulty"];
    let numbers = ["lineno", "col_offset", "anchor_index"];
    let (label_texts, flags) = (["id", "target_role"], ["trivial", "verbatim", "copyable"]);
    let lists = ["context_ids"];
    let columns =
        [&COMMIT_COLUMNS[..], &texts, &more_texts, &numbers, &label_texts, &flags, &lists];
    batches(file, &columns, |rows| {
        let [context_ids] = lists.map(|name| rows.batch.text_lists(name));
        let commit_key = rows.commit_key();
        let [test_file, kind, function, prefix, target] = texts.map(|name| rows.text(name));
        let [event, old_target, anchor_sha, difficulty] = more_texts.map(|name| rows.text(name));
        let [line, column, anchor_index] = numbers.map(|name| rows.integers(name));
        let [id, target_role] = label_texts.map(|name| rows.text(name));
        let flags = flags.map(|name| rows.batch.booleans(name));
        for at in 0..rows.batch.len() {
            let [trivial, verbatim, copyable] = flags.map(|column| column?.get(at));
            visit(&Assertion {
                commit: commit_key(at)?,
                test_file: test_file.required(at)?,
                position: line.if_present(at)?.zip(column.if_present(at)?),
                assertion_type: kind.required(at)?,
                test_function: function.required(at)?,
                prefix: prefix.required(at)?,
                target: target.required(at)?,
                event: event.if_present(at)?,
                old_target: old_target.nullable(at),
                anchor: anchor_sha.nullable(at).zip(anchor_index.nullable(at)),
                difficulty: difficulty.nullable(at),
                id: id.nullable(at),
                target_role: target_role.nullable(at),
                trivial,
                verbatim,
                copyable,
                context_ids: context_ids.and_then(|lists| lists.get(at)),
            })?;
        }
        Ok(())
    })
}

/// Visits the repository and the `context_ids` of each assertion that has any.
pub(crate) fn contexts(
    file: &TableFile,
    mut visit: impl FnMut(&str, &[&str]) -> Result<()>,
) -> Result<()> {
    batches(file, &[&["repo_id", "context_ids"]], |rows| {
        let (repo_id, lists) = (rows.text("repo_id"), rows.batch.text_lists("context_ids"));
        for at in 0..rows.batch.len() {
            if let Some(ids) = lists.and_then(|it| it.get(at)).filter(|ids| !ids.is_empty()) {
                visit(repo_id.required(at)?, &ids)?;
            }
        }
        Ok(())
    })
}

/// The diff and the embeddings are read only if they are among `large_columns`.
pub(crate) fn commits(
    file: &TableFile,
    large_columns: &[&str],
    mut visit: impl FnMut(&CommitRow) -> Result<()>,
) -> Result<()> {
    let counts = ["n_new_assertions", "n_added_assertions", "n_modified_assertions"];
    batches(file, &[&COMMIT_COLUMNS, &["commit_timestamp"], &counts, large_columns], |rows| {
        let (commit_key, timestamp) = (rows.commit_key(), rows.text("commit_timestamp"));
        let [new, added, modified] = counts.map(|name| rows.integers(name));
        let vectors = ["diff_embedding", "repo_state_embedding"].map(|n| rows.batch.float_lists(n));
        for at in 0..rows.batch.len() {
            let [diff_embedding, repo_state_embedding] =
                vectors.map(|column| column.map(|column| column.get(at).unwrap_or_default()));
            visit(&CommitRow {
                commit: commit_key(at)?,
                timestamp: timestamp.required(at)?,
                new_assertions: new.required(at)?,
                events: added.if_present(at)?.zip(modified.if_present(at)?).map(Into::into),
                diff_embedding,
                repo_state_embedding,
            })?;
        }
        Ok(())
    })
}

pub(crate) fn docstrings(
    file: &TableFile,
    mut visit: impl FnMut(&Docstring) -> Result<()>,
) -> Result<()> {
    let texts = ["code", "docstring", "source"];
    let origins = ["repo_id", "path", "function_name", "cross_repo_split"];
    batches(file, &[&texts, &origins, &["lineno"]], |rows| {
        let [code, docstring, source] = texts.map(|name| rows.text(name));
        let [repo_id, path, function_name, split] = origins.map(|name| rows.text(name));
        let lineno = rows.integers("lineno");
        for at in 0..rows.batch.len() {
            visit(&Docstring {
                number: rows.number(at),
                code: code.required(at)?,
                docstring: docstring.required(at)?,
                source: source.required(at)?,
                repo_id: repo_id.nullable(at),
                path: path.nullable(at),
                function_name: function_name.nullable(at),
                lineno: lineno.nullable(at),
                cross_repo_split: split.nullable(at),
            })?;
        }
        Ok(())
    })
}

fn batches(
    file: &TableFile,
    columns: &[&[&str]],
    mut visit: impl FnMut(Rows) -> Result<()>,
) -> Result<()> {
    let mut before = 0;
    file.open()?.for_each_batch(&columns.concat(), |batch| {
        visit(Rows { file, batch, before })?;
        before += batch.len() as u64;
        Ok(ControlFlow::Continue(()))
    })
}

/// A batch, with what a message needs to point at one of its rows.
#[derive(Clone, Copy)]
struct Rows<'a> {
    file: &'a TableFile,
    batch: &'a Batch,
    /// How many rows of the table came before this batch.
    before: u64,
}

impl<'a> Rows<'a> {
    fn number(self, at: usize) -> u64 {
        self.before + at as u64 + 1
    }

    fn text(self, name: &'static str) -> Column<'a, TextColumn<'a>> {
        Column { rows: self, name, values: self.batch.text(name) }
    }

    fn integers(self, name: &'static str) -> Column<'a, IntegerColumn<'a>> {
        Column { rows: self, name, values: self.batch.integers(name) }
    }

    fn commit_key(self) -> impl Fn(usize) -> Result<CommitKey<'a>> {
        let [repo_id, cross_repo, in_repo, index, sha, date] = COMMIT_COLUMNS;
        let [repo_id, cross_repo, in_repo, sha, date] =
            [repo_id, cross_repo, in_repo, sha, date].map(|name| self.text(name));
        let index = self.integers(index);
        move |at| {
            Ok(CommitKey {
                repo_id: repo_id.required(at)?,
                cross_repo_split: cross_repo.required(at)?,
                in_repo_split: in_repo.required(at)?,
                index: index.required(at)?,
                sha: sha.required(at)?,
                committed_at: date.nullable(at),
            })
        }
    }
}

trait Values {
    type Value;
    const KIND: &str;

    fn value(&self, at: usize) -> Option<Self::Value>;
}

impl<'a> Values for TextColumn<'a> {
    type Value = &'a str;
    const KIND: &'static str = "text";

    fn value(&self, at: usize) -> Option<&'a str> {
        self.get(at)
    }
}

impl Values for IntegerColumn<'_> {
    type Value = i64;
    const KIND: &'static str = "integer";

    fn value(&self, at: usize) -> Option<i64> {
        self.get(at)
    }
}

struct Column<'a, V> {
    rows: Rows<'a>,
    name: &'static str,
    values: Option<V>,
}

impl<V: Values> Column<'_, V> {
    fn nullable(&self, at: usize) -> Option<V::Value> {
        self.values.as_ref()?.value(at)
    }

    fn required(&self, at: usize) -> Result<V::Value> {
        self.nullable(at).ok_or_else(|| self.missing_value_error(at))
    }

    /// Reads a column that the table may lack. If the column is there, a null is an error.
    fn if_present(&self, at: usize) -> Result<Option<V::Value>> {
        self.values.as_ref().map(|_| self.required(at)).transpose()
    }

    #[cold]
    fn missing_value_error(&self, at: usize) -> Error {
        self.rows.file.malformed(match self.values {
            Some(_) => format!("{} is null in row {}", self.name, self.rows.number(at)),
            None => format!("there is no {} column {}", V::KIND, self.name),
        })
    }
}
