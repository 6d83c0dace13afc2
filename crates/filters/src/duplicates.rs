//! Drops duplicates. These are the only steps that compare a row with earlier rows, so they run on
//! one thread, in the order of the dataset.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::minhash::{Index, signature};
use crate::{Pair, Reason, Settings, Verdict};

/// A 128-bit hash of a pair's text. It is an array and not a `u128`, whose alignment would waste
/// eight bytes beside each row number.
pub(crate) type Digest = [u8; 16];

pub(crate) fn digest(code: &str, docstring: &str) -> Digest {
    xxh3_128_with_seed(code.as_bytes(), xxh3_64(docstring.as_bytes())).to_le_bytes()
}

/// Why a row is not in the dataset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rejection {
    /// The first step that drops the row.
    pub reason: Reason,
    /// If the row is a duplicate of any kind, the number of the earlier row that it repeats.
    pub matched: Option<u64>,
}

/// Finds duplicates across all sources. It stores only hashes, never the text of a row.
#[derive(Debug)]
pub struct Deduplicator {
    /// The first row with each text, before cleaning.
    raw: HashMap<Digest, u64>,
    /// The first row with each text, after cleaning.
    cleaned: HashMap<Digest, u64>,
    near: Option<Index>,
}

impl Deduplicator {
    /// Creates a deduplicator that has seen no rows.
    pub fn new(settings: &Settings) -> Self {
        let near =
            settings.drop_near_duplicates.then(|| Index::new(settings.near_duplicate_threshold));
        Self { raw: HashMap::default(), cleaned: HashMap::default(), near }
    }

    /// Decides whether a row is kept. Call it once for each row, in the order of the dataset,
    /// because the first of equal rows is the one that stays. `row` is any number by which a later
    /// [`Rejection`] can refer to this row.
    ///
    /// The reasons are the same as if each step ran over all rows before the next. So a copy of a
    /// row that a later step dropped is still a [`Reason::Duplicate`].
    pub fn admit(&mut self, verdict: Verdict, row: u64) -> Result<Pair, Rejection> {
        if let Some(raw) = verdict.raw {
            reject_if_matched(Reason::Duplicate, find_or_insert(&mut self.raw, raw, row))?;
        }
        let pair = verdict.outcome.map_err(|reason| Rejection { reason, matched: None })?;
        let cleaned = digest(&pair.code, &pair.docstring);
        reject_if_matched(
            Reason::DuplicateAfterCleaning,
            find_or_insert(&mut self.cleaned, cleaned, row),
        )?;
        if let Some(index) = &mut self.near {
            reject_if_matched(Reason::NearDuplicate, index.find_or_insert(signature(&pair), row))?;
        }
        Ok(pair)
    }
}

/// Returns the first row that had `digest`. If there is none, records `row` as the first.
fn find_or_insert(seen: &mut HashMap<Digest, u64>, digest: Digest, row: u64) -> Option<u64> {
    match seen.entry(digest) {
        Entry::Occupied(first) => Some(*first.get()),
        Entry::Vacant(place) => {
            place.insert(row);
            None
        }
    }
}

fn reject_if_matched(reason: Reason, matched: Option<u64>) -> Result<(), Rejection> {
    if matched.is_some() { Err(Rejection { reason, matched }) } else { Ok(()) }
}
