//! A tokenizer.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tokenizers::{PostProcessor, TruncationDirection};

use crate::load::Layout;
use crate::word_ends::WordEnds;
use crate::words::Known;
use crate::{Counter, Error};

/// Encodes as a Hugging Face tokenizer does, without truncation or padding.
pub struct Tokenizer {
    inner: tokenizers::Tokenizer,
    path: PathBuf,
    pub(crate) word_ends: WordEnds,
    /// The memories of counters that are not in use. There are as many as threads have counted at once.
    pub(crate) idle: Mutex<Vec<Known>>,
}

impl Tokenizer {
    /// Loads a folder with `tokenizer.json`, or with `vocab.json` and `merges.txt` (byte-level BPE,
    /// no prefix space). `path` may also be one of those files.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let inner = Layout::find(path.as_ref())?.load()?;
        Ok(Self {
            word_ends: WordEnds::of(&inner),
            inner,
            path: path.as_ref().to_owned(),
            idle: Mutex::default(),
        })
    }

    /// The files that [`load`](Self::load) would read, without reading them.
    pub fn files(path: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        Ok(match Layout::find(path.as_ref())? {
            Layout::SingleFile(file) => vec![file],
            Layout::VocabularyAndMerges { vocabulary, merges } => vec![vocabulary, merges],
        })
    }

    /// A counter for one thread. It remembers the words that earlier counters saw.
    pub fn counter(&self) -> Counter<'_> {
        let known = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Counter { tokenizer: self, known: known.unwrap_or_default() }
    }

    /// The number of tokens in `text`, without special tokens. It is 0 if the text cannot be encoded.
    pub fn count(&self, text: &str) -> usize {
        self.counter().count(text)
    }

    /// The tokens of `text`, without special tokens.
    pub fn encode(&self, text: &str) -> Result<Vec<u32>, Error> {
        let encoding = self.inner.encode_fast(text, false);
        Ok(encoding.map_err(|error| Error::malformed(&self.path, error))?.get_ids().to_vec())
    }

    /// Decodes some tokens and encodes them again with special tokens, in at most `limit` tokens.
    pub fn network_input(&self, window: &[u32], limit: usize) -> Result<Vec<u32>, Error> {
        let malformed = |error| Error::malformed(&self.path, error);
        let text = self.inner.decode(window, true).map_err(malformed)?;
        let mut encoding = self.inner.encode_fast(text, false).map_err(malformed)?;
        // As transformers does, truncate the text rather than the special token that ends the input.
        let added = self.inner.get_post_processor().map_or(0, |step| step.added_tokens(false));
        encoding.truncate(limit.saturating_sub(added), 0, TruncationDirection::Right);
        encoding.take_overflowing();
        let encoding = self.inner.post_process(encoding, None, true).map_err(malformed)?;
        Ok(encoding.get_ids().iter().copied().take(limit).collect())
    }

    /// The highest token that it can give.
    pub fn last_token(&self) -> Option<u32> {
        self.inner.get_vocab(true).into_values().max()
    }

    /// Whether its vocabulary has this very token.
    pub fn has_token(&self, token: &str) -> bool {
        self.inner.token_to_id(token).is_some()
    }

    /// Whether it can make one token of `(` and the letters or the quote after it.
    pub fn joins_bracket(&self) -> bool {
        let ids = |text: &str| self.encode(text).unwrap_or_default();
        let call = ids("f(");
        let letters = ('a'..='z').chain('A'..='Z').map(String::from);
        let mut words =
            letters.chain(["self", "result", "ValueError", "'", "\""].map(String::from));
        words.any(|word| !ids(&format!("f({word}")).starts_with(&call))
    }
}

impl fmt::Debug for Tokenizer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Tokenizer").field(&self.path).finish()
    }
}
