//! Chooses a repository's training rows for a snapshot, which is the repository at one commit.
//!
//! The rows are shuffled, and each is kept if its function and its file are still under their caps.
//! If too many remain, every [`Difficulty`] is cut by the same proportion.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::random::Random;
use crate::{Candidate, Difficulty};

/// The limits on one repository's rows in a training snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SnapshotCaps {
    /// The most rows from one test function. Functions of one file that share a name count as one.
    pub per_function: usize,
    /// The most rows from one file. No two rows kept from a file have the same target.
    pub per_file: usize,
    /// The most rows from the whole repository.
    pub per_repository: usize,
    /// A row whose target has more characters than this is left out.
    pub max_target_chars: usize,
    /// The most lines in a row's structured prefix (the code shown before the target); the last
    /// ones are kept. The caller applies this limit: [`select_balanced`] does not use it.
    pub prefix_lines: usize,
}

impl Default for SnapshotCaps {
    fn default() -> Self {
        Self {
            per_function: 5,
            per_file: 20,
            per_repository: 200,
            max_target_chars: 500,
            prefix_lines: 600,
        }
    }
}

/// Chooses among a repository's rows, and returns the indices of those to keep in ascending order.
///
/// Rows that are outside a function or have too long a target are left out. The caps on functions
/// and files apply next. If more than `caps.per_repository` rows remain, each difficulty keeps its
/// proportion of that number.
pub fn select_balanced<R: Candidate>(
    rows: &[R],
    difficulty: impl Fn(&R) -> Difficulty,
    caps: &SnapshotCaps,
    seed: u64,
    repo_id: &str,
) -> Vec<usize> {
    let usable = (0..rows.len()).filter(|&index| {
        let row = &rows[index];
        !row.function().is_empty() && row.target().chars().count() <= caps.max_target_chars
    });
    let mut function_rows = HashMap::<_, usize>::new();
    let mut file_targets = HashMap::<_, HashSet<_>>::new();
    let mut rows_by_difficulty = vec![Vec::new(); Difficulty::ALL.len()];
    for index in Random::new(seed, &[repo_id]).shuffled(usable) {
        let row = &rows[index];
        let taken = function_rows.entry((row.file(), row.function())).or_default();
        let targets = file_targets.entry(row.file()).or_default();
        if *taken < caps.per_function
            && targets.len() < caps.per_file
            && targets.insert(row.target())
        {
            *taken += 1;
            rows_by_difficulty[difficulty(row) as usize].push(index);
        }
    }
    shrink_in_proportion(&mut rows_by_difficulty, caps.per_repository);
    let mut kept = rows_by_difficulty.concat();
    kept.sort_unstable();
    kept
}

/// Shortens the groups to `limit` rows in all. Each keeps its proportion, rounded down, and the
/// places left over go to the groups that lost most by rounding (the largest remainder method).
fn shrink_in_proportion(rows_by_difficulty: &mut [Vec<usize>], limit: usize) {
    let total: usize = rows_by_difficulty.iter().map(Vec::len).sum();
    if total <= limit {
        return;
    }
    let scaled = |group: &Vec<usize>| group.len() as u64 * limit as u64;
    let quota = |group: &Vec<usize>| (scaled(group) / total as u64) as usize;
    let left_over = limit - rows_by_difficulty.iter().map(quota).sum::<usize>();
    rows_by_difficulty.sort_by_key(|group| Reverse(scaled(group) % total as u64));
    for (rank, group) in rows_by_difficulty.iter_mut().enumerate() {
        group.truncate(quota(group) + usize::from(rank < left_over));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn select(rows: &[[String; 3]], seed: u64) -> Vec<&[String; 3]> {
        let difficulty = |row: &[String; 3]| match row.target() {
            "True" => Difficulty::BoolLiteral,
            "None" => Difficulty::NoneLiteral,
            _ => Difficulty::ComplexExpr,
        };
        let kept = select_balanced(rows, difficulty, &SnapshotCaps::default(), seed, "owner/name");
        assert!(kept.is_sorted_by(|a, b| a < b));
        kept.into_iter().map(|index| &rows[index]).collect()
    }

    #[test]
    fn every_cap_holds_and_no_row_is_dropped_without_cause() {
        for seed in 0..100 {
            let mut random = fastrand::Rng::with_seed(seed);
            let limits = [random.u8(1..20), random.u8(1..9), random.u8(1..60)];
            let rows: Vec<_> = (0..random.usize(..500))
                .map(|_| limits.map(|limit| random.u8(..limit).to_string()))
                .collect();
            let kept = select(&rows, seed);
            assert!(kept.len() <= 200);
            for row in &rows {
                let same = |part: usize| {
                    kept.iter()
                        .filter(|other| other[0] == row[0] && other[part] == row[part])
                        .count()
                };
                let (file, function, target) = (same(0), same(1), same(2));
                assert!(file <= 20 && function <= 5 && target <= 1);
                assert!(kept.len() == 200 || file == 20 || function == 5 || target == 1);
            }
        }
    }

    #[test]
    fn difficulties_keep_their_proportions() {
        let targets = [("True", 601), ("None", 297), ("[1]", 102)];
        let rows: Vec<_> = (targets.iter())
            .flat_map(|&(target, count)| (0..count).map(move |n| (target, n)))
            .map(|(target, n)| [format!("{target}{n}"), "test".into(), target.into()])
            .collect();
        let kept = select(&rows, 1);
        let counts = targets.map(|(target, _)| kept.iter().filter(|row| row[2] == target).count());
        assert_eq!(counts, [120, 60, 20]);
        assert_ne!(kept, select(&rows, 2));
    }

    #[test]
    fn long_targets_and_rows_outside_functions_are_left_out() {
        let row = |function: &str, chars| ["file".into(), function.into(), "é".repeat(chars)];
        let rows = [row("", 5), row("test", 500), row("test", 501)];
        assert_eq!(select(&rows, 1), [&rows[1]]);
    }
}
