//! Visits typed rows one by one, while their table is read a batch at a time.

use repoquarry_languages::AnyLanguage;
use repoquarry_records::Batch;

use super::{CommitKey, Section, StoredAssertion, StoredCommit, StoredDocstring};
use crate::{Error, Result};

const COMMIT_TEXTS: [&str; 5] =
    ["repo_id", "cross_repo_split", "in_repo_split", "commit_sha", "committed_at"];

/// How much of each assertion is read. The fields of the other columns are empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// What a prompt and a score need.
    Prompts,
    /// That, and `context_ids`.
    PromptsWithContext,
    /// Every column.
    All,
}

impl Section {
    /// Visits the rows of a table of assertions.
    pub fn assertions<E: From<Error>>(
        &self,
        detail: Detail,
        mut visit: impl FnMut(&StoredAssertion) -> Result<(), E>,
    ) -> Result<(), E> {
        let texts = [
            "test_file",
            "assertion_type",
            "test_function",
            "prefix",
            "target",
            "id",
            "target_role",
            "slot",
        ];
        let (position, flags) = (["lineno", "col_offset"], ["trivial", "verbatim", "copyable"]);
        let history = ["assertion_event_type", "old_target", "anchor_sha", "difficulty"];
        let mut names =
            [&COMMIT_TEXTS[..], &texts, &position, &flags, &["suffix", "commit_index", "language"]]
                .concat();
        names.extend((detail != Detail::Prompts).then_some("context_ids"));
        if detail == Detail::All {
            names.extend(history.into_iter().chain(["anchor_index"]));
        }
        for batch in self.batches(&names) {
            let (batch, places) = batch?;
            let commit_key = commit_key(&batch, detail == Detail::All);
            let [test_file, kind, function, prefix, target, id, role, slot] = batch.columns(texts);
            let [event, old_target, anchor_sha, difficulty] = batch.columns(history);
            let ([line, column], [trivial, verbatim, copyable]) =
                (batch.columns(position), batch.columns(flags));
            let (anchor_index, context_ids) =
                (batch.column("anchor_index"), batch.column("context_ids"));
            let (suffix, language) = (batch.column("suffix"), batch.column::<&str>("language"));
            let language = |at| match language.get(at) {
                None => Ok(AnyLanguage::default()),
                Some(name) => AnyLanguage::named(name).ok_or_else(|| {
                    batch.invalid(
                        at,
                        format_args!("this program was built without the language {name:?}"),
                    )
                }),
            };
            let row = |at| -> Result<_> {
                Ok(StoredAssertion {
                    commit: commit_key(at)?,
                    test_file: test_file.required(at)?,
                    position: match detail {
                        Detail::All => line.if_present(at)?.zip(column.if_present(at)?),
                        _ => line.get(at).zip(column.get(at)),
                    },
                    assertion_type: kind.required(at)?,
                    test_function: function.required(at)?,
                    prefix: prefix.required(at)?,
                    target: target.required(at)?,
                    event: event.if_present(at)?,
                    old_target: old_target.get(at),
                    anchor: anchor_sha.get(at).zip(anchor_index.get(at)),
                    difficulty: difficulty.get(at),
                    id: id.get(at),
                    target_role: role.get(at),
                    trivial: trivial.get(at),
                    verbatim: verbatim.get(at),
                    copyable: copyable.get(at),
                    context_ids: context_ids.get(at),
                    slot: slot.get(at),
                    suffix: suffix.is_present().then(|| suffix.get(at)),
                    language: language(at)?,
                })
            };
            places.into_iter().flatten().try_for_each(|at| visit(&row(at)?))?;
        }
        Ok(())
    }

