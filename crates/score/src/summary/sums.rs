//! Sums of scores that are the same in whatever order they are added.

use std::ops::{AddAssign, Sub};

use crate::Scores;

/// A score of 1 in fixed point. It leaves room for 500 million rows, and ten decimal places.
const ONE: f64 = (1_u64 << 34) as f64;

/// Some rows, and the total of each metric over them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sums {
    pub rows: u64,
    totals: [i64; 4],
}

impl Sums {
    pub(super) fn means(&self) -> [f64; 4] {
        self.totals.map(|total| total as f64 / ONE / self.rows as f64)
    }
}

impl From<Scores> for Sums {
    fn from(scores: Scores) -> Self {
        let Scores { exact_match, paper_exact_match, edit_similarity, bleu } = scores;
        let values = [exact_match.into(), paper_exact_match.into(), edit_similarity, bleu];
        Self {
            rows: 1,
            totals: values.map(|value: f64| (value.clamp(0.0, 1.0) * ONE + 0.5) as i64),
        }
    }
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Self) {
        self.rows += other.rows;
        for metric in 0..self.totals.len() {
            self.totals[metric] += other.totals[metric];
        }
    }
}

/// The difference between two runs on the same rows.
impl Sub for Sums {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { totals: std::array::from_fn(|at| self.totals[at] - other.totals[at]), ..self }
    }
}
