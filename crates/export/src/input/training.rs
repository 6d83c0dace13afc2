//! What the labels and the baselines need to know about the training rows.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use repoquarry_dataset::{Detail, StoredAssertion, Suite, SuitePart};
use repoquarry_progress::Watcher;

use crate::{Error, Result};

#[derive(Default)]
pub(crate) struct Training {
    repeat_keys: HashSet<u64>,
    /// By assertion type. A tie goes to the target that sorts first.
    pub(crate) commonest_targets: BTreeMap<String, String>,
}

/// How often each target stands in the training rows, by assertion type.
type TargetCounts = BTreeMap<String, HashMap<Box<str>, u64>>;

impl Training {
    pub(super) fn read(parts: &[SuitePart], watcher: &dyn Watcher) -> Result<Self> {
        let parts = Vec::from_iter(
            parts.iter().filter(|it| it.suite == Suite::Train).map(|it| &it.section),
        );
        let reading =
            watcher.start_counting("Reading training rows", parts.iter().map(|it| it.rows()).sum());
        let totals = Mutex::new((HashSet::default(), TargetCounts::new()));
        parts.into_par_iter().try_for_each(|part| -> Result<()> {
            let mut rows = Vec::new();
            part.assertions::<Error>(Detail::Prompts, |row| {
                rows.push((
                    row.unlabelled().repeat_key(),
                    row.assertion_type.to_owned(),
                    row.target.into(),
                ));
                Ok(())
            })?;
            let (keys, counts) = &mut *totals.lock().unwrap_or_else(PoisonError::into_inner);
            for (key, assertion_type, target) in rows {
                keys.insert(key);
                *counts.entry(assertion_type).or_default().entry(target).or_default() += 1;
            }
            Ok(reading.advance(part.rows())?)
        })?;
        let (repeat_keys, counts) = totals.into_inner().unwrap_or_else(PoisonError::into_inner);
        let commonest = counts.into_iter().filter_map(|(assertion_type, targets)| {
            let (_, target) =
                targets.into_iter().map(|(target, rows)| (Reverse(rows), target)).min()?;
            Some((assertion_type, target.into()))
        });
        Ok(Self { repeat_keys, commonest_targets: commonest.collect() })
    }

    /// Whether `row` repeats a training row, of any repository.
    pub(super) fn has(&self, row: &StoredAssertion) -> bool {
        self.repeat_keys.contains(&row.unlabelled().repeat_key())
    }
}
