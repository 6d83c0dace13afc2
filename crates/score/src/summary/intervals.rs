//! Means with 95% intervals that hold with few and uneven repositories.
//!
//! The model is one of random effects: a repository's mean is that of the population, plus an effect
//! of the repository, plus the noise of its rows. A *cluster* is a repository or, where there is only
//! one, a commit.

use super::report::{Estimate, Metrics, Resampled};
use super::samples::Task;
use super::sums::Sums;

/// What the numbers are that a mean is taken of.
#[derive(Clone, Copy)]
pub(super) enum Scale {
    /// From 0 to 1.
    Share,
    /// From -1 to 1.
    Difference,
}

/// The number of rows and their metrics, from the sums of each commit of each repository, or nothing
/// if there are no rows.
pub(super) fn estimate(
    repositories: impl Iterator<Item = impl Iterator<Item = Sums>>,
    scale: Scale,
    task: Task,
) -> Option<(u64, Metrics)> {
    let (mut by_commit, mut by_repository) = (Vec::new(), Vec::new());
    for commits in repositories {
        let start = by_commit.len();
        by_commit.extend(commits.filter(|sums| sums.rows > 0));
        if by_commit.len() > start {
            by_repository.push(by_commit[start..].iter().copied().sum::<Sums>());
        }
    }
    let (clusters, resampled) = match by_repository.len() {
        0 => return None,
        1 => (&by_commit, Resampled::Commits(by_commit.len())),
        count => (&by_repository, Resampled::Repositories(count)),
    };
    let all: Sums = by_repository.iter().copied().sum();
    let of_metric = |metric: usize| {
        let model = Model::fit(clusters, metric);
        let mean = all.mean(metric);
        let repo_mean = by_repository.iter().map(|it| it.mean(metric)).sum::<f64>()
            / by_repository.len() as f64;
        let [low, high] = model.interval(mean, model.variance_over_rows(), scale);
        let [repo_low, repo_high] = match resampled {
            Resampled::Commits(_) => [low, high],
            Resampled::Repositories(_) => {
                model.interval(repo_mean, model.variance_over_clusters(), scale)
            }
        };
        Estimate {
            mean,
            repo_mean,
            low,
            high,
            repo_low: Some(repo_low),
            repo_high: Some(repo_high),
        }
    };
    let named = |name: &str| task.metrics().iter().position(|it| *it == name).map(of_metric);
    let metrics = Metrics {
        resampled,
        exact_match: named("exact_match")?,
        paper_exact_match: named("paper_exact_match"),
        edit_similarity: named("edit_similarity"),
        bleu: named("bleu")?,
        rouge_l: named("rouge_l"),
        google_style: named("google_style"),
        arguments_match: named("arguments_match"),
        passes: None,
    };
    Some((all.rows, metrics))
}

/// One metric over some clusters.
struct Model {
    /// Each cluster's mean and its number of rows.
    clusters: Vec<(f64, f64)>,
    rows: f64,
    /// The variance of the rows within a cluster.
    within: f64,
}

impl Model {
    fn fit(clusters: &[Sums], metric: usize) -> Self {
        let rows = clusters.iter().map(|it| it.rows as f64).sum::<f64>();
        let squares: f64 = clusters.iter().map(|it| it.squared_deviations(metric)).sum();
        Self {
            clusters: clusters.iter().map(|it| (it.mean(metric), it.rows as f64)).collect(),
            rows,
            within: squares / (rows - clusters.len() as f64).max(1.0),
        }
    }

    /// A variance of the clusters' effects: the least with which their means scatter no more than
    /// the model expects.
    fn paule_mandel(&self) -> f64 {
        let scatter = |between: f64| {
            let weighted = || {
                self.clusters
                    .iter()
                    .map(|&(mean, rows)| (mean, 1.0 / (between + self.within / rows)))
            };
            let centre = weighted().map(|(mean, weight)| mean * weight).sum::<f64>()
                / weighted().map(|it| it.1).sum::<f64>();
            weighted().map(|(mean, weight)| weight * (mean - centre) * (mean - centre)).sum::<f64>()
        };
        // No numbers between -1 and 1 have a sample variance over 2.
        let (mut low, mut high) = (0.0, 2.0);
        for _ in 0..40 {
            let middle = (low + high) / 2.0;
            *if scatter(middle) > self.freedom() { &mut low } else { &mut high } = middle;
        }
        low
    }

