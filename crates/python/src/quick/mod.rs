//! A quick parser for everyday lines, which are most of any test file.
//!
//! It knows only part of Python, and gives up on everything else, errors included. Those lines go
//! to tree-sitter. The tree that it makes has the same shape as tree-sitter's, quirks and all, so
//! a result never depends on which of the two read a line.

mod atoms;
mod expressions;
mod statements;
mod tokens;

use crate::lexemes::{Class, Lexeme};
use crate::tree::{Builder, Label, Mark, Tree};

/// A longer line might be over the limit on parser steps, which only tree-sitter can tell.
const MAX_BYTES: usize = 256 << 10;
/// This parser recurses, so it leaves deeply nested expressions to tree-sitter.
const MAX_DEPTH: usize = 100;

/// `None` means that the parser has given up.
type Parsed = Option<()>;

/// Parses the module of one logical line, or gives up.
pub(crate) fn parse(module: &str) -> Option<Tree<'_>> {
    if module.len() > MAX_BYTES || memchr::memchr2(0, b'\r', module.as_bytes()).is_some() {
        return None;
    }
    let mut parser = Parser {
        source: module,
        token: Lexeme { class: Class::Operator, text: "", start: 0 },
        taken_end: 0,
        open_brackets: 0,
        depth: 0,
        tree: Builder::with_capacity(module.len() / 3 + 4),
    };
    parser.skip()?;
    let start = parser.start();
    parser.statement()?;
    (parser.taken_end == module.len()).then_some(())?;
    parser.close(start, "module")?;
    Some(parser.tree.finish())
}

struct Parser<'a> {
    source: &'a str,
    /// The next token, which has not been taken yet.
    token: Lexeme<'a>,
    /// Where the token before it ended.
    taken_end: usize,
    open_brackets: usize,
    depth: usize,
    tree: Builder<'a>,
}

/// Where a node begins, in the tree and in the text.
#[derive(Clone, Copy)]
struct Start(Mark, usize);

impl<'a> Parser<'a> {
    fn start(&self) -> Start {
        Start(self.tree.mark(), self.token.start)
    }

    /// Makes a node of everything that was taken since `start`.
    #[inline]
    fn close(&mut self, start: Start, name: &'a str) -> Parsed {
        self.tree.close(start.0, Label::new(name, true), start.1..self.taken_end);
        Some(())
    }

    #[inline]
    fn is_at(&self, text: &str) -> bool {
        self.token.text == text
    }

    /// Takes the next token as a node with this name.
    #[inline]
    fn leaf(&mut self, name: &'a str) -> Parsed {
        let start = self.start();
        self.skip()?;
        self.close(start, name)
    }

    /// Takes the next token as a keyword, an operator or punctuation.
    fn take(&mut self) -> Parsed {
        self.add_token();
        self.skip()
    }

    fn add_token(&mut self) {
        let Lexeme { text, start, .. } = self.token;
        self.tree.close(self.tree.mark(), Label::new(text, false), start..start + text.len());
    }

    #[inline]
    fn expect(&mut self, text: &str) -> Parsed {
        self.is_at(text).then(|| self.take())?
    }

    /// Moves past a token that needs no node.
    #[inline]
    fn expect_layout(&mut self, text: &str) -> Parsed {
        self.is_at(text).then(|| self.skip())?
    }

    /// Parses items with commas between them, and perhaps after the last, up to `closing`.
    fn items(&mut self, closing: &str, item: fn(&mut Self) -> Parsed) -> Parsed {
        if self.is_at(closing) {
            return Some(());
        }
        item(self)?;
        self.more_items(closing, item)
    }

    /// Goes on like [`items`](Self::items), after the first item.
    fn more_items(&mut self, closing: &str, item: fn(&mut Self) -> Parsed) -> Parsed {
        while self.is_at(",") {
            self.take()?;
            if self.is_at(closing) {
                break;
            }
            item(self)?;
        }
        Some(())
    }

    /// Runs a step that may lead back to itself.
    fn nested(&mut self, step: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        self.depth += 1;
        (self.depth <= MAX_DEPTH).then(|| step(self))??;
        self.depth -= 1;
        Some(())
    }
}
