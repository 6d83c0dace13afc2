//! Splits the text of a language with C's comments and brackets into tokens.

use memchr::{memchr, memmem};

#[rustfmt::skip]
const LONG_MARKS: [&str; 15] = ["===", "!==", "...", "==", "!=", "::", ":=", "->", "=>", "&&", "||", "?.", "<=", ">=", ".."];

/// How a language's tokens differ from C's.
pub(crate) struct Lexis {
    /// The length of a token of its own at the start of a text, which starts with a quote, a backtick,
    /// a slash, `r`, `b` or `c`. It is told whether a value comes before.
    pub own_token: fn(&str, bool) -> Option<(usize, Class)>,
    pub nests_comments: bool,
    /// Whether a line break can end a statement.
    pub ends_at_lines: bool,
    /// Whether all quotes give the same type.
    pub has_one_string: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Word,
    Number,
    /// A string, a character or a regular expression.
    Text,
    Open,
    Close,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'t> {
    pub text: &'t str,
    pub start: usize,
    pub class: Class,
    pub starts_line: bool,
    /// For a bracket, how many tokens away its partner is. One that is never closed has `u32::MAX`.
    pub reach: u32,
}

impl Token<'_> {
    pub(crate) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub(crate) fn ends_value(&self) -> bool {
        self.class != Class::Open
            && self.class != Class::Mark
            && !matches!(self.text, "return" | "case" | "typeof")
    }
}

#[derive(Clone)]
pub(crate) struct Lexer<'t, 'l> {
    text: &'t str,
    at: usize,
    lexis: &'l Lexis,
    is_after_value: bool,
}

impl<'t, 'l> Lexer<'t, 'l> {
    pub(crate) fn new(text: &'t str, at: usize, lexis: &'l Lexis) -> Self {
        Self { text, at, lexis, is_after_value: false }
    }

    /// Passes white space and comments, and says whether a line ended.
    fn pass_layout(&mut self) -> bool {
        let (bytes, mut has_break) = (self.text.as_bytes(), self.at == 0);
        loop {
            match &bytes[self.at..] {
                [b'\n', ..] => (self.at, has_break) = (self.at + 1, true),
                [0..=b' ', ..] => self.at += 1,
                rest @ [b'/', b'/', ..] => self.at += memchr(b'\n', rest).unwrap_or(rest.len()),
                rest @ [b'/', b'*', ..] => self.at += comment_len(rest, self.lexis.nests_comments),
                _ => return has_break,
            }
        }
    }
}

impl<'t> Iterator for Lexer<'t, '_> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        let starts_line = self.pass_layout();
        let rest = &self.text[self.at..];
        let (bytes, first) = (rest.as_bytes(), *rest.as_bytes().first()?);
        let own = b"\"'`/rbc"
            .contains(&first)
            .then(|| (self.lexis.own_token)(rest, self.is_after_value))
            .flatten();
        let (length, class) = own.unwrap_or_else(|| match first {
            b'(' | b'[' | b'{' => (1, Class::Open),
            b')' | b']' | b'}' => (1, Class::Close),
            b'"' | b'\'' => quoted(rest, false).map_or((1, Class::Mark), |it| (it, Class::Text)),
            b'0'..=b'9' => (number_len(bytes), Class::Number),
            _ if is_in_word(first) => {
                (bytes.iter().position(|&it| !is_in_word(it)).unwrap_or(bytes.len()), Class::Word)
            }
            b',' | b';' => (1, Class::Mark),
            _ => (
                LONG_MARKS
                    .iter()
                    .find(|it| it.as_bytes()[0] == first && rest.starts_with(**it))
                    .map_or(1, |it| it.len()),
                Class::Mark,
            ),
        });
        let token = Token { text: &rest[..length], start: self.at, class, starts_line, reach: 0 };
        // The slash of JSX's `</a>` starts no regular expression.
        (self.at, self.is_after_value) = (token.end(), token.ends_value() || first == b'<');
        Some(token)
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn number_len(bytes: &[u8]) -> usize {
    let goes_on = |at: usize| match (bytes[at - 1], bytes[at], bytes.get(at + 1)) {
        (_, b'.', next) => next.is_some_and(u8::is_ascii_digit),
        (b'e' | b'E', b'+' | b'-', _) => !bytes.starts_with(b"0x"),
        (_, byte, _) => is_in_word(byte),
    };
    (1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len())
}

fn comment_len(bytes: &[u8], nests: bool) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        let Some(end) = memmem::find(&bytes[at..], b"*/") else { return bytes.len() };
        depth += if nests { memmem::find_iter(&bytes[at..at + end], b"/*").count() } else { 0 };
        (at, depth) = (at + end + 2, depth - 1);
    }
    at
}

/// The length of the string that the text's first character opens, if it is closed.
pub(crate) fn quoted(text: &str, spans_lines: bool) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 1);
    loop {
        at += memchr::memchr3(bytes[0], b'\\', b'\n', bytes.get(at..)?)?;
        match bytes[at] {
            b'\\' => at += 2,
            b'\n' if spans_lines => at += 1,
            b'\n' => return None,
            _ => return Some(at + 1),
        }
    }
}

/// Tells each bracket where its partner is.
pub(crate) fn paired(mut tokens: Vec<Token<'_>>) -> Vec<Token<'_>> {
    let mut open = Vec::new();
    for at in 0..tokens.len() {
        if tokens[at].class == Class::Open {
            tokens[at].reach = u32::MAX;
            open.push(at);
        } else if tokens[at].class == Class::Close
            && let Some(start) = open.pop()
        {
            (tokens[start].reach, tokens[at].reach) = ((at - start) as u32, (at - start) as u32);
        }
    }
    tokens
}
