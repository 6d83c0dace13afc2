//! Checks that each row's splits are valid and fit its file, and that a repository has one split.

use std::collections::{BTreeMap, BTreeSet};

use repoquarry_dataset::{CommitKey, StoredDocstring, Suite, TableFile};
use repoquarry_splits::{CrossRepoSplit, InRepoSplit};

use super::findings::{Findings, Rule};

/// The splits in which each repository was seen, in any table.
#[derive(Default)]
pub(super) struct SplitCheck(BTreeMap<String, BTreeSet<CrossRepoSplit>>);

impl SplitCheck {
    /// Returns the row's splits, if they are valid. A row in the wrong file gets that file's
    /// cross-repo split, because that is how a loader will use it.
    pub(super) fn check(
        &mut self,
        file: &TableFile,
        row: &CommitKey,
        findings: &mut Findings,
    ) -> Option<(CrossRepoSplit, InRepoSplit)> {
        let labelled = row.splits(file).ok();
        let fits =
            labelled.is_some_and(|(cross, within)| file.table.holds(Suite::of(cross, within)));
        findings.require(Rule::Labels, fits, || {
            let (cross, within) = (row.cross_repo_split, row.in_repo_split);
            format!("{}: {row} has cross_repo_split `{cross}`, in_repo_split `{within}`", file.name)
        });
        let cross_repo = file.table.repository_split().unwrap_or_default();
        self.record(row.repo_id, cross_repo);
        Some((cross_repo, row.in_repo_split.parse().ok()?))
    }

    pub(super) fn check_docstring(
        &mut self,
        file: &TableFile,
        row: &StoredDocstring,
        is_divided: bool,
        findings: &mut Findings,
    ) {
        let label = row.cross_repo_split.unwrap_or("train");
        let split = label.parse().ok();
        let fits = split.is_some() && (!is_divided || split == file.table.repository_split());
        findings.require(Rule::Labels, fits, || {
            format!("{}: row {} has cross_repo_split `{label}`", file.name, row.number)
        });
        if let (Some(repo_id), Some(split)) = (row.repo_id, row.cross_repo_split.and(split)) {
            self.record(repo_id, split);
        }
    }

    fn record(&mut self, repo_id: &str, split: CrossRepoSplit) {
        match self.0.get_mut(repo_id) {
            Some(splits) => drop(splits.insert(split)),
            None => drop(self.0.insert(repo_id.to_owned(), [split].into())),
        }
    }

    pub(super) fn finish(self, findings: &mut Findings) {
        for (id, splits) in self.0 {
            findings.require(Rule::RepositorySplits, splits.len() == 1, || {
                let names = Vec::from_iter(splits.into_iter().map(CrossRepoSplit::name));
                format!("{id} is in {}", names.join(" and "))
            });
        }
    }
}
