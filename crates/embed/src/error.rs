//! The errors of this crate. Each message says what failed, why, and what to do about it.

use std::io;
use std::path::{Path, PathBuf};

use crate::BACKEND;

/// Why a model could not be loaded or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    /// The tokenizer cannot be loaded, or cannot encode a text.
    #[error(transparent)]
    Tokenizer(#[from] repoquarry_tokens::Error),
    /// A file of the model is absent or cannot be read.
    #[error(
        "cannot read {path}: {cause}; a model folder needs config.json, tokenizer.json and \
         model.safetensors (or model.safetensors.index.json and its shards)"
    )]
    Read { path: PathBuf, cause: io::Error },
    /// A file of the model is damaged, or disagrees with another.
    #[error(
        "{path} is not usable: {cause}; download the model again, with every file from one revision"
    )]
    Malformed { path: PathBuf, cause: String },
    /// The model needs an architecture or an option that is not implemented.
    #[error("{path} sets {setting}, which is not supported; choose a model with {supported}")]
    Unsupported { path: PathBuf, setting: String, supported: &'static str },
    /// The window sizes contradict each other.
    #[error(
        "cannot cut windows of {tokens} tokens with an overlap of {overlap} and a minimum of \
         {min_tokens}; make the window larger than the overlap and no smaller than the minimum"
    )]
    Windows { tokens: usize, overlap: usize, min_tokens: usize },
    /// The GPU that this build is for could not be opened, or has no room for the model.
    #[error(
        "cannot use the {BACKEND} device: {cause}; check its driver and free memory, or build without \
         the `{BACKEND}` feature to run on the CPU"
    )]
    Device { cause: String },
    /// The neural network failed while it ran.
    #[error(
        "the model in {folder} failed on {BACKEND}: {cause}; if memory ran out, choose smaller windows \
         or a smaller model"
    )]
    Inference { folder: PathBuf, cause: String },
}

impl Error {
    pub(crate) fn malformed(path: &Path, cause: impl ToString) -> Self {
        Self::Malformed { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// Reads a file of the model.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    std::fs::read(path).map_err(|cause| Error::Read { path: path.to_owned(), cause })
}

/// candle's message, without the backtrace that it appends under `RUST_BACKTRACE`.
pub(crate) fn candle_message(error: candle_core::Error) -> String {
    match error {
        candle_core::Error::WithBacktrace { inner, .. } => candle_message(*inner),
        error => error.to_string(),
    }
}
