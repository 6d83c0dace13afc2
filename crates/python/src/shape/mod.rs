//! Computes digests of syntax that do not change when code is reformatted.
//!
//! The *shape* of a node is its syntax tree written out as bytes, without quotes, redundant
//! brackets, commas, comments or layout. The aim is that two nodes have the same shape exactly when
//! CPython gives them the same tree. One walk over a line's tree writes the shapes into a buffer,
//! and hashes the part that each statement and each assertion spans.

mod assertions;
mod strings;
mod tuples;

use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_128;

pub(crate) use self::assertions::LineAssertion;
use self::assertions::OpenAssertion;
use self::strings::Strings;
use crate::forms::Form;
use crate::kind::Kind;
use crate::literal::canonical_number;
use crate::tree::Node;

// These bytes mark structure in a shape. They never occur in UTF-8 text.
const OPEN: u8 = 0xFF;
const CLOSE: u8 = 0xFE;
const TOKEN: u8 = 0xFD;
const TUPLE: u8 = 0xFC;
const STRING: u8 = 0xFB;
const COLON: u8 = 0xFA;
const STAR: u8 = 0xF9;

/// The digests and the assertions of one logical line.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Shapes {
    /// The digest of a compound statement's part before its block.
    pub header: Option<u128>,
    /// The digest of each simple statement on the line, including those after a header's colon.
    pub statements: SmallVec<[u128; 1]>,
    /// The assertions, in source order.
    pub assertions: Vec<LineAssertion>,
}

/// Walks a tree of `source`. Offsets in the result are counted from `offset`, where the line
/// starts.
pub(crate) fn shapes(root: Node<'_>, source: &str, offset: usize) -> Shapes {
    let mut walk = Walk {
        source,
        offset,
        written: Vec::with_capacity(source.len() * 3),
        ancestors: Vec::with_capacity(16),
        assertions: Vec::new(),
        strings: Strings::default(),
        latest_start: 0,
        latest_star: None,
        shapes: Shapes::default(),
    };
    // This does not recurse, because a long chain of operators makes a very deep tree.
    let mut next = Some(root);
    while let Some(node) = next {
        next = walk.enter(node).then(|| node.first_child()).flatten();
        while next.is_none()
            && let Some(finished) = walk.ancestors.pop()
        {
            next = finished.node.next_sibling();
            walk.leave(finished);
        }
    }
    walk.shapes.assertions.sort_by_key(|in_line| (in_line.start, in_line.target_start));
    walk.shapes
}

/// A node whose children are being visited.
struct Ancestor<'tree> {
    node: Node<'tree>,
    kind: Kind,
    /// Where its shape starts in `written`.
    start: usize,
    /// Whether its shape must end with `CLOSE`.
    is_wrapped: bool,
    /// Whether a tuple without a node, or a formatted string, is open in it.
    is_open: bool,
}

struct Walk<'a, 'tree> {
    source: &'a str,
    offset: usize,
    /// The shapes written so far for the current statement.
    written: Vec<u8>,
    ancestors: Vec<Ancestor<'tree>>,
    assertions: Vec<OpenAssertion<'tree>>,
    strings: Strings<'a>,
    /// Where the shape of the node that was left last starts.
    latest_start: usize,
    /// The offset in the source of the star that was written last.
    latest_star: Option<usize>,
    shapes: Shapes,
}

impl<'a: 'tree, 'tree> Walk<'a, 'tree> {
    fn text(&self, node: Node<'_>) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    fn parent(&self) -> Kind {
        self.ancestors.last().map_or(Kind::Other, |ancestor| ancestor.kind)
    }

    fn write_token(&mut self, text: &str) {
        self.written.push(TOKEN);
        self.written.extend_from_slice(text.as_bytes());
    }

    /// Writes the part of a node's shape that comes before its children, and returns whether to
    /// visit them.
    fn enter(&mut self, node: Node<'tree>) -> bool {
        let kind = self.effective_kind(node, node.kind());
        self.delimit_tuple(kind);
        let (id, start) = (node.id(), self.written.len());
        if let Some(open) = self.assertions.last_mut().filter(|a| a.form.target[0].id() == id) {
            open.target[0] = start;
        }
        let inner = self.write_star(node, kind);
        let form = match kind {
            Kind::Assert => Form::of_statement(node),
            Kind::Call => Form::of_call(node, self.source),
            _ => None,
        };
        if let Some(form) = form {
            let open =
                OpenAssertion { node, form, start: inner, target: [inner; 2], subject_end: inner };
            self.assertions.push(open);
        }

        let (mut descend, mut is_wrapped, mut is_open) = (true, false, false);
        match kind {
            Kind::Comma => descend = false,
            Kind::Brackets | Kind::Arguments | Kind::Group | Kind::Splat => {}
            Kind::Star if self.parent() == Kind::Splat => {}
            Kind::SquareOpen | Kind::SquareClose if self.parent() == Kind::Tuple => {}
            Kind::Colon => self.written.push(COLON),
            Kind::Block => {
                self.shapes.header = Some(xxh3_128(&self.written));
                self.shapes.statements.clear();
            }
            Kind::Identifier => {
                self.write_token(self.text(node));
                descend = false;
            }
            Kind::Number => self.write_token(&canonical_number(self.text(node))),
            Kind::Tuple => {
                self.written.push(TUPLE);
                is_wrapped = true;
            }
            Kind::Concatenation | Kind::String => {
                if self.parent() != Kind::Concatenation {
                    self.written.push(STRING);
                    self.strings.flags = 0;
                }
                is_open = kind == Kind::String
                    && self.strings.enter(
                        self.text(node),
                        node.byte_range().start,
                        &mut self.written,
                    );
                descend = is_open || kind == Kind::Concatenation;
            }
            Kind::Specification => self.strings.enter_specification(node.byte_range()),
            _ => {
                if kind == Kind::Field {
                    self.strings.write_until_field(
                        self.source,
                        node.byte_range(),
                        &mut self.written,
                    );
                }
                self.written.push(OPEN);
                self.written.extend_from_slice(node.name().as_bytes());
                is_wrapped = true;
            }
        }
        self.ancestors.push(Ancestor { node, kind, start, is_wrapped, is_open });
        descend
    }

    /// Finishes the shape of the current node, and hashes it if it is an assertion or a statement.
    fn leave(&mut self, Ancestor { node, kind, start, is_wrapped, is_open }: Ancestor<'tree>) {
        let id = node.id();
        match kind {
            Kind::Comma => return,
            Kind::String if is_open => self.strings.close(self.source, &mut self.written),
            Kind::Specification => self.strings.close(self.source, &mut self.written),
            Kind::Slice => while self.written.pop_if(|last| *last == COLON).is_some() {},
            _ if is_open => self.written.push(CLOSE),
            _ => {}
        }
        self.latest_start = start;
        if is_wrapped {
            self.written.push(CLOSE);
        } else if matches!(kind, Kind::String | Kind::Concatenation)
            && self.parent() != Kind::Concatenation
        {
            self.written.extend([CLOSE, self.strings.flags]);
        }
        self.mark_ends(id);
        if let Some(open) = self.assertions.pop_if(|open| open.node.id() == id) {
            self.close_assertion(open);
            self.mark_ends(id);
        }
        let is_top_level = self.ancestors.len() == 1 && self.shapes.header.is_none();
        if is_top_level || self.parent() == Kind::Block {
            self.shapes.statements.push(xxh3_128(&self.written[start..]));
            self.written.truncate(start);
        }
    }
}