    /// Visits the repository and the `context_ids` of each assertion that has any.
    pub fn contexts<E: From<Error>>(
        &self,
        mut visit: impl FnMut(&str, &[&str]) -> Result<(), E>,
    ) -> Result<(), E> {
        for batch in self.batches(&["repo_id", "context_ids"]) {
            let (batch, places) = batch?;
            let (repo_id, lists) =
                (batch.column("repo_id"), batch.column::<Vec<&str>>("context_ids"));
            for at in places.into_iter().flatten() {
                if let Some(ids) = lists.get(at).filter(|ids| !ids.is_empty()) {
                    visit(repo_id.required(at).map_err(Error::from)?, &ids)?;
                }
            }
        }
        Ok(())
    }

    /// Visits the rows of a table of commits. The diff and the embeddings are read only if they are
    /// among `large_columns`.
    pub fn commits<E: From<Error>>(
        &self,
        large_columns: &[&str],
        mut visit: impl FnMut(&StoredCommit) -> Result<(), E>,
    ) -> Result<(), E> {
        let counts = ["n_new_assertions", "n_added_assertions", "n_modified_assertions"];
        let names =
            [&COMMIT_TEXTS[..], &["commit_index", "commit_timestamp"], &counts, large_columns];
        for batch in self.batches(&names.concat()) {
            let (batch, places) = batch?;
            let (commit_key, timestamp) =
                (commit_key(&batch, true), batch.column("commit_timestamp"));
            let [new, added, modified] = batch.columns::<i64, _>(counts);
            let vectors = batch.columns::<Vec<f32>, _>(["diff_embedding", "repo_state_embedding"]);
            let row = |at| -> Result<_> {
                let [diff_embedding, repo_state_embedding] = vectors
                    .each_ref()
                    .map(|it| it.is_present().then(|| it.get(at).unwrap_or_default()));
                Ok(StoredCommit {
                    commit: commit_key(at)?,
                    timestamp: timestamp.required(at)?,
                    new_assertions: new.required(at)?,
                    events: added.if_present(at)?.zip(modified.if_present(at)?).map(Into::into),
                    diff_embedding,
                    repo_state_embedding,
                })
            };
            places.into_iter().flatten().try_for_each(|at| visit(&row(at)?))?;
        }
        Ok(())
    }

    /// Visits the rows of a table of docstrings.
    pub fn docstrings<E: From<Error>>(
        &self,
        mut visit: impl FnMut(&StoredDocstring) -> Result<(), E>,
    ) -> Result<(), E> {
        let texts = ["code", "docstring", "docstring_indented", "source"];
        let origins = ["repo_id", "commit_sha", "path", "function_name", "cross_repo_split"];
        for batch in self.batches(&[&texts[..], &origins, &["lineno"]].concat()) {
            let (batch, places) = batch?;
            let ([code, docstring, indented, source], lineno) =
                (batch.columns(texts), batch.column("lineno"));
            let [repo_id, commit_sha, path, function_name, split] = batch.columns(origins);
            let row = |at| -> Result<_> {
                Ok(StoredDocstring {
                    number: batch.first_row + at as u64 + 1,
                    code: code.required(at)?,
                    docstring: docstring.required(at)?,
                    docstring_indented: indented.get(at),
                    source: source.if_present(at)?,
                    commit_sha: commit_sha.get(at),
                    repo_id: repo_id.get(at),
                    path: path.get(at),
                    function_name: function_name.get(at),
                    lineno: lineno.get(at),
                    cross_repo_split: split.get(at),
                })
            };
            places.into_iter().flatten().try_for_each(|at| visit(&row(at)?))?;
        }
        Ok(())
    }
}

fn commit_key<'a>(batch: &'a Batch, has_index: bool) -> impl Fn(usize) -> Result<CommitKey<'a>> {
    let ([repo_id, cross_repo, in_repo, sha, date], index) =
        (batch.columns(COMMIT_TEXTS), batch.column("commit_index"));
    move |at| {
        Ok(CommitKey {
            repo_id: repo_id.required(at)?,
            cross_repo_split: cross_repo.required(at)?,
            in_repo_split: in_repo.required(at)?,
            index: if has_index { index.required(at)? } else { index.get(at).unwrap_or(0) },
            sha: sha.required(at)?,
            committed_at: date.get(at),
        })
    }
}
