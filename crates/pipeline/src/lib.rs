#![doc = include_str!("../README.md")]

// A module uses only the modules above it, and a test holds that order.

// What every stage may use.
mod address_space;
mod error;
mod files;
mod stop;
mod threads;

// The values that pass between stages, and the kinds of task.
mod cache;

mod benchmark;
mod lock;
mod mend;
mod setup;
mod source;
mod tasks;

mod environment;

// The stages of a build, in the order in which they run.
mod resolve;

mod plan;

mod run;
mod split;
mod write;

mod describe;

mod publish;

// The two ways through those stages.
mod graph;

mod build;

// What `export` and `score` share with a build.
mod execution;
mod tokenizer;

pub use repoquarry_extract::RuleSet;
pub use repoquarry_progress::{Event, Observer};
pub use repoquarry_recipe::{
    Executor, Options, Part, RECIPE_TEMPLATE, Recipe, Size, SlurmOptions, Until,
};

pub use address_space::fit_address_space;
pub use build::{Build, Outcome};
pub use cache::{Cleaned, Cleaning, Holding};
pub use error::{Error, Result};
pub use execution::{Execution, run_tests};
pub use graph::{Graph, Node};
pub use run::run_tasks;
pub use tokenizer::{FoundTokenizer, find_tokenizer};
