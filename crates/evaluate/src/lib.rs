#![doc = include_str!("../README.md")]

mod error;
mod evaluation;
mod execution;
mod marking;
mod options;
mod output;
mod page;
mod predictions;
mod remarks;
mod rows;
mod rows_file;
mod run;
mod text;

pub use error::{Error, Result};
pub use evaluation::{Evaluation, evaluate, evaluate_with_judge};
pub use options::Options;
pub use run::Run;
