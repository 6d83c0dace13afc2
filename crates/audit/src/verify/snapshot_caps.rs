//! Checks that `snapshots/qna/train` keeps to its limits.

use std::collections::{BTreeMap, BTreeSet};

use repoquarry_dataset::{Manifest, Spill, StoredAssertion, TableFile};
use repoquarry_smartcap::{Difficulty, SnapshotCaps};

use super::findings::{Findings, Rule};
use crate::Result;
use crate::leakage::hash_all;
use crate::tally::count;

pub(super) struct SnapshotCapCheck {
    caps: SnapshotCaps,
    has_manifest: bool,
    rows_by_repository: BTreeMap<String, u64>,
    /// Repository and file, then function and a hash of the target.
    rows: Spill<([String; 2], String, u64)>,
}

impl SnapshotCapCheck {
    pub(super) fn new(manifest: Option<&Manifest>) -> Self {
        Self {
            caps: manifest.map(|manifest| manifest.settings.snapshot_cap).unwrap_or_default(),
            has_manifest: manifest.is_some(),
            rows_by_repository: BTreeMap::new(),
            rows: Spill::new(),
        }
    }

    pub(super) fn add(
        &mut self,
        file: &TableFile,
        row: &StoredAssertion,
        findings: &mut Findings,
    ) -> Result<()> {
        let (name, repo_id) = (&file.name, row.commit.repo_id);
        let SnapshotCaps { max_target_chars, prefix_lines, .. } = self.caps;
        if let Some(label) = row.difficulty {
            let is_known = Difficulty::ALL.iter().any(|difficulty| difficulty.name() == label);
            findings.require(Rule::Labels, is_known, || {
                format!("{name}: {row} has difficulty `{label}`")
            });
        }
        findings.require(
            Rule::SnapshotCaps,
            row.target.chars().count() <= max_target_chars,
            || format!("{name}: {row} has a target of over {max_target_chars} characters"),
        );
        findings.require(Rule::SnapshotCaps, !row.test_function.is_empty(), || {
            format!("{name}: {row} is outside a function")
        });
        // A prefix always keeps the target's own line, even with a limit of 0.
        if self.has_manifest {
            let lines = 1 + memchr::memchr_iter(b'\n', row.prefix.as_bytes()).count();
            findings.require(Rule::SnapshotCaps, lines <= prefix_lines.max(1), || {
                format!("{name}: {row} has a prefix of {lines} lines; the cap is {prefix_lines}")
            });
        }
        count(&mut self.rows_by_repository, repo_id);

        // The Code2LoRA scripts leave `test_file` empty here, so their rows cannot be counted by file.
        if row.test_file.is_empty() && !self.has_manifest {
            return Ok(());
        }
        let place = [repo_id, row.test_file];
        let record =
            (place.map(str::to_owned), row.test_function.to_owned(), hash_all([row.target]));
        Ok(self.rows.push(hash_all(place), &record)?)
    }

    pub(super) fn finish(self, findings: &mut Findings) -> Result<()> {
        let SnapshotCaps { per_repository, per_file, per_function, .. } = self.caps;
        for (id, rows) in self.rows_by_repository {
            findings.require(Rule::SnapshotCaps, rows <= per_repository as u64, || {
                format!("{id} has {rows} rows; the cap is {per_repository}")
            });
        }
        for bucket in self.rows.into_buckets() {
            let mut bucket = bucket?;
            bucket.sort_unstable();
            for of_file in bucket.chunk_by(|a, b| a.0 == b.0) {
                let ([id, path], rows) = (&of_file[0].0, of_file.len());
                findings.require(Rule::SnapshotCaps, rows <= per_file, || {
                    format!("{id} has {rows} rows from {path}; the cap is {per_file}")
                });
                let targets = BTreeSet::from_iter(of_file.iter().map(|row| row.2)).len();
                findings.require(Rule::SnapshotCaps, targets == rows, || {
                    format!(
                        "{id} has {rows} rows from {path}, with only {targets} distinct targets"
                    )
                });
                for of_function in of_file.chunk_by(|a, b| a.1 == b.1) {
                    let (function, rows) = (&of_function[0].1, of_function.len());
                    findings.require(Rule::SnapshotCaps, rows <= per_function, || {
                        format!("{id} has {rows} rows from {function} in {path}; the cap is {per_function}")
                    });
                }
            }
        }
        Ok(())
    }
}
