//! Means with intervals that allow for rows of one repository being alike.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::report::{Estimate, Metrics, Resampled};
use super::sums::Sums;

const RESAMPLES: usize = 2000;
/// The resamples beyond each end of a 95% interval.
const TAIL: usize = RESAMPLES / 40;
/// With fewer repositories there are too few different resamples, so commits are drawn.
const MIN_REPOSITORIES: usize = 5;

/// The number of rows and their metrics, from the sums of each commit of each repository, or nothing
/// if there are no rows.
pub(super) fn estimate(
    repositories: impl Iterator<Item = impl Iterator<Item = Sums>>,
    seed: u64,
) -> Option<(u64, Metrics)> {
    let (mut by_commit, mut by_repository) = (Vec::new(), Vec::new());
    for commits in repositories {
        let start = by_commit.len();
        by_commit.extend(commits.filter(|sums| sums.rows > 0));
        if by_commit.len() > start {
            by_repository.push(total(by_commit[start..].iter().copied()));
        }
    }
    let (clusters, resampled) = match by_repository.len() {
        0 => return None,
        count @ MIN_REPOSITORIES.. => (&by_repository, Resampled::Repositories(count)),
        _ => (&by_commit, Resampled::Commits(by_commit.len())),
    };
    let resamples: Vec<[f64; 4]> =
        (0..RESAMPLES).map(|round| resample(clusters, round, seed).means()).collect();
    let all = total(by_repository.iter().copied());
    let [exact_match, paper_exact_match, edit_similarity, bleu] = std::array::from_fn(|metric| {
        let mut means: Vec<f64> = resamples.iter().map(|means| means[metric]).collect();
        means.sort_unstable_by(f64::total_cmp);
        let mean = all.means()[metric];
        let repo_total: f64 = by_repository.iter().map(|sums| sums.means()[metric]).sum();
        Estimate {
            mean,
            repo_mean: repo_total / by_repository.len() as f64,
            low: means[TAIL].min(mean),
            high: means[RESAMPLES - 1 - TAIL].max(mean),
        }
    });
    Some((all.rows, Metrics { resampled, exact_match, paper_exact_match, edit_similarity, bleu }))
}

/// As many clusters as there are, drawn with replacement. A hash of the draw's number is a random
/// stream that no version or platform changes.
fn resample(clusters: &[Sums], round: usize, seed: u64) -> Sums {
    let count = clusters.len() as u64;
    total((0..count).map(|draw| {
        let random = xxh3_64_with_seed(&(round as u64 * count + draw).to_le_bytes(), seed);
        clusters[((u128::from(random) * u128::from(count)) >> 64) as usize]
    }))
}

pub(super) fn total(parts: impl Iterator<Item = Sums>) -> Sums {
    let mut total = Sums::default();
    parts.for_each(|part| total += part);
    total
}
