//! Splits any fragment of Python 2 or 3 into tokens, from any point and only as far as it is asked to.

use crate::lexer::first_word;
use crate::quotes::{is_word_byte, line_end, string_end};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// A name or a keyword.
    Word,
    Number,
    /// A whole literal, with its prefix.
    String,
    Open,
    Close,
    Comma,
    /// An operator, or any other single character.
    Operator,
    Comment,
    LineBreak,
    /// A string that is never closed.
    Unclosed,
}

/// A token with its text and its offset.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lexeme<'a> {
    pub class: Class,
    pub text: &'a str,
    pub start: usize,
}

impl Lexeme<'_> {
    pub(crate) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub(crate) fn is_code(&self) -> bool {
        !matches!(self.class, Class::Comment | Class::LineBreak)
    }

    /// Whether it is a comparison operator, or one word of `not in` or `is not`.
    pub(crate) fn compares(&self) -> bool {
        matches!(self.text, "==" | "!=" | "<>" | "<" | ">" | "<=" | ">=" | "in" | "is" | "not")
    }

    /// Whether it is an f-string or a t-string.
    pub(crate) fn interpolates(&self) -> bool {
        matches!(self.class, Class::String | Class::Unclosed)
            && first_word(self.text.as_bytes()).iter().any(|letter| b"fFtT".contains(letter))
    }
}

/// The places of the tokens that stand inside no brackets, and of the outermost brackets.
pub(crate) fn outermost(tokens: &[Lexeme<'_>]) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (0..tokens.len()).filter(move |&at| {
        depth -= isize::from(tokens[at].class == Class::Close);
        let is_outermost = depth == 0;
        depth += isize::from(tokens[at].class == Class::Open);
        is_outermost
    })
}

#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    text: &'a str,
    /// How many bytes it has read.
    pub at: usize,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Lexeme<'a>;

    fn next(&mut self) -> Option<Lexeme<'a>> {
        let bytes = self.text.as_bytes();
        loop {
            self.at += match bytes[self.at..] {
                [b' ' | b'\t' | b'\r' | 0x0C, ..] => 1,
                [b'\\', b'\n', ..] => 2,
                [b'\\', b'\r', b'\n', ..] => 3,
                _ => break,
            };
        }
        let (start, (class, length)) = (self.at, first_token(&bytes[self.at..])?);
        self.at += length;
        Some(Lexeme { class, text: &self.text[start..self.at], start })
    }
}

/// The class and the length of the token at the very start of `text`.
#[inline]
pub(crate) fn first_token(text: &[u8]) -> Option<(Class, usize)> {
    let string = |quote| match string_end(text, quote) {
        Ok(length) => (Class::String, length),
        Err(length) => (Class::Unclosed, length),
    };
    Some(match *text {
        [] => return None,
        [b'(' | b'[' | b'{', ..] => (Class::Open, 1),
        [b')' | b']' | b'}', ..] => (Class::Close, 1),
        [b',', ..] => (Class::Comma, 1),
        [b'\n', ..] => (Class::LineBreak, 1),
        [b'#', ..] => (Class::Comment, line_end(text, 0)),
        [b'"' | b'\'', ..] => string(0),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Class::Number, number_length(text)),
        [first, ..] if is_word_byte(first) => match first_word(text).len() {
            length if opens_string(text, length) => string(length),
            length => (Class::Word, length),
        },
        [b'.', b'.', b'.', ..] => (Class::Operator, 3),
        [b'-' | b'<', b'>', ..] => (Class::Operator, 2),
        [first @ (b'*' | b'/' | b'<' | b'>'), second, ..] if first == second => {
            (Class::Operator, 2 + usize::from(text.get(2) == Some(&b'=')))
        }
        [first, b'=', ..] if b"=!<>+-*/%&|^@:".contains(&first) => (Class::Operator, 2),
        _ => (Class::Operator, 1),
    })
}

fn number_length(text: &[u8]) -> usize {
    if let [b'0', b'x' | b'X' | b'o' | b'O' | b'b' | b'B', ..] = text {
        return first_word(text).len();
    }
    let after_digits = |at: usize| {
        at + text[at..].iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'_').count()
    };
    let mut at = after_digits(0);
    if text.get(at) == Some(&b'.') {
        at = after_digits(at + 1);
    }
    if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = text[at..]
    {
        at = after_digits(at + 2);
    }
    at + usize::from(matches!(text.get(at), Some(b'j' | b'J' | b'l' | b'L')))
}

/// Whether the word of this length that starts `text` is the prefix of a string.
fn opens_string(text: &[u8], length: usize) -> bool {
    length <= 2
        && matches!(text.get(length), Some(b'"' | b'\''))
        && text[..length].iter().all(|letter| b"rbuft".contains(&letter.to_ascii_lowercase()))
}
