//! Splits code or prose into the tokens that survive reformatting and renaming a function.

use repoquarry_language::Conventions;
use xxhash_rust::xxh3::xxh3_64;

/// Formatters add, remove and exchange these.
const LAYOUT: &[u8] = b"\"'(),;\\";
#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub digest: u64,
    pub is_number: bool,
}

/// Each word and each mark is a token, inside strings too. Comments and layout are left out, and
/// every name of a function that is defined or called is the same token.
pub(super) fn tokens(text: &str, language: &Conventions) -> Vec<Token> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || *byte >= 0x80;
    let (bytes, mut tokens, mut at) = (text.as_bytes(), Vec::new(), 0);
    while let Some(&first) = bytes.get(at) {
        let previous = bytes[..at].last().copied().unwrap_or(b'\n');
        let rest = &text[at..];
        let word = &rest[..rest.bytes().take_while(is_in_word).count().max(1)];
        let after = &rest[word.len()..];
        at += word.len();
        if rest.starts_with(language.comment) && !b"\"'".contains(&previous) {
            at += after.find('\n').unwrap_or(after.len());
        } else if !first.is_ascii_whitespace() && !LAYOUT.contains(&first) {
            let is_number = first.is_ascii_digit();
            let is_function = is_in_word(&first)
                && previous != b'.'
                && after.trim_start_matches(' ').starts_with('(')
                && language.fixed_names.binary_search(&word).is_err();
            let digest = if is_function { 1 } else { xxh3_64(word.as_bytes()) };
            tokens.push(Token { digest, is_number });
        }
    }
    tokens
}
