//! A file's structure down to its outermost functions, from indentation alone.

use std::ops::Range;

use crate::lexer::{Head, Line};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ItemKind {
    /// An outermost function, with everything inside it.
    Function,
    Class,
    /// Any other header, such as `if` or `try`.
    Block,
    Simple,
}

/// A function, or a line outside any function.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub kind: ItemKind,
    /// Its logical lines, from its decorators to the end of its body.
    pub lines: Range<usize>,
    /// The line after the decorators.
    pub header: usize,
    /// The enclosing class or block; always an earlier item.
    pub parent: Option<usize>,
    /// Whether it is indented like its siblings. If not, its place in the file is unknown.
    pub is_aligned: bool,
}

/// The items of a file, each before those inside it.
pub(crate) fn outline(source: &str, lines: &[Line]) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    // Each open item, and the indentation of its body.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut first = 0;
    while let Some(line) = lines.get(first) {
        while let Some((item, _)) =
            open.pop_if(|(item, _)| lines[items[*item].header].indent >= line.indent)
        {
            items[item].lines.end = first;
        }
        let mut header = first;
        while lines[header].head(source) == Head::Decorator
            && lines.get(header + 1).is_some_and(|next| {
                next.indent == line.indent && next.head(source).starts_definition()
            })
        {
            header += 1;
        }
        let kind = match lines[header].head(source) {
            Head::Def => ItemKind::Function,
            Head::Class => ItemKind::Class,
            _ if lines[header].opens_block => ItemKind::Block,
            _ => ItemKind::Simple,
        };
        let next = match kind {
            ItemKind::Function => function_end(source, lines, header),
            _ => header + 1,
        };
        let (parent, expected) = open.last().copied().unzip();
        let is_aligned = line.indent == expected.unwrap_or(0);
        let mut end = next;
        if matches!(kind, ItemKind::Class | ItemKind::Block) {
            open.push((items.len(), lines.get(next).map_or(0, |body| body.indent)));
            end = lines.len();
        }
        items.push(Item { kind, lines: first..end, header, parent, is_aligned });
        first = next;
    }
    items
}

/// The line after the function whose `def` is at `header`.
pub(crate) fn function_end(source: &str, lines: &[Line], header: usize) -> usize {
    let (indent, body) = (lines[header].indent, &lines[header + 1..]);
    let body_indent = body.first().map_or(0, |line| line.indent);
    // A definition that is shallower than the body is the next one, badly indented.
    let is_outside = |line: &Line| {
        line.indent <= indent || line.indent < body_indent && line.head(source).starts_definition()
    };
    header + 1 + body.iter().position(is_outside).unwrap_or(body.len())
}
