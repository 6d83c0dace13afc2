#![doc = include_str!("../README.md")]

mod above;
mod code;
mod exact;
mod form;
mod lexer;
mod paper;
mod scores;
mod slot;
mod summary;
mod syntax;

pub use above::target_above;
pub use exact::exact_match;
pub use paper::{bleu, edit_similarity, paper_exact_match};
pub use scores::Scores;
pub use slot::{ParseSlotError, Slot};
pub use summary::{
    Difference, Estimate, FORMAT_VERSION, Group, HardRows, Labels, Metrics, Report, Resampled,
    RunReport, Scoreboard, SuiteReport,
};
