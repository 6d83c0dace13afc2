//! The crate as its users call it.

mod files;
mod fixture;
mod harness;
mod results;
mod samples;
