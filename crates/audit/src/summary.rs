//! Reads the tables once and counts everything that the statistics and the report need.

use std::collections::BTreeMap;

use repoquarry_dataset::{Suite, Table};
use repoquarry_smartcap::Caps;
use repoquarry_splits::CrossRepoSplit;

use crate::Result;
use crate::context::{ContextMeter, Definitions};
use crate::excerpt::start_of;
use crate::file::TableFile;
use crate::histories::{Commit, Histories};
use crate::leakage::LeakageMeter;
use crate::lengths::Lengths;
use crate::row::CommitKey;
use crate::sample::{Sample, Sampler};
use crate::scan;
use crate::stats::{FileStats, Stats, SuiteStats};

const SAMPLE_CONTEXT_LINES: usize = 7;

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
            files.iter().any(|f| matches!(f.table, Table::Qna(_) | Table::Commits(_)));
        let from_snapshots = !has_history && files.iter().any(TableFile::is_snapshot);
        let mut summary = Self {
            stats: Stats { from_snapshots, ..Stats::default() },
            histories: Histories::default(),
            dates: BTreeMap::new(),
            prefix_bytes: Lengths::default(),
            target_characters: Lengths::default(),
            samples: Vec::new(),
            caps,
            context: Definitions::among(files)?.map(ContextMeter::new),
        };
        let mut leakage = LeakageMeter::new();
        let mut samplers = Suite::ALL.map(|_| Sampler::new(samples_per_group, seed));
        let mut docstring_sampler = Sampler::new(samples_per_group, seed);
        for file in files {
            let (rows, bytes) = (file.open()?.rows(), file.bytes()?);
            summary.stats.files.push(FileStats { path: file.name.clone(), rows, bytes });
            match file.table {
                Table::Docstrings => summary.read_docstrings(file, &mut docstring_sampler)?,
                _ if file.is_snapshot() != from_snapshots => {}
                Table::Commits(_) | Table::SnapshotCommits(_) => summary.read_commits(file)?,
                Table::Qna(_) | Table::SnapshotQna(_) => {
                    summary.read_assertions(file, &mut leakage, &mut samplers)?;
                }
                _ => {}
            }
        }
        let (leakage, hard_rows) = leakage.finish()?;
        summary.stats.suites =
            Suite::ALL.map(|suite| summary.suite_stats(suite, hard_rows[suite as usize])).into();
        summary.stats.prefix_bytes = summary.prefix_bytes.quantiles();
        summary.stats.target_characters = summary.target_characters.quantiles();
        let training = if from_snapshots {
            Table::SnapshotQna(Suite::Train)
        } else {
            Table::Qna(CrossRepoSplit::Train)
        };
        if files.iter().any(|file| file.table == training) {
            summary.stats.leakage = leakage;
        }
        summary.samples =
            samplers.into_iter().chain([docstring_sampler]).flat_map(Sampler::finish).collect();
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
        samplers: &mut [Sampler],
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
            samplers[suite as usize]
                .offer(|| Sample::of_assertion(suite.name(), row, SAMPLE_CONTEXT_LINES));
            leakage.add(suite, repository, row, labels.is_hard(false))
        })
    }

    fn read_docstrings(&mut self, file: &TableFile, sampler: &mut Sampler) -> Result<()> {
        scan::docstrings(file, |row| {
            count(&mut self.stats.docstrings, row.source);
            sampler.offer(|| Sample::of_docstring(row));
            Ok(())
        })
    }

    fn suite_stats(&self, suite: Suite, hard_rows: u64) -> SuiteStats {
        let mut counts =
            SuiteStats { suite, repositories: 0, commits: 0, assertions: 0, rows: 0, hard_rows };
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
