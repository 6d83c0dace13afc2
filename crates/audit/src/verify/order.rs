//! Checks that rows are sorted and not repeated. Only a dataset with a manifest promises that.

use std::cmp::Ordering;

use foldhash::HashSet;
use repoquarry_dataset::{CommitKey, Spill, StoredAssertion, StoredDocstring, Table, TableFile};
use repoquarry_splits::CrossRepoSplit;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::findings::{Findings, Rule};
use crate::Result;
use crate::leakage::hash_all;

/// Compares each row of one table with the row before.
#[derive(Default)]
pub(super) struct OrderCheck {
    /// Repository, commit index, file and position.
    previous: (String, i64, String, Option<(i64, i64)>),
    /// Hashes of the rows at that place. Chained calls start at one place, so there can be several.
    at_previous: HashSet<u64>,
}

impl OrderCheck {
    /// A repeated commit is not reported here, because the check on commit indexes reports it.
    pub(super) fn check_commit(
        &mut self,
        file: &TableFile,
        row: &CommitKey,
        findings: &mut Findings,
    ) {
        let order = self.advance(row, "", None);
        findings.require(Rule::Order, order.is_ge(), || {
            format!("{}: {row} sorts before the row above it", file.name)
        });
    }

    pub(super) fn check_assertion(
        &mut self,
        file: &TableFile,
        row: &StoredAssertion,
        findings: &mut Findings,
    ) {
        let order = self.advance(&row.commit, row.test_file, row.position);
        findings.require(Rule::Order, order.is_ge(), || {
            format!("{}: {row} sorts before the row above it", file.name)
        });
        if order.is_ne() {
            self.at_previous.clear();
        }
        let hash = xxh3_64_with_seed(row.target.as_bytes(), row.prefix.len() as u64);
        findings.require(Rule::Duplicates, self.at_previous.insert(hash), || {
            format!("{}: {row} is repeated", file.name)
        });
    }

    fn advance(
        &mut self,
        row: &CommitKey,
        test_file: &str,
        position: Option<(i64, i64)>,
    ) -> Ordering {
        let (repo_id, index, path, place) = &mut self.previous;
        let order =
            (row.repo_id, row.index, test_file, position).cmp(&(repo_id, *index, path, *place));
        row.repo_id.clone_into(repo_id);
        test_file.clone_into(path);
        (*index, *place) = (row.index, position);
        order
    }
}

/// A hash of each pair, with its row's number.
pub(super) struct DocstringDuplicates(Spill<([u64; 2], CrossRepoSplit, u64)>);

impl DocstringDuplicates {
    pub(super) fn new() -> Self {
        Self(Spill::new())
    }

    pub(super) fn add(&mut self, file: &TableFile, row: &StoredDocstring) -> Result<()> {
        // Two hashes make 128 bits, so a chance collision will not be reported as a duplicate.
        let pair = [hash_all([row.code]), hash_all([row.docstring])];
        Ok(self.0.push(
            pair[0],
            &(pair, file.table.repository_split().unwrap_or_default(), row.number),
        )?)
    }

    pub(super) fn finish(self, findings: &mut Findings) -> Result<()> {
        for bucket in self.0.into_buckets() {
            let mut bucket = bucket?;
            bucket.sort_unstable();
            for alike in bucket.chunk_by(|a, b| a.0 == b.0) {
                for (at, &(_, split, number)) in alike.iter().enumerate() {
                    findings.require(Rule::Duplicates, at == 0, || {
                        let [file, first] =
                            [split, alike[0].1].map(|it| Table::Docstrings(it).path());
                        format!("{file}: row {number} repeats row {} of {first}", alike[0].2)
                    });
                }
            }
        }
        Ok(())
    }
}
