//! Digests of syntax in which quotes, redundant brackets, commas, comments and layout do not count.

use std::sync::Arc;

use tree_sitter::Node;
use xxhash_rust::xxh3::xxh3_128;

use crate::forms::Form;
use crate::literal::canonical_number;
use crate::string_shape::Strings;
use crate::syntax::Kind;

// Marks that UTF-8 text never holds.
const OPEN: u8 = 0xFF;
const CLOSE: u8 = 0xFE;
const TOKEN: u8 = 0xFD;
const TUPLE: u8 = 0xFC;
const STRING: u8 = 0xFB;
const COLON: u8 = 0xFA;

/// An assertion, apart from the function that it stands in.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Site {
    pub kind: String,
    pub in_paper: bool,
    /// Offsets from the start of the parsed line.
    pub start: usize,
    pub target_start: usize,
    pub target: String,
    pub shape: u128,
    /// The shape without the target.
    pub frame: u128,
}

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

/// An assertion that has been entered and not left, with places in `written`.
struct OpenAssertion<'tree> {
    node: Node<'tree>,
    form: Form<'tree>,
    target: [usize; 2],
    subject_end: usize,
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
        let form = match kind {
            Kind::Assert => Form::of_statement(node),
            Kind::Call => Form::of_call(node, self.source),
            _ => None,
        };
        if let Some(form) = form {
            let open = OpenAssertion { node, form, target: [start; 2], subject_end: start };
            self.assertions.push(open);
        }

        let (mut descend, mut is_wrapped, mut is_open) = (true, false, false);
        match kind {
            Kind::Layout | Kind::Comma => descend = false,
            Kind::Brackets | Kind::Arguments | Kind::Group => {}
            Kind::SquareOpen | Kind::SquareClose if self.parent() == Kind::Tuple => {}
            Kind::Colon => self.written.push(COLON),
            Kind::Block => {
                self.shapes.header = Some(xxh3_128(&self.written));
                self.shapes.statements.clear();
            }
            Kind::Identifier | Kind::Verbatim => {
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
            _ => {
                if kind == Kind::Field && self.parent() == Kind::String {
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

    /// Patterns that are tuples count as such, whatever their brackets.
    fn kind(&self, node: Node<'_>, kind: Kind) -> Kind {
        match kind {
            Kind::Group if node.child_count() == 2 => Kind::Tuple,
            Kind::ListPattern if self.ancestors.iter().any(|it| it.kind == Kind::Case) => {
                Kind::Tuple
            }
            _ => kind,
        }
    }

    /// Writes the marks of a tuple that has no node, as in `a[1, 2]`.
    fn delimit_tuple(&mut self, next: Kind) {
        let holds = |it: &&mut Ancestor| matches!(it.kind, Kind::Holder | Kind::Group | Kind::Case);
        let Some(holder) = self.ancestors.last_mut().filter(holds) else { return };
        match (next, holder.is_open) {
            (Kind::Comma, false) => {
                self.written.insert(self.latest_start.min(self.written.len()), TUPLE)
            }
            (Kind::SquareClose | Kind::Colon | Kind::Guard, true) => self.written.push(CLOSE),
            _ => return,
        }
        holder.is_open ^= true;
    }

    fn leave(&mut self) {
        let Some(Ancestor { id, kind, start, is_wrapped, is_open }) = self.ancestors.pop() else {
            return;
        };
        match kind {
            Kind::Layout | Kind::Comma => return,
            Kind::String if is_open => self.strings.close(self.source, &mut self.written),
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
            self.close_assertion(open, start);
            self.mark_ends(id);
        }
        let is_top_level = self.ancestors.len() == 1 && self.shapes.header.is_none();
        if is_top_level || self.parent() == Kind::Block {
            self.shapes.statements.push(xxh3_128(&self.written[start..]));
            self.written.truncate(start);
        }
    }

    fn mark_ends(&mut self, id: usize) {
        let Some(open) = self.assertions.last_mut() else { return };
        if open.form.target[1].id() == id {
            open.target[1] = self.written.len();
        }
        if open.form.subject.id() == id {
            open.subject_end = self.written.len();
        }
    }

    fn close_assertion(&mut self, open: OpenAssertion<'_>, start: usize) {
        let OpenAssertion { node, form, target, subject_end } = open;
        let part = |from: usize, to: usize| self.written.get(from..to).unwrap_or_default();
        let frame = [part(start, target[0]), &[TOKEN], part(target[1], subject_end)].concat();
        self.shapes.sites.push(Arc::new(Site {
            start: node.start_byte().saturating_sub(self.offset),
            target_start: form.target_bytes.start.saturating_sub(self.offset),
            target: form.target_text(self.source),
            shape: xxh3_128(part(start, subject_end)),
            frame: xxh3_128(&frame),
            in_paper: form.in_paper,
            kind: form.kind,
        }));
        // Its digest stands for it, so that a chain of assertions is not read again and again.
        let whole = xxh3_128(&self.written[start..]);
        self.written.truncate(start);
        self.written.extend(whole.to_le_bytes());
    }
}
