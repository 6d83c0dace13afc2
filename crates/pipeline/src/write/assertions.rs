//! Writes the assertion tables: `qna`, `commits` and the snapshots, one commit at a time.

use std::mem::take;
use std::path::Path;

use repoquarry_dataset::{
    CommitRow, DefinitionRow, QnaRow, SuiteId, Table, TableKind, TableWriter, label_rows,
};
use repoquarry_extract::KeptCommit;
use repoquarry_recipe::Settings;
use repoquarry_screen::Screens;
use repoquarry_smartcap::{Difficulty, cap_commit};
use repoquarry_splits::{Chronology, RepositorySplit};

use super::context::{Definitions, Ids};
use super::rows::{assertion_rows, commit_row};
use super::tables::Tables;
use super::written::{Written, count};
use super::{example, screening, snapshots};
use crate::error::Result;
use crate::monitor::{Activity, Monitor};
use crate::plan::{Plan, SourcePlan};
use crate::setup::Setup;
use crate::split::Splits;
use crate::tasks::{Anchor, AnchorContext, Context, Embed, Mine, Vectors};

pub(super) fn write(
    plan: &Plan,
    splits: &Splits,
    tables: Vec<Table>,
    folder: &Path,
    activity: &Activity<'_>,
) -> Result<Written> {
    let Setup { settings, model, .. } = &plan.setup;
    let only = |is_wanted: fn(&Table) -> bool| tables.iter().copied().filter(is_wanted);
    let rows = only(|table| table.kind().has_assertions());
    let commits = only(|table| table.kind().has_commits());
    let definitions = only(|table| *table == Table::Definitions);
    let mut writer = Writer {
        settings,
        screens: plan.screens(),
        has_benchmarks: !plan.benchmarks.is_empty(),
        monitor: activity.monitor,
        rows: Tables::create(rows, |table| match settings.context {
            true => TableWriter::create_with_context(folder, table),
            false => TableWriter::create(folder, table, false),
        })?,
        commits: Tables::create(commits, |table| {
            TableWriter::create(folder, table, model.is_some())
        })?,
        definitions: Tables::create(definitions, |table| {
            TableWriter::create(folder, table, false)
        })?,
        context: Definitions::default(),
        written: Written::default(),
    };
    let suites = SuiteId::ALL.iter().filter(|&&it| writer.rows.has(Table::of(TableKind::Qna, it)));
    writer.written.suites = suites.map(|suite| (suite.name().to_owned(), 0)).collect();
    let total = plan.repositories().count();
    for (done, (repository, planned)) in plan.repositories().enumerate() {
        activity.progress(done as u64, total as u64);
        if let Some(&split) = splits.get(&repository.id) {
            writer.repository(&repository.id, split, planned)?;
        }
    }
    let files =
        [writer.rows.finish()?, writer.commits.finish()?, writer.definitions.finish()?].concat();
    Ok(Written { files, ..writer.written })
}

struct Writer<'a> {
    settings: &'a Settings,
    screens: Screens,
    has_benchmarks: bool,
    monitor: Monitor<'a>,
    rows: Tables<QnaRow>,
    commits: Tables<CommitRow>,
    definitions: Tables<DefinitionRow>,
    /// The definitions of the repository that is being written.
    context: Definitions,
    written: Written,
}

