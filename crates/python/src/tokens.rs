//! Splits a logical line into tokens, for callers that follow names and need no syntax tree.

use crate::lexemes::{Class, Lexeme, Lexer};
use crate::literal::Literal;
use crate::pieces::is_keyword;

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
    /// An operator, a bracket or any other mark.
    Punctuation(&'a str),
}

/// The tokens of `code`, without comments. The code may be invalid or cut short.
pub fn tokens(code: &str) -> impl Iterator<Item = Token<'_>> {
    Lexer::new(code).filter(Lexeme::is_code).map(|token| match (token.class, token.text) {
        (Class::Number, _) => Token::Number,
        (Class::String | Class::Unclosed, text) => {
            let unclosed = || text.split_once(['"', '\'']).unwrap_or_default().1;
            let body = Literal::parse(text).map_or_else(unclosed, |literal| literal.body);
            Token::String { body, is_formatted: token.interpolates() }
        }
        (Class::Word, word) if is_keyword(word) || matches!(word, "async" | "await") => {
            Token::Keyword(word)
        }
        (Class::Word, word) => Token::Name(word),
        (_, text) => Token::Punctuation(text),
    })
}
