//! Splits a fragment of Python into tokens. A parser would not do here: the fragment stops in the
//! middle of a statement, and may be Python 2.

use memchr::{memchr, memchr3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token<'a> {
    /// A name, a keyword or an operator.
    Text(&'a str),
    Number {
        is_imaginary: bool,
    },
    /// An f-string or a t-string is not constant.
    String {
        is_constant: bool,
    },
    Open,
    Close,
    LineBreak,
    /// A string or comment that does not end where it should.
    Unclosed,
}

impl Token<'_> {
    /// Whether it is a comparison operator, or one word of `not in` or `is not`.
    pub(crate) fn is_comparison(self) -> bool {
        matches!(
            self,
            Self::Text("==" | "!=" | "<>" | "<" | ">" | "<=" | ">=" | "in" | "is" | "not")
        )
    }

    /// How it changes the number of open brackets.
    pub(crate) fn nesting(self) -> isize {
        isize::from(self == Self::Open) - isize::from(self == Self::Close)
    }
}

/// The tokens of `code`. A comment is part of the line break after it.
pub(crate) fn tokens(mut code: &str) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        code = code.trim_start_matches([' ', '\t', '\r', '\x0c']);
        while let Some(continued) = code.strip_prefix("\\\n") {
            code = continued.trim_start_matches([' ', '\t']);
        }
        let (token, len) = first_token(code)?;
        code = &code[len..];
        Some(token)
    })
}

pub(crate) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// The token that `code` starts with, and its length.
fn first_token(code: &str) -> Option<(Token<'_>, usize)> {
    let bytes = code.as_bytes();
    let text = |len| (Token::Text(&code[..len]), len);
    let unclosed = (Token::Unclosed, code.len());
    Some(match *bytes {
        [] => return None,
        [b'(' | b'[' | b'{', ..] => (Token::Open, 1),
        [b')' | b']' | b'}', ..] => (Token::Close, 1),
        [b'\n' | b'#', ..] => {
            memchr(b'\n', bytes).map_or(unclosed, |at| (Token::LineBreak, at + 1))
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number(bytes),
        [b'.', b'.', b'.', ..] => text(3),
        [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'<', b'<' | b'>', ..] | [b'>', b'>', ..] => {
            text(2)
        }
        _ => {
            let (word, rest) =
                bytes.split_at(bytes.iter().take_while(|&&b| is_word_byte(b)).count());
            let is_string_prefix =
                word.len() <= 2 && word.iter().all(|b| b"bfrtuBFRTU".contains(b));
            if is_string_prefix && matches!(rest, [b'"' | b'\'', ..]) {
                let is_constant = !word.iter().any(|letter| b"ftFT".contains(letter));
                string_len(rest)
                    .map_or(unclosed, |len| (Token::String { is_constant }, word.len() + len))
            } else {
                text(word.len().max(1))
            }
        }
    })
}

fn number(bytes: &[u8]) -> (Token<'static>, usize) {
    let is_hexadecimal = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let continues = |pair: &&[u8]| match pair {
        [b'e' | b'E', b'+' | b'-'] => !is_hexadecimal,
        _ => pair[1].is_ascii_alphanumeric() || matches!(pair[1], b'_' | b'.'),
    };
    let len = 1 + bytes.windows(2).take_while(continues).count();
    (Token::Number { is_imaginary: matches!(bytes[len - 1], b'j' | b'J') }, len)
}

/// The length of the string whose opening quote starts `bytes`, if it is closed.
fn string_len(bytes: &[u8]) -> Option<usize> {
    let is_triple = bytes.starts_with(&[bytes[0]; 3]);
    let quotes = &bytes[..if is_triple { 3 } else { 1 }];
    let mut at = quotes.len();
    loop {
        at += memchr3(quotes[0], b'\\', b'\n', bytes.get(at..)?)?;
        match bytes[at] {
            b'\\' => at += 2,
            b'\n' if !is_triple => return None,
            _ if bytes[at..].starts_with(quotes) => return Some(at + quotes.len()),
            _ => at += 1,
        }
    }
}