impl Writer<'_> {
    fn repository(&mut self, id: &str, split: RepositorySplit, planned: &SourcePlan) -> Result<()> {
        let Some(history) = planned.result(&Mine) else { return Ok(()) };
        let chronology =
            Chronology::new(history.summary.kept_commits as usize, self.settings.in_repo_shares);
        let mut vectors = planned.result(&Embed).map(|it| it.records::<Vectors>()).transpose()?;
        let mut contexts = planned.result(&Context).map(|it| it.records()).transpose()?;
        let mut ids = Ids::new();
        self.context = Definitions::default();
        // This holds the columns that all rows of the current commit share.
        let mut shared = QnaRow::default();
        shared.repo_id = id.into();
        (shared.cross_repo_split, shared.is_ood_test) = split.parts();
        let mut anchor = None;
        for (index, commit) in history.records::<KeptCommit>()?.enumerate() {
            self.monitor.ensure_not_cancelled()?;
            let mut commit = commit?;
            (shared.commit_index, shared.commit_sha) = (index as i32, commit.sha.as_str().into());
            shared.in_repo_split = chronology.split_of(index);
            let is_anchor = split == RepositorySplit::Train && chronology.anchor() == Some(index);
            if is_anchor {
                anchor = Some((shared.commit_sha.clone(), shared.commit_index));
            }
            (shared.anchor_sha, shared.anchor_index) = anchor.clone().unzip();

            let time = commit.committer_time;
            let mut rows = assertion_rows(take(&mut commit.files), &shared);
            if let Some(context) = contexts.as_mut().and_then(Iterator::next) {
                self.context.attach(&mut rows, context?, &mut ids, &self.screens);
            }
            let vectors = vectors.as_mut().and_then(Iterator::next).transpose()?;
            self.commit(commit_row(commit, &shared, &rows, vectors), is_anchor)?;
            self.rows(rows, &shared, time)?;
            if is_anchor {
                self.training_snapshot(planned, &shared, time)?;
            }
        }
        Ok(())
    }

    /// Writes a repository's training snapshot, from the assertions at its anchor.
    fn training_snapshot(
        &mut self,
        planned: &SourcePlan,
        shared: &QnaRow,
        committer_time: i64,
    ) -> Result<()> {
        let Some(files) = planned.result(&Anchor) else { return Ok(()) };
        let mut rows = assertion_rows(files.records()?.collect::<Result<_>>()?, shared);
        if let Some(result) = planned.result(&AnchorContext)
            && let Some(context) = result.records()?.next()
        {
            self.context.attach(&mut rows, context?, &mut Ids::new(), &self.screens);
        }
        let rows = snapshots::training_rows(rows, self.settings, &mut self.written.dropped);
        let rows = self.screen(rows, SuiteId::Train, "snapshots_qna");
        let rows = snapshots::restructure(rows, self.settings, &mut self.written.dropped);
        let table = Table::of(TableKind::SnapshotQna, SuiteId::Train);
        self.finish_rows(rows, committer_time)?
            .into_iter()
            .try_for_each(|row| self.rows.push(table, row))
    }

    fn commit(&mut self, mut row: CommitRow, is_anchor: bool) -> Result<()> {
        let mut diff = take(&mut row.production_code_diff);
        let suite = SuiteId::of(row.split(), row.in_repo_split);
        if suite != SuiteId::Train || is_anchor {
            self.commits.push(Table::of(TableKind::SnapshotCommits, suite), row.clone())?;
        }
        let table = Table::of(TableKind::Commits, suite);
        if self.commits.has(table) {
            screening::diff(&self.screens, &mut diff, &mut self.written);
        }
        row.production_code_diff = diff;
        self.commits.push(table, row)
    }

    /// Caps, screens, labels and writes the rows of one commit. The snapshots get a copy of evaluation rows.
    fn rows(&mut self, mut rows: Vec<QnaRow>, shared: &QnaRow, committer_time: i64) -> Result<()> {
        let suite = SuiteId::of(shared.split(), shared.in_repo_split);
        let [table, copy] = [TableKind::Qna, TableKind::SnapshotQna].map(|it| Table::of(it, suite));
        let (has_qna, is_copied) =
            (self.rows.has(table), suite != SuiteId::Train && self.rows.has(copy));
        if !has_qna && !is_copied {
            return Ok(());
        }
        if let (SuiteId::Train, Some(caps)) = (suite, &self.settings.cap) {
            let chosen =
                cap_commit(&rows, caps, self.settings.seed, &shared.repo_id, &shared.commit_sha);
            count(&mut self.written.dropped, "trivial_target", chosen.trivial);
            count(
                &mut self.written.dropped,
                "over_cap",
                rows.len() - chosen.trivial - chosen.kept.len(),
            );
            rows = chosen.kept.into_iter().map(|index| take(&mut rows[index])).collect();
        }
        let rows = self.screen(rows, suite, if has_qna { "qna" } else { "snapshots_qna" });
        let rows = self.finish_rows(rows, committer_time)?;
        if has_qna {
            count(&mut self.written.suites, suite.name(), rows.len());
            count(&mut self.written.rows, &shared.repo_id, rows.len());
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

    fn screen(&mut self, rows: Vec<QnaRow>, suite: SuiteId, table: &str) -> Vec<QnaRow> {
        let decontaminates = self.has_benchmarks && suite == SuiteId::Train;
        screening::assertions(&self.screens, rows, decontaminates, table, &mut self.written)
    }

    /// Labels rows that are about to be written, and writes the definitions that they need.
    fn finish_rows(&mut self, mut rows: Vec<QnaRow>, committer_time: i64) -> Result<Vec<QnaRow>> {
        label_rows(&mut rows, committer_time, &self.settings.cap.unwrap_or_default());
        if self.written.example.is_none() {
            self.written.example = rows.iter().take(8).find_map(example::of_assertion);
        }
        for definition in self.context.take_needed(&rows, &mut self.written) {
            self.definitions.push(Table::Definitions, definition)?;
        }
        Ok(rows)
    }
}
