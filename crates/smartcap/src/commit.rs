//! Limits the training rows of one commit, so that a commit which adds hundreds of assertions does
//! not outweigh the others.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Candidate;
use crate::random::Random;

/// The limits on one commit's training rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Caps {
    /// The most rows from one test file.
    pub per_file: usize,
    /// The most rows from the whole commit.
    pub per_commit: usize,
    /// A target with fewer characters than this is trivial, and its row is dropped.
    pub min_target_chars: usize,
    /// A target of at most this many characters is trivial if it ends with `)` or starts with `,`.
    pub short_target_chars: usize,
}

impl Default for Caps {
    fn default() -> Self {
        Self { per_file: 4, per_commit: 8, min_target_chars: 4, short_target_chars: 6 }
    }
}

impl Caps {
    /// Whether a target is too short to learn from, or is only closing brackets. White space around
    /// it is ignored.
    pub fn is_trivial(&self, target: &str) -> bool {
        let target = target.trim();
        let chars = target.chars().count();
        chars < self.min_target_chars
            || target.bytes().all(|byte| byte == b')')
            || chars <= self.short_target_chars
                && (target.ends_with(')') || target.starts_with(','))
    }
}

/// What [`cap_commit`] chose.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// The indices of the rows to keep, in ascending order.
    pub kept: Vec<usize>,
    /// How many rows were dropped for a trivial target. Any other row that was dropped was over a
    /// cap.
    pub trivial: usize,
}

/// Chooses which rows of one commit to keep.
///
/// Rows with a trivial target are dropped. The rest are taken round-robin from the commit's files,
/// and within a file round-robin from its functions, so that the rows kept cover as many as
/// possible. The choice depends on the order of each function's rows, so pass them in source order.
pub fn cap_commit<R: Candidate>(
    rows: &[R],
    caps: &Caps,
    seed: u64,
    repo_id: &str,
    commit_sha: &str,
) -> Selection {
    let mut trivial = 0;
    let mut files = BTreeMap::<&str, BTreeMap<&str, Vec<usize>>>::new();
    for (index, row) in rows.iter().enumerate() {
        if caps.is_trivial(row.target()) {
            trivial += 1;
        } else {
            files.entry(row.file()).or_default().entry(row.function()).or_default().push(index);
        }
    }
    let mut random = Random::new(seed, &[repo_id, commit_sha]);
    // The first round takes a row from every file, so files beyond the cap would never be reached
    // and need no shuffling. The same holds for the functions of a file.
    let files = random.shuffled(files.into_values()).into_iter().take(caps.per_commit);
    let rows_per_file = files.map(|functions| {
        let functions = random.shuffled(functions.into_values()).into_iter().take(caps.per_file);
        round_robin(functions.map(|rows| random.shuffled(rows)), caps.per_file)
    });
    let mut kept = round_robin(rows_per_file, caps.per_commit);
    kept.sort_unstable();
    Selection { kept, trivial }
}

/// Takes the first row of every queue, then the second of every queue, and so on up to `limit`
/// rows.
fn round_robin(queues: impl Iterator<Item = Vec<usize>>, limit: usize) -> Vec<usize> {
    let mut turns: Vec<_> = queues.flat_map(|queue| queue.into_iter().enumerate()).collect();
    turns.sort_by_key(|&(turn, _)| turn);
    turns.into_iter().map(|(_, row)| row).take(limit).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn trivial_targets() {
        let caps = Caps::default();
        for target in ["", " 123 ", "ééé", "))))))))", "False)", ", 1234", "éééée)"] {
            assert!(caps.is_trivial(target), "{target}");
        }
        for target in ["True", "result)", ", 12345", "[1, 2]"] {
            assert!(!caps.is_trivial(target), "{target}");
        }
    }

    #[test]
    fn files_and_functions_are_taken_in_turn() {
        for seed in 0..500 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (files, functions) = (random.u8(1..12), random.u8(1..7));
            let rows: Vec<_> = (0..random.usize(..60))
                .map(|_| {
                    [random.u8(..files).into(), random.u8(..functions).into(), random.u32(..5000)]
                })
                .map(|row| row.map(|number| number.to_string()))
                .collect();
            let Selection { kept, trivial } = cap_commit(&rows, &Caps::default(), seed, "r", "c");
            assert!(kept.is_sorted_by(|a, b| a < b));
            let pool: Vec<_> = rows.iter().filter(|row| row[2].len() == 4).collect();
            let kept: Vec<_> = kept.into_iter().map(|index| &rows[index]).collect();
            assert_eq!(trivial, rows.len() - pool.len());
            assert!(kept.iter().all(|row| pool.contains(row)));

            let rows_and_functions = |rows: &[&[String; 3]], file: u8| {
                let rows = rows.iter().filter(|row| row[0] == file.to_string());
                (rows.clone().count(), rows.map(|row| &row[1]).collect::<BTreeSet<_>>().len())
            };
            let most = (0..files).map(|file| rows_and_functions(&kept, file).0).max().unwrap();
            let mut total_room = 0;
            for file in 0..files {
                let (offered, functions) = rows_and_functions(&pool, file);
                let (taken, covered) = rows_and_functions(&kept, file);
                let room = offered.min(4);
                assert!(taken <= room && taken >= room.min(most.saturating_sub(1)));
                assert_eq!(covered, taken.min(functions));
                total_room += room;
            }
            assert_eq!(kept.len(), total_room.min(8));
        }
    }

    #[test]
    fn the_choice_is_fixed_by_seed_repository_and_commit() {
        let rows: Vec<_> =
            (0..99).map(|n| [n % 3, n % 5, 1000 + n].map(|n| n.to_string())).collect();
        let kept =
            |seed, repo, commit| cap_commit(&rows, &Caps::default(), seed, repo, commit).kept;
        let golden = kept(3407, "owner/name", "abc");
        assert_eq!(golden, [0, 25, 32, 48, 58, 67, 72, 80]);
        for other in
            [kept(1, "owner/name", "abc"), kept(3407, "o", "abc"), kept(3407, "owner/name", "d")]
        {
            assert_ne!(golden, other);
        }
    }
}
