//! Reads the tables once and counts everything that the statistics and the report need.

use std::collections::BTreeMap;

use repoquarry_dataset::{SuiteId, Table, TableKind};
use repoquarry_smartcap::Caps;
use serde::Serialize;

use crate::Result;
use crate::context::{ContextMeter, Definitions};
use crate::excerpt::start_of;
use crate::file::TableFile;
use crate::gallery::Gallery;
use crate::histories::{Commit, Histories};
use crate::leakage::LeakageMeter;
use crate::lengths::Lengths;
use crate::row::CommitKey;
use crate::sample::Sample;
use crate::scan;
use crate::stats::{FileStats, Stats, SuiteStats};

/// The `source` of the docstring pairs that come from the build's own repositories.
const MINED_SOURCE: &str = "github-repos";

/// How many rows of one suite have each label.
#[derive(Default, Serialize)]
pub(crate) struct LabelCounts {
    trivial: u64,
    copyable: u64,
    with_context: u64,
}

/// The first and last commit of a repository, each as its index and date.
pub(crate) type Dates = [(i64, String); 2];

/// Everything that is counted in a dataset.
pub(crate) struct Summary {
    pub(crate) stats: Stats,
    pub(crate) histories: Histories,
    /// Each repository's first and last commit, by repository number.
    pub(crate) dates: BTreeMap<usize, Dates>,
    pub(crate) prefix_bytes: Lengths,
    pub(crate) target_characters: Lengths,
    pub(crate) samples: Vec<Sample>,
    pub(crate) labels: BTreeMap<SuiteId, LabelCounts>,
    /// The rows of each suite, by the year of their commit.
    pub(crate) years: BTreeMap<u16, BTreeMap<SuiteId, u64>>,
    /// Decides which targets are trivial, where a table does not say.
    caps: Caps,
    context: Option<ContextMeter>,
}

impl Summary {
    /// Reads `qna` and `commits`, or the snapshots when there are neither, and the docstrings.
    pub(crate) fn read(
        files: &[TableFile],
        caps: Caps,
        samples_per_group: usize,
        seed: u64,
    ) -> Result<Self> {
        let has_history =
            files.iter().any(|f| matches!(f.table.kind(), TableKind::Qna | TableKind::Commits));
        let from_snapshots = !has_history && files.iter().any(TableFile::is_snapshot);
        let mut summary = Self {
            stats: Stats { from_snapshots, ..Stats::default() },
            histories: Histories::default(),
            dates: BTreeMap::new(),
            prefix_bytes: Lengths::default(),
            target_characters: Lengths::default(),
            samples: Vec::new(),
            labels: BTreeMap::new(),
            years: BTreeMap::new(),
            caps,
            context: Definitions::among(files)?.map(ContextMeter::new),
        };
        let mut leakage = LeakageMeter::new();
        let mut gallery = Gallery::new(samples_per_group, seed);
        for file in files {
            let (rows, bytes) = (file.open()?.rows(), file.bytes()?);
            summary.stats.files.push(FileStats { path: file.name.clone(), rows, bytes });
            match file.table.kind() {
                TableKind::Docstrings => summary.read_docstrings(file, &mut gallery)?,
                _ if file.is_snapshot() != from_snapshots => {}
                TableKind::Commits | TableKind::SnapshotCommits => summary.read_commits(file)?,
                TableKind::Qna | TableKind::SnapshotQna => {
                    summary.read_assertions(file, &mut leakage, &mut gallery)?;
                }
                _ => {}
            }
        }
        let (leakage, hard_rows) = leakage.finish()?;
        let has_ood = files.iter().any(|file| file.table.holds(SuiteId::OodTest));
        let suites = SuiteId::ALL.iter().filter(|&&suite| has_ood || suite != SuiteId::OodTest);
        summary.stats.suites =
            suites.map(|&suite| summary.suite_stats(suite, hard_rows[suite as usize])).collect();
        summary.stats.prefix_bytes = summary.prefix_bytes.quantiles();
        summary.stats.target_characters = summary.target_characters.quantiles();
        let training = if from_snapshots {
            Table::of(TableKind::SnapshotQna, SuiteId::Train)
        } else {
            Table::of(TableKind::Qna, SuiteId::Train)
        };
        if files.iter().any(|file| file.table == training) {
            summary.stats.leakage = leakage;
        }
        summary.samples = gallery.finish();
        let context = summary.context.take().map(|meter| meter.finish(&mut summary.samples));
        summary.stats.context = context.transpose()?;
        Ok(summary)
    }

