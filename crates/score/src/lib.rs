#![doc = include_str!("../README.md")]

mod exact;
mod paper;
mod scores;
mod summary;

pub use repoquarry_languages::{ParseSlotError, Slot};

pub use exact::exact_match;
pub use paper::{bleu, edit_similarity, paper_exact_match};
pub use scores::Scores;
pub use summary::{
    Difference, Estimate, FORMAT_VERSION, Group, HardRows, Labels, Metrics, Report, Resampled,
    RunReport, Scoreboard, SuiteReport,
};
