//! Reads the tokens of the quick parser, one ahead of it.

use super::{Parsed, Parser};
use crate::lexemes::{Class, Lexeme, first_token};
use crate::lexer::first_word;
use crate::quotes::{is_word_byte, line_end, plain_end};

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
        // The end of the text is an empty token.
        let (class, length) = first_token(&bytes[at..]).unwrap_or((Class::Operator, 0));
        self.token = Lexeme { class, text: self.source.get(at..at + length)?, start: at };
        is_everyday(class, self.token.text.as_bytes(), bytes.get(at + length).copied())
            .then_some(())
    }
}

/// Whether tree-sitter is sure to read a token as we do.
fn is_everyday(class: Class, text: &[u8], next: Option<u8>) -> bool {
    match class {
        Class::Word => text.is_ascii() && !matches!(next, Some(b'"' | b'\'')),
        Class::Number => {
            let is_plain = match text {
                [b'0', b'x', digits @ ..] => {
                    !digits.is_empty() && digits.iter().all(u8::is_ascii_hexdigit)
                }
                _ => text
                    .iter()
                    .all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-')),
            };
            is_plain && !next.is_some_and(|byte| is_word_byte(byte) || byte == b'.')
        }
        Class::String => {
            let prefix = first_word(text);
            // tree-sitter can read past the end of a literal after `\N`, or after `\u` in bytes.
            let misread: &[u8] = if prefix == b"b" { b"NuU" } else { b"N" };
            matches!(prefix, b"" | b"r" | b"b" | b"u" | b"f" | b"rb" | b"br")
                && (prefix != b"f" || plain_end(text, 1) == Ok(text.len()))
                && !memchr::memchr_iter(b'\\', text).any(|at| misread.contains(&text[at + 1]))
        }
        Class::Unclosed | Class::Comment => false,
        _ => true,
    }
}
