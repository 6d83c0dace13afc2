//! Finds where a string literal ends, including f-strings that nest other strings.
//!
//! In `f"{value:>9}"` the part in braces is a *replacement field*, and `>9` is its *format
//! specification*.

use memchr::{memchr, memchr3};

use crate::problem::MAX_NESTING;

/// The end of the literal whose opening quote is at `open`. If it is never closed, the error holds
/// where the search stopped: the end of the line, or the end of the text for a triple quote.
pub(crate) fn string_end(text: &[u8], open: usize) -> Result<usize, usize> {
    if is_formatted(text, open)
        && let Some(end) = formatted_end(text, open, 0)
    {
        return Ok(end);
    }
    plain_end(text, open)
}

/// Whether the quote at `open` is the first of three.
pub(crate) fn is_triple(text: &[u8], open: usize) -> bool {
    text.get(open + 1..open + 3) == Some(&[text[open]; 2])
}

/// Whether the byte can be part of a name or a number.
pub(crate) fn is_word_byte(byte: u8) -> bool {
    static IS_WORD_BYTE: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    IS_WORD_BYTE[usize::from(byte)]
}

/// The end of the physical line that holds `at`, before its `\n`.
pub(crate) fn line_end(text: &[u8], at: usize) -> usize {
    memchr(b'\n', &text[at..]).map_or(text.len(), |found| at + found)
}

/// The one or three quotes that open the literal, and that will close it.
fn delimiter(text: &[u8], open: usize) -> &[u8] {
    &text[open..open + if is_triple(text, open) { 3 } else { 1 }]
}

/// Whether the letters before the quote make it an f-string or a t-string.
fn is_formatted(text: &[u8], open: usize) -> bool {
    let letters = text[..open].iter().rev().take(3).take_while(|&&byte| is_word_byte(byte)).count();
    let formats = |byte: u8| matches!(byte | 0x20, b'f' | b't');
    match text[open - letters..open] {
        [only] => formats(only),
        [b'r' | b'R', other] | [other, b'r' | b'R'] => formats(other),
        _ => false,
    }
}

/// The end of a literal that is read without regard to replacement fields. Unlike `string_end`,
/// this never looks at text after that end.
pub(crate) fn plain_end(text: &[u8], open: usize) -> Result<usize, usize> {
    let closing = delimiter(text, open);
    let stop = if closing.len() == 3 { closing[0] } else { b'\n' };
    let mut at = open + closing.len();
    while let Some(found) = text.get(at..).and_then(|rest| memchr3(closing[0], b'\\', stop, rest)) {
        at += found;
        match text[at] {
            b'\\' => at += 2,
            b'\n' => return Err(at),
            _ if text[at..].starts_with(closing) => return Ok(at + closing.len()),
            _ => at += 1,
        }
    }
    Err(text.len())
}

/// The end of an f-string. Since Python 3.12 a replacement field may hold the string's own quotes.
fn formatted_end(text: &[u8], open: usize, depth: usize) -> Option<usize> {
    let closing = delimiter(text, open);
    let mut at = open + closing.len();
    loop {
        at = match (*text.get(at)?, text.get(at + 1)) {
            (b'\\', Some(b'{')) => at + 1,
            (b'\\', _) | (b'{', Some(b'{')) => at + 2,
            (b'{', _) => field_end(text, at + 1, closing, depth + 1)?,
            (b'\n', _) if closing.len() == 1 => return None,
            _ if text[at..].starts_with(closing) => return Some(at + closing.len()),
            _ => at + 1,
        };
    }
}

/// The end of the replacement field whose text starts at `at`.
fn field_end(text: &[u8], mut at: usize, closing: &[u8], depth: usize) -> Option<usize> {
    let mut brackets = 0;
    while depth + brackets <= MAX_NESTING {
        match *text.get(at)? {
            b'(' | b'[' | b'{' => brackets += 1,
            b'}' if brackets == 0 => return Some(at + 1),
            b':' if brackets == 0 => return specification_end(text, at + 1, closing, depth),
            b')' | b']' | b'}' => brackets = brackets.checked_sub(1)?,
            b'#' => at = line_end(text, at),
            b'"' | b'\'' if is_formatted(text, at) => at = formatted_end(text, at, depth)? - 1,
            b'"' | b'\'' => at = plain_end(text, at).ok()? - 1,
            _ => {}
        }
        at += 1;
    }
    None
}

/// The end of the replacement field whose format specification starts at `at`.
fn specification_end(text: &[u8], mut at: usize, closing: &[u8], depth: usize) -> Option<usize> {
    loop {
        at = match *text.get(at)? {
            b'}' => return Some(at + 1),
            b'{' => field_end(text, at + 1, closing, depth + 1)?,
            _ if text[at..].starts_with(closing) => return None,
            _ => at + 1,
        };
    }
}
