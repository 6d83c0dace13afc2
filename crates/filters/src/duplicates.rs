//! The steps that compare a row with those before it.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::minhash::{Index, signature};
use crate::{Pair, Reason, Settings, Verdict};

/// 128 bits stand for a pair's text. As bytes, they need no padding beside a row number.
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
    /// For each kind of duplicate, the earlier row that it repeats.
    pub matched: Option<u64>,
}

/// Finds duplicates across all sources. It keeps digests and sketches, never text.
#[derive(Debug)]
pub struct Deduplicator {
    raw: HashMap<Digest, u64>,
    cleaned: HashMap<Digest, u64>,
    near: Option<Index>,
}

impl Deduplicator {
    /// One that has seen no row.
    pub fn new(settings: &Settings) -> Self {
        let near =
            settings.drop_near_duplicates.then(|| Index::new(settings.near_duplicate_threshold));
        Self { raw: HashMap::default(), cleaned: HashMap::default(), near }
    }

    /// The last word on a row. Call it once for each, in the order of the dataset: the first of
    /// equal rows stays. `row` is any number by which later rejections can name this one.
    ///
    /// The reasons are those that running each step over all rows in turn would give, so a copy of
    /// a row that a later step dropped is still a [`Reason::Duplicate`].
    pub fn admit(&mut self, verdict: Verdict, row: u64) -> Result<Pair, Rejection> {
        if let Some(raw) = verdict.raw {
            repeats(Reason::Duplicate, earlier(&mut self.raw, raw, row))?;
        }
        let pair = verdict.outcome.map_err(|reason| Rejection { reason, matched: None })?;
        let cleaned = digest(&pair.code, &pair.docstring);
        repeats(Reason::DuplicateAfterCleaning, earlier(&mut self.cleaned, cleaned, row))?;
        if let Some(index) = &mut self.near {
            repeats(Reason::NearDuplicate, index.find_or_insert(signature(&pair), row))?;
        }
        Ok(pair)
    }
}

/// The row that had `digest` first; with none, that is `row` from now on.
fn earlier(seen: &mut HashMap<Digest, u64>, digest: Digest, row: u64) -> Option<u64> {
    match seen.entry(digest) {
        Entry::Occupied(first) => Some(*first.get()),
        Entry::Vacant(place) => {
            place.insert(row);
            None
        }
    }
}

fn repeats(reason: Reason, matched: Option<u64>) -> Result<(), Rejection> {
    if matched.is_some() { Err(Rejection { reason, matched }) } else { Ok(()) }
}
