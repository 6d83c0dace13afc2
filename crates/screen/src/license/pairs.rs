//! Compares texts by their pairs of neighbouring words.

use foldhash::HashMap;

use super::words::{Word, runs_of};

/// How often a text has each pair, by the pair's hash.
pub(super) struct Pairs(HashMap<u64, u32>);

impl Pairs {
    pub(super) fn of(words: &[Word]) -> Self {
        let mut counts = HashMap::with_capacity_and_hasher(words.len(), Default::default());
        hashes(words).for_each(|pair| *counts.entry(pair).or_default() += 1);
        Self(counts)
    }

    /// The share of both texts' pairs that they have in common, from 0 to 1.
    pub(super) fn similarity(&self, other: &Self) -> f32 {
        let in_both = |(pair, &count): (&u64, &u32)| Some(count.min(*other.0.get(pair)?));
        let shared: u32 = self.0.iter().filter_map(in_both).sum();
        let all: u32 = self.0.values().chain(other.0.values()).sum();
        2.0 * shared as f32 / all.max(1) as f32
    }

    /// Whether this text has at least half of the pairs in `words`.
    pub(super) fn has_most_of(&self, words: &[Word]) -> bool {
        let pairs = Vec::from_iter(hashes(words));
        2 * pairs.iter().filter(|pair| self.0.contains_key(pair)).count() >= pairs.len()
    }
}

/// Numbers are left out, since clauses are as often bulleted.
fn hashes(words: &[Word]) -> impl Iterator<Item = u64> {
    runs_of(words.iter().filter(|word| word.parse::<u16>().is_err()), 2)
}
