//! Finds near-duplicate pairs with MinHash and locality-sensitive hashing.
//!
//! A *shingle* is a run of three tokens. A pair's *signature* holds, for each of 128 hash functions,
//! the smallest hash of any of its shingles. The share of equal entries in two signatures estimates
//! the share of shingles that the pairs have in common. To avoid comparing every two rows,
//! signatures are cut into *bands*, and only rows that agree on a whole band are compared.

use repoquarry_text::minhash;
use xxhash_rust::xxh3::xxh3_64;

use crate::Pair;

const HASHES: usize = 128;
/// Two rows whose similarity equals the threshold share a band with at least this probability.
const RECALL: f64 = 0.99;
/// Boilerplate can put very many rows in one bucket. Comparing only with the newest of them keeps
/// the total time linear.
const MAX_BUCKET_VISITS: usize = 64;
const END_OF_CHAIN: u32 = u32::MAX;

pub(crate) type Signature = [u8; HASHES];

pub(crate) fn signature(pair: &Pair) -> Signature {
    minhash(tokens(&pair.code).chain(tokens(&pair.docstring)))
}

/// Splits text into words and single punctuation marks, so that layout makes no difference.
fn tokens(text: &str) -> impl Iterator<Item = &[u8]> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let chunks = text.as_bytes().chunk_by(move |left, right| in_word(left) && in_word(right));
    chunks.filter(|chunk| !chunk[0].is_ascii_whitespace())
}

/// The signatures of the kept rows. Each bucket is a linked list of 32-bit positions in
/// `signatures`, because a hash map for each band would take three times the memory.
#[derive(Debug)]
pub(crate) struct Index {
    min_agreement: usize,
    band_width: usize,
    signatures: Vec<Signature>,
    rows: Vec<u64>,
    bands: Vec<Band>,
}

#[derive(Debug, Clone)]
struct Band {
    /// The newest position in each bucket.
    newest: Vec<u32>,
    /// For each position, the one before it in its bucket.
    previous: Vec<u32>,
}

impl Band {
    fn new(buckets: usize) -> Self {
        Self { newest: vec![END_OF_CHAIN; buckets], previous: Vec::with_capacity(buckets) }
    }

    fn bucket(&self, key: &[u8]) -> usize {
        xxh3_64(key) as usize & (self.newest.len() - 1)
    }

    fn push(&mut self, key: &[u8]) {
        let bucket = self.bucket(key);
        let position = self.previous.len() as u32;
        self.previous.push(std::mem::replace(&mut self.newest[bucket], position));
    }

    fn candidates(&self, key: &[u8]) -> impl Iterator<Item = usize> {
        let linked = |position: u32| (position != END_OF_CHAIN).then_some(position as usize);
        let newest = linked(self.newest[self.bucket(key)]);
        std::iter::successors(newest, move |&at| linked(self.previous[at])).take(MAX_BUCKET_VISITS)
    }
}

impl Index {
    pub(crate) fn new(threshold: f64) -> Self {
        let recall =
            |width: usize| 1.0 - (1.0 - threshold.powi(width as i32)).powi((HASHES / width) as i32);
        let band_width = (3..=16).rev().find(|&width| recall(width) >= RECALL).unwrap_or(3);
        Self {
            min_agreement: (threshold * HASHES as f64).ceil() as usize,
            band_width,
            signatures: Vec::new(),
            rows: Vec::new(),
            bands: vec![Band::new(256); HASHES / band_width],
        }
    }

    /// Returns the kept row that is most like `signature`, if it reaches the threshold. The
    /// earliest row wins a tie. If there is none, adds `row` to the index.
    pub(crate) fn find_or_insert(&mut self, signature: Signature, row: u64) -> Option<u64> {
        let keys = signature.chunks_exact(self.band_width);
        let differences = |at: usize| {
            self.signatures[at].iter().zip(&signature).map(|(a, b)| u8::from(a != b)).sum::<u8>()
        };
        let candidates = self.bands.iter().zip(keys).flat_map(|(band, key)| band.candidates(key));
        match candidates.map(|at| (differences(at), at)).min() {
            Some((different, at)) if HASHES - usize::from(different) >= self.min_agreement => {
                Some(self.rows[at])
            }
            _ => {
                self.insert(signature, row);
                None
            }
        }
    }

    fn insert(&mut self, signature: Signature, row: u64) {
        self.signatures.push(signature);
        self.rows.push(row);
        for (band, start) in self.bands.iter_mut().zip((0..).step_by(self.band_width)) {
            if self.signatures.len() > band.newest.len() {
                *band = Band::new(band.newest.len() * 2);
            }
            for signature in &self.signatures[band.previous.len()..] {
                band.push(&signature[start..start + self.band_width]);
            }
        }
    }
}
