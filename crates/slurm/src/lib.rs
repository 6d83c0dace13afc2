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
mod watcher;

pub use array::Array;
pub use command::check_installed;
pub use error::Error;
pub use options::SlurmOptions;
pub use wait::{run, wait_for_earlier};
pub use watcher::Watcher;
