//! Checks each repository's commits: their indexes, the order of their splits, and their rows.

use std::collections::BTreeSet;
use std::collections::btree_map::Entry;

use repoquarry_dataset::{Manifest, StoredAssertion, StoredCommit, Suite, TableFile};
use repoquarry_splits::{Chronology, CrossRepoSplit, InRepoSplit};

use super::findings::{Findings, Rule};
use crate::histories::{Commit, Histories, History};

/// Checks `commits` with `qna`, or `snapshots/commits` with `snapshots/qna`.
pub(super) struct HistoryCheck {
    pub(super) repositories: Histories,
    /// The suites whose commits were read to the end. Nothing is concluded from a missing table.
    pub(super) commits_read: BTreeSet<Suite>,
    /// The suites whose assertions were read to the end.
    pub(super) rows_read: BTreeSet<Suite>,
    is_snapshot: bool,
}

impl HistoryCheck {
    pub(super) fn new(is_snapshot: bool) -> Self {
        let (commits_read, rows_read) = Default::default();
        Self { repositories: Histories::default(), commits_read, rows_read, is_snapshot }
    }

    pub(super) fn has_both_tables(&self, suite: Suite) -> bool {
        self.commits_read.contains(&suite) && self.rows_read.contains(&suite)
    }

    pub(super) fn add_commit(
        &mut self,
        file: &TableFile,
        row: &StoredCommit,
        (cross_repo, in_repo): (CrossRepoSplit, InRepoSplit),
        findings: &mut Findings,
    ) {
        let (name, key, new) = (&file.name, &row.commit, row.new_assertions);
        findings.require(Rule::Join, new > 0, || format!("{name}: {key} has {new} assertions"));
        if let Some([added, modified]) = row.events {
            let adds_up = added.min(modified) >= 0 && added.checked_add(modified) == Some(new);
            findings.require(Rule::Join, adds_up, || {
                format!("{name}: {key} has {new} assertions, {added} added and {modified} modified")
            });
        }
        let to_u32 = |count: i64| u32::try_from(count).unwrap_or(0);
        let repository = self.repositories.number_of(key.repo_id);
        match self.repositories.by_number[repository].commits.entry(key.index) {
            Entry::Vacant(place) => {
                let commit = place.insert(Commit::new(key, cross_repo, in_repo));
                commit.assertions = Some(to_u32(new));
                commit.events_left = row.events.map(|events| events.map(to_u32));
            }
            Entry::Occupied(_) => {
                findings.fault(Rule::CommitIndexes, format_args!("{name}: {key} is repeated"));
            }
        }
    }

    pub(super) fn add_assertion(
        &mut self,
        file: &TableFile,
        row: &StoredAssertion,
        (cross_repo, in_repo): (CrossRepoSplit, InRepoSplit),
        findings: &mut Findings,
    ) {
        let key = &row.commit;
        let repository = self.repositories.number_of(key.repo_id);
        let entry = self.repositories.by_number[repository].commits.entry(key.index);
        let commit = entry.or_insert_with(|| Commit::new(key, cross_repo, in_repo));
        commit.rows = commit.rows.saturating_add(1);

        let mut require = |holds: bool, what: &str| {
            findings.require(Rule::Join, holds, || format!("{}: {row} {what}", file.name));
        };
        if self.commits_read.contains(&Suite::of(cross_repo, in_repo)) {
            require(commit.assertions.is_some(), "has no commit in the commits table");
        }
        require(commit.has_sha(key.sha), "differs from its commit in commit_sha");
        require(
            !commit.has_other_date(key.committed_at),
            "differs from its commit in committed_at",
        );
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
            && self.repositories.commits().any(|(_, _, commit)| {
                commit.suite() == Suite::Train && u64::from(commit.rows) < commit.uncapped_rows()
            })
    }

    pub(super) fn finish(
        &self,
        manifest: Option<&Manifest>,
        is_capped: bool,
        findings: &mut Findings,
    ) {
        for history in &self.repositories.by_number {
            let place =
                format!("{}{}", if self.is_snapshot { "snapshots: " } else { "" }, history.id);
            let is_dense =
                self.has_all_commits(history) && self.check_indexes(&place, history, findings);
            check_chronology(&place, history, manifest.filter(|_| is_dense), findings);

            let has_dropped = |reason| manifest.and_then(|it| it.dropped.get(reason)) > Some(&0);
            for (index, commit) in &history.commits {
                let (suite, rows) = (commit.suite(), commit.rows);
                let Some(new) = commit.assertions.filter(|_| self.has_both_tables(suite)) else {
                    continue;
                };
                let may_lack_rows = has_dropped("credential")
                    || suite == Suite::Train
                        && (is_capped || self.is_snapshot || has_dropped("contaminated"));
                findings.require(Rule::Join, rows == new || may_lack_rows && rows < new, || {
                    format!("{place} commit {index} has {rows} rows; n_new_assertions is {new}")
                });
            }
        }
    }

    /// Whether every commits table that should have a part of `history` was read.
    fn has_all_commits(&self, history: &History) -> bool {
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

/// Checks that train commits come first, then val, then test. With a manifest, each split must
/// also have the size that its shares give.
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
