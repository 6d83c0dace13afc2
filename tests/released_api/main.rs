//! Checks that a program written for release 0.1 still compiles.
//!
//! Each module names every public item that one crate had in that release. Nothing here runs: the
//! check is that this target compiles. If it stops compiling, restore the old API rather than edit
//! these files. `checks.rs` explains the notation.
//!
//! The part for `repoquarry-embed` is in that crate's `tests/released_api.rs`, so that the default
//! `cargo test` does not compile candle.

#![allow(dead_code, reason = "the items here are compiled and never called")]
#![allow(deprecated, reason = "a deprecated item must still compile")]

#[macro_use]
mod checks;

mod audit;
mod cli;
mod dataset;
mod extract;
mod fetch;
mod filters;
mod imports;
mod pipeline;
mod python;
mod smartcap;
mod splits;

use checks::AutoTraits;
