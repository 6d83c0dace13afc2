#![doc = include_str!("../README.md")]

mod docstrings;
mod exact;
mod markup;
mod paper;
mod reply;
mod scores;
mod summary;

pub use repoquarry_languages::{Mode, ParseSlotError, Slot};

pub use docstrings::{DocstringScores, docstring_in, template_docstring};
pub use exact::exact_match;
pub use paper::{bleu, edit_similarity, paper_exact_match};
pub use reply::Reading;
pub use scores::{Miss, Scores};
pub use summary::{
    Difference, Estimate, FORMAT_VERSION, Group, HardRows, Labels, Metrics, Report, Resampled,
    RunReport, Runnable, Samples, Scoreboard, SuiteReport, Task,
};
