//! Why a tokenizer cannot be used.

use std::io;
use std::path::{Path, PathBuf};

const LAYOUTS: &str = "tokenizer.json, or vocab.json with merges.txt";

/// Why a tokenizer cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    /// A folder holds no tokenizer.
    #[error("{path} holds no tokenizer; name a folder with {LAYOUTS}")]
    NoTokenizer { path: PathBuf },
    /// A file of the tokenizer is absent or cannot be read.
    #[error("cannot read {path}: {cause}; a tokenizer is {LAYOUTS}")]
    Read { path: PathBuf, cause: io::Error },
    /// A file of the tokenizer is damaged, or disagrees with the other.
    #[error("{path} is not usable: {cause}; get the tokenizer again ({LAYOUTS} from one revision)")]
    Malformed { path: PathBuf, cause: String },
}

impl Error {
    pub(crate) fn malformed(path: &Path, cause: impl ToString) -> Self {
        Self::Malformed { path: path.to_owned(), cause: cause.to_string() }
    }
}
