use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;
use tokenizers::pre_tokenizers::byte_level::ByteLevel;

use crate::Tokenizer;
use crate::word_ends::Family;

const MERGES: [&str; 8] = ["t h", "th e", "Ġ the", "Ġ Ġ", "Ċ ĠĠ", "Ċ Ċ", "' s", ". ."];

fn vocabulary() -> Value {
    let bytes = ByteLevel::alphabet().into_iter().map(String::from);
    let tokens = bytes.chain(MERGES.map(|merge| merge.replace(' ', "")));
    tokens.zip(0..).collect()
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn parts(merges: &str) -> TempDir {
    folder(&[("vocab.json", &vocabulary().to_string()), ("merges.txt", merges)])
}

fn whole(add_prefix_space: bool) -> TempDir {
    let tokenizer = json!({
        "truncation": {"max_length": 2, "strategy": "LongestFirst", "stride": 0},
        "padding": {"strategy": {"Fixed": 99}, "direction": "Right", "pad_id": 0,
            "pad_type_id": 0, "pad_token": "!"},
        "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": add_prefix_space,
            "trim_offsets": true},
        "post_processor": {"type": "BertProcessing", "sep": ["!", 0], "cls": ["!", 0]},
        "model": {"type": "BPE", "vocab": vocabulary(), "merges": MERGES},
    });
    folder(&[("tokenizer.json", &tokenizer.to_string())])
}

#[test]
fn every_layout_counts_only_the_text() {
    let (parts, whole) = (parts(&MERGES.join("\n")), whole(false));
    let windows = self::parts(&format!("\u{feff}#version: 0.2\r\n{}\r\n\r\n", MERGES.join("\r\n")));
    for (path, files) in [
        (parts.path().to_owned(), 2),
        (parts.path().join("vocab.json"), 2),
        (parts.path().join("merges.txt"), 2),
        (windows.path().to_owned(), 2),
        (whole.path().to_owned(), 1),
        (whole.path().join("tokenizer.json"), 1),
    ] {
        assert_eq!(Tokenizer::load(&path).unwrap().count("the theé"), 4, "{path:?}");
        assert_eq!(Tokenizer::files(&path).unwrap().len(), files);
    }
}

/// A tokenizer whose tokens also span places at which those of others end.
fn sentence_piece(normalizer: Value, pre_tokenizer: Value, is_unigram: bool) -> TempDir {
    let merges = ["t h", "th e", "▁ the", "▁ ▁", "\n ▁▁", "' s", ". ▁", "7 .", "e \n"];
    let single = "the▁\n's.7<>()".chars().map(String::from).chain(["<unk>".to_owned()]);
    let tokens = Vec::from_iter(single.chain(merges.map(|it| it.replace(' ', ""))));
    let unknown = tokens.iter().position(|it| it == "<unk>").unwrap();
    let model = match is_unigram {
        true => {
            let scored = tokens.iter().zip(100..).map(|(it, at)| json!([it, -f64::from(at).ln()]));
            json!({"type": "Unigram", "unk_id": unknown, "vocab": Value::from_iter(scored)})
        }
        false => {
            let vocabulary: Value = tokens.iter().zip(0..).collect();
            json!({"type": "BPE", "unk_token": "<unk>", "fuse_unk": true, "vocab": vocabulary, "merges": merges})
        }
    };
    let added = json!([{"id": 99, "content": "<s>", "special": true, "single_word": false,
        "lstrip": false, "rstrip": false, "normalized": false}]);
    let whole = json!({"normalizer": normalizer, "pre_tokenizer": pre_tokenizer, "model": model, "added_tokens": added});
    folder(&[("tokenizer.json", &whole.to_string())])
}

#[test]
fn counting_by_words_equals_encoding_the_whole() {
    let marks = json!({"type": "Replace", "pattern": {"String": " "}, "content": "▁"});
    let llama =
        json!({"type": "Sequence", "normalizers": [{"type": "Prepend", "prepend": "▁"}, marks]});
    let spaces = |scheme, split| json!({"type": "Metaspace", "replacement": "▁", "prepend_scheme": scheme, "split": split});
    let t5 = json!({"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}, spaces("always", true)]});
    let gemma = json!({"type": "Split", "pattern": {"String": " "}, "behavior": "MergedWithPrevious", "invert": false});
    let pieces = [
        "the", " ", " ", "\n", "\t", "'s", "'", ".", "é", "\u{a0}", "7", "语", "<s>", "(", "q", "{",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for (folder, is_known) in [
        (parts(&MERGES.join("\n")), true),
        (whole(false), true),
        (whole(true), false),
        (sentence_piece(llama, Value::Null, false), true),
        (sentence_piece(marks, gemma, false), true),
        (sentence_piece(Value::Null, spaces("first", false), false), true),
        (sentence_piece(Value::Null, spaces("always", true), true), true),
        (sentence_piece(Value::Null, t5, true), true),
    ] {
        let tokenizer = Tokenizer::load(folder.path()).unwrap();
        assert_eq!(tokenizer.word_ends.family != Family::Unknown, is_known);
        let length_of = |text: &str| tokenizer.encode(text).unwrap().len();
        for length in (0..600).map(|it| if it < 595 { it % 20 } else { it }) {
            let text: String = (0..length).map(|_| random.choice(pieces).unwrap()).collect();
            assert_eq!(tokenizer.count(&text), length_of(&text), "{text:?}");
            assert!(length_of(tokenizer.counter().tail_within(&text, 9)) <= 9, "{text:?}");
        }
    }
}

#[test]
fn a_damaged_tokenizer_is_named_with_the_cause() {
    let no_unknown = r#"{"model": {"type": "WordLevel", "vocab": {"a": 0}, "unk_token": "?"}}"#;
    for (folder, message) in [
        (folder(&[]), "holds no tokenizer"),
        (folder(&[("vocab.json", "{}")]), "merges.txt: "),
        (folder(&[("tokenizer.json", "{\"model\"")]), "tokenizer.json is not usable"),
        (folder(&[("tokenizer.json", no_unknown)]), "[UNK]"),
        (folder(&[("vocab.json", "<html>"), ("merges.txt", "")]), "vocab.json is not usable"),
        (parts(""), "merges.txt is not usable: it has no merges"),
        (parts("t h\nĠthe Ġthe"), "merges.txt is not usable: line 2 "),
    ] {
        let error = Tokenizer::load(folder.path()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
