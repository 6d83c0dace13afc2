#![doc = include_str!("../README.md")]

mod error;
mod job;
mod sandbox;
mod supervise;

pub use error::Error;
pub use job::{Ending, Finished, Job};
pub use sandbox::{Sandbox, find_program};
