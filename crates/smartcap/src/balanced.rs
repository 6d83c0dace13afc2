//! The choice of a snapshot's training rows.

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
    /// The most rows from the functions of one name in one file.
    pub per_function: usize,
    /// The most rows from one file, each with a different target.
    pub per_file: usize,
    /// The most rows in all.
    pub per_repository: usize,
    /// A row with a longer target is left out.
    pub max_target_chars: usize,
    /// How many lines a structured prefix keeps, from its end. Selection does not read it.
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

/// Chooses among a repository's rows and returns their indices, ascending.
///
/// Rows outside a function or with too long a target are left out. When more rows fit the caps on
/// functions and files than the repository may keep, each difficulty keeps its proportion of them.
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
    let mut pools = Difficulty::ALL.map(|_| Vec::new());
    for index in Random::new(seed, &[repo_id]).shuffled(usable) {
        let row = &rows[index];
        let taken = function_rows.entry((row.file(), row.function())).or_default();
        let targets = file_targets.entry(row.file()).or_default();
        if *taken < caps.per_function
            && targets.len() < caps.per_file
            && targets.insert(row.target())
        {
            *taken += 1;
            pools[difficulty(row) as usize].push(index);
        }
    }
    shrink_in_proportion(&mut pools, caps.per_repository);
    let mut kept = pools.concat();
    kept.sort_unstable();
    kept
}

/// Cuts the pools to `limit` rows in all, by the method of largest remainders.
fn shrink_in_proportion(pools: &mut [Vec<usize>], limit: usize) {
    let total: usize = pools.iter().map(Vec::len).sum();
    if total <= limit {
        return;
    }
    let scaled = |pool: &Vec<usize>| pool.len() as u64 * limit as u64;
    let quota = |pool: &Vec<usize>| (scaled(pool) / total as u64) as usize;
    let spare = limit - pools.iter().map(quota).sum::<usize>();
    pools.sort_by_key(|pool| Reverse(scaled(pool) % total as u64));
    for (rank, pool) in pools.iter_mut().enumerate() {
        pool.truncate(quota(pool) + usize::from(rank < spare));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn select(rows: &[[String; 3]], seed: u64) -> Vec<&[String; 3]> {
        let difficulty = |row: &[String; 3]| Difficulty::of("assert", row.target());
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
