//! The errors of invalid settings, and of a tokenizer that cannot be loaded.

use std::io;
use std::path::{Path, PathBuf};

const LAYOUTS: &str = "tokenizer.json, or vocab.json with merges.txt";

/// Why the filters could not be set up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A lower bound is above its upper bound, so no pair could be kept.
    #[error("min_{unit} is {min}, above max_{unit} of {max}; lower the first or raise the second")]
    Bounds {
        /// `chars` or `tokens`.
        unit: &'static str,
        /// The lower bound.
        min: usize,
        /// The upper bound.
        max: usize,
    },
    /// The similarity threshold is out of range.
    #[error("near_duplicate_threshold is {0}; choose a similarity from 0.5 to 1")]
    Threshold(f64),
    /// A folder holds no tokenizer.
    #[error("{} holds no tokenizer; name a folder with {LAYOUTS}", path.display())]
    NoTokenizer {
        /// The folder.
        path: PathBuf,
    },
    /// A file of the tokenizer is absent or cannot be read.
    #[error("cannot read {}: {cause}; a tokenizer is {LAYOUTS}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What the operating system said.
        cause: io::Error,
    },
    /// A file of the tokenizer is damaged, or disagrees with the other.
    #[error(
        "{} is not usable: {cause}; get the tokenizer again ({LAYOUTS} from one revision)",
        path.display()
    )]
    Malformed {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
}

impl Error {
    pub(crate) fn malformed(path: &Path, cause: impl ToString) -> Self {
        Self::Malformed { path: path.to_owned(), cause: cause.to_string() }
    }
}
