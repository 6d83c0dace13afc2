//! The tokenizer, and two facts about it that decide how prompts are made.

use std::path::Path;

use repoquarry_filters::Tokenizer;
use tokenizers::pre_tokenizers::split::SplitPattern;
use tokenizers::{NormalizerWrapper, PreTokenizerWrapper, SplitDelimiterBehavior};

use crate::Result;

/// The patterns by which Qwen2 and Llama 3 split text. Like GPT-2's, they never match across the
/// end of a word as [`words`](super::words) defines it.
const KNOWN_PATTERNS: [&str; 2] = [
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
];

pub(crate) struct ModelTokenizer {
    tokenizer: Tokenizer,
    /// Whether a text's count is known to be the sum of its words' counts.
    pub(super) counts_add_up: bool,
    /// Whether it can make one token of `(` and the letters after it.
    pub(super) joins_bracket: bool,
}

impl ModelTokenizer {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let tokenizer = Tokenizer::load(path)?;
        Ok(Self {
            counts_add_up: counts_add_up(tokenizer.inner()),
            joins_bracket: joins_bracket(tokenizer.inner()),
            tokenizer,
        })
    }

    /// The number of tokens in `text`, without special tokens.
    pub(super) fn count(&self, text: &str) -> usize {
        self.tokenizer.count(text)
    }
}

fn joins_bracket(tokenizer: &tokenizers::Tokenizer) -> bool {
    let ids = |text: &str| {
        tokenizer
            .encode_fast(text, false)
            .map(|tokens| tokens.get_ids().to_vec())
            .unwrap_or_default()
    };
    let call = ids("f(");
    let letters = ('a'..='z').chain('A'..='Z').map(String::from);
    let mut words = letters.chain(["self", "result", "ValueError"].map(String::from));
    words.any(|word| !ids(&format!("f({word}")).starts_with(&call))
}

fn counts_add_up(tokenizer: &tokenizers::Tokenizer) -> bool {
    use PreTokenizerWrapper::{ByteLevel, Digits, Sequence, Split};

    let steps = match tokenizer.get_pre_tokenizer() {
        Some(Sequence(steps)) => steps.as_ref(),
        Some(step) => std::slice::from_ref(step),
        None => return false,
    };
    let splits_at_word_ends = match steps {
        [ByteLevel(bytes)] | [Digits(_), ByteLevel(bytes)] => {
            bytes.use_regex && !bytes.add_prefix_space
        }
        [Split(split), ByteLevel(bytes)] => {
            matches!(&split.pattern, SplitPattern::Regex(it) if KNOWN_PATTERNS.contains(&it.as_str()))
                && split.behavior == SplitDelimiterBehavior::Isolated
                && !(split.invert || bytes.add_prefix_space)
        }
        _ => false,
    };
    let added_tokens = tokenizer.get_added_tokens_decoder();
    splits_at_word_ends
        && matches!(tokenizer.get_normalizer(), None | Some(NormalizerWrapper::NFC(_)))
        && !added_tokens.values().any(|token| token.rstrip || token.content.contains([' ', '\n']))
}
