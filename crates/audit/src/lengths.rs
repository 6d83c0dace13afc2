//! Exact distributions of lengths, in memory that grows only with the number of distinct ones.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// Nearest-rank quantiles of a length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Quantiles {
    /// The shortest.
    pub min: u64,
    /// Half are no longer than this.
    pub median: u64,
    /// 90% are no longer than this.
    pub p90: u64,
    /// 99% are no longer than this.
    pub p99: u64,
    /// The longest.
    pub max: u64,
}

/// How often each length was seen.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Lengths(HashMap<u64, u64>);

impl Lengths {
    pub(crate) fn add(&mut self, length: u64) {
        *self.0.entry(length).or_default() += 1;
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        other.0.into_iter().for_each(|(length, count)| *self.0.entry(length).or_default() += count);
    }

    /// The quantiles, or `None` if no length was added.
    pub(crate) fn quantiles(&self) -> Option<Quantiles> {
        let mut counts: Vec<_> = self.0.iter().map(|(&length, &count)| (length, count)).collect();
        counts.sort_unstable();
        let total: u64 = self.0.values().sum();
        let at = |percent: u64| {
            let mut seen = 0;
            counts.iter().find_map(|&(length, count)| {
                seen += count;
                (100 * seen >= percent * total).then_some(length)
            })
        };
        Some(Quantiles { min: at(0)?, median: at(50)?, p90: at(90)?, p99: at(99)?, max: at(100)? })
    }

    /// A histogram with bins for 0, 1, 2, 3–4, 5–8 and so on. The default caps of 4 and 8 each
    /// end a bin.
    pub(crate) fn doubling_bins(&self) -> Vec<u64> {
        let mut bins = Vec::new();
        for (&length, &count) in &self.0 {
            let bin = length.checked_sub(1).map_or(0, |below| 65 - below.leading_zeros() as usize);
            bins.resize(bins.len().max(bin + 1), 0);
            bins[bin] += count;
        }
        bins
    }
}

impl FromIterator<u64> for Lengths {
    fn from_iter<I: IntoIterator<Item = u64>>(lengths: I) -> Self {
        let mut all = Self::default();
        lengths.into_iter().for_each(|length| all.add(length));
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_are_those_of_the_sorted_list() {
        let mut random = fastrand::Rng::with_seed(1);
        assert_eq!(Lengths::default().quantiles(), None);
        for size in 1..300usize {
            let mut all: Vec<u64> = (0..size).map(|_| random.u64(..80)).collect();
            let found = all.iter().copied().collect::<Lengths>().quantiles().unwrap();
            all.sort_unstable();
            let at = |percent: usize| all[(percent * size).div_ceil(100) - 1];
            let wanted = [all[0], at(50), at(90), at(99), at(100)];
            assert_eq!([found.min, found.median, found.p90, found.p99, found.max], wanted);
        }
    }

    #[test]
    fn bins_end_at_powers_of_two() {
        assert_eq!((0..=17).collect::<Lengths>().doubling_bins(), [1, 1, 1, 2, 4, 8, 1]);
    }
}
