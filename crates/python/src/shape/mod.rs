//! Digests of syntax in which quotes, redundant brackets, commas, comments and layout do not count.

mod sites;
mod strings;
mod tuples;

use std::sync::Arc;

use tree_sitter::Node;
use xxhash_rust::xxh3::xxh3_128;

use self::sites::OpenAssertion;
pub(crate) use self::sites::Site;
use self::strings::Strings;
use crate::forms::Form;
use crate::literal::canonical_number;
use crate::syntax::Kind;

// Marks that UTF-8 text never holds.
const OPEN: u8 = 0xFF;
const CLOSE: u8 = 0xFE;
const TOKEN: u8 = 0xFD;
const TUPLE: u8 = 0xFC;
const STRING: u8 = 0xFB;
const COLON: u8 = 0xFA;
const STAR: u8 = 0xF9;

/// What one logical line holds.
#[derive(Debug, Default)]
pub(crate) struct Shapes {
    /// The part of a compound statement before its block.
    pub header: Option<u128>,
    /// The simple statements: the whole line, or those after the header's colon.
    pub statements: Vec<u128>,
    /// In the order of their starts.
    pub sites: Vec<Arc<Site>>,
}

/// Reads a tree of `source`, in which the text of interest starts at `offset`.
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
    // No recursion: a long chain of operators is as deep as it is long.
    let mut cursor = root.walk();
    'tree: loop {
        if walk.enter(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        walk.leave();
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                break 'tree;
            }
            walk.leave();
        }
    }
    walk.shapes.sites.sort_by_key(|site| (site.start, site.target_start));
    walk.shapes
}

/// A node that has been entered and not left.
struct Ancestor {
    id: usize,
    kind: Kind,
    /// Where its shape starts in `written`.
    start: usize,
    is_wrapped: bool,
    /// Whether a tuple without a node, or a formatted string, is open in it.
    is_open: bool,
}

struct Walk<'a, 'tree> {
    source: &'a str,
    offset: usize,
    written: Vec<u8>,
    ancestors: Vec<Ancestor>,
    assertions: Vec<OpenAssertion<'tree>>,
    strings: Strings<'a>,
    /// Where the shape of the node that was left last starts.
    latest_start: usize,
    /// The offset in the source of the star that was written last.
    latest_star: Option<usize>,
    shapes: Shapes,
}

impl<'a, 'tree> Walk<'a, 'tree> {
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

    /// Writes what comes before the node's children, and says whether to visit them.
    fn enter(&mut self, node: Node<'tree>) -> bool {
        let grammar_id = node.kind_id();
        let kind = self.kind(node, Kind::of_id(grammar_id));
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
            Kind::Layout | Kind::Comma => descend = false,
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
                    self.strings.flavour = 0;
                }
                is_open = kind == Kind::String
                    && self.strings.enter(self.text(node), node.start_byte(), &mut self.written);
                descend = is_open || kind == Kind::Concatenation;
            }
            Kind::Specification => self.strings.enter_specification(node.byte_range()),
            _ => {
                if kind == Kind::Field {
                    self.strings.skip(self.source, node.byte_range(), &mut self.written);
                }
                self.written.push(OPEN);
                self.written.extend_from_slice(&grammar_id.to_le_bytes());
                is_wrapped = true;
            }
        }
        self.ancestors.push(Ancestor { id, kind, start, is_wrapped, is_open });
        descend
    }

    fn leave(&mut self) {
        let Some(Ancestor { id, kind, start, is_wrapped, is_open }) = self.ancestors.pop() else {
            return;
        };
        match kind {
            Kind::Layout | Kind::Comma => return,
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
            self.written.extend([CLOSE, self.strings.flavour]);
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
