//! What the labels and the baselines need to know about the training rows.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use repoquarry_dataset::{Detail, StoredAssertion, Suite, SuitePart};
use repoquarry_labels::TargetCounts;
use repoquarry_progress::Watcher;

use crate::{Error, Result};

#[derive(Default)]
pub(crate) struct Training {
    repeat_keys: HashSet<u64>,
    commonest_keys: HashSet<u64>,
    /// The index of each repository's first commit after its training commits.
    first_after_cut: HashMap<String, i64>,
    /// By assertion type.
    pub(crate) commonest_targets: BTreeMap<String, String>,
}

impl Training {
    /// Reads the training rows among `parts`, whose targets give the baseline, and among `others`.
    pub(super) fn read(
        parts: &[SuitePart],
        others: &[SuitePart],
        watcher: &dyn Watcher,
    ) -> Result<Self> {
        let all = parts.iter().map(|it| (it, true)).chain(others.iter().map(|it| (it, false)));
        let all = Vec::from_iter(all.filter(|(it, _)| it.suite == Suite::Train));
        let rows = all.iter().map(|(it, _)| it.section.rows()).sum();
        let reading = watcher.start_counting("Reading training rows", rows);
        let totals = Mutex::new((HashSet::default(), TargetCounts::default()));
        all.into_par_iter().try_for_each(|(part, counts_targets)| -> Result<()> {
            let (mut keys, mut targets) = (Vec::new(), TargetCounts::default());
            part.section.assertions::<Error>(Detail::Prompts, |row| {
                keys.push(row.unlabelled().repeat_key());
                if counts_targets {
                    targets.add(row.assertion_type, row.target);
                }
                Ok(())
            })?;
            let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
            totals.0.extend(keys);
            totals.1.absorb(targets);
            Ok(reading.advance(part.section.rows())?)
        })?;
        let (repeat_keys, targets) = totals.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(Self {
            repeat_keys,
            commonest_keys: targets.commonest_keys(),
            first_after_cut: HashMap::default(),
            commonest_targets: targets.commonest(),
        })
    }

    /// Finds where training ends in each repository. The cap may have left its last commits without rows.
    pub(super) fn find_cuts(&mut self, parts: &[SuitePart]) -> Result<()> {
        let in_repo = parts.iter().filter(|it| is_in_repo(it.suite));
        for batch in in_repo.flat_map(|it| it.section.batches(&["repo_id", "commit_index"])) {
            let (batch, places) = batch?;
            let ([names], [indices]) =
                (batch.columns::<&str, _>(["repo_id"]), batch.columns::<i64, _>(["commit_index"]));
            for (name, index) in
                places.into_iter().flatten().filter_map(|at| names.get(at).zip(indices.get(at)))
            {
                if self.first_after_cut.get(name).is_none_or(|&first| index < first) {
                    self.first_after_cut.insert(name.to_owned(), index);
                }
            }
        }
        Ok(())
    }

    pub(super) fn commits_since_cut(&self, row: &StoredAssertion, suite: Suite) -> Option<i64> {
        let first = self.first_after_cut.get(row.commit.repo_id).filter(|_| is_in_repo(suite))?;
        row.commit.index.checked_sub(*first)?.checked_add(1)
    }

    /// Whether `row` has the commonest target of its type, or repeats a training row of any repository.
    pub(super) fn gives_away(&self, row: &StoredAssertion, suite: Suite) -> bool {
        let row = row.unlabelled();
        self.commonest_keys.contains(&row.target_key())
            || suite != Suite::Train && self.repeat_keys.contains(&row.repeat_key())
    }
}

fn is_in_repo(suite: Suite) -> bool {
    matches!(suite, Suite::IrVal | Suite::IrTest)
}
