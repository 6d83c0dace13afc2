//! The scores of all the predictions that one run has for one row.

use std::ops::AddAssign;

use crate::{DocstringScores, Miss, Scores};

/// The most metrics that a task has.
pub(super) const METRICS: usize = 5;

/// What the rows ask for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// The target of an assertion.
    #[default]
    Assertions,
    /// A function's docstring.
    Docstrings,
}

impl Task {
    /// The names of its metrics, in the order of [`Samples::means`].
    pub fn metrics(self) -> &'static [&'static str] {
        match self {
            Self::Assertions => &["exact_match", "paper_exact_match", "edit_similarity", "bleu"],
            Self::Docstrings => {
                &["exact_match", "google_style", "rouge_l", "bleu", "arguments_match"]
            }
        }
    }
}

/// The scores of one or more predictions for a row, added up. The default holds none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Samples {
    totals: [f64; METRICS],
    count: u32,
    misses: [u16; Miss::NAMES.len()],
}

/// Multiples of its inverse add up exactly, so that the order of the samples does not count.
const GRID: f64 = (1_u64 << 36) as f64;

impl Samples {
    /// The most samples that a row can have.
    pub const MOST: u32 = u16::MAX as u32;

    fn one(totals: [f64; METRICS]) -> Self {
        Self { totals, count: 1, ..Self::default() }
    }

    /// One prediction whose test was run. `passes` takes the first place, which has pass@k and hard rows.
    pub fn of_test(passes: bool, exact_match: bool) -> Self {
        Self::one([passes, false, passes && !exact_match, exact_match, false].map(f64::from))
    }

    /// Notes the way in which its one prediction is wrong.
    #[must_use]
    pub fn with_miss(mut self, miss: Miss) -> Self {
        self.misses[miss as usize] += 1;
        self
    }

    /// How many predictions it holds.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// How many of them match exactly.
    pub fn matches(&self) -> u32 {
        self.totals[0] as u32
    }

    /// The mean of each of the [task's metrics](Task::metrics).
    pub fn means(&self) -> [f64; METRICS] {
        self.totals.map(|total| total / f64::from(self.count.max(1)))
    }

    pub(super) fn misses(&self) -> [u16; Miss::NAMES.len()] {
        self.misses
    }
}

/// The chance that `k` of `count` samples, drawn without putting them back, hold one of the `matches`.
pub(super) fn pass_at(k: u32, count: u32, matches: u32) -> f64 {
    let all_miss = (0..k)
        .map(|drawn| f64::from((count - matches).saturating_sub(drawn)) / f64::from(count - drawn));
    1.0 - all_miss.product::<f64>()
}

impl From<Scores> for Samples {
    fn from(it: Scores) -> Self {
        Self::one([
            it.exact_match.into(),
            it.paper_exact_match.into(),
            it.edit_similarity,
            it.bleu,
            0.0,
        ])
    }
}

impl From<DocstringScores> for Samples {
    fn from(it: DocstringScores) -> Self {
        Self::one([
            it.exact_match.into(),
            it.google_style.into(),
            it.rouge_l,
            it.bleu,
            it.arguments_match.into(),
        ])
    }
}

impl AddAssign for Samples {
    fn add_assign(&mut self, other: Self) {
        let are_several = self.count > 0 && other.count > 0;
        let rounded = |it: f64| if are_several { (it * GRID).round() / GRID } else { it };
        for (total, more) in self.totals.iter_mut().zip(other.totals) {
            *total = rounded(*total) + rounded(more);
        }
        self.misses
            .iter_mut()
            .zip(other.misses)
            .for_each(|(total, more)| *total = total.saturating_add(more));
        self.count += other.count;
    }
}
