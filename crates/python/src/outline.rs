//! Finds a file's structure from its indentation, without parsing.
//!
//! The *outline* lists the classes, the blocks and the statements outside functions, and the
//! outermost functions. It does not look inside a function.

use std::ops::Range;

use crate::lexer::{Line, LineKind};

/// The kind of an item in an [`Outline`](crate::Outline).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ItemKind {
    /// An outermost function, with everything inside it.
    Function,
    /// A class. Its members are items of their own.
    Class,
    /// Any other header, such as `if` or `try`.
    Block,
    /// A line that opens no block, such as an import or an assignment.
    Simple,
}

/// One entry of an outline. Its line numbers are indices into the file's logical lines.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub kind: ItemKind,
    /// Its logical lines, from its decorators to the end of its body.
    pub lines: Range<usize>,
    /// Its first line after any decorators.
    pub header: usize,
    /// The index of the enclosing class or block, which is always an earlier item.
    pub parent: Option<usize>,
    /// Whether it is indented like its siblings. If not, its place in the file is unknown.
    pub is_aligned: bool,
}

/// The items of a file in source order, so a parent comes before its children.
pub(crate) fn outline(lines: &[Line]) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::with_capacity(lines.len() / 4);
    // The items whose bodies have not ended yet, each with the indentation of its body.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut first = 0;
    while let Some(line) = lines.get(first) {
        while let Some((item, _)) =
            open.pop_if(|(item, _)| lines[items[*item].header].indent >= line.indent)
        {
            items[item].lines.end = first;
        }
        let mut header = first;
        while lines[header].kind == LineKind::Decorator
            && lines
                .get(header + 1)
                .is_some_and(|next| next.indent == line.indent && next.kind.starts_definition())
        {
            header += 1;
        }
        let kind = match lines[header].kind {
            LineKind::Def => ItemKind::Function,
            LineKind::Class => ItemKind::Class,
            _ if lines[header].opens_block => ItemKind::Block,
            _ => ItemKind::Simple,
        };
        let next = match kind {
            ItemKind::Function => function_end(lines, header),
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

/// The index of the first line after the function whose `def` is `lines[header]`.
pub(crate) fn function_end(lines: &[Line], header: usize) -> usize {
    let (indent, body) = (lines[header].indent, &lines[header + 1..]);
    let body_indent = body.first().map_or(0, |line| line.indent);
    // A definition that is indented less than the body is taken for the next definition, badly
    // indented.
    let is_outside = |line: &Line| {
        line.indent <= indent || line.indent < body_indent && line.kind.starts_definition()
    };
    header + 1 + body.iter().position(is_outside).unwrap_or(body.len())
}
