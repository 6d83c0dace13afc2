//! Turns what mining found into the rows of the tables. A new column gets its value here.

use std::sync::Arc;

use half::f16;
use repoquarry_dataset::{CommitRow, Prefix, QnaRow, SharedText, committed_at};
use repoquarry_extract::{KeptCommit, TestFile};
use repoquarry_languages::{AnyLanguage, Slot};

use crate::tasks::Vectors;

/// Makes a row of each assertion. `shared` holds the columns that all rows of the commit share.
pub(super) fn assertion_rows(files: Vec<TestFile>, shared: &QnaRow) -> Vec<QnaRow> {
    let mut rows = Vec::with_capacity(files.iter().map(|file| file.rows.len()).sum());
    for file in files {
        let language = AnyLanguage::of_path(&file.path).unwrap_or_default();
        let (path, text) = (Arc::<str>::from(file.path), SharedText::from(file.text));
        rows.extend(file.rows.into_iter().map(|found| {
            let mut row = shared.clone();
            (row.test_file, row.lineno, row.col_offset) =
                (path.clone(), found.line as i32, found.column as i32);
            (row.assertion_type, row.test_function) = (found.kind, found.function);
            (row.language, row.target_role) = (language, Some(found.reading.role));
            row.slot = Some(Slot::new(language, found.reading.place));
            row.prefix = Prefix::new(text.clone(), found.prefix_len);
            row.suffix_start = found.suffix.as_ref().map_or(0, |range| range.start);
            (row.span, row.suffix) = (found.span, found.suffix.map(|range| text[range].to_owned()));
            (row.target, row.old_target) = (found.target, found.old_target);
            row
        }));
    }
    rows
}

/// `rows` are all the rows of the commit, before any is capped.
pub(super) fn commit_row(
    commit: KeptCommit,
    shared: &QnaRow,
    rows: &[QnaRow],
    vectors: Option<Vectors>,
) -> CommitRow {
    let modified = rows.iter().filter(|row| row.old_target.is_some()).count() as i32;
    let floats = |bits: Vec<u16>| bits.into_iter().map(f16::from_bits).collect();
    let mut row = CommitRow::default();
    (row.repo_id, row.cross_repo_split) = (shared.repo_id.to_string(), shared.cross_repo_split);
    (row.commit_index, row.in_repo_split) = (shared.commit_index, shared.in_repo_split);
    (row.commit_sha, row.commit_timestamp) = (commit.sha, commit.timestamp);
    row.committed_at = committed_at(commit.committer_time);
    row.production_code_diff = commit.diff;
    row.n_new_assertions = rows.len() as i32;
    (row.n_added_assertions, row.n_modified_assertions) =
        (row.n_new_assertions - modified, modified);
    (row.diff_embedding, row.repo_state_embedding) =
        vectors.map(|it| (floats(it.diff), floats(it.state))).unzip();
    row
}
