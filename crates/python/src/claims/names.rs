//! Tells which names are modules, and which are variables.

use std::sync::LazyLock;

use foldhash::HashMap;
use memchr::memmem::{self, Finder};
use memchr::memrchr;

use super::code;
use crate::lexemes::{Class, Lexeme, Lexer, outermost};
use crate::lexer::{Line, LineKind, logical_lines};
use crate::pieces::is_keyword;
use crate::quotes::is_word_byte;

/// Searching a file for more names than this takes longer than reading all its lines.
const MAX_SEARCHED_NAMES: usize = 32;

/// The names in lower case that stand in imports, each with whether an import binds it.
pub(super) struct Modules<'a>(HashMap<&'a str, bool>);

impl<'a> Modules<'a> {
    pub(super) fn imported_by(files: &[&'a str]) -> Self {
        static IMPORT: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("import "));
        let mut modules = Self(HashMap::with_capacity_and_hasher(48, Default::default()));
        for file in files {
            let mut read = 0;
            for at in IMPORT.find_iter(file.as_bytes()) {
                if let Some(start) = file.as_bytes().get(read..at).map(|it| memrchr(b'\n', it)) {
                    let start = start.map_or(read, |at| read + at + 1);
                    read = (start + modules.read_statement(&file[start..])).max(at);
                }
            }
        }
        modules
    }

    /// Notes the names of the import that `text` starts with, and returns how far it read.
    fn read_statement(&mut self, text: &'a str) -> usize {
        let mut lexer = Lexer::new(text);
        let Some(first @ ("from" | "import")) = lexer.next().map(|it| it.text) else { return 0 };
        let (mut previous, mut in_brackets) = (first, false);
        for token in lexer.by_ref() {
            match token.class {
                Class::Close | Class::String | Class::Unclosed => break,
                Class::LineBreak if !in_brackets => break,
                Class::Open => in_brackets = true,
                Class::Word if !token.text.contains(char::is_uppercase) => {
                    *self.0.entry(token.text).or_default() |= !matches!(previous, "from" | ".");
                }
                _ => {}
            }
            previous = token.text;
        }
        lexer.at
    }

    /// Whether a name before a dot is a module. One inside a package need not be bound by an import.
    pub(super) fn has(&self, name: &str, follows_module: bool) -> bool {
        self.0.get(name).is_some_and(|&is_bound| is_bound || follows_module)
    }
}

/// The parameters of the functions in some code, and the variables and attributes that it assigns.
pub fn variables(source: &str) -> Vec<&str> {
    variables_in(source, logical_lines(source))
}

/// The [`variables`] of only those lines in which one of `names` could be one.
pub fn variables_among<'a>(source: &'a str, names: &[&str]) -> Vec<&'a str> {
    if names.len() > MAX_SEARCHED_NAMES {
        return variables(source);
    }
    let bytes = source.as_bytes();
    let bare_places = |name: &&str| {
        let is_bare = |&at: &usize| {
            !bytes[..at].last().is_some_and(|&it| is_word_byte(it))
                && !bytes
                    .get(at + name.len())
                    .is_some_and(|it| is_word_byte(*it) || b".([".contains(it))
        };
        Vec::from_iter(memmem::find_iter(bytes, name).filter(is_bare))
    };
    let mut places = Vec::from_iter(names.iter().flat_map(bare_places));
    places.sort_unstable();
    let mut lines = if places.is_empty() { Vec::new() } else { logical_lines(source) };
    lines.retain(|line| {
        places.get(places.partition_point(|&at| at < line.start)).is_some_and(|&at| at < line.end)
    });
    variables_in(source, lines)
}

fn variables_in(source: &str, lines: Vec<Line>) -> Vec<&str> {
    let mut found = Vec::new();
    for line in lines {
        let tokens = code(line.text(source));
        let text = |at: usize| tokens.get(at).map_or("", |it| it.text);
        let is_name = |token: &Lexeme<'_>| token.class == Class::Word && !is_keyword(token.text);
        let is_def = line.kind == LineKind::Def;
        let end =
            outermost(&tokens).filter(|&at| matches!(text(at), "=" | "+=")).last().unwrap_or(0);
        // A header such as `if x:` may stand before an assignment.
        let header = outermost(&tokens[..end]).find(|&at| text(at) == ":" && !is_name(&tokens[0]));
        let start = header.unwrap_or(0);
        let (mut in_loop_variables, mut subscripts, mut others) = (false, 0, Vec::new());
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (text(at.wrapping_sub(1)), text(at + 1));
            match token.text {
                "for" | "in" => in_loop_variables = token.text == "for",
                "[" if at > 0 => subscripts += 1,
                "]" => subscripts -= 1,
                _ if !is_name(token) || matches!(after, "." | "(" | "[") => {}
                name if (start..end).contains(&at) && subscripts <= 0 => found.push(name),
                name if is_def && matches!(before, "(" | "," | "*" | "**") => found.push(name),
                name if in_loop_variables => found.push(name),
                name if before == "as" || after == ":=" => others.push(name),
                _ => {}
            }
        }
        found.append(&mut others);
    }
    found
}
