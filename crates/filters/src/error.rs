//! The errors of invalid settings.

/// Why the filters could not be set up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    /// A lower bound is above its upper bound, so no pair could be kept.
    #[error("min_{unit} is {min}, above max_{unit} of {max}; lower the first or raise the second")]
    Bounds { unit: &'static str, min: usize, max: usize },
    /// The similarity threshold is out of range.
    #[error("near_duplicate_threshold is {0}; choose a similarity from 0.5 to 1")]
    Threshold(f64),
}
