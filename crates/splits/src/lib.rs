#![doc = include_str!("../README.md")]

mod assign;
mod chronology;
mod error;
mod family;
mod shares;
mod split;

pub use assign::{assign, assign_with_holdout};
pub use chronology::Chronology;
pub use error::Error;
pub use family::{Member, young_members};
pub use shares::Shares;
pub use split::{CrossRepoSplit, InRepoSplit};
