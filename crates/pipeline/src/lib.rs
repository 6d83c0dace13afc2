#![doc = include_str!("../README.md")]

mod build;
mod cache;
mod config;
mod corpus;
mod credentials;
mod describe;
mod dry_run;
mod error;
mod event;
mod execute;
mod fault;
mod files;
mod graph;
mod license;
mod lock;
mod locking;
mod options;
mod output;
mod privacy;
mod sample;
mod slurm;
mod sources;
mod tasks;
mod threads;
mod write;

pub use build::{Build, Outcome};
pub use cache::clean;
pub use error::{Error, Result};
pub use event::{Event, Observer};
pub use execute::run_tasks;
pub use graph::{Graph, Node};
pub use options::{Executor, Options, Part, SlurmOptions};
pub use repoquarry_extract::RuleSet;

/// A recipe that builds the sample corpus, with every other setting in a comment.
pub const RECIPE_TEMPLATE: &str = include_str!("../dataset.toml");
