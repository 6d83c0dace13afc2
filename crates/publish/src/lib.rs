#![doc = include_str!("../README.md")]

mod dataset;
mod error;
mod journal;
mod layout;
mod ownership;
mod replacement;
mod seal;
#[cfg(test)]
mod tests;

pub use dataset::{Publication, holds, is_described};
pub use error::Error;
pub use layout::{Digests, Layout};
pub use replacement::Replacement;
