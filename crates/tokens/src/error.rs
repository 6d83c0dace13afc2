//! Why a tokenizer cannot be used.

use std::io;
use std::path::{Path, PathBuf};

const LAYOUTS: &str = "tokenizer.json, or vocab.json with merges.txt";

/// Why a tokenizer cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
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
