//! Where mining stopped, and all that it needs to go on.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::novelty::Memory;
use crate::tree::{Blob, Change};

const EXAMPLES_PER_REASON: usize = 10;

/// The state after mining up to some commit; the default is the state before the first.
///
/// It can be stored in a binary format such as postcard, and holds for the same rules and the same
/// [`VERSION`](Self::VERSION).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Checkpoint {
    pub(crate) tip: Option<String>,
    pub(crate) memory: Memory,
    /// Production files that have changed since the last kept commit: then, and now.
    pending: BTreeMap<Vec<u8>, [Option<Blob>; 2]>,
    /// The first bytes of every commit that has been searched for roots.
    pub(crate) visited: HashSet<u64>,
    pub(crate) roots: BTreeSet<String>,
    pub(crate) skipped: Skipped,
}

impl Checkpoint {
    /// Changes whenever a rule or a serialised form does. Key any cache of results on it.
    pub const VERSION: u32 = 1;

    /// The commits without parents that the history starts from. Forks share one.
    pub fn roots(&self) -> impl Iterator<Item = &str> {
        self.roots.iter().map(String::as_str)
    }

    /// What could not be used so far.
    pub fn skipped(&self) -> &Skipped {
        &self.skipped
    }

    pub(crate) fn note(&mut self, change: Change) {
        self.pending.entry(change.path).or_insert([change.old, None])[1] = change.new;
    }

    /// The net changes since this was last called.
    pub(crate) fn take_pending(&mut self) -> Vec<Change> {
        let pending = std::mem::take(&mut self.pending).into_iter();
        let changes = pending.map(|(path, [old, new])| Change { path, old, new });
        changes.filter(|change| change.old != change.new).collect()
    }
}

/// Files and definitions that were left out, counted once for each version.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped(BTreeMap<String, (u64, Vec<String>)>);

impl Skipped {
    /// Counts one more. `place` is a path, with a line where there is one.
    pub fn add(&mut self, commit: &str, place: &str, reason: &str) {
        let (count, examples) = self.0.entry(reason.to_owned()).or_default();
        *count += 1;
        let is_listed = |example: &String| example.ends_with(&format!(":{place}"));
        if examples.len() < EXAMPLES_PER_REASON && !examples.iter().any(is_listed) {
            examples.push(format!("{commit:.10}:{place}"));
        }
    }

    /// Each reason, with its count and its first few places as `commit:path`.
    pub fn reasons(&self) -> impl Iterator<Item = (&str, u64, &[String])> {
        self.0.iter().map(|(reason, (count, places))| (reason.as_str(), *count, places.as_slice()))
    }
}
