#![doc = include_str!("../README.md")]

mod context;
mod error;
mod file;
mod gallery;
mod histories;
mod last_commits;
mod leakage;
mod lengths;
mod report;
mod row;
mod sample;
mod scan;
mod show;
mod stats;
mod summary;
mod tally;
mod verify;

pub use error::{Error, Result};
pub use last_commits::{LastCommit, last_commits};
pub use leakage::Leakage;
pub use lengths::Quantiles;
pub use report::{Finding, Review, report, review, review_tallied};
pub use sample::Sample;
pub use show::{Selection, show};
pub use stats::{ContextStats, FileStats, Stats, SuiteStats, stats};
pub use tally::Tally;
pub use verify::{Check, NearRepeats, Verification, verify, verify_until};
