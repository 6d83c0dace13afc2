#![doc = include_str!("../README.md")]

mod context;
mod error;
mod excerpt;
mod file;
mod gallery;
mod histories;
// Only the other repoquarry crates use this. It is not part of the stable API.
#[doc(hidden)]
pub mod html;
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
// Only the other repoquarry crates use this. It is not part of the stable API.
#[doc(hidden)]
pub mod terminal;
mod verify;

pub use error::{Error, Result};
pub use last_commits::{LastCommit, last_commits};
pub use leakage::Leakage;
pub use lengths::Quantiles;
pub use report::{Finding, Review, report, review};
pub use sample::Sample;
pub use show::{Selection, show};
pub use stats::{ContextStats, FileStats, Stats, SuiteStats, stats};
pub use verify::{Check, NearRepeats, Verification, verify, verify_until};

// Only the pipeline uses these. They are not part of the stable API.
#[doc(hidden)]
pub use {report::review_tallied, tally::Tally};