    fn freedom(&self) -> f64 {
        self.clusters.len() as f64 - 1.0
    }

    /// A few clusters can look alike by chance, and many small ones can hide how the large ones differ.
    /// So the variance of the effects is the largest of three: Paule and Mandel's, DerSimonian and
    /// Laird's, and a floor below which these clusters could not tell it from the noise of their rows.
    fn variance_over_rows(&self) -> f64 {
        let shares = || self.clusters.iter().map(|&(mean, rows)| (mean, rows / self.rows));
        let centre: f64 = shares().map(|(mean, share)| mean * share).sum();
        let concentration: f64 = shares().map(|(_, share)| share * share).sum();
        let scatter: f64 =
            shares().map(|(mean, share)| share * (mean - centre) * (mean - centre)).sum();
        let noise = self.within * self.freedom() / self.rows;
        let weighted = (scatter - noise).max(noise * concentration) / (1.0 - concentration);
        self.paule_mandel().max(weighted) * concentration + self.within / self.rows
    }

    /// That of an ordinary t interval, but no less than the noise of the rows alone.
    fn variance_over_clusters(&self) -> f64 {
        let count = self.clusters.len() as f64;
        let centre = self.clusters.iter().map(|it| it.0).sum::<f64>() / count;
        let squares: f64 =
            self.clusters.iter().map(|(mean, _)| (mean - centre) * (mean - centre)).sum();
        let noise: f64 = self.clusters.iter().map(|(_, rows)| self.within / rows).sum();
        (squares / self.freedom()).max(noise / count) / count
    }

    fn interval(&self, mean: f64, variance: f64, scale: Scale) -> [f64; 2] {
        let least = if matches!(scale, Scale::Share) { 0.0 } else { -1.0 };
        if self.clusters.len() < 2 {
            return [least, 1.0];
        }
        // Where all rows agree, one more that did not would have given this variance.
        let variance = variance.max(1.0 / (self.rows * self.rows));
        let t = student_t(self.freedom());
        let [mut low, mut high] = [mean - t * variance.sqrt(), mean + t * variance.sqrt()];
        // Near 0 and 1 that is too short on the inner side. So it also takes in Wilson's interval, for
        // as many independent rows as would have this variance.
        if let Scale::Share = scale {
            let spread = mean * (1.0 - mean);
            let pull = t * t * variance / spread.max(1.0 / self.rows);
            let (centre, reach) = (mean + pull / 2.0, (pull * spread + pull * pull / 4.0).sqrt());
            low = low.min((centre - reach) / (1.0 + pull));
            high = high.max((centre + reach) / (1.0 + pull));
        }
        [low.max(least), high.min(1.0)]
    }
}

/// The 97.5th percentile of Student's t. The series (Abramowitz and Stegun, 26.7.5) needs only
/// arithmetic, so it gives the same bits on every platform.
fn student_t(freedom: f64) -> f64 {
    const FEW: [f64; 4] = [12.7062, 4.3027, 3.1824, 2.7764];
    const SERIES: [f64; 5] = [1.959_964, 2.372_271, 2.822_499, 2.555_850, 1.589_534];
    let series = || SERIES.iter().rev().fold(0.0, |sum, term| sum / freedom + term);
    FEW.get(freedom as usize - 1).copied().unwrap_or_else(series)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_percentiles_of_t_are_scipys() {
        for (freedom, t) in
            [(2.0, 4.3027), (5.0, 2.5706), (7.0, 2.3646), (29.0, 2.0452), (1000.0, 1.9623)]
        {
            assert!((super::student_t(freedom) - t).abs() < 5e-4, "{freedom}");
        }
    }
}
