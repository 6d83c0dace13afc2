#![doc = include_str!("../README.md")]

mod error;
mod file;
mod leakage;
mod ledger;
mod lengths;
mod report;
mod row;
mod sample;
mod scan;
mod show;
mod stats;
mod summary;
mod text;
mod verify;

pub use error::{Error, Result};
pub use leakage::Leakage;
pub use lengths::Quantiles;
pub use report::report;
pub use sample::Sample;
pub use show::{Selection, show};
pub use stats::{FileStats, Stats, SuiteStats, stats};
pub use verify::{Check, Verification, verify};
