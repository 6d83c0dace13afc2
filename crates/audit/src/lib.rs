#![doc = include_str!("../README.md")]

// A module uses only those above it, which a test checks.
mod error;

mod histories;
mod last_commits;
mod leakage;
mod lengths;
mod sample;

mod gallery;
mod stats;

mod context;
mod tally;

mod summary;

mod report;
mod show;
mod verify;

pub use error::{Error, Result};
pub use last_commits::{LastCommit, last_commits};
pub use leakage::Leakage;
pub use lengths::Quantiles;
pub use report::{Finding, Review, review};
pub use sample::Sample;
pub use show::{Selection, show};
pub use stats::{ContextStats, FileStats, Stats, SuiteStats};
pub use summary::stats;
pub use tally::Tally;
pub use verify::{Check, NearRepeats, Verification, verify, verify_watched};
