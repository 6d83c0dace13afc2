#![doc = include_str!("../README.md")]

mod context;
mod error;
mod excerpt;
mod file;
mod histories;
mod leakage;
mod lengths;
mod report;
mod row;
mod sample;
mod scan;
mod show;
mod stats;
mod summary;
// Only the other repoquarry crates use this. It is not part of the stable API.
#[doc(hidden)]
pub mod terminal;
mod verify;

pub use error::{Error, Result};
pub use leakage::Leakage;
pub use lengths::Quantiles;
pub use report::report;
pub use sample::Sample;
pub use show::{Selection, show};
pub use stats::{ContextStats, FileStats, Stats, SuiteStats, stats};
pub use verify::{Check, Verification, verify};
