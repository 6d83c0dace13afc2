//! Labels and caps mined commits, one at a time, on their way into the tables.

use std::mem::take;
use std::path::Path;
use std::sync::Arc;

use half::f16;
use repoquarry_dataset::{CommitRow, Prefix, QnaRow, SharedText, Suite, Table};
use repoquarry_extract::{KeptCommit, TestFile};
use repoquarry_smartcap::{Difficulty, cap_commit};
use repoquarry_splits::{Chronology, CrossRepoSplit};

use super::tables::Tables;
use super::{Group, Written, count, snapshots};
use crate::config::Settings;
use crate::corpus::Corpus;
use crate::credentials;
use crate::error::Result;
use crate::event::Activity;
use crate::lock::Splits;
use crate::options::Part;
use crate::tasks::{Kind, Vectors, Work};

pub(super) fn write(
    corpus: &Corpus<'_>,
    splits: &Splits,
    folder: &Path,
    activity: &Activity<'_>,
) -> Result<Written> {
    let context = &corpus.worker.context;
    let of_rows = |table: &Table| matches!(table, Table::Qna(_) | Table::SnapshotQna(_));
    let (rows, commits) =
        Group::Assertions.tables(&context.settings).into_iter().partition(of_rows);
    let mut writer = Writer {
        settings: &context.settings,
        rows: Tables::create(folder, rows, false)?,
        commits: Tables::create(folder, commits, context.model.is_some())?,
        written: Written::default(),
    };
    if context.builds(Part::Qna) {
        writer.written.suites = Suite::ALL.map(|suite| (suite.name().to_owned(), 0)).into();
    }
    for (done, (pinned, work)) in corpus.repositories().enumerate() {
        activity.progress(done as u64, corpus.sources.repositories.len() as u64);
        if let Some(&split) = splits.get(&pinned.job.id) {
            writer.repository(&pinned.job.id, split, work)?;
        }
    }
    let files = [writer.rows.finish()?, writer.commits.finish()?].concat();
    Ok(Written { files, ..writer.written })
}

struct Writer<'a> {
    settings: &'a Settings,
    rows: Tables<QnaRow>,
    commits: Tables<CommitRow>,
    written: Written,
}

