//! What the labels and the baselines need to know about the training rows.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use repoquarry_labels::Assertion;

use super::assertions;
use super::tables::{TRAIN, Tables};
use crate::progress::Meter;
use crate::{OnProgress, Result, Stage};

#[derive(Default)]
pub(crate) struct Training {
    repeat_keys: HashSet<u64>,
    /// By assertion type. A tie goes to the target that sorts first.
    pub(crate) commonest_targets: BTreeMap<String, String>,
}

/// How often each target stands in the training rows, by assertion type.
type TargetCounts = BTreeMap<String, HashMap<Box<str>, u64>>;

impl Training {
    pub(super) fn read(tables: &Tables, on_progress: OnProgress) -> Result<Self> {
        let meter = Meter::start(Stage::ReadingTraining, tables.rows_of(TRAIN), on_progress)?;
        let totals = Mutex::new((HashSet::default(), TargetCounts::new()));
        Vec::from_iter(tables.parts_of(TRAIN)).into_par_iter().try_for_each(
            |part| -> Result<()> {
                let mut rows = Vec::new();
                assertions::for_each(tables, part, false, &meter, |row, _| {
                    rows.push((row.repeat_key(), row.assertion_type.to_owned(), row.target.into()));
                    Ok(())
                })?;
                let (keys, counts) = &mut *totals.lock().unwrap_or_else(PoisonError::into_inner);
                for (key, assertion_type, target) in rows {
                    keys.insert(key);
                    *counts.entry(assertion_type).or_default().entry(target).or_default() += 1;
                }
                Ok(())
            },
        )?;
        let (repeat_keys, counts) = totals.into_inner().unwrap_or_else(PoisonError::into_inner);
        let commonest = counts.into_iter().filter_map(|(assertion_type, targets)| {
            let (_, target) =
                targets.into_iter().map(|(target, rows)| (Reverse(rows), target)).min()?;
            Some((assertion_type, target.into()))
        });
        Ok(Self { repeat_keys, commonest_targets: commonest.collect() })
    }

    /// Whether `row` repeats a training row, of any repository.
    pub(super) fn has(&self, row: &Assertion) -> bool {
        self.repeat_keys.contains(&row.repeat_key())
    }
}
