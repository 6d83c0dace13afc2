//! Small tokenizers of each kind that an export treats differently.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tokenizers::Tokenizer;
use tokenizers::pre_tokenizers::byte_level::ByteLevel;

const QWEN_PATTERN: &str = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+";

/// `Ġ` is a space and `Ċ` a line break. Many of these span places where a careless count would cut.
const MERGES: [[&str; 2]; 14] = [
    ["a", "Ġ"],
    ["a", "Ċ"],
    [")", "Ċ"],
    [",", "Ċ"],
    ["(", "x"],
    ["Ġ", "Ġ"],
    ["ĠĠ", "ĠĠ"],
    ["Ċ", "ĠĠ"],
    ["Ċ", "Ċ"],
    ["Ġ", "x"],
    ["'", "s"],
    ["1", "1"],
    ["a", "a"],
    ["=", "="],
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Gpt2,
    SmolLm,
    Qwen,
    /// It puts a space before every text and does not split it, so counts do not add up.
    Unsplit,
}

impl Kind {
    pub(crate) const ALL: [Self; 4] = [Self::Gpt2, Self::SmolLm, Self::Qwen, Self::Unsplit];

    /// Writes the tokenizer into a folder.
    pub(crate) fn write(self, folder: &Path) -> PathBuf {
        let bytes = |use_regex, add_prefix_space| json!({"type": "ByteLevel", "use_regex": use_regex, "add_prefix_space": add_prefix_space, "trim_offsets": true});
        let after =
            |first: Value, then| json!({"type": "Sequence", "pretokenizers": [first, then]});
        let pre_tokenizer = match self {
            Self::Gpt2 => bytes(true, false),
            Self::SmolLm => {
                after(json!({"type": "Digits", "individual_digits": true}), bytes(true, false))
            }
            Self::Qwen => after(
                json!({"type": "Split", "pattern": {"Regex": QWEN_PATTERN}, "behavior": "Isolated", "invert": false}),
                bytes(false, false),
            ),
            Self::Unsplit => bytes(false, true),
        };
        let mut tokens = Vec::from_iter(ByteLevel::alphabet().into_iter().map(String::from));
        tokens.sort();
        tokens.extend(MERGES.map(|pair| pair.concat()));
        let end_of_text = json!({
            "id": tokens.len(), "content": "<|end|>", "special": true,
            "single_word": false, "lstrip": true, "rstrip": false, "normalized": false,
        });
        let vocabulary = Value::from_iter(tokens.into_iter().zip(0..));
        let tokenizer = json!({
            "added_tokens": [end_of_text],
            "normalizer": (self == Self::Qwen).then(|| json!({"type": "NFC"})),
            "pre_tokenizer": pre_tokenizer,
            "model": {"type": "BPE", "vocab": vocabulary, "merges": MERGES},
        });
        let path = folder.join(format!("{self:?}.json"));
        std::fs::write(&path, tokenizer.to_string()).unwrap();
        path
    }
}

/// Counts tokens with the library itself, and with no shortcut.
pub(crate) fn counter(path: &Path) -> impl Fn(&str) -> usize + use<> {
    let tokenizer = Tokenizer::from_file(path).unwrap();
    move |text| tokenizer.encode_fast(text, false).unwrap().len()
}
