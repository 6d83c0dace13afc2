//! Split labels: each is valid and fits its file, and a repository has only one.

use std::collections::{BTreeMap, BTreeSet};

use repoquarry_dataset::Suite;
use repoquarry_splits::{CrossRepoSplit, InRepoSplit};

use super::findings::{Findings, Rule};
use crate::file::TableFile;
use crate::row::{Assertion, Docstring, Labels};

/// The splits in which each repository was met, in any table.
#[derive(Default)]
pub(super) struct LabelCheck(BTreeMap<String, BTreeSet<CrossRepoSplit>>);

impl LabelCheck {
    /// The row's splits, if they are valid. A row in the wrong file counts as its file has it,
    /// since that is how a loader will use it.
    pub(super) fn check(
        &mut self,
        file: &TableFile,
        row: &Labels,
        findings: &mut Findings,
    ) -> Option<(CrossRepoSplit, InRepoSplit)> {
        let labelled = row.splits(file).ok();
        let fits = labelled.is_some_and(|(cross, within)| file.holds(Suite::of(cross, within)));
        findings.require(Rule::Labels, fits, || {
            let (cross, within) = (row.cross_repo_split, row.in_repo_split);
            format!("{}: {row} has cross_repo_split `{cross}`, in_repo_split `{within}`", file.name)
        });
        let cross_repo = file.cross_repo_split();
        self.meet(row.repo_id, cross_repo);
        Some((cross_repo, row.in_repo_split.parse().ok()?))
    }

    pub(super) fn check_docstring(
        &mut self,
        file: &TableFile,
        row: &Docstring,
        findings: &mut Findings,
    ) {
        let Some(label) = row.cross_repo_split else { return };
        let split = label.parse().ok();
        findings.require(Rule::Labels, split.is_some(), || {
            format!("{}: row {} has cross_repo_split `{label}`", file.name, row.number)
        });
        if let (Some(repo_id), Some(split)) = (row.repo_id, split) {
            self.meet(repo_id, split);
        }
    }

    fn meet(&mut self, repo_id: &str, split: CrossRepoSplit) {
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

pub(super) fn check_event(file: &TableFile, row: &Assertion, findings: &mut Findings) {
    if let Some(event) = row.event {
        findings.require(Rule::Labels, matches!(event, "added" | "modified"), || {
            format!("{}: {row} has assertion_event_type `{event}`", file.name)
        });
    }
}