impl Writer<'_> {
    fn repository(&mut self, id: &str, split: CrossRepoSplit, work: &Work) -> Result<()> {
        let Some(history) = work.result(Kind::Mine) else { return Ok(()) };
        let chronology =
            Chronology::new(history.summary.kept_commits as usize, self.settings.in_repo_shares);
        let mut vectors = work.result(Kind::Embed).map(|it| it.records::<Vectors>()).transpose()?;
        let mut labels = QnaRow::default();
        (labels.repo_id, labels.cross_repo_split) = (id.into(), split);
        let mut anchor = None;
        for (index, commit) in history.records::<KeptCommit>()?.enumerate() {
            let mut commit = commit?;
            (labels.commit_index, labels.commit_sha) = (index as i32, commit.sha.as_str().into());
            labels.in_repo_split = chronology.split_of(index);
            let is_anchor = split == CrossRepoSplit::Train && chronology.anchor() == Some(index);
            if is_anchor {
                anchor = Some((labels.commit_sha.clone(), labels.commit_index));
            }
            (labels.anchor_sha, labels.anchor_index) = anchor.clone().unzip();

            let rows = rows_of(take(&mut commit.files), &labels);
            let vectors = vectors.as_mut().and_then(Iterator::next).transpose()?;
            self.commit(commit_row(commit, &labels, &rows, vectors), is_anchor)?;
            self.rows(rows, &labels)?;
            if let Some(files) = work.result(Kind::Anchor).filter(|_| is_anchor) {
                let rows = rows_of(files.records()?.collect::<Result<_>>()?, &labels);
                let rows = snapshots::training_rows(rows, self.settings, &mut self.written.dropped);
                for row in self.screened(rows, "snapshots_qna") {
                    self.rows.push(Table::SnapshotQna(Suite::Train), row)?;
                }
            }
        }
        Ok(())
    }

    fn commit(&mut self, mut row: CommitRow, is_anchor: bool) -> Result<()> {
        let mut diff = take(&mut row.production_code_diff);
        let suite = Suite::of(row.cross_repo_split, row.in_repo_split);
        if suite != Suite::Train || is_anchor {
            self.commits.push(Table::SnapshotCommits(suite), row.clone())?;
        }
        let table = Table::Commits(row.cross_repo_split);
        if self.commits.has(table) && credentials::is_in(&diff) {
            count(&mut self.written.credentials, "commits", 1);
            // A commit cannot be dropped, since rows join to it.
            if self.settings.drop_credentials {
                repoquarry_dataset::mask_credentials(&mut diff);
            }
        }
        row.production_code_diff = diff;
        self.commits.push(table, row)
    }

    /// Writes the rows of one commit.
    fn rows(&mut self, mut rows: Vec<QnaRow>, labels: &QnaRow) -> Result<()> {
        let suite = Suite::of(labels.cross_repo_split, labels.in_repo_split);
        let (table, copy) = (Table::Qna(labels.cross_repo_split), Table::SnapshotQna(suite));
        let (has_qna, is_copied) =
            (self.rows.has(table), suite != Suite::Train && self.rows.has(copy));
        if !has_qna && !is_copied {
            return Ok(());
        }
        if let (Suite::Train, Some(caps)) = (suite, &self.settings.cap) {
            let chosen =
                cap_commit(&rows, caps, self.settings.seed, &labels.repo_id, &labels.commit_sha);
            count(&mut self.written.dropped, "trivial_target", chosen.trivial);
            count(
                &mut self.written.dropped,
                "over_cap",
                rows.len() - chosen.trivial - chosen.kept.len(),
            );
            rows = chosen.kept.into_iter().map(|index| take(&mut rows[index])).collect();
        }
        let rows = self.screened(rows, if has_qna { "qna" } else { "snapshots_qna" });
        if has_qna {
            count(&mut self.written.suites, suite.name(), rows.len());
            count(&mut self.written.rows, &labels.repo_id, rows.len());
        }
        for row in rows {
            if is_copied {
                let mut row = row.clone();
                row.difficulty = Some(Difficulty::of(&row.assertion_type, &row.target));
                self.rows.push(copy, row)?;
            }
            self.rows.push(table, row)?;
        }
        Ok(())
    }

    /// Counts the rows with a credential, and drops them if asked to.
    fn screened(&mut self, mut rows: Vec<QnaRow>, config: &str) -> Vec<QnaRow> {
        let mut flags = credentials::flag_rows(&rows).into_iter();
        let found = flags.clone().filter(|&has_one| has_one).count();
        count(&mut self.written.credentials, config, found);
        if self.settings.drop_credentials {
            count(&mut self.written.dropped, credentials::REASON, found);
            rows.retain(|_| flags.next() == Some(false));
        }
        rows
    }
}

fn rows_of(files: Vec<TestFile>, labels: &QnaRow) -> Vec<QnaRow> {
    let mut rows = Vec::with_capacity(files.iter().map(|file| file.rows.len()).sum());
    for file in files {
        let (path, text) = (Arc::<str>::from(file.path), SharedText::from(file.text));
        rows.extend(file.rows.into_iter().map(|found| {
            let mut row = labels.clone();
            (row.test_file, row.lineno, row.col_offset) =
                (path.clone(), found.line as i32, found.column as i32);
            (row.assertion_type, row.test_function) = (found.kind, found.function);
            row.prefix = Prefix::new(text.clone(), found.prefix_len);
            (row.target, row.old_target) = (found.target, found.old_target);
            row
        }));
    }
    rows
}

fn commit_row(
    commit: KeptCommit,
    labels: &QnaRow,
    rows: &[QnaRow],
    vectors: Option<Vectors>,
) -> CommitRow {
    let modified = rows.iter().filter(|row| row.old_target.is_some()).count() as i32;
    let floats = |bits: Vec<u16>| bits.into_iter().map(f16::from_bits).collect();
    let mut row = CommitRow::default();
    (row.repo_id, row.cross_repo_split) = (labels.repo_id.to_string(), labels.cross_repo_split);
    (row.commit_index, row.in_repo_split) = (labels.commit_index, labels.in_repo_split);
    (row.commit_sha, row.commit_timestamp) = (commit.sha, commit.timestamp);
    row.production_code_diff = commit.diff;
    row.n_new_assertions = rows.len() as i32;
    (row.n_added_assertions, row.n_modified_assertions) =
        (row.n_new_assertions - modified, modified);
    (row.diff_embedding, row.repo_state_embedding) =
        vectors.map(|it| (floats(it.diff), floats(it.state))).unzip();
    row
}
