//! Wraps the model's tokenizer, to turn text into tokens and a window into the network's input.

use std::path::{Path, PathBuf};

use tokenizers::{PostProcessor, TruncationDirection};

use crate::error::{Error, read};

pub(crate) struct Tokenizer {
    inner: tokenizers::Tokenizer,
    path: PathBuf,
}

impl Tokenizer {
    /// Loads `tokenizer.json` for a network that knows `vocabulary` tokens.
    pub(crate) fn load(folder: &Path, vocabulary: usize) -> Result<Self, Error> {
        let path = folder.join("tokenizer.json");
        let malformed = |error| Error::malformed(&path, error);
        let mut inner = tokenizers::Tokenizer::from_bytes(read(&path)?).map_err(malformed)?;
        // sentence-transformers saves padding and truncation in this file. Left on, they would cut
        // every text down to one short window.
        inner.with_padding(None).with_truncation(None).map_err(malformed)?;
        if let Some(id) = inner.get_vocab(true).into_values().max()
            && id as usize >= vocabulary
        {
            let cause = format!("it has token {id}, but config.json's vocab_size is {vocabulary}");
            return Err(Error::malformed(&path, cause));
        }
        Ok(Self { inner, path })
    }

    /// The tokens of `text`, with no special tokens added.
    pub(crate) fn tokens(&self, text: &str) -> Result<Vec<u32>, Error> {
        let encoding = self.inner.encode_fast(text, false);
        Ok(encoding.map_err(|error| Error::malformed(&self.path, error))?.get_ids().to_vec())
    }

    /// Decodes a window and encodes it again with special tokens, in at most `limit` tokens.
    pub(crate) fn network_input(&self, window: &[u32], limit: usize) -> Result<Vec<u32>, Error> {
        let malformed = |error| Error::malformed(&self.path, error);
        let text = self.inner.decode(window, true).map_err(malformed)?;
        let mut encoding = self.inner.encode_fast(text, false).map_err(malformed)?;
        // As transformers does, truncate the text rather than the special token that ends the
        // input.
        let added = self.inner.get_post_processor().map_or(0, |step| step.added_tokens(false));
        encoding.truncate(limit.saturating_sub(added), 0, TruncationDirection::Right);
        encoding.take_overflowing();
        let encoding = self.inner.post_process(encoding, None, true).map_err(malformed)?;
        Ok(encoding.get_ids().iter().copied().take(limit).collect())
    }
}
