//! Reads the tables once and counts everything that the statistics and the report need.

use std::collections::BTreeMap;
use std::path::Path;

use repoquarry_dataset::{Detail, Manifest, Suite, Table, TableFile, TableKind};
use repoquarry_smartcap::Caps;
use repoquarry_text::start_of;

use crate::context::{ContextMeter, Definitions};
use crate::gallery::Gallery;
use crate::histories::{Commit, Histories};
use crate::leakage::LeakageMeter;
use crate::lengths::Lengths;
use crate::sample::Sample;
use crate::stats::{FileStats, Stats, SuiteStats};
use crate::tally::{LabelCounts, Run, Tally, count};
use crate::{Error, Result};

/// The `source` of the docstring pairs that come from the build's own repositories.
const MINED_SOURCE: &str = "github-repos";

/// This bounds the memory of a tally that is read from a table.
const ROWS_PER_TALLY: usize = 1 << 16;

/// The first and last commit of a repository, each as its index and date.
pub(crate) type Dates = [(i64, String); 2];

/// Everything that is counted in a dataset.
#[derive(Default)]
pub(crate) struct Summary {
    pub(crate) stats: Stats,
    pub(crate) histories: Histories,
    /// Each repository's first and last commit, by repository number.
    pub(crate) dates: BTreeMap<usize, Dates>,
    pub(crate) prefix_bytes: Lengths,
    pub(crate) target_characters: Lengths,
    pub(crate) samples: Vec<Sample>,
    pub(crate) labels: BTreeMap<Suite, LabelCounts>,
    /// The rows of each suite, by the year of their commit.
    pub(crate) years: BTreeMap<u16, BTreeMap<Suite, u64>>,
}

/// How a summary is taken.
#[derive(Clone, Copy)]
pub(crate) struct Method {
    /// Decides which targets are trivial, where a table does not say.
    pub(crate) caps: Caps,
    pub(crate) samples_per_group: usize,
    pub(crate) seed: u64,
}

/// Counts the dataset in `dir`. It needs no manifest, and works out the labels that it lacks.
pub fn stats(dir: &Path) -> Result<Stats> {
    // The tables can be counted even if the manifest is damaged, which `verify` reports.
    let caps = Manifest::read(dir).ok().flatten().and_then(|manifest| manifest.settings.cap);
    let method = Method { caps: caps.unwrap_or_default(), samples_per_group: 0, seed: 0 };
    Ok(Summary::read(&TableFile::all_in(dir)?, method, None)?.stats)
}

impl Summary {
    /// Reads `qna` and `commits`, or the snapshots when there are neither, and the docstrings. If
    /// there are `tallies` of all those assertions, their tables are not read for them.
    pub(crate) fn read(
        files: &[TableFile],
        method: Method,
        tallies: Option<&mut dyn Iterator<Item = Tally>>,
    ) -> Result<Self> {
        let has_history =
            files.iter().any(|f| matches!(f.table.kind(), TableKind::Qna | TableKind::Commits));
        let from_snapshots = !has_history && files.iter().any(TableFile::is_snapshot);
        let counted = |has_rows: fn(TableKind) -> bool| {
            let of_kind = files.iter().filter(move |file| has_rows(file.table.kind()));
            of_kind.filter(move |file| file.is_snapshot() == from_snapshots)
        };
        let mut summary = Self::default();
        summary.stats.from_snapshots = from_snapshots;
        for file in files {
            let table = file.open()?;
            let (rows, bytes) = (table.rows(), table.bytes());
            summary.stats.files.push(FileStats { path: file.name.clone(), rows, bytes });
        }
        counted(TableKind::has_commits).try_for_each(|file| summary.read_commits(file))?;

        let mut leakage = LeakageMeter::new();
        let mut gallery = Gallery::new(method.samples_per_group, method.seed);
        let mut absorb = |tally| summary.absorb(tally, &mut leakage, &mut gallery);
        match tallies {
            Some(mut tallies) => (&mut tallies).try_for_each(absorb)?,
            None => counted(TableKind::has_assertions)
                .try_for_each(|file| read_assertions(file, method, &mut absorb))?,
        }
        for file in files.iter().filter(|file| file.table.kind() == TableKind::Docstrings) {
            summary.read_docstrings(file, &mut gallery)?;
        }

        if !from_snapshots {
            leakage.add_snapshot(files, |id| summary.histories.number_of(id))?;
        }
        let (leakage, hard_rows) = leakage.finish()?;
        let has_ood = files.iter().any(|file| file.table.holds(Suite::OodTest));
        let suites = Suite::ALL.iter().filter(|&&suite| has_ood || suite != Suite::OodTest);
        summary.stats.suites =
            suites.map(|&suite| summary.suite_stats(suite, hard_rows[suite as usize])).collect();
        summary.stats.prefix_bytes = summary.prefix_bytes.quantiles();
        summary.stats.target_characters = summary.target_characters.quantiles();
        let training = if from_snapshots {
            Table::of(TableKind::SnapshotQna, Suite::Train)
        } else {
            Table::of(TableKind::Qna, Suite::Train)
        };
        if files.iter().any(|file| file.table == training) {
            summary.stats.leakage = leakage;
        }
        summary.samples = gallery.finish();
        if let Some(mut meter) = Definitions::among(files)?.map(ContextMeter::new) {
            counted(TableKind::has_assertions).try_for_each(|file| meter.read(file))?;
            summary.stats.context = Some(meter.finish(&mut summary.samples)?);
        }
        Ok(summary)
    }

