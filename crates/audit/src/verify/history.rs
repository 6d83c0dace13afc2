//! Each repository's commits: their indexes, their order of splits, and the rows that join them.

use std::collections::BTreeSet;
use std::collections::btree_map::Entry;

use repoquarry_dataset::{Manifest, Suite};
use repoquarry_splits::{Chronology, CrossRepoSplit, InRepoSplit};

use super::findings::{Findings, Rule};
use crate::file::TableFile;
use crate::ledger::{Commit, History, Ledger};
use crate::row::{Assertion, CommitRow};

/// Checks `commits` with `qna`, or `snapshots/commits` with `snapshots/qna`.
pub(super) struct HistoryCheck {
    pub(super) ledger: Ledger,
    /// The suites whose commits were read to the end. Nothing is concluded from a missing table.
    pub(super) commits_read: BTreeSet<Suite>,
    /// Likewise for their rows.
    pub(super) rows_read: BTreeSet<Suite>,
    is_snapshot: bool,
}

impl HistoryCheck {
    pub(super) fn new(is_snapshot: bool) -> Self {
        let (commits_read, rows_read) = Default::default();
        Self { ledger: Ledger::default(), commits_read, rows_read, is_snapshot }
    }

    pub(super) fn has_both_tables(&self, suite: Suite) -> bool {
        self.commits_read.contains(&suite) && self.rows_read.contains(&suite)
    }

    pub(super) fn add_commit(
        &mut self,
        file: &TableFile,
        row: &CommitRow,
        (cross_repo, in_repo): (CrossRepoSplit, InRepoSplit),
        findings: &mut Findings,
    ) {
        let (name, labels, new) = (&file.name, &row.commit, row.new_assertions);
        findings.require(Rule::Join, new > 0, || format!("{name}: {labels} has {new} assertions"));
        if let Some([added, modified]) = row.events {
            let adds_up = added.min(modified) >= 0 && added.checked_add(modified) == Some(new);
            findings.require(Rule::Join, adds_up, || {
                format!(
                    "{name}: {labels} has {new} assertions, {added} added and {modified} modified"
                )
            });
        }
        let narrow = |count: i64| u32::try_from(count).unwrap_or(0);
        let repository = self.ledger.number(labels.repo_id);
        match self.ledger.histories[repository].commits.entry(labels.index) {
            Entry::Vacant(place) => {
                let commit = place.insert(Commit::new(labels.sha, cross_repo, in_repo));
                commit.assertions = Some(narrow(new));
                commit.events_left = row.events.map(|events| events.map(narrow));
            }
            Entry::Occupied(_) => {
                findings.fault(Rule::CommitIndexes, format_args!("{name}: {labels} is repeated"));
            }
        }
    }

    pub(super) fn add_assertion(
        &mut self,
        file: &TableFile,
        row: &Assertion,
        (cross_repo, in_repo): (CrossRepoSplit, InRepoSplit),
        findings: &mut Findings,
    ) {
        let labels = &row.commit;
        let repository = self.ledger.number(labels.repo_id);
        let entry = self.ledger.histories[repository].commits.entry(labels.index);
        let commit = entry.or_insert_with(|| Commit::new(labels.sha, cross_repo, in_repo));
        commit.rows = commit.rows.saturating_add(1);

        let mut require = |holds: bool, what: &str| {
            findings.require(Rule::Join, holds, || format!("{}: {row} {what}", file.name));
        };
        if self.commits_read.contains(&Suite::of(cross_repo, in_repo)) {
            require(commit.assertions.is_some(), "has no commit in the commits table");
        }
        require(commit.has_sha(labels.sha), "differs from its commit in commit_sha");
        let same_splits = (commit.cross_repo, commit.in_repo) == (cross_repo, in_repo);
        require(same_splits, "is in another split than its commit");
        let left = match (row.event, &mut commit.events_left) {
            (Some("added"), Some([left, _])) | (Some("modified"), Some([_, left])) => left,
            _ => return,
        };
        require(*left > 0, "is one more of its assertion_event_type than its commit counts");
        *left = left.saturating_sub(1);
    }

