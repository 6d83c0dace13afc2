//! Near-duplicates: MinHash sketches of three-token runs, found again through bands of them.

use xxhash_rust::xxh3::xxh3_64;

use crate::Pair;

const HASHES: usize = 128;
const RUN: usize = 3;
/// The chance that a pair at the threshold shares a band with its twin, at the least.
const RECALL: f64 = 0.99;
/// Boilerplate can put very many rows in one bucket. Looking only at its newest keeps time linear.
const MAX_BUCKET_VISITS: usize = 64;
const END: u32 = u32::MAX;

/// One byte of each minimum: a quarter of the memory, for a chance agreement of 1 in 256.
pub(crate) type Signature = [u8; HASHES];

/// Odd multipliers, each a permutation of the 32-bit hashes.
const MULTIPLIERS: [u32; HASHES] = {
    let mut multipliers = [0; HASHES];
    let mut index = 0;
    while index < HASHES {
        multipliers[index] = mix(index as u64) as u32 | 1;
        index += 1;
    }
    multipliers
};

/// One step of SplitMix64.
const fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

pub(crate) fn signature(pair: &Pair) -> Signature {
    // Signed, because every x86-64 can compare those four at a time.
    let mut minima = [i32::MAX; HASHES];
    let mut run = [0; RUN];
    for token in tokens(&pair.code).chain(tokens(&pair.docstring)) {
        run = [run[1], run[2], xxh3_64(token)];
        let hash = run.iter().fold(0, |hash, token| mix(hash ^ token)) as u32;
        for (minimum, multiplier) in minima.iter_mut().zip(MULTIPLIERS) {
            *minimum = (*minimum).min(hash.wrapping_mul(multiplier) as i32);
        }
    }
    minima.map(|minimum| mix(minimum as u64) as u8)
}

/// Words and single signs, so that layout makes no difference.
fn tokens(text: &str) -> impl Iterator<Item = &[u8]> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let chunks = text.as_bytes().chunk_by(move |left, right| in_word(left) && in_word(right));
    chunks.filter(|chunk| !chunk[0].is_ascii_whitespace())
}

/// The signatures of kept rows. Buckets are chains of 32-bit positions, since a hash map for each
/// band would take three times the memory.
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
        Self { newest: vec![END; buckets], previous: Vec::with_capacity(buckets) }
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
        let linked = |position: u32| (position != END).then_some(position as usize);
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

    /// The kept row most like `signature`, the earliest among equals; with none, keeps this one.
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
