//! Finds the commonest training target of each assertion type, which is a baseline.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::Assertion;

/// How often each target stands in some training rows, by assertion type.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TargetCounts(BTreeMap<String, HashMap<String, u64>>);

impl TargetCounts {
    /// Counts one row.
    pub fn add(&mut self, assertion_type: &str, target: &str) {
        let targets = self.0.entry(assertion_type.to_owned()).or_default();
        *targets.entry(target.to_owned()).or_default() += 1;
    }

    /// Adds the counts of other rows.
    pub fn absorb(&mut self, other: Self) {
        for (assertion_type, more) in other.0 {
            let targets = self.0.entry(assertion_type).or_default();
            more.into_iter().for_each(|(target, rows)| *targets.entry(target).or_default() += rows);
        }
    }

    /// The commonest target of each type. A tie goes to the one that sorts first.
    pub fn commonest(&self) -> BTreeMap<String, String> {
        let commonest = self.0.iter().filter_map(|(assertion_type, targets)| {
            let (target, _) =
                targets.iter().min_by_key(|&(target, rows)| (Reverse(rows), target))?;
            Some((assertion_type.clone(), target.clone()))
        });
        commonest.collect()
    }

    /// The [`target_key`](Assertion::target_key) of the rows that have those targets.
    pub fn commonest_keys(&self) -> HashSet<u64> {
        let key = |(assertion_type, target): (&String, &String)| {
            Assertion { assertion_type, target, ..Assertion::default() }.target_key()
        };
        self.commonest().iter().map(key).collect()
    }
}
