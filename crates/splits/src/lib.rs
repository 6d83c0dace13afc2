#![doc = include_str!("../README.md")]

mod assign;
mod chronology;
mod error;
mod family;
mod shares;
mod split;

pub use assign::assign;
pub use chronology::Chronology;
pub use error::Error;
pub use family::Member;
pub use shares::Shares;
pub use split::{CrossRepoSplit, InRepoSplit};
