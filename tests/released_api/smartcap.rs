//! The public API of `repoquarry-smartcap` in release 0.1.

use std::fmt::Debug;
use std::hash::Hash;

use repoquarry_smartcap::{
    Candidate, Caps, Difficulty, Selection, SnapshotCaps, cap_commit, select_balanced,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::AutoTraits;

signatures! {
    Caps::is_trivial: fn(&Caps, &str) -> bool;
    Difficulty::ALL: [Difficulty; 8];
    Difficulty::of: fn(&str, &str) -> Difficulty;
}

structs! {
    Caps { per_file: usize, per_commit: usize, min_target_chars: usize,
        short_target_chars: usize } ..;
    Selection { kept: Vec<usize>, trivial: usize } ..;
    SnapshotCaps { per_function: usize, per_file: usize, per_repository: usize,
        max_target_chars: usize, prefix_lines: usize } ..;
}

enums! {
    Difficulty { BoolLiteral, NoneLiteral, StringLiteral, NumericLiteral, Collection, FuncCall,
        Variable, ComplexExpr };
}

implements! {
    Caps: Copy, Debug, Default, DeserializeOwned, Eq, Hash, Serialize, AutoTraits;
    Difficulty: Copy, Debug, DeserializeOwned, Hash, Ord, Serialize, AutoTraits;
    Selection: Clone, Debug, Default, Eq, AutoTraits;
    SnapshotCaps: Copy, Debug, Default, DeserializeOwned, Eq, Hash, Serialize, AutoTraits;
}

const fn difficulty_name(this: Difficulty) -> &'static str {
    Difficulty::name(this)
}

fn call_cap_commit<R: Candidate>(
    rows: &[R],
    caps: &Caps,
    seed: u64,
    repo_id: &str,
    commit_sha: &str,
) -> Selection {
    cap_commit(rows, caps, seed, repo_id, commit_sha)
}

fn call_select_balanced<R: Candidate>(
    rows: &[R],
    difficulty: impl Fn(&R) -> Difficulty,
    caps: &SnapshotCaps,
    seed: u64,
    repo_id: &str,
) -> Vec<usize> {
    select_balanced(rows, difficulty, caps, seed, repo_id)
}

struct UserRow(String);

impl Candidate for UserRow {
    fn file(&self) -> &str {
        &self.0
    }

    fn function(&self) -> &str {
        &self.0
    }

    fn target(&self) -> &str {
        &self.0
    }
}

implements! {
    &UserRow: Candidate;
    &dyn Candidate: Candidate;
}
