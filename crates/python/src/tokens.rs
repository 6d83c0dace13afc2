//! Splits a logical line into tokens, for callers that follow names and need no syntax tree.

use crate::lexer::first_word;
use crate::literal::Literal;
use crate::pieces::{is_keyword, next_token};
use crate::quotes::{is_word_byte, string_end};

/// One token of Python source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Token<'a> {
    /// An identifier. Words that are keywords only in some places, such as `match`, count too.
    Name(&'a str),
    /// A reserved word, including `async`, `await`, `None`, `True` and `False`.
    Keyword(&'a str),
    /// A number.
    Number,
    /// A string or bytes literal.
    String {
        /// The text between the quotes, with escapes as they are written.
        body: &'a str,
        /// Whether it is an f-string or a t-string.
        is_formatted: bool,
    },
    /// One character, or two if they are `->` or an operator followed by `=`.
    Punctuation(&'a str),
}

/// The tokens of `code`, without comments. The code may be invalid or cut short.
pub fn tokens(code: &str) -> impl Iterator<Item = Token<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = next_token(code, at..code.len());
        let (token, length) = first_token(&code[start..])?;
        at = start + length;
        Some(token)
    })
}

/// The token at the start of `code`, and its length.
fn first_token(code: &str) -> Option<(Token<'_>, usize)> {
    let bytes = code.as_bytes();
    let first = *bytes.first()?;
    if first.is_ascii_digit() {
        let length = bytes.iter().take_while(|&&byte| is_word_byte(byte) || byte == b'.').count();
        return Some((Token::Number, length));
    }
    let word = &code[..first_word(bytes).len()];
    let is_prefix =
        || word.len() <= 2 && word.bytes().all(|byte| b"rbuft".contains(&(byte | 0x20)));
    if matches!(bytes.get(word.len()), Some(b'"' | b'\'')) && is_prefix() {
        let (Ok(end) | Err(end)) = string_end(bytes, word.len());
        let unclosed = &code[word.len() + 1..end];
        let body = Literal::parse(&code[..end]).map_or(unclosed, |literal| literal.body);
        let is_formatted = word.contains(['f', 'F', 't', 'T']);
        return Some((Token::String { body, is_formatted }, end));
    }
    if !word.is_empty() {
        let is_reserved = is_keyword(word) || matches!(word, "async" | "await");
        let token = if is_reserved { Token::Keyword(word) } else { Token::Name(word) };
        return Some((token, word.len()));
    }
    let length = match bytes {
        [b'-', b'>', ..] => 2,
        [operator, b'=', ..] if b"=!<>+-*/%&|^:@".contains(operator) => 2,
        _ => 1,
    };
    Some((Token::Punctuation(&code[..length]), length))
}
