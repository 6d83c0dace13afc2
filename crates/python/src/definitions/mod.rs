//! The public outline of a file: its functions, classes and statements, with their text.
//!
//! It is built on the same logical lines and the same rules as the docstring extractor, and it
//! parses nothing, so it works on Python 2 and on broken files too.

#[cfg(test)]
mod tests;
mod text;

use crate::lexer::{Line, logical_lines, logical_lines_without_lookahead};
use crate::outline::{Item, ItemKind, outline};

/// A file's text and its structure, down to the outermost functions.
#[derive(Debug)]
pub struct Outline {
    source: String,
    lines: Vec<Line>,
    items: Vec<Item>,
}

/// A function, a class, or a line outside any function.
#[derive(Clone, Copy, Debug)]
pub struct OutlineItem<'a> {
    outline: &'a Outline,
    index: usize,
}

/// A statement or the header of a block, with all the lines that continue it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogicalLine<'a> {
    /// The byte offset of its first token in the source.
    pub start: usize,
    /// Its indentation in columns.
    pub indent: usize,
    /// Its text from the first token to the last.
    pub text: &'a str,
}

impl Outline {
    /// Outlines text as [`decode`](crate::decode) gives it.
    pub fn new(source: String) -> Self {
        Self::from_lines(logical_lines(&source), source)
    }

    /// Outlines text so that the lines before any token do not depend on the text after that
    /// token. In return, a string that is never closed swallows the rest of the file.
    pub fn without_lookahead(source: String) -> Self {
        Self::from_lines(logical_lines_without_lookahead(&source), source)
    }

    fn from_lines(mut lines: Vec<Line>, source: String) -> Self {
        lines.shrink_to_fit();
        Self { items: outline(&lines), lines, source }
    }

    /// The text that was outlined.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// All items in source order, so a class or block comes before the items inside it.
    pub fn items(&self) -> impl ExactSizeIterator<Item = OutlineItem<'_>> {
        (0..self.items.len()).map(|index| OutlineItem { outline: self, index })
    }

    /// The item with this [`index`](OutlineItem::index).
    ///
    /// # Panics
    ///
    /// Panics if there is no such item.
    pub fn item(&self, index: usize) -> OutlineItem<'_> {
        assert!(index < self.items.len(), "the outline has no item {index}");
        OutlineItem { outline: self, index }
    }

    /// The last item that starts before the byte `offset`.
    pub fn item_before(&self, offset: usize) -> Option<OutlineItem<'_>> {
        let count = self.items.partition_point(|item| self.lines[item.lines.start].start < offset);
        Some(self.item(count.checked_sub(1)?))
    }
}

impl<'a> OutlineItem<'a> {
    fn item(self) -> &'a Item {
        &self.outline.items[self.index]
    }

    fn header(self) -> &'a Line {
        &self.outline.lines[self.item().header]
    }

    /// Its position in [`Outline::items`].
    pub fn index(self) -> usize {
        self.index
    }

    /// What kind of item it is.
    pub fn kind(self) -> ItemKind {
        self.item().kind
    }

    /// The name of a function or class.
    pub fn name(self) -> Option<&'a str> {
        let is_named = matches!(self.kind(), ItemKind::Function | ItemKind::Class);
        is_named.then(|| self.header().defined_name(&self.outline.source))
    }

    /// The classes and blocks around it, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        let parent = |item: &Self| Some(item.outline.item(item.item().parent?));
        std::iter::successors(parent(&self), parent)
    }

    /// The items inside a class or block, at any depth.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let later =
            (self.index + 1..self.outline.items.len()).map(move |index| Self { index, ..self });
        later.take_while(move |item| item.item().header < self.item().lines.end)
    }

    /// Its decorators, followed by its first other line.
    pub fn header_lines(self) -> impl DoubleEndedIterator<Item = LogicalLine<'a>> {
        self.logical_lines(self.item().lines.start..self.item().header + 1)
    }

    /// The lines after the header of a function. The bodies of classes and blocks are items of
    /// their own, so for those this is empty.
    pub fn body_lines(self) -> impl DoubleEndedIterator<Item = LogicalLine<'a>> {
        let Item { kind, header, lines, .. } = self.item();
        let end = if *kind == ItemKind::Function { lines.end } else { header + 1 };
        self.logical_lines(header + 1..end)
    }

    fn logical_lines(
        self,
        range: std::ops::Range<usize>,
    ) -> impl DoubleEndedIterator<Item = LogicalLine<'a>> {
        self.outline.lines[range].iter().map(|line| LogicalLine {
            start: line.start,
            indent: line.indent,
            text: line.text(&self.outline.source),
        })
    }
}
