#![doc = include_str!("../README.md")]

mod error;
mod folder;
mod journal;
mod layout;
mod listener;
mod locking;
mod ownership;
mod seal;
#[cfg(test)]
mod tests;

pub use error::Error;
pub use folder::{Publication, is_described};
pub use layout::holds;
pub use listener::Listener;
pub use locking::{Access, lock};