    fn read_commits(&mut self, file: &TableFile) -> Result<()> {
        scan::commits(file, &[], |row| {
            let (repository, commit) = record_commit(&mut self.histories, file, &row.commit)?;
            // A snapshot's training rows are not those that its commit added.
            if !file.is_snapshot() {
                commit.assertions = Some(u32::try_from(row.new_assertions).unwrap_or(0));
            }
            let day =
                row.timestamp.get(..10).map_or_else(|| start_of(row.timestamp, 10), From::from);
            let dated = (row.commit.index, day);
            let [first, last] =
                self.dates.entry(repository).or_insert_with(|| [dated.clone(), dated.clone()]);
            if dated.0 < first.0 {
                *first = dated;
            } else if dated.0 > last.0 {
                *last = dated;
            }
            Ok(())
        })
    }

    fn read_assertions(
        &mut self,
        file: &TableFile,
        leakage: &mut LeakageMeter,
        gallery: &mut Gallery,
    ) -> Result<()> {
        scan::assertions(file, |row| {
            let (repository, commit) = record_commit(&mut self.histories, file, &row.commit)?;
            commit.rows = commit.rows.saturating_add(1);
            let suite = commit.suite();
            count(&mut self.stats.assertion_types, row.assertion_type);
            let labels = row.labels(&self.caps);
            count(&mut self.stats.target_roles, labels.target_role.name());
            self.context.as_mut().map_or(Ok(()), |meter| meter.add(row))?;
            self.prefix_bytes.add(row.prefix.len() as u64);
            self.target_characters.add(row.target.chars().count() as u64);
            let counts = self.labels.entry(suite).or_default();
            counts.trivial += u64::from(labels.trivial);
            counts.copyable += u64::from(labels.copyable);
            counts.with_context += u64::from(row.context_ids.iter().any(|ids| !ids.is_empty()));
            if let Some(year) = row.commit.committed_at.and_then(|date| date.get(..4)?.parse().ok())
            {
                *self.years.entry(year).or_default().entry(suite).or_default() += 1;
            }
            gallery.offer_assertion(suite, row);
            leakage.add(suite, repository, row, labels.is_hard(false))
        })
    }

    fn read_docstrings(&mut self, file: &TableFile, gallery: &mut Gallery) -> Result<()> {
        scan::docstrings(file, |row| {
            count(&mut self.stats.docstrings, row.source);
            gallery.offer_docstring(row, row.source == MINED_SOURCE);
            Ok(())
        })
    }

    fn suite_stats(&self, suite: SuiteId, hard_rows: u64) -> SuiteStats {
        let mut counts = SuiteStats {
            suite: suite.nearest(),
            suite_id: suite,
            repositories: 0,
            commits: 0,
            assertions: 0,
            rows: 0,
            hard_rows,
        };
        for history in &self.histories.by_number {
            let commits_before = counts.commits;
            for commit in history.commits.values().filter(|commit| commit.suite() == suite) {
                counts.commits += 1;
                counts.assertions += commit.uncapped_rows();
                counts.rows += u64::from(commit.rows);
            }
            counts.repositories += u64::from(counts.commits > commits_before);
        }
        counts
    }
}

/// Records a row's commit if it is new. Returns its repository's number and the commit.
fn record_commit<'a>(
    histories: &'a mut Histories,
    file: &TableFile,
    key: &CommitKey,
) -> Result<(usize, &'a mut Commit)> {
    let (cross_repo, in_repo) = key.splits(file)?;
    let repository = histories.number_of(key.repo_id);
    let entry = histories.by_number[repository].commits.entry(key.index);
    Ok((repository, entry.or_insert_with(|| Commit::new(key, cross_repo, in_repo))))
}

/// Counts one more `name`, allocating only the first time.
pub(crate) fn count(counts: &mut BTreeMap<String, u64>, name: &str) {
    match counts.get_mut(name) {
        Some(count) => *count += 1,
        None => drop(counts.insert(name.to_owned(), 1)),
    }
}
