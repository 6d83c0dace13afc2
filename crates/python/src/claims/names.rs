//! Tells which names are modules, and which are variables.

use foldhash::HashMap;
use memchr::{memmem, memrchr};

use super::code;
use crate::lexemes::{Class, Lexeme, Lexer, outermost};
use crate::lexer::{LineKind, logical_lines};
use crate::pieces::is_keyword;

/// The names in lower case that stand in imports, each with whether an import binds it.
#[derive(Default)]
pub(super) struct Modules<'a>(HashMap<&'a str, bool>);

impl<'a> Modules<'a> {
    pub(super) fn imported_by(files: &[&'a str]) -> Self {
        let mut modules = Self::default();
        for file in files {
            let mut read = 0;
            for at in memmem::find_iter(file.as_bytes(), "import ") {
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
    let mut found = Vec::new();
    for line in logical_lines(source) {
        let tokens = code(line.text(source));
        let text = |at: usize| tokens.get(at).map_or("", |it| it.text);
        let is_name = |token: &Lexeme<'_>| token.class == Class::Word && !is_keyword(token.text);
        let is_def = line.kind(source) == LineKind::Def;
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
