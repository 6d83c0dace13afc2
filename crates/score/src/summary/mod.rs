//! From the scores of rows to means, intervals and breakdowns.

mod intervals;
mod report;
mod samples;
mod scoreboard;
mod sums;

pub use report::{
    Difference, Estimate, FORMAT_VERSION, Group, HardRows, Metrics, Report, Resampled, RunReport,
    Runnable, SuiteReport,
};
pub use samples::{Samples, Task};
pub use scoreboard::{Labels, Scoreboard};
