//! Splits one repository's commits by time, so that a model is tested on commits that are newer
//! than those it was trained on.

use crate::shares::share_rounded_down;
use crate::{InRepoSplit, Shares};

/// The split of one repository's history: the oldest commits are train, the next val, and the
/// newest test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chronology {
    train: usize,
    val: usize,
}

impl Chronology {
    /// Splits a history that has `commits` commits in the dataset.
    ///
    /// With three commits or more, every split whose share is above zero gets at least one. With
    /// fewer, all go to the first split whose share is above zero.
    pub fn new(commits: usize, shares: Shares) -> Self {
        let [least_train, least_val, least_test] =
            [shares.train, shares.val, shares.test].map(|share| usize::from(share > 0));
        if commits < 3 {
            let train = commits * least_train;
            return Self { train, val: (commits - train) * least_val };
        }
        let val = share_rounded_down(commits, shares.val)
            .clamp(least_val, commits - least_train - least_test);
        let most_train = commits - val - least_test;
        let train = match shares.test {
            0 => most_train,
            _ => share_rounded_down(commits, shares.train).clamp(least_train, most_train),
        };
        Self { train, val }
    }

    /// The split of the commit at `index`, where the oldest commit is 0.
    pub fn split_of(&self, index: usize) -> InRepoSplit {
        if index < self.train {
            InRepoSplit::Train
        } else if index < self.train + self.val {
            InRepoSplit::Val
        } else {
            InRepoSplit::Test
        }
    }

    /// The index of the anchor, which is the last train commit. `None` if train is empty.
    pub fn anchor(&self) -> Option<usize> {
        self.train.checked_sub(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(commits: usize, shares: Shares) -> [usize; 3] {
        let history = Chronology::new(commits, shares);
        let splits: Vec<_> = (0..commits).map(|index| history.split_of(index)).collect();
        assert!(splits.is_sorted());
        assert_eq!(history.anchor(), splits.iter().rposition(|&split| split == InRepoSplit::Train));
        InRepoSplit::ALL.map(|split| splits.iter().filter(|&&other| other == split).count())
    }

    #[test]
    fn default_shares_follow_the_formula() {
        for n in 0..3 {
            assert_eq!(sizes(n, Shares::default()), [n, 0, 0]);
        }
        for n in 3..500 {
            let val = (n / 10).max(1);
            let train = (8 * n / 10).min(n - val - 1);
            assert_eq!(sizes(n, Shares::default()), [train, val, n - train - val]);
        }
    }

    #[test]
    fn a_split_is_empty_exactly_when_its_share_is_zero() {
        for train in (0..=100).step_by(5) {
            for val in (0..=100 - train).step_by(5) {
                let percents = [train, val, 100 - train - val];
                let [a, b, c] = percents.map(f64::from);
                let shares = Shares::new(a, b, c).unwrap();
                for n in 0..30 {
                    for (size, percent) in sizes(n, shares).into_iter().zip(percents) {
                        assert!(percent > 0 || size == 0, "{shares} of {n}");
                        assert!(percent == 0 || n < 3 || size > 0, "{shares} of {n}");
                    }
                }
            }
        }
    }
}
