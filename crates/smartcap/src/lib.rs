#![doc = include_str!("../README.md")]

mod balanced;
mod candidate;
mod commit;
mod difficulty;
mod random;

pub use balanced::{SnapshotCaps, select_balanced};
pub use candidate::Candidate;
pub use commit::{Caps, Selection, cap_commit};
pub use difficulty::Difficulty;
