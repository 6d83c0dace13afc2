//! The random number generator for sampling.
//!
//! It is written here because a library may change its output between versions, and a published
//! dataset must be reproducible from its seed.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The state of a SplitMix64 generator.
pub(crate) struct Random(u64);

impl Random {
    /// Starts a different sequence for each combination of `seed` and `names`.
    pub(crate) fn new(seed: u64, names: &[&str]) -> Self {
        Self(names.iter().fold(seed, |state, name| xxh3_64_with_seed(name.as_bytes(), state)))
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// Returns the items in random order, by a Fisher-Yates shuffle.
    pub(crate) fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        for last in (1..items.len()).rev() {
            let other = (u128::from(self.next()) * (last as u128 + 1)) >> 64;
            items.swap(last, other as usize);
        }
        items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_is_fixed() {
        let mut random = Random(0);
        assert_eq!([random.next(), random.next()], [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4]);
        let order = Random::new(3407, &["owner/name", "abc"]).shuffled(0..10);
        assert_eq!(order, [0, 8, 4, 6, 1, 5, 2, 7, 3, 9]);
    }
}
