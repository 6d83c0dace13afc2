//! Splits a logical line into pieces of code, string literals and comments, so that a search for a
//! character in code does not match inside a string.

use std::ops::Range;

use memchr::memchr3;

use crate::quotes::{line_end, string_end};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    Code,
    /// A literal from quote to quote. A prefix such as `r` belongs to the code before it.
    String,
    Comment,
}

/// The pieces of `range`, which must start outside any string.
pub(crate) fn pieces(
    source: &str,
    mut range: Range<usize>,
) -> impl Iterator<Item = (Piece, Range<usize>)> {
    let text = &source.as_bytes()[..range.end];
    std::iter::from_fn(move || {
        let start = range.start;
        let (piece, end) = match text.get(start)? {
            b'#' => (Piece::Comment, line_end(text, start)),
            b'"' | b'\'' => (Piece::String, string_end(text, start).unwrap_or_else(|stop| stop)),
            _ => {
                let next = memchr3(b'#', b'"', b'\'', &text[start..]);
                (Piece::Code, next.map_or(text.len(), |gap| start + gap))
            }
        };
        range.start = end;
        Some((piece, start..end))
    })
}

/// Whether the word is reserved in both Python 2 and Python 3.
#[rustfmt::skip]
pub(crate) fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "False" | "None" | "True" | "and" | "as" | "assert" | "break" | "class" | "continue"
            | "def" | "del" | "elif" | "else" | "except" | "finally" | "for" | "from" | "global"
            | "if" | "import" | "in" | "is" | "lambda" | "nonlocal" | "not" | "or" | "pass"
            | "raise" | "return" | "try" | "while" | "with" | "yield"
    )
}

/// Whether the character only separates tokens. Outside strings, a backslash only joins lines.
pub(crate) fn separates_tokens(character: char) -> bool {
    character.is_ascii_whitespace() || character == '\\'
}

/// The start of the first token in `range`, or the end of `range` if it has none.
pub(crate) fn next_token(source: &str, range: Range<usize>) -> usize {
    let mut rest = source[range.clone()].trim_start_matches(separates_tokens);
    while rest.starts_with('#') {
        rest = rest[line_end(rest.as_bytes(), 0)..].trim_start_matches(separates_tokens);
    }
    range.end - rest.len()
}
