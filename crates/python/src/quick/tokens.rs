//! Reads the tokens of the quick parser, one ahead of it.

use super::{Parsed, Parser};
use crate::lexer::first_word;
use crate::quotes::{is_word_byte, line_end, plain_end};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    /// A name or a keyword.
    Word,
    Number,
    /// A whole literal, with its prefix.
    String,
    /// An operator, punctuation, a line break outside brackets, or the empty end of the text.
    Symbol,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub start: usize,
}

impl Parser<'_> {
    /// Moves past the next token without making a node of it.
    pub(super) fn skip(&mut self) -> Parsed {
        match self.token.text.as_bytes() {
            b"(" | b"[" | b"{" => self.open_brackets += 1,
            b")" | b"]" | b"}" => self.open_brackets = self.open_brackets.checked_sub(1)?,
            _ => {}
        }
        self.taken_end = self.token.start + self.token.text.len();
        self.read_token(self.taken_end)
    }

    /// Makes the first token from `at` on the next one.
    pub(super) fn read_token(&mut self, mut at: usize) -> Parsed {
        let bytes = self.source.as_bytes();
        loop {
            at = match bytes[at..] {
                [b' ' | b'\t', ..] => at + 1,
                [b'\n', ..] if self.open_brackets > 0 => at + 1,
                [b'#', ..] if self.open_brackets > 0 => line_end(bytes, at),
                [b'\\', b'\n', ..] => at + 2,
                _ => break,
            };
        }
        let (class, length) = first_token(&bytes[at..])?;
        self.token = Token { class, text: self.source.get(at..at + length)?, start: at };
        Some(())
    }
}

fn first_token(text: &[u8]) -> Option<(Class, usize)> {
    let symbol = match *text {
        [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'"' | b'\'', ..] => return word_or_string(text),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => return number(text),
        [] => 0,
        [b'.', b'.', b'.', ..] => 3,
        [b'-', b'>', ..] | [b'<', b'>', ..] => 2,
        [first @ (b'*' | b'/' | b'<' | b'>'), second, ..] if first == second => {
            2 + usize::from(text.get(2) == Some(&b'='))
        }
        [first, b'=', ..] if b"=!<>+-*/%&|^@:".contains(&first) => 2,
        [_, ..] => 1,
    };
    Some((Class::Symbol, symbol))
}

fn word_or_string(text: &[u8]) -> Option<(Class, usize)> {
    let word = first_word(text);
    if !matches!(text.get(word.len()), Some(b'"' | b'\'')) {
        return word.is_ascii().then_some((Class::Word, word.len()));
    }
    matches!(word, b"" | b"r" | b"b" | b"u" | b"f" | b"rb" | b"br").then_some(())?;
    let end = plain_end(text, word.len()).ok()?;
    // tree-sitter can read past the end of a literal after `\N`, or after `\u` in bytes.
    let misread: &[u8] = if word == b"b" { b"NuU" } else { b"N" };
    let mut backslashes = memchr::memchr_iter(b'\\', &text[..end]);
    (!backslashes.any(|at| misread.contains(&text[at + 1]))).then_some((Class::String, end))
}

fn number(text: &[u8]) -> Option<(Class, usize)> {
    let run = |from: usize, is_digit: fn(&u8) -> bool| {
        from + text[from..].iter().take_while(|byte| is_digit(byte)).count()
    };
    let mut end = run(0, u8::is_ascii_digit);
    if matches!(text, [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit()) {
        end = run(2, u8::is_ascii_hexdigit);
    } else {
        if text.get(end) == Some(&b'.') {
            end = run(end + 1, u8::is_ascii_digit);
        }
        if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9', ..] =
            text[end..]
        {
            end = run(end + 2, u8::is_ascii_digit);
        }
    }
    let goes_on = text.get(end).is_some_and(|&byte| is_word_byte(byte) || byte == b'.');
    (!goes_on).then_some((Class::Number, end))
}
