//! Loads a Hugging Face tokenizer and counts tokens with it.
//!
//! Encoding is slow, and docstrings repeat the same words. So where a tokenizer allows it, text is
//! split into words and the count of each word is cached.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use foldhash::HashMap;
use tokenizers::models::bpe::{BPE, Vocab};
use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use tokenizers::{Model, ModelWrapper, PreTokenizerWrapper};

use crate::Error;

const TOKENIZER_JSON: &str = "tokenizer.json";
const VOCABULARY: &str = "vocab.json";
const MERGES: &str = "merges.txt";

/// These two limits keep the cache of words under about 25 MB.
const MAX_WORDS: usize = 200_000;
const MAX_WORD_BYTES: usize = 64;

/// Counts tokens as a Hugging Face tokenizer does, without special tokens, truncation or padding.
pub struct Tokenizer {
    inner: tokenizers::Tokenizer,
    /// The cached token count of each word. It is `None` for a tokenizer whose tokens can span
    /// words.
    words: Option<RwLock<HashMap<Box<str>, usize>>>,
}

impl Tokenizer {
    /// Loads a folder with `tokenizer.json`, or with `vocab.json` and `merges.txt` (byte-level BPE,
    /// no prefix space). `path` may also be one of those files.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let inner = match Layout::find(path.as_ref())? {
            Layout::SingleFile(file) => load_single_file(&file)?,
            Layout::VocabularyAndMerges { vocabulary, merges } => {
                load_vocabulary_and_merges(&vocabulary, &merges)?
            }
        };
        let words = splits_at_spaces(&inner).then(RwLock::default);
        Ok(Self { inner, words })
    }

    /// The files that [`load`](Self::load) would read, without reading them.
    pub fn files(path: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        Ok(match Layout::find(path.as_ref())? {
            Layout::SingleFile(file) => vec![file],
            Layout::VocabularyAndMerges { vocabulary, merges } => vec![vocabulary, merges],
        })
    }

    /// The number of tokens in `text`.
    ///
    /// The count is 0 if the tokenizer cannot encode the text because it has no token for unknown
    /// words.
    pub fn count(&self, text: &str) -> usize {
        let Some(counts) = &self.words else { return self.encode(text) };
        let mut total = 0;
        let mut unseen = Vec::new();
        let known = counts.read().unwrap_or_else(PoisonError::into_inner);
        for word in words(text) {
            match known.get(word) {
                Some(count) => total += count,
                None => unseen.push(word),
            }
        }
        drop(known);
        for word in unseen {
            let count = self.encode(word);
            total += count;
            if word.len() <= MAX_WORD_BYTES {
                let mut known = counts.write().unwrap_or_else(PoisonError::into_inner);
                if known.len() == MAX_WORDS {
                    known.clear();
                }
                known.insert(word.into(), count);
            }
        }
        total
    }

    /// The tokenizer that does the work. Only the other repoquarry crates use this, and it is not
    /// part of the stable API.
    #[doc(hidden)]
    pub fn inner(&self) -> &tokenizers::Tokenizer {
        &self.inner
    }

    pub(crate) fn encode(&self, text: &str) -> usize {
        self.inner.encode_fast(text, false).map_or(0, |encoding| encoding.len())
    }
}

impl fmt::Debug for Tokenizer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Tokenizer").finish_non_exhaustive()
    }
}

/// Splits `text` wherever a space or line break follows a printable ASCII character. GPT-2's
/// pre-tokenizer never makes a token that spans such a place.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let ends_word = |pair: &[u8]| pair[0].is_ascii_graphic() && matches!(pair[1], b' ' | b'\n');
        let end = text.as_bytes().windows(2).position(ends_word).map_or(text.len(), |at| at + 1);
        let word;
        (word, text) = text.split_at(end);
        (!word.is_empty()).then_some(word)
    })
}

