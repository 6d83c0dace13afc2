//! Counts some of a dataset's assertions. Tallies add up to the same summary in any order, so a
//! build can take one while it writes a repository's rows, and keep it while they stay the same.

use std::collections::BTreeMap;

use repoquarry_dataset::{QnaRow, StoredAssertion, Suite};
use repoquarry_labels::TargetCounts;
use repoquarry_smartcap::Caps;
use repoquarry_splits::{CrossRepoSplit, InRepoSplit};
use serde::{Deserialize, Serialize};

use crate::gallery::Gallery;
use crate::histories::Commit;
use crate::lengths::Lengths;

pub(crate) const SAMPLES_PER_GROUP: usize = 30;

/// What the statistics and the report need to know about some assertions.
#[derive(Serialize, Deserialize)]
pub struct Tally {
    pub(crate) runs: Vec<Run>,
    pub(crate) assertion_types: BTreeMap<String, u64>,
    pub(crate) target_roles: BTreeMap<String, u64>,
    pub(crate) prefix_bytes: Lengths,
    pub(crate) target_characters: Lengths,
    pub(crate) training_targets: TargetCounts,
    pub(crate) gallery: Gallery,
}

/// Neighbouring rows of one commit.
#[derive(Serialize, Deserialize)]
pub(crate) struct Run {
    pub(crate) repo_id: String,
    pub(crate) index: i64,
    pub(crate) commit: Commit,
    pub(crate) year: Option<u16>,
    pub(crate) labels: LabelCounts,
    /// Each row's `repeat_key`, and its `target_key` if it is hard unless training gives it away.
    pub(crate) rows: Vec<(u64, Option<u64>)>,
}

/// How many rows have each label.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct LabelCounts {
    trivial: u64,
    copyable: u64,
    with_context: u64,
}

impl LabelCounts {
    pub(crate) fn absorb(&mut self, other: &Self) {
        self.trivial += other.trivial;
        self.copyable += other.copyable;
        self.with_context += other.with_context;
    }
}

impl Tally {
    /// Starts a tally for the report of a dataset with this seed.
    pub fn for_report(seed: u64) -> Self {
        Self::new(SAMPLES_PER_GROUP, seed)
    }

    pub(crate) fn new(samples_per_group: usize, seed: u64) -> Self {
        Self {
            runs: Vec::new(),
            assertion_types: BTreeMap::new(),
            target_roles: BTreeMap::new(),
            prefix_bytes: Lengths::default(),
            target_characters: Lengths::default(),
            training_targets: TargetCounts::default(),
            gallery: Gallery::new(samples_per_group, seed),
        }
    }

    /// Counts a row that has its labels.
    pub fn add_labelled(&mut self, row: &QnaRow) {
        self.add(
            &StoredAssertion::of(row),
            (row.cross_repo_split, row.in_repo_split),
            &Caps::default(),
        );
    }

    /// `caps` decides which targets are trivial, where a row does not say.
    pub(crate) fn add(
        &mut self,
        row: &StoredAssertion,
        (cross_repo, in_repo): (CrossRepoSplit, InRepoSplit),
        caps: &Caps,
    ) {
        let (key, labels) = (&row.commit, row.labels(caps));
        count(&mut self.assertion_types, row.assertion_type);
        count(&mut self.target_roles, labels.target_role.name());
        self.prefix_bytes.add(row.prefix.len() as u64);
        self.target_characters.add(row.target.chars().count() as u64);
        let suite = Suite::of(cross_repo, in_repo);
        self.gallery.offer_assertion(suite, row);
        if suite == Suite::Train {
            self.training_targets.add(row.assertion_type, row.target);
        }

        let year = key.committed_at.and_then(|date| date.get(..4)?.parse().ok());
        let is_new =
            |run: &Run| (run.index, &*run.repo_id, run.year) != (key.index, key.repo_id, year);
        if self.runs.last().is_none_or(is_new) {
            let (repo_id, commit) = (key.repo_id.to_owned(), Commit::new(key, cross_repo, in_repo));
            let (labels, rows) = Default::default();
            self.runs.push(Run { repo_id, index: key.index, commit, year, labels, rows });
        }
        let Some(run) = self.runs.last_mut() else { return };
        run.labels.absorb(&LabelCounts {
            trivial: labels.trivial.into(),
            copyable: labels.copyable.into(),
            with_context: row.context_ids.iter().any(|ids| !ids.is_empty()).into(),
        });
        let row = row.unlabelled();
        run.rows.push((row.repeat_key(), labels.is_hard(false).then(|| row.target_key())));
    }

    /// Drops the whole prefixes that it holds. Call this before storing it.
    pub fn finish(mut self) -> Self {
        self.gallery.screen();
        self
    }
}

/// Counts one more `name`, allocating only the first time.
pub(crate) fn count(counts: &mut BTreeMap<String, u64>, name: &str) {
    match counts.get_mut(name) {
        Some(count) => *count += 1,
        None => drop(counts.insert(name.to_owned(), 1)),
    }
}
