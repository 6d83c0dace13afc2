//! How much of each evaluation suite a model could answer by recalling a training row.

use std::collections::BTreeMap;
use std::fmt;

use repoquarry_dataset::{Detail, Spill, Suite, Table, TableFile};
use repoquarry_labels::TargetCounts;
use repoquarry_text::{number, number_and_share, write_table};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Error, Result};

/// The rows of one evaluation suite that repeat a training row: they have the same `test_function` and
/// make the same claim. A row can count in both figures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Leakage {
    /// The suite.
    pub suite: Suite,
    /// How many rows the suite has.
    pub rows: u64,
    /// How many of them repeat a training row of their own repository.
    pub within_repository: u64,
    /// How many of them repeat a training row of another repository.
    pub across_repositories: u64,
}

/// Collects a 64-bit key for each row, on disk when there are many.
pub(crate) struct LeakageMeter {
    /// Each row's key, its suite's position in [`Suite::ALL`], its repository's number, and the key
    /// of its target if it may be hard. Sorting them puts a key's training rows before its others.
    rows: Spill<(u64, u8, u32, Option<u64>)>,
    pub training_targets: TargetCounts,
}

impl LeakageMeter {
    pub(crate) fn new() -> Self {
        Self { rows: Spill::new(), training_targets: TargetCounts::default() }
    }

    /// `key` is the row's `repeat_key`.
    pub(crate) fn add(
        &mut self,
        suite: Suite,
        repository: usize,
        key: u64,
        target: Option<u64>,
    ) -> Result<()> {
        Ok(self.rows.push(key, &(key, suite as u8, repository as u32, target))?)
    }

    /// Adds the training rows of the snapshots, if there are any, to those of `qna`.
    pub(crate) fn add_snapshot(
        &mut self,
        files: &[TableFile],
        mut number_of: impl FnMut(&str) -> usize,
    ) -> Result<()> {
        let Some(file) = files.iter().find(|it| it.table == Table::SnapshotQna(Suite::Train))
        else {
            return Ok(());
        };
        file.rows()?.assertions::<Error>(Detail::Prompts, |row| {
            self.add(
                Suite::Train,
                number_of(row.commit.repo_id),
                row.unlabelled().repeat_key(),
                None,
            )
        })
    }

    /// The leakage of each evaluation suite that has rows, and the hard rows of every suite.
    pub(crate) fn finish(self) -> Result<(Vec<Leakage>, [u64; Suite::ALL.len()])> {
        let mut hard_rows = [0; Suite::ALL.len()];
        let (mut suites, commonest) = (BTreeMap::new(), self.training_targets.commonest_keys());
        let may_be_hard = |target: Option<u64>| target.is_some_and(|it| !commonest.contains(&it));
        for bucket in self.rows.into_buckets() {
            let mut bucket = bucket?;
            bucket.sort_unstable();
            for alike in bucket.chunk_by(|a, b| a.0 == b.0) {
                let (training, evaluation) =
                    alike.split_at(alike.partition_point(|row| row.1 == Suite::Train as u8));
                hard_rows[Suite::Train as usize] +=
                    training.iter().filter(|row| may_be_hard(row.3)).count() as u64;
                for &(_, suite, repository, target) in evaluation {
                    hard_rows[usize::from(suite)] +=
                        u64::from(may_be_hard(target) && training.is_empty());
                    let suite = Suite::ALL[usize::from(suite)];
                    let leakage = suites.entry(suite).or_insert(Leakage {
                        suite,
                        rows: 0,
                        within_repository: 0,
                        across_repositories: 0,
                    });
                    let repeats_own =
                        training.binary_search_by_key(&repository, |row| row.2).is_ok();
                    // Sorted by repository, so another one shows at the first or last row.
                    let mut ends = training.first().into_iter().chain(training.last());
                    leakage.rows += 1;
                    leakage.within_repository += u64::from(repeats_own);
                    leakage.across_repositories += u64::from(ends.any(|row| row.2 != repository));
                }
            }
        }
        Ok((suites.into_values().collect(), hard_rows))
    }
}

/// Hashes several texts so that `["ab", "c"]` and `["a", "bc"]` differ.
pub(crate) fn hash_all<const N: usize>(texts: [&str; N]) -> u64 {
    texts.iter().fold(0, |hash, text| xxh3_64_with_seed(text.as_bytes(), hash))
}

/// Writes a blank line and a table, unless there is nothing to show.
pub(crate) fn write_leakage(out: &mut fmt::Formatter, leakage: &[Leakage]) -> fmt::Result {
    if leakage.is_empty() {
        return Ok(());
    }
    writeln!(out)?;
    let headings = ["Repeats of training rows", "rows", "same repository", "another repository"];
    let rows = leakage.iter().map(|suite| {
        let share = |n| number_and_share(n, suite.rows);
        let name = suite.suite.name().to_owned();
        [name, number(suite.rows), share(suite.within_repository), share(suite.across_repositories)]
    });
    write_table(out, headings, rows)
}
