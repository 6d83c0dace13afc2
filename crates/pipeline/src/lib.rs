//! The recipe, lock file, cached task graph and executors of a repoquarry build
#![allow(dead_code, unused_imports)]

mod build;
mod config;
mod error;
mod event;
mod graph;
mod license;
mod locking;
mod options;
mod output;
mod sample;
mod slurm;

pub use build::{Build, Outcome, clean, run_tasks};
pub use error::{Error, Result};
pub use event::{Event, Observer};
pub use graph::{Graph, Node};
pub use options::{Executor, Options, Part, SlurmOptions};
pub use repoquarry_extract::RuleSet;

/// A recipe that builds the sample corpus, with every other setting in a comment.
pub const RECIPE_TEMPLATE: &str = include_str!("../dataset.toml");