    fn read_commits(&mut self, file: &TableFile) -> Result<()> {
        file.rows()?.commits::<Error>(&[], |row| {
            let (key, (cross_repo, in_repo)) = (&row.commit, row.commit.splits(file)?);
            let repository = self.histories.number_of(key.repo_id);
            let entry = self.histories.by_number[repository].commits.entry(key.index);
            let commit = entry.or_insert_with(|| Commit::new(key, cross_repo, in_repo));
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

    fn absorb(
        &mut self,
        tally: Tally,
        leakage: &mut LeakageMeter,
        gallery: &mut Gallery,
    ) -> Result<()> {
        for Run { repo_id, index, commit, year, labels, rows } in tally.runs {
            let repository = self.histories.number_of(&repo_id);
            let commit =
                self.histories.by_number[repository].commits.entry(index).or_insert(commit);
            commit.rows = commit.rows.saturating_add(rows.len().try_into().unwrap_or(u32::MAX));
            let suite = commit.suite();
            self.labels.entry(suite).or_default().absorb(&labels);
            if let Some(year) = year {
                *self.years.entry(year).or_default().entry(suite).or_default() += rows.len() as u64;
            }
            for (key, target) in rows {
                leakage.add(suite, repository, key, target)?;
            }
        }
        for (counts, more) in [
            (&mut self.stats.assertion_types, tally.assertion_types),
            (&mut self.stats.target_roles, tally.target_roles),
        ] {
            more.into_iter().for_each(|(name, count)| *counts.entry(name).or_default() += count);
        }
        self.prefix_bytes.absorb(tally.prefix_bytes);
        self.target_characters.absorb(tally.target_characters);
        leakage.training_targets.absorb(tally.training_targets);
        gallery.absorb(tally.gallery);
        Ok(())
    }

    fn read_docstrings(&mut self, file: &TableFile, gallery: &mut Gallery) -> Result<()> {
        file.rows()?.docstrings::<Error>(|row| {
            count(&mut self.stats.docstrings, row.source.unwrap_or_default());
            gallery.offer_docstring(row, row.source.unwrap_or_default() == MINED_SOURCE);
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

fn read_assertions(
    file: &TableFile,
    method: Method,
    absorb: &mut dyn FnMut(Tally) -> Result<()>,
) -> Result<()> {
    let empty = || Tally::new(method.samples_per_group, method.seed);
    let (mut tally, mut rows) = (empty(), 0);
    file.rows()?.assertions::<Error>(Detail::All, |row| {
        tally.add(row, row.commit.splits(file)?, &method.caps);
        rows += 1;
        if rows % ROWS_PER_TALLY == 0 {
            absorb(std::mem::replace(&mut tally, empty()))?;
        }
        Ok(())
    })?;
    absorb(tally)
}
