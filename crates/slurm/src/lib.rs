#![doc = include_str!("../README.md")]

mod array;
mod command;
mod error;
mod options;
mod queue;
mod submission;
#[cfg(all(test, unix))]
mod tests;
mod wait;

pub use repoquarry_progress::Watcher;

pub use array::Array;
pub use command::check_installed;
pub use error::Error;
pub use options::SlurmOptions;
pub use wait::{run, wait_for_earlier};
