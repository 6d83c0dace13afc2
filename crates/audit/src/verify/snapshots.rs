//! Compares the snapshots with the histories that they were taken from. A repository's *anchor*
//! is the commit that its training snapshot was taken at.

use std::collections::BTreeMap;

use repoquarry_dataset::{CommitKey, StoredAssertion, StoredCommit, Suite, TableFile};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::findings::{Findings, Rule};
use super::history::HistoryCheck;
use crate::histories::{Commit, History};
use crate::leakage::hash_all;

/// The training commits that a commits table lists, newest first.
fn training_commits(history: &History) -> impl Iterator<Item = (&i64, &Commit)> {
    history
        .commits
        .iter()
        .rev()
        .filter(|(_, c)| c.suite() == Suite::Train && c.assertions.is_some())
}

/// Checks that a row of `snapshots/qna/train` is from its repository's anchor.
pub(super) fn check_training_row(
    file: &TableFile,
    row: &StoredAssertion,
    snapshots: &HistoryCheck,
    findings: &mut Findings,
) {
    let mut require = |holds: bool, what: &str| {
        findings.require(Rule::Anchors, holds, || format!("{}: {row} {what}", file.name))
    };
    let CommitKey { repo_id, index, sha, .. } = row.commit;
    let Some((anchor_sha, anchor_index)) = row.anchor else {
        require(false, "names no anchor");
        return;
    };
    if require(index <= anchor_index, "is from after its anchor") {
        require((sha, index) == (anchor_sha, anchor_index), "is not from its anchor");
    }
    if snapshots.commits_read.contains(&Suite::Train) {
        let history = snapshots.repositories.history(repo_id);
        let anchor = history.and_then(|history| history.commits.get(&anchor_index));
        let is_listed = anchor.is_some_and(|c| c.suite() == Suite::Train && c.has_sha(anchor_sha));
        require(is_listed, "has an anchor that is not in snapshots/commits/train");
        let has_other_date = anchor.is_some_and(|c| c.has_other_date(row.commit.committed_at));
        require(!has_other_date, "differs from its anchor in committed_at");
    }
}

/// Checks that each train repository has one anchor, which is its last train commit.
pub(super) fn check_anchors(
    main: &HistoryCheck,
    snapshots: &HistoryCheck,
    findings: &mut Findings,
) {
    if !snapshots.commits_read.contains(&Suite::Train) {
        return;
    }
    let last_in = |tables: &HistoryCheck, id: &str| {
        let (&index, commit) = training_commits(tables.repositories.history(id)?).next()?;
        Some((index, commit.sha))
    };
    let has_history = main.commits_read.contains(&Suite::Train);
    for history @ History { id, .. } in &snapshots.repositories.by_number {
        let anchors = training_commits(history).count();
        findings.require(Rule::Anchors, anchors <= 1, || format!("{id} has {anchors} anchors"));
        if let Some(anchor) = last_in(snapshots, id).filter(|_| has_history) {
            findings.require(Rule::Anchors, last_in(main, id) == Some(anchor), || {
                format!("the anchor of {id}, commit {}, is not its last train commit", anchor.0)
            });
        }
    }
    for History { id, .. } in &main.repositories.by_number {
        let is_missing = last_in(main, id).is_some() && last_in(snapshots, id).is_none();
        findings.require(Rule::Anchors, !is_missing, || format!("{id} has no anchor"));
    }
}

/// Identifies a set of rows, whatever their order, by their count and the sum of their hashes.
#[derive(Clone, Copy, Default, PartialEq)]
struct Fingerprint {
    rows: u64,
    hashes: u64,
}

/// By repository, then suite: the fingerprints of the suite and of its copy in the snapshots.
type Fingerprints = BTreeMap<String, BTreeMap<Suite, [Fingerprint; 2]>>;

/// Compares the evaluation suites with their copies without keeping their rows.
#[derive(Default)]
pub(super) struct SuiteCopies {
    commits: Fingerprints,
    assertions: Fingerprints,
}

impl SuiteCopies {
    pub(super) fn add_commit(&mut self, file: &TableFile, suite: Suite, row: &StoredCommit) {
        if suite != Suite::Train {
            let hash = mix(hash_all([row.timestamp]), row.new_assertions);
            add(&mut self.commits, file, suite, &row.commit, hash);
        }
    }

    pub(super) fn add_assertion(&mut self, file: &TableFile, suite: Suite, row: &StoredAssertion) {
        if suite != Suite::Train {
            let (line, column) = row.position.unwrap_or_default();
            let texts = hash_all([
                row.test_file,
                row.test_function,
                row.assertion_type,
                row.prefix,
                row.target,
                row.event.unwrap_or_default(),
                row.old_target.unwrap_or_default(),
            ]);
            // The other labels follow from these columns, and are checked on their own.
            let texts = mix(texts, row.verbatim.map_or(-1, i64::from));
            add(&mut self.assertions, file, suite, &row.commit, mix(mix(texts, line), column));
        }
    }

    pub(super) fn finish(self, main: &HistoryCheck, copy: &HistoryCheck, findings: &mut Findings) {
        for (config, fingerprints, read) in [
            ("commits", self.commits, &main.commits_read & &copy.commits_read),
            ("qna", self.assertions, &main.rows_read & &copy.rows_read),
        ] {
            for (id, suites) in fingerprints {
                for (suite, [wanted, found]) in suites.iter().filter(|(s, _)| read.contains(s)) {
                    findings.require(Rule::SnapshotSuites, found == wanted, || {
                        let table = format!("snapshots/{config}/{}", suite.name());
                        match (found.rows, wanted.rows) {
                            (a, b) if a == b => {
                                format!("{table}: rows of {id} differ from {config}")
                            }
                            (a, b) => format!("{table} has {a} rows of {id}; {config} has {b}"),
                        }
                    });
                }
            }
        }
    }
}

fn add(all: &mut Fingerprints, file: &TableFile, suite: Suite, key: &CommitKey, hash: u64) {
    let suites = match all.get_mut(key.repo_id) {
        Some(suites) => suites,
        None => all.entry(key.repo_id.to_owned()).or_default(),
    };
    let fingerprint = &mut suites.entry(suite).or_default()[usize::from(file.is_snapshot())];
    let hash = mix(
        hash ^ hash_all([key.sha, key.in_repo_split, key.committed_at.unwrap_or_default()]),
        key.index,
    );
    fingerprint.rows += 1;
    fingerprint.hashes = fingerprint.hashes.wrapping_add(hash);
}

fn mix(hash: u64, number: i64) -> u64 {
    xxh3_64_with_seed(&number.to_le_bytes(), hash)
}
