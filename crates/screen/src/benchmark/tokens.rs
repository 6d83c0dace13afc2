//! Splits code or prose into the tokens that survive reformatting and renaming a function.

use std::iter::from_fn;
use std::ops::Range;

use regex::Regex;
use repoquarry_language::Conventions;
use xxhash_rust::xxh3::xxh3_64;

/// Formatters and editors add, remove and exchange these.
const LAYOUT: &str = "\"'(),;\\`‘’“”$";
/// A line break inside a string, and the marks that a session or a web page puts around code.
const DECORATIONS: [&str; 6] = ["\\n", "\\t", ">>>", "...", "<code>", "</code>"];

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub digest: u64,
    pub is_number: bool,
    pub place: Range<usize>,
}

/// What a comment's sign means.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    /// The rest of its line is left out.
    Code,
    /// It means nothing, and the words after it count.
    Prose,
}

#[derive(Debug)]
pub(super) struct Lexer {
    pub language: &'static Conventions,
    imports: Regex,
}

impl Lexer {
    pub(super) fn new(language: &'static Conventions) -> Self {
        let imports = Regex::new(&format!(r"(?m-u:^[ \t]*)(?m:{})", language.import_statement));
        Self { language, imports: imports.expect("a test compiles each language's expression") }
    }

    /// The readings that give different tokens. No one can tell whether a text is code or prose.
    pub(super) fn readings(&self, text: &str) -> &'static [Reading] {
        match text.contains(self.language.comment) {
            true => &[Reading::Code, Reading::Prose],
            false => &[Reading::Code],
        }
    }

    /// Each word and each mark is a token, inside strings too. Case, layout and imports are left out,
    /// and every name of a function that is defined or called is the same token.
    pub(super) fn tokens(&self, text: &str, reading: Reading) -> impl Iterator<Item = Token> {
        let is_in_word = |it: char| it.is_alphanumeric() || it == '_';
        let mut imports = self.imports.find_iter(text).peekable();
        let (mut at, mut word, comment) = (0, String::new(), self.language.comment);
        from_fn(move || {
            loop {
                while let Some(import) = imports.next_if(|it| it.start() <= at) {
                    at = at.max(import.end());
                }
                let (start, rest) = (at, &text[at..]);
                let first = rest.chars().next()?;
                let previous = text.as_bytes()[..at].last().copied().unwrap_or(b'\n');
                if rest.starts_with(comment) {
                    let hides_line = reading == Reading::Code && !b"\"'".contains(&previous);
                    let line = || rest.find(['\n', '\r']).unwrap_or(rest.len());
                    at += if hides_line { line() } else { comment.len() };
                    continue;
                }
                if !is_in_word(first)
                    && let Some(mark) = DECORATIONS.iter().find(|it| rest.starts_with(**it))
                {
                    at += mark.len();
                    continue;
                }
                at += rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()).max(first.len_utf8());
                if first.is_whitespace() || LAYOUT.contains(first) {
                    continue;
                }
                word.clear();
                word.extend(text[start..at].chars().flat_map(char::to_lowercase));
                let is_function = is_in_word(first)
                    && previous != b'.'
                    && text[at..].trim_start().starts_with('(')
                    && self.language.fixed_names.binary_search(&&*word).is_err();
                let digest = if is_function { 1 } else { xxh3_64(word.as_bytes()) };
                return Some(Token { digest, is_number: first.is_ascii_digit(), place: start..at });
            }
        })
    }
}
