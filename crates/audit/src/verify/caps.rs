//! Checks that the training suite keeps to the smart cap.

use repoquarry_dataset::{Manifest, Spill, StoredAssertion, Suite, TableFile};
use repoquarry_smartcap::Caps;

use super::findings::{Findings, Rule};
use crate::Result;
use crate::histories::Histories;
use crate::leakage::hash_all;

/// A repository, a commit index and a test file.
type FileAtCommit = (String, i64, String);

pub(super) struct CapCheck {
    /// The caps, or `None` if the manifest says that the dataset is uncapped.
    caps: Option<Caps>,
    /// The test file of the latest row, and how many rows in a row came from it. In an unsorted
    /// table a file has many such runs, which are added up at the end.
    run: Option<(FileAtCommit, u64)>,
    runs: Spill<(FileAtCommit, u64)>,
}

impl CapCheck {
    pub(super) fn new(manifest: Option<&Manifest>) -> Self {
        let caps = manifest.map_or(Some(Caps::default()), |manifest| manifest.settings.cap);
        Self { caps, run: None, runs: Spill::new() }
    }

    pub(super) fn add(
        &mut self,
        file: &TableFile,
        row: &StoredAssertion,
        findings: &mut Findings,
    ) -> Result<()> {
        let Some(caps) = self.caps else { return Ok(()) };
        findings.require(Rule::Caps, !caps.is_trivial(row.target), || {
            format!("{}: {row} has the trivial target `{}`", file.name, row.target)
        });
        let place = (row.commit.repo_id, row.commit.index, row.test_file);
        match &mut self.run {
            Some(((id, index, path), rows)) if place == (id, *index, path) => *rows += 1,
            _ => {
                self.end_run()?;
                self.run = Some(((place.0.to_owned(), place.1, place.2.to_owned()), 1));
            }
        }
        Ok(())
    }

    fn end_run(&mut self) -> Result<()> {
        let Some(run) = self.run.take() else { return Ok(()) };
        let (id, index, path) = &run.0;
        let key = hash_all([id, path]).wrapping_add(*index as u64);
        Ok(self.runs.push(key, &run)?)
    }

    pub(super) fn finish(mut self, histories: &Histories, findings: &mut Findings) -> Result<()> {
        let Some(Caps { per_commit, per_file, .. }) = self.caps else { return Ok(()) };
        for (id, index, commit) in histories.commits().filter(|(_, _, c)| c.suite() == Suite::Train)
        {
            findings.require(Rule::Caps, commit.rows as usize <= per_commit, || {
                format!("{id} commit {index} has {} rows; the cap is {per_commit}", commit.rows)
            });
        }
        self.end_run()?;
        for bucket in self.runs.into_buckets() {
            let mut bucket = bucket?;
            bucket.sort_unstable();
            for runs in bucket.chunk_by(|a, b| a.0 == b.0) {
                let (id, index, path) = &runs[0].0;
                let rows: u64 = runs.iter().map(|(_, rows)| rows).sum();
                findings.require(Rule::Caps, rows <= per_file as u64, || {
                    format!(
                        "{id} commit {index} has {rows} rows from {path}; the cap is {per_file}"
                    )
                });
            }
        }
        Ok(())
    }
}
