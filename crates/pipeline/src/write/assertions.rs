//! Writes one segment's parts of `qna`, `commits` and the snapshots, one commit at a time.

use std::mem::take;

use repoquarry_audit::Tally;
use repoquarry_dataset::{
    CommitRow, DefinitionRow, Extras, QnaRow, Suite, Table, TableKind, label_rows,
};
use repoquarry_progress::Watcher;
use repoquarry_recipe::{Part, Settings};
use repoquarry_screen::Screens;
use repoquarry_smartcap::cap_commit;
use repoquarry_splits::{Chronology, CrossRepoSplit};

use super::context::{Definitions, Ids};
use super::parts::{Parts, StoredPart};
use super::rows::{assertion_rows, commit_row};
use super::screening::Shown;
use super::segments::Member;
use super::written::{Written, count};
use super::{example, screening, snapshots};
use crate::cache::{Cache, Inputs};
use crate::error::Result;
use crate::plan::{Plan, SourcePlan};
use crate::tasks::{Anchor, AnchorContext, Context, Embed, Mine, Vectors, searched_commits};

pub(super) struct Writer<'a> {
    settings: &'a Settings,
    screens: Screens,

    watcher: &'a dyn Watcher,
    rows: Parts<QnaRow>,
    commits: Parts<CommitRow>,
    definitions: Parts<DefinitionRow>,
    /// The definitions of the repository that is being written.
    context: Definitions,
    written: Written,
    tally: Tally,
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        tables: &[Table],
        extras: Extras,
        cache: &Cache,
        watcher: &'a dyn Watcher,
    ) -> Result<Self> {
        let only = |is_wanted: fn(TableKind) -> bool| {
            tables.iter().copied().filter(move |table| is_wanted(table.kind()))
        };
        Ok(Self {
            settings: &plan.setup.settings,
            screens: plan.screens(),

            watcher,
            rows: Parts::create(only(TableKind::has_assertions), extras, cache)?,
            commits: Parts::create(only(TableKind::has_commits), extras, cache)?,
            definitions: Parts::create(only(|kind| kind == TableKind::Definitions), extras, cache)?,
            context: Definitions::default(),
            written: Written::default(),
            tally: Tally::for_report(plan.setup.settings.seed),
        })
    }

    /// Stores the parts in the cache, under the segment's `inputs`.
    pub(super) fn finish(
        self,
        cache: &Cache,
        inputs: &Inputs,
    ) -> Result<(Written, Vec<StoredPart>, Tally)> {
        let mut parts = self.rows.finish(cache, inputs)?;
        parts.extend(self.commits.finish(cache, inputs)?);
        parts.extend(self.definitions.finish(cache, inputs)?);
        Ok((self.written, parts, self.tally.finish()))
    }

    pub(super) fn repository(&mut self, &Member { id, split, planned }: &Member<'_>) -> Result<()> {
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
        shared.cross_repo_split = split;
        let mut anchor = None;
        for (index, commit) in searched_commits(history)?.enumerate() {
            self.watcher.ensure_not_cancelled()?;
            let (mut commit, with_credentials) = commit?;
            (shared.commit_index, shared.commit_sha) = (index as i32, commit.sha.as_str().into());
            shared.in_repo_split = chronology.split_of(index);
            let is_anchor = split == CrossRepoSplit::Train && chronology.anchor() == Some(index);
            if is_anchor {
                anchor = Some((shared.commit_sha.clone(), shared.commit_index));
            }
            (shared.anchor_sha, shared.anchor_index) = anchor.clone().unzip();

            let (time, has_credentials) = (commit.committer_time, commit.diff_has_credentials);
            let mut rows = assertion_rows(take(&mut commit.files), &shared);
            if let Some(context) = contexts.as_mut().and_then(Iterator::next) {
                self.context.attach(&mut rows, context?, &mut ids, &self.screens);
            }
            let vectors = vectors.as_mut().and_then(Iterator::next).transpose()?;
            self.commit(commit_row(commit, &shared, &rows, vectors), has_credentials, is_anchor)?;
            self.rows(rows, &shared, Shown::UpToItsSuffix(&with_credentials), time)?;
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
        let rows = self.screen(rows, Suite::Train, Shown::AnyPart, "snapshots_qna");
        let mut rows = snapshots::restructure(rows, self.settings, &mut self.written.dropped);
        let in_prefix = |row: &QnaRow| self.screens.contamination(&row.prefix);
        screening::drop_contaminated(&mut rows, &mut self.written, in_prefix);
        let table = Table::of(TableKind::SnapshotQna, Suite::Train);
        self.finish_rows(rows, committer_time)?
            .into_iter()
            .try_for_each(|row| self.push(table, row))
    }

    fn commit(&mut self, mut row: CommitRow, has_credentials: bool, is_anchor: bool) -> Result<()> {
        let mut diff = take(&mut row.production_code_diff);
        let suite = Suite::of(row.cross_repo_split, row.in_repo_split);
        if suite != Suite::Train || is_anchor {
            self.commits.push(Table::of(TableKind::SnapshotCommits, suite), row.clone())?;
        }
        let table = Table::of(TableKind::Commits, suite);
        if self.commits.has(table) {
            screening::diff(
                &self.screens,
                &mut diff,
                has_credentials,
                suite == Suite::Train,
                &mut self.written,
            );
        }
        row.production_code_diff = diff;
        self.commits.push(table, row)
    }

    /// Caps, screens, labels and writes the rows of one commit. The snapshots get a copy of evaluation rows.
    fn rows(
        &mut self,
        mut rows: Vec<QnaRow>,
        shared: &QnaRow,
        shown: Shown<'_>,
        committer_time: i64,
    ) -> Result<()> {
        let suite = Suite::of(shared.cross_repo_split, shared.in_repo_split);
        let [table, copy] = [TableKind::Qna, TableKind::SnapshotQna].map(|it| Table::of(it, suite));
        let (has_qna, is_copied) =
            (self.rows.has(table), suite != Suite::Train && self.rows.has(copy));
        if !has_qna && !is_copied {
            return Ok(());
        }
        if let (Suite::Train, Some(caps)) = (suite, &self.settings.cap) {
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
        let rows = self.screen(rows, suite, shown, if has_qna { "qna" } else { "snapshots_qna" });
        let rows = self.finish_rows(rows, committer_time)?;
        if has_qna {
            count(&mut self.written.suites, suite.name(), rows.len());
            count(&mut self.written.rows, &shared.repo_id, rows.len());
        }
        for row in rows {
            if is_copied {
                let mut row = row.clone();
                row.difficulty = Some(row.language.difficulty(&row.assertion_type, &row.target));
                self.push(copy, row)?;
            }
            self.push(table, row)?;
        }
        Ok(())
    }

    fn push(&mut self, table: Table, row: QnaRow) -> Result<()> {
        // The report is about `qna` or, without that, about the snapshots.
        if self.rows.has(table) && table.kind().is_snapshot() != self.settings.builds(Part::Qna) {
            self.tally.add_labelled(&row);
        }
        self.rows.push(table, row)
    }

    fn screen(
        &mut self,
        rows: Vec<QnaRow>,
        suite: Suite,
        shown: Shown<'_>,
        table: &str,
    ) -> Vec<QnaRow> {
        let decontaminates = self.screens.has_benchmarks() && suite == Suite::Train;
        let Self { screens, written, context, .. } = self;
        let mut rows = screening::assertions(screens, rows, decontaminates, shown, table, written);
        if decontaminates {
            screening::drop_contaminated(&mut rows, written, |row| {
                context
                    .contamination(row)
                    .or_else(|| screens.contamination(row.old_target.as_deref()?))
            });
        }
        rows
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
