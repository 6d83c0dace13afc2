#![doc = include_str!("../README.md")]

mod alternates;
mod check_out;
mod checkpoint;
mod commit;
mod context;
mod diff;
mod error;
mod history;
mod kept;
mod links;
mod mine;
mod novelty;
mod objects;
mod packs;
mod renames;
mod repository;
mod rewrites;
mod rules;
mod scanning;
mod similarity;
mod snapshot;
mod test_content;
mod test_version;
mod tree;

pub use checkpoint::{Checkpoint, Skipped};
pub use context::ContextFinder;
pub use error::{Error, Result};
pub use kept::{KeptCommit, Row, TestFile};
pub use mine::Sink;
pub use repository::{File, Repository};
pub use rules::{Limits, RuleSet, Rules, Settings};
