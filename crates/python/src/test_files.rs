//! Recognises test files, by their paths or by what they hold.

use crate::{Token, tokens};

const TEST_WORDS: [&str; 7] =
    ["test", "tests", "testing", "unittest", "unittests", "testsuite", "conftest"];

/// Whether a word of the path is one such as `test` or `conftest`.
pub fn is_test_path(path: &str) -> bool {
    words(path).any(|word| TEST_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word)))
}

/// The words of a path, split at non-letters and at camelCase.
fn words(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
        let upper = rest.bytes().take_while(u8::is_ascii_uppercase).count();
        let lower = rest.bytes().skip(upper).take_while(u8::is_ascii_lowercase).count();
        // In `HTTPTest` the last capital starts the next word.
        let length = if upper > 1 && lower > 0 { upper - 1 } else { upper + lower };
        let word;
        (word, rest) = rest.split_at(length);
        (length > 0).then_some(word)
    })
}

/// Whether the text has, in any case, `import X`, `from X` or `X.` for X `pytest` or `unittest`, a
/// function named `test_…`, or a class with `test` in its name.
pub fn looks_like_test(text: &str) -> bool {
    let lowercase = &text.to_ascii_lowercase();
    let uses = |name: &str| {
        let phrases = [format!("import {name}"), format!("from {name}"), format!("{name}.")];
        phrases.iter().any(|phrase| lowercase.contains(phrase))
    };
    let mut previous = Token::Number;
    let defines_test = |token| match (std::mem::replace(&mut previous, token), token) {
        (Token::Keyword("def"), Token::Name(name)) => name.starts_with("test_"),
        (Token::Keyword("class"), Token::Name(name)) => name.contains("test"),
        _ => false,
    };
    lowercase.contains("test")
        && (uses("pytest") || uses("unittest") || tokens(lowercase).any(defines_test))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frameworks_count_anywhere_and_definitions_only_in_code() {
        for text in
            ["# see pytest.org", "from unittest import x", "def test_a(): 0", "class latest: 0"]
        {
            assert!(looks_like_test(text), "{text}");
        }
        for text in ["pytest", "def tests(): 0", "'class test: 0'  # def test_a():"] {
            assert!(!looks_like_test(text), "{text}");
        }
    }
}