    /// Whether a training commit has fewer rows than it had assertions, as after capping.
    pub(super) fn lacks_training_rows(&self) -> bool {
        self.has_both_tables(Suite::Train)
            && self.ledger.commits().any(|(_, _, commit)| {
                commit.suite() == Suite::Train && u64::from(commit.rows) < commit.uncapped_rows()
            })
    }

    pub(super) fn finish(
        &self,
        manifest: Option<&Manifest>,
        is_capped: bool,
        findings: &mut Findings,
    ) {
        for history in &self.ledger.histories {
            let place =
                format!("{}{}", if self.is_snapshot { "snapshots: " } else { "" }, history.id);
            let is_dense =
                self.is_listed_whole(history) && self.check_indexes(&place, history, findings);
            check_chronology(&place, history, manifest.filter(|_| is_dense), findings);

            let any_may_lack = manifest.and_then(|m| m.dropped.get("credential")) > Some(&0);
            for (index, commit) in &history.commits {
                let (suite, rows) = (commit.suite(), commit.rows);
                let Some(new) = commit.assertions.filter(|_| self.has_both_tables(suite)) else {
                    continue;
                };
                let may_lack =
                    any_may_lack || suite == Suite::Train && (is_capped || self.is_snapshot);
                findings.require(Rule::Join, rows == new || may_lack && rows < new, || {
                    format!("{place} commit {index} has {rows} rows; n_new_assertions is {new}")
                });
            }
        }
    }

    /// Whether every commits table that should have a part of `history` was read.
    fn is_listed_whole(&self, history: &History) -> bool {
        history.commits.values().next().is_some_and(|first| {
            let suites = InRepoSplit::ALL.map(|in_repo| Suite::of(first.cross_repo, in_repo));
            suites.iter().all(|suite| self.commits_read.contains(suite))
        })
    }

    /// Whether the indexes count up from 0 or, in a snapshot's train repository, from the first.
    fn check_indexes(&self, place: &str, history: &History, findings: &mut Findings) -> bool {
        let mut listed = history.commits.iter().filter(|(_, c)| c.assertions.is_some()).peekable();
        let mut next = match listed.peek() {
            Some(&(&index, first))
                if self.is_snapshot && first.cross_repo == CrossRepoSplit::Train =>
            {
                index.max(0)
            }
            _ => 0,
        };
        let mut is_dense = true;
        for (&index, _) in listed {
            is_dense &= findings.require(Rule::CommitIndexes, index == next, || {
                format!("{place} has commit {index} where {next} should be")
            });
            next = index.saturating_add(1).max(0);
        }
        is_dense
    }
}

/// With a manifest, the splits must also be the very ones that its shares give.
fn check_chronology(
    place: &str,
    history: &History,
    manifest: Option<&Manifest>,
    findings: &mut Findings,
) {
    let last_listed = history.commits.iter().rfind(|(_, commit)| commit.assertions.is_some());
    let length =
        last_listed.and_then(|(&index, _)| i32::try_from(index).ok()).map(|i| i as usize + 1);
    let chronology =
        manifest.zip(length).map(|(m, n)| Chronology::new(n, m.settings.in_repo_shares));
    let mut previous = InRepoSplit::Train;
    for (&index, commit) in &history.commits {
        let split = commit.in_repo;
        let in_order = findings.require(Rule::Chronology, split >= previous, || {
            format!("{place} commit {index} is {split}, after a {previous} commit")
        });
        if let Some(chronology) = chronology.filter(|_| in_order && commit.assertions.is_some()) {
            let wanted = chronology.split_of(index as usize);
            findings.require(Rule::Chronology, split == wanted, || {
                format!("{place} commit {index} is {split}; the manifest's shares make it {wanted}")
            });
        }
        previous = split;
    }
}
