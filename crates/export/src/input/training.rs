//! What the labels and the baselines need to know about the training rows.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use foldhash::HashSet;
use rayon::prelude::*;
use repoquarry_dataset::{Detail, StoredAssertion, Suite, SuitePart};
use repoquarry_labels::TargetCounts;
use repoquarry_progress::Watcher;

use crate::{Error, Result};

#[derive(Default)]
pub(crate) struct Training {
    repeat_keys: HashSet<u64>,
    commonest_keys: HashSet<u64>,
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
            commonest_targets: targets.commonest(),
        })
    }

    /// Whether `row` has the commonest target of its type, or repeats a training row of any repository.
    pub(super) fn gives_away(&self, row: &StoredAssertion, suite: Suite) -> bool {
        let row = row.unlabelled();
        self.commonest_keys.contains(&row.target_key())
            || suite != Suite::Train && self.repeat_keys.contains(&row.repeat_key())
    }
}
