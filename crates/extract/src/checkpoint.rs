//! The state that lets mining resume where it stopped, and the count of what it had to skip.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::novelty::SeenAssertions;
use crate::tree::{Blob, Change};

const EXAMPLES_PER_REASON: usize = 10;

/// The state after mining up to some commit. The default value is the state before the first
/// commit.
///
/// It can be stored in a binary format such as postcard. It is valid only with the same rules and
/// the same [`VERSION`](Self::VERSION).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The last commit that was mined.
    pub(crate) tip: Option<String>,
    pub(crate) seen: SeenAssertions,
    /// The production files that have changed since the last kept commit, each with its blob at
    /// that commit and its blob now.
    pending: BTreeMap<Vec<u8>, [Option<Blob>; 2]>,
    /// The first eight bytes of the id of every commit that the search for root commits has
    /// visited.
    pub(crate) visited: HashSet<u64>,
    pub(crate) roots: BTreeSet<String>,
    pub(crate) skipped: Skipped,
    pub(crate) oldest_commit: Option<i64>,
}

impl Checkpoint {
    /// This number changes whenever a rule or a serialised form does. Include it in the key of any
    /// cache of results.
    pub const VERSION: u32 = 10;

    /// The commits without parents that the history starts from. Forks share one.
    pub fn roots(&self) -> impl Iterator<Item = &str> {
        self.roots.iter().map(String::as_str)
    }

    /// The oldest committer date in the history, merged branches included, in seconds since 1970.
    pub fn oldest_commit(&self) -> Option<i64> {
        self.oldest_commit
    }

    /// How many assertions gave no row because they only rewrote one that their commit removed.
    pub fn rewrites(&self) -> u64 {
        self.seen.rewrites
    }

    /// The files and definitions that mining has skipped so far.
    pub fn skipped(&self) -> &Skipped {
        &self.skipped
    }

    /// Adds a change to a production file to the diff of the next kept commit.
    pub(crate) fn record_production_change(&mut self, change: Change) {
        self.pending.entry(change.path).or_insert([change.old, None])[1] = change.new;
    }

    /// Returns the net changes to production files since the last call, and forgets them.
    pub(crate) fn take_production_changes(&mut self) -> Vec<Change> {
        let pending = std::mem::take(&mut self.pending).into_iter();
        let changes = pending.map(|(path, [old, new])| Change { path, old, new });
        changes.filter(|change| change.old != change.new).collect()
    }
}

/// The files and definitions that were left out, by reason. Each version of a file counts once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped(BTreeMap<String, (u64, Vec<String>)>);

impl Skipped {
    /// Counts one skipped file or definition. `place` is its path, followed by `:line` for a
    /// definition.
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
