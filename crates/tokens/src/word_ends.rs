//! Works out between which two characters a tokenizer always ends a token.
//!
//! A text can be cut there into *words*, whose counts of tokens add up to the text's.

use serde_json::json;
use tokenizers::pre_tokenizers::split::SplitPattern;
use tokenizers::{
    ModelWrapper, NormalizerWrapper, PreTokenizerWrapper, SplitDelimiterBehavior, Tokenizer,
};

/// The patterns by which Qwen2 and Llama 3 split text. Unlike GPT-2's, they join a line break to the
/// punctuation before it.
const KNOWN_PATTERNS: [&str; 2] = [
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
];
/// SentencePiece writes this for a space.
const SPACE_MARK: char = '▁';

/// How a tokenizer splits text, as far as that is known.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Family {
    Gpt2,
    Qwen,
    /// It may put a space before a text, and only its vocabulary says where tokens end.
    SentencePiece,
    /// The counts of its words give only an estimate.
    Unknown,
}

pub(crate) struct WordEnds {
    pub(crate) family: Family,
    /// For each ASCII character, a bit for each one that starts a new word after it.
    before: [u128; 128],
}

impl WordEnds {
    pub(crate) fn of(tokenizer: &Tokenizer) -> Self {
        let family = family_of(tokenizer);
        let ends_word = |last: u8, next: u8| match next {
            b' ' => last.is_ascii_graphic(),
            b'\n' if family != Family::Qwen => last.is_ascii_graphic(),
            b'\n' => last.is_ascii_alphanumeric(),
            _ => {
                family != Family::Unknown
                    && last.is_ascii_alphanumeric()
                    && next.is_ascii_punctuation()
            }
        };
        let bits =
            |last| (0..128).fold(0, |all, next| all | u128::from(ends_word(last, next)) << next);
        let mut ends = Self { family, before: std::array::from_fn(|last| bits(last as u8)) };
        for token in tokenizer.get_added_tokens_decoder().values() {
            ends.keep_whole(&token.content);
            // What follows it is stripped, or starts as a text of its own does.
            if token.rstrip || family == Family::SentencePiece {
                token.content.bytes().last().into_iter().for_each(|last| ends.never_after(last));
            }
        }
        if family == Family::SentencePiece {
            let vocabulary = tokenizer.get_vocab(false);
            vocabulary
                .keys()
                .filter(|it| !it.starts_with("<0x"))
                .for_each(|it| ends.keep_whole(it));
            // Neighbouring unknown characters may make one token.
            let is_unknown = |byte: &u8| !vocabulary.contains_key(&char::from(*byte).to_string());
            (0..128).filter(is_unknown).for_each(|last| ends.never_after(last));
        }
        ends
    }

    fn keep_whole(&mut self, token: &str) {
        for (last, next) in token.chars().zip(token.chars().skip(1)) {
            let joined = match next {
                // A line break may be turned into a space.
                SPACE_MARK => 1 << b' ' | 1 << b'\n',
                _ => 1_u128.checked_shl(next.into()).unwrap_or(0),
            };
            self.before.get_mut(last as usize).into_iter().for_each(|bits| *bits &= !joined);
        }
    }

    fn never_after(&mut self, last: u8) {
        self.before.get_mut(usize::from(last)).into_iter().for_each(|bits| *bits = 0);
    }

    /// Whether a word ends between two bytes.
    pub(crate) fn part(&self, last: u8, next: u8) -> bool {
        (last | next).is_ascii() && self.before[usize::from(last)] >> next & 1 == 1
    }
}

fn family_of(tokenizer: &Tokenizer) -> Family {
    use PreTokenizerWrapper::{ByteLevel, Digits, Metaspace, Sequence, Split, WhitespaceSplit};
    let steps = match tokenizer.get_pre_tokenizer() {
        Some(Sequence(steps)) => steps.as_ref(),
        step => step.map_or(&[][..], std::slice::from_ref),
    };
    let keeps_text = matches!(tokenizer.get_normalizer(), None | Some(NormalizerWrapper::NFC(_)));
    match steps {
        _ if tokenizer.get_added_tokens_decoder().values().any(|it| it.single_word) => {
            Family::Unknown
        }
        [ByteLevel(bytes)] | [Digits(_), ByteLevel(bytes)]
            if keeps_text && bytes.use_regex && !bytes.add_prefix_space =>
        {
            Family::Gpt2
        }
        [Split(split), ByteLevel(bytes)]
            if keeps_text
                && matches!(&split.pattern, SplitPattern::Regex(it) if KNOWN_PATTERNS.contains(&it.as_str()))
                && split.behavior == SplitDelimiterBehavior::Isolated
                && !(split.invert || bytes.add_prefix_space) =>
        {
            Family::Qwen
        }
        [] => sentence_piece(tokenizer),
        // Gemma's splits at spaces, of which none is left by then.
        [Split(split)] if split.pattern == SplitPattern::String(" ".into()) && !keeps_text => {
            sentence_piece(tokenizer)
        }
        [Metaspace(spaces)] | [WhitespaceSplit(_), Metaspace(spaces)]
            if spaces.get_replacement() == SPACE_MARK =>
        {
            sentence_piece(tokenizer)
        }
        _ => Family::Unknown,
    }
}

fn sentence_piece(tokenizer: &Tokenizer) -> Family {
    let has_plain_pieces = match tokenizer.get_model() {
        ModelWrapper::BPE(model) => {
            let affixes = [&model.continuing_subword_prefix, &model.end_of_word_suffix];
            !model.ignore_merges && affixes.into_iter().flatten().all(String::is_empty)
        }
        model => matches!(model, ModelWrapper::Unigram(_)),
    };
    let is_known = has_plain_pieces && tokenizer.get_normalizer().is_none_or(stays_within_words);
    if is_known { Family::SentencePiece } else { Family::Unknown }
}

fn stays_within_words(step: &NormalizerWrapper) -> bool {
    use NormalizerWrapper::{NFC, NFKC, Precompiled, Prepend, Replace, Sequence, StripNormalizer};
    match step {
        Sequence(steps) => steps.as_ref().iter().all(stays_within_words),
        Replace(replace) => {
            let known = [json!({"String": " "}), json!({"Regex": " {2,}"})];
            [" ", "▁"].contains(&&*replace.content) && known.contains(&json!(replace)["pattern"])
        }
        _ => matches!(step, NFC(_) | NFKC(_) | Precompiled(_) | Prepend(_) | StripNormalizer(_)),
    }
}
