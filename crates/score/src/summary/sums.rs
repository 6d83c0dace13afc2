//! Sums of scores that are the same in whatever order they are added.

use std::iter::Sum;
use std::ops::AddAssign;

use super::samples::METRICS;

/// A score of 1 in fixed point. It leaves room for 500 million rows, and ten decimal places.
const ONE: f64 = (1_u64 << 34) as f64;

/// Some rows, with the total of each metric over them, and the total of its squares.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sums {
    pub rows: u64,
    totals: [[i64; 2]; METRICS],
}

impl Sums {
    /// One row's scores, less those of another run.
    pub(super) fn of(scores: [f64; METRICS], less: [f64; METRICS]) -> Self {
        let values: [f64; METRICS] = std::array::from_fn(|metric| scores[metric] - less[metric]);
        let fixed = |value: f64| (value * ONE + 0.5_f64.copysign(value)) as i64;
        Self { rows: 1, totals: values.map(|value| [value, value * value].map(fixed)) }
    }

    pub(super) fn mean(&self, metric: usize) -> f64 {
        self.totals[metric][0] as f64 / ONE / self.rows as f64
    }

    /// The sum of the squared distances of the rows from their mean.
    pub(super) fn squared_deviations(&self, metric: usize) -> f64 {
        let [total, squares] = self.totals[metric].map(|it| it as f64 / ONE);
        (squares - total * self.mean(metric)).max(0.0)
    }
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Self) {
        self.rows += other.rows;
        let pairs = self.totals.as_flattened_mut().iter_mut().zip(other.totals.as_flattened());
        pairs.for_each(|(total, more)| *total += more);
    }
}

impl Sum for Sums {
    fn sum<Parts: Iterator<Item = Self>>(parts: Parts) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total += part);
        total
    }
}
