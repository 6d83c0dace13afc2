//! Finds and reads the files of a tokenizer.

use std::path::{Path, PathBuf};

use tokenizers::models::bpe::{BPE, Vocab};
use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use tokenizers::{Model, ModelWrapper};

use crate::Error;

const TOKENIZER_JSON: &str = "tokenizer.json";
const VOCABULARY: &str = "vocab.json";
const MERGES: &str = "merges.txt";

/// The two ways in which a tokenizer is stored.
pub(crate) enum Layout {
    SingleFile(PathBuf),
    VocabularyAndMerges { vocabulary: PathBuf, merges: PathBuf },
}

impl Layout {
    pub(crate) fn load(&self) -> Result<tokenizers::Tokenizer, Error> {
        match self {
            Self::SingleFile(file) => load_single_file(file),
            Self::VocabularyAndMerges { vocabulary, merges } => {
                load_vocabulary_and_merges(vocabulary, merges)
            }
        }
    }

    pub(crate) fn find(path: &Path) -> Result<Self, Error> {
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
    let mut tokenizer = read(path)?.parse::<tokenizers::Tokenizer>().map_err(malformed)?;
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