/// Whether the tokenizer splits text only with GPT-2's pre-tokenizer, so that the counts of the
/// [`words`] add up to the count of the text.
fn splits_at_spaces(tokenizer: &tokenizers::Tokenizer) -> bool {
    let added = tokenizer.get_added_tokens_decoder();
    tokenizer.get_normalizer().is_none()
        && matches!(
            tokenizer.get_pre_tokenizer(),
            Some(PreTokenizerWrapper::ByteLevel(step)) if step.use_regex && !step.add_prefix_space
        )
        && added.values().all(|token| !token.rstrip && !token.content.contains([' ', '\n']))
}

/// The two ways in which a tokenizer is stored.
enum Layout {
    SingleFile(PathBuf),
    VocabularyAndMerges { vocabulary: PathBuf, merges: PathBuf },
}

impl Layout {
    fn find(path: &Path) -> Result<Self, Error> {
        let parts = |vocabulary: PathBuf, merges: PathBuf| {
            metadata(&vocabulary)?;
            metadata(&merges)?;
            Ok(Self::VocabularyAndMerges { vocabulary, merges })
        };
        if !metadata(path)?.is_dir() {
            if path.ends_with(VOCABULARY) || path.ends_with(MERGES) {
                return parts(path.with_file_name(VOCABULARY), path.with_file_name(MERGES));
            }
            Ok(Self::SingleFile(path.to_owned()))
        } else if path.join(TOKENIZER_JSON).exists() {
            Ok(Self::SingleFile(path.join(TOKENIZER_JSON)))
        } else if path.join(VOCABULARY).exists() || path.join(MERGES).exists() {
            parts(path.join(VOCABULARY), path.join(MERGES))
        } else {
            Err(Error::NoTokenizer { path: path.to_owned() })
        }
    }
}

fn metadata(path: &Path) -> Result<std::fs::Metadata, Error> {
    path.metadata().map_err(|cause| Error::Read { path: path.to_owned(), cause })
}

fn read(path: &Path) -> Result<String, Error> {
    let text = std::fs::read_to_string(path);
    let text = text.map_err(|cause| Error::Read { path: path.to_owned(), cause })?;
    Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

fn load_single_file(path: &Path) -> Result<tokenizers::Tokenizer, Error> {
    let malformed = |error| Error::malformed(path, error);
    let mut tokenizer = tokenizers::Tokenizer::from_bytes(read(path)?).map_err(malformed)?;
    tokenizer.with_padding(None).with_truncation(None).map_err(malformed)?;
    if let ModelWrapper::BPE(model) = tokenizer.get_model()
        && model.dropout.is_some_and(|rate| rate > 0.0)
    {
        return Err(Error::malformed(path, "it sets dropout, which makes counts random"));
    }
    // Make a model that lacks its token for unknown text fail now, and not on some later docstring.
    tokenizer.get_model().tokenize("\u{10fffd}").map_err(malformed)?;
    Ok(tokenizer)
}

fn load_vocabulary_and_merges(
    vocabulary_file: &Path,
    merges_file: &Path,
) -> Result<tokenizers::Tokenizer, Error> {
    let vocabulary: Vocab = serde_json::from_str(&read(vocabulary_file)?)
        .map_err(|error| Error::malformed(vocabulary_file, error))?;
    let mut merges = Vec::with_capacity(vocabulary.len());
    for (line, number) in read(merges_file)?.lines().zip(1..) {
        if line.is_empty() || line.starts_with("#version") {
            continue;
        }
        // Check each merge here, because the builder panics on one that is longer than every token.
        let known =
            |(left, right): &(&str, &str)| vocabulary.contains_key(&[*left, right].concat());
        let (left, right) = line.split_once(' ').filter(known).ok_or_else(|| {
            let cause =
                format!("line {number} is not two tokens that join into one of {VOCABULARY}");
            Error::malformed(merges_file, cause)
        })?;
        merges.push((left.to_owned(), right.to_owned()));
    }
    if merges.is_empty() {
        return Err(Error::malformed(merges_file, "it has no merges"));
    }
    let model = BPE::builder().vocab_and_merges(vocabulary, merges).build();
    let model = model.map_err(|error| Error::malformed(merges_file, error))?;
    let mut tokenizer = tokenizers::Tokenizer::new(model);
    tokenizer.with_pre_tokenizer(Some(ByteLevel::default().add_prefix_space(false)));
    Ok(tokenizer)
}
