//! The errors of this crate: invalid shares, unknown split names and conflicting assignments.

use crate::CrossRepoSplit;

/// Why a split cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(
        "the shares train = {train}, val = {val}, test = {test} do not add up: give three \
         percentages that make 100 (80, 10, 10) or three fractions that make 1 (0.8, 0.1, 0.1), \
         none below zero"
    )]
    Shares { train: f64, val: f64, test: f64 },
    #[error("`{name}` is not a split: use {allowed}")]
    UnknownSplit { name: String, allowed: String },
    #[error(
        "{first} is pinned to {first_split} and {second} to {second_split}, but they share \
         history and must stay together: pin both to one split, or remove a pin"
    )]
    ConflictingPins {
        first: String,
        first_split: CrossRepoSplit,
        second: String,
        second_split: CrossRepoSplit,
    },
    #[error(
        "{first} is recorded in {first_split} and {second} in {second_split}, but shared history \
         now joins them in one family ({}): remove the repository that joins them, or pin one of \
         them to the split that all should have",
        family.join(", ")
    )]
    JoinedFamilies {
        first: String,
        first_split: CrossRepoSplit,
        second: String,
        second_split: CrossRepoSplit,
        family: Vec<String>,
    },
}
