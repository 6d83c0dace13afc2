//! Splits Python text into tokens, from any point and only as far as it is asked to.

/// What models write at the end of their text. `<|` and `<｜` start a whole family of such markers.
const END_MARKERS: [&str; 8] =
    ["<|", "<｜", "</s>", "<eos>", "<EOT>", "<end_of_turn>", "<pad>", "<file_sep>"];
/// How deep f-strings may stand inside each other, as in CPython.
const MAX_STRING_NESTING: usize = 150;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A name or a keyword.
    Word,
    Number,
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

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub(crate) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether it is a comparison operator, or the last word of one.
    pub(crate) fn compares(&self) -> bool {
        matches!(self.text, "==" | "!=" | "<>" | "<" | ">" | "<=" | ">=" | "in" | "is" | "not")
    }

    /// Whether it is a string with expressions inside.
    pub(crate) fn interpolates(&self) -> bool {
        let prefix = self.text.bytes().take_while(u8::is_ascii_alphabetic).count();
        self.kind == Kind::String && interpolates(&self.text.as_bytes()[..prefix])
    }
}

/// The tokens of a text, up to its end or an end-of-text marker.
pub(crate) struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// How many bytes it has read.
    pub(crate) fn position(&self) -> usize {
        self.at
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let bytes = self.text.as_bytes();
        loop {
            self.at += match bytes[self.at..] {
                [b' ' | b'\t' | 0x0C, ..] => 1,
                [b'\\', b'\r', b'\n', ..] => 3,
                [b'\\', b'\r' | b'\n', ..] => 2,
                _ => break,
            };
        }
        let (start, rest) = (self.at, &bytes[self.at..]);
        let string = |quote| match string_length(rest, quote, 0) {
            Ok(length) => (Kind::String, length),
            Err(length) => (Kind::Unclosed, length),
        };
        let (kind, length) = match *rest {
            [] => return None,
            [b'<', ..] if END_MARKERS.iter().any(|end| rest.starts_with(end.as_bytes())) => {
                return None;
            }
            [b'(' | b'[' | b'{', ..] => (Kind::Open, 1),
            [b')' | b']' | b'}', ..] => (Kind::Close, 1),
            [b',', ..] => (Kind::Comma, 1),
            [b'\n' | b'\r', ..] => (Kind::LineBreak, 1),
            [b'#', ..] => (Kind::Comment, line_length(rest)),
            [b'"' | b'\'', ..] => string(0),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(rest)),
            [first, ..] if is_word(first) => match word_length(rest) {
                length if opens_string(rest, length) => string(length),
                length => (Kind::Word, length),
            },
            _ => (Kind::Operator, operator_length(rest)),
        };
        self.at += length;
        Some(Token { kind, text: &self.text[start..self.at], start })
    }
}

pub(crate) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

pub(crate) fn word_length(text: &[u8]) -> usize {
    text.iter().take_while(|byte| is_word(**byte)).count()
}

fn line_length(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

fn operator_length(text: &[u8]) -> usize {
    match text {
        [b'.', b'.', b'.', ..] => 3,
        [b'=' | b'!' | b'<' | b'>' | b':', b'=', ..] | [b'<', b'>', ..] => 2,
        [first @ (b'*' | b'/' | b'<' | b'>'), second, ..] if first == second => 2,
        _ => 1,
    }
}

fn number_length(text: &[u8]) -> usize {
    if let [b'0', b'x' | b'X' | b'o' | b'O' | b'b' | b'B', ..] = text {
        return word_length(text);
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

fn interpolates(prefix: &[u8]) -> bool {
    prefix.iter().any(|letter| matches!(letter, b'f' | b'F' | b't' | b'T'))
}

/// The length of the string that starts `text` and has its first quote at `quote`. The error is
/// how far a string that is never closed was read.
fn string_length(text: &[u8], quote: usize, nesting: usize) -> Result<usize, usize> {
    let is_triple = text[quote..].starts_with(&[text[quote]; 3]);
    let closer = &text[quote..quote + if is_triple { 3 } else { 1 }];
    let has_fields = interpolates(&text[..quote]);
    let mut at = quote + closer.len();
    loop {
        at += match text[at..] {
            [] => return Err(at),
            [b'\n' | b'\r', ..] if !is_triple => return Err(at),
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', next, ..] if next != b'{' => 2,
            [b'{', b'{', ..] => 2,
            [b'{', ..] if has_fields => field_length(&text[at..], nesting + 1).ok_or(text.len())?,
            [byte, ..] if byte == closer[0] && text[at..].starts_with(closer) => {
                return Ok(at + closer.len());
            }
            _ => 1,
        };
    }
}

/// The length of the `{...}` of an f-string, which since Python 3.12 may hold the string's own quotes.
fn field_length(text: &[u8], nesting: usize) -> Option<usize> {
    if nesting > MAX_STRING_NESTING {
        return None;
    }
    let (mut at, mut depth, mut in_format) = (1, 0_usize, false);
    loop {
        let rest = &text[at..];
        let mut length = 1;
        match *rest.first()? {
            b'}' if depth == 0 => return Some(at + 1),
            b'{' if in_format => length = field_length(rest, nesting + 1)?,
            _ if in_format => {}
            b':' if depth == 0 => in_format = true,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            b'#' => length = line_length(rest),
            _ => {
                let word = word_length(rest);
                length = match opens_string(rest, word) {
                    true => string_length(rest, word, nesting).ok()?,
                    false => word.max(1),
                };
            }
        }
        at += length;
    }
}
