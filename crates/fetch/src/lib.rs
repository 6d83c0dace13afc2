#![doc = include_str!("../README.md")]

mod error;
mod files;
mod git;
mod hub;
mod retry;
#[cfg(test)]
mod tests;

pub use error::{Error, Result};
pub use git::{Mirror, Remote, unbundle};
pub use hub::{Download, Hub};
