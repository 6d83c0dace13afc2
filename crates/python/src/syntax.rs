//! Parses one logical line with tree-sitter, and classifies the nodes of its tree.
//!
//! A line is the smallest text that can be parsed alone, so an edit to a file costs only the
//! parsing of the lines that it changes.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use tree_sitter::{InputEdit, Language, Node, ParseOptions, ParseState, Parser, Point, Tree};

use crate::lexer::LineKind;
use crate::problem::{Fault, MAX_PARSER_STEPS, MAX_STATEMENT_BYTES};
use crate::rewrite::{apply, python2_edits, python3_edits};

/// tree-sitter calls the progress callback once in this many steps.
const STEPS_PER_REPORT: usize = 100;
/// Undoing one insertion in a tree can cost as much as walking the whole tree.
const MAX_EDITS: usize = 200;

static PYTHON: LazyLock<Language> = LazyLock::new(|| tree_sitter_python::LANGUAGE.into());

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&PYTHON).expect("the grammar matches the tree-sitter it is built with");
        parser
    });
}

/// A parsed line. `module` is the line with just enough text around it to be a valid module: for
/// example, an `else:` gets an `if` before it.
pub(crate) struct Parsed {
    pub module: String,
    /// Where the line starts in `module`.
    pub offset: usize,
    pub tree: Tree,
}

/// Parses a logical line of Python 2 or Python 3.
pub(crate) fn parse_line(line: &str, kind: LineKind) -> Result<Parsed, Fault> {
    if line.len() > MAX_STATEMENT_BYTES {
        return Err(Fault::TooMuchWork);
    }
    let (before, after) = match kind {
        LineKind::Elif | LineKind::Else => ("if _:_\n", "\n"),
        LineKind::Except | LineKind::Finally => ("try:_\n", "\n"),
        LineKind::Case => ("match _:\n ", "\n"),
        LineKind::Decorator => ("", "\ndef _():_\n"),
        _ => ("", "\n"),
    };
    let module = [before, line, after].concat();
    let tree = match parse_module(&module) {
        Err(Fault::Syntax) => parse_rewritten(&module),
        result => result,
    }?;
    Ok(Parsed { module, offset: before.len(), tree })
}

/// Parses `module` after rewriting syntax that the grammar lacks. The tree's offsets refer to the
/// original text.
fn parse_rewritten(module: &str) -> Result<Tree, Fault> {
    let mut edits = python3_edits(module);
    let in_place: Vec<_> = edits.iter().copied().filter(|edit| !edit.inserts).collect();
    if edits.len() == in_place.len() || edits.len() > MAX_EDITS {
        edits.clear();
    }
    // Insertions change an assertion's digests, so they are tried last.
    for edits in [in_place, python2_edits(module), edits].iter().filter(|edits| !edits.is_empty()) {
        let mut tree = match parse_module(&apply(module, edits)) {
            Err(Fault::Syntax) => continue,
            result => result?,
        };
        for edit in edits.iter().filter(|edit| edit.inserts) {
            tree.edit(&InputEdit {
                start_byte: edit.at,
                old_end_byte: edit.at + edit.text.len(),
                new_end_byte: edit.at,
                start_position: Point::default(),
                old_end_position: Point::default(),
                new_end_position: Point::default(),
            });
        }
        return Ok(tree);
    }
    Err(Fault::Syntax)
}

/// Parses a whole module, and gives up at the first error.
pub(crate) fn parse_module(module: &str) -> Result<Tree, Fault> {
    let (mut steps, mut fault) = (0, Fault::Syntax);
    // Recovery from an error is the slow part of tree-sitter, and its result is not wanted.
    let mut watch = |state: &ParseState| {
        steps += STEPS_PER_REPORT;
        if steps > MAX_PARSER_STEPS {
            fault = Fault::TooMuchWork;
        } else if !state.has_error() {
            return ControlFlow::Continue(());
        }
        ControlFlow::Break(())
    };
    let tree = PARSER.with_borrow_mut(|parser| {
        let options = ParseOptions::new().progress_callback(&mut watch);
        let mut read = |at: usize, _| module.as_bytes().get(at..).unwrap_or_default();
        let tree = parser.parse_with_options(&mut read, None, Some(options));
        if tree.is_none() {
            parser.reset();
        }
        tree
    });
    tree.filter(|tree| !tree.root_node().has_error()).ok_or(fault)
}

/// The kinds of node that the modules `forms` and `shape` treat specially.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Assert,
    Attribute,
    Arguments,
    Block,
    Brackets,
    Call,
    Case,
    Colon,
    Comma,
    Comparison,
    Concatenation,
    /// A replacement field of a formatted string.
    Field,
    Generator,
    /// A target or pattern in round brackets, which only a comma makes a tuple.
    Group,
    Guard,
    /// A node whose children can be a tuple without brackets, for which the grammar makes no node.
    TupleHolder,
    Identifier,
    Keyword,
    /// Comments, line continuations, and punctuation that the tree makes redundant.
    Layout,
    ListPattern,
    Number,
    /// Any other expression that starts with an operand.
    Operation,
    Slice,
    /// What follows the colon in a replacement field.
    Specification,
    /// `*a`. The grammar may bind its star too tightly, and read `*a.b` as `(*a).b`.
    Splat,
    SquareOpen,
    SquareClose,
    Star,
    String,
    Subscript,
    Tuple,
    Other,
}

static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    let kind = |id| match PYTHON.node_kind_for_id(id).unwrap_or_default() {
        "assert_statement" => Kind::Assert,
        "attribute" => Kind::Attribute,
        "argument_list" => Kind::Arguments,
        "block" => Kind::Block,
        "parenthesized_expression" | "case_pattern" => Kind::Brackets,
        "call" => Kind::Call,
        "case_clause" => Kind::Case,
        ":" => Kind::Colon,
        "," => Kind::Comma,
        "comparison_operator" => Kind::Comparison,
        "concatenated_string" => Kind::Concatenation,
        "interpolation" | "format_expression" => Kind::Field,
        "generator_expression" => Kind::Generator,
        "tuple_pattern" => Kind::Group,
        "if_clause" => Kind::Guard,
        "expression_statement" | "match_statement" => Kind::TupleHolder,
        "identifier" | "type_conversion" => Kind::Identifier,
        "keyword_argument" | "dictionary_splat" => Kind::Keyword,
        "comment" | "line_continuation" | "string_start" | "string_end" => Kind::Layout,
        "(" | ")" | ";" | "string_content" => Kind::Layout,
        "list_pattern" => Kind::ListPattern,
        "integer" | "float" => Kind::Number,
        "binary_operator" | "boolean_operator" | "conditional_expression" => Kind::Operation,
        "slice" => Kind::Slice,
        "format_specifier" => Kind::Specification,
        "list_splat" => Kind::Splat,
        "[" => Kind::SquareOpen,
        "]" => Kind::SquareClose,
        "*" => Kind::Star,
        "string" => Kind::String,
        "subscript" => Kind::Subscript,
        "tuple" | "expression_list" | "pattern_list" => Kind::Tuple,
        _ => Kind::Other,
    };
    (0..PYTHON.node_kind_count()).map(|id| kind(id as u16)).collect()
});

impl Kind {
    pub(crate) fn of(node: Node<'_>) -> Self {
        Self::of_id(node.kind_id())
    }

    pub(crate) fn of_id(id: u16) -> Self {
        KINDS.get(usize::from(id)).copied().unwrap_or(Self::Other)
    }
}

/// The named children, without comments.
pub(crate) fn operands(node: Node<'_>) -> Vec<Node<'_>> {
    let mut cursor = node.walk();
    node.named_children(&mut cursor).filter(|child| Kind::of(*child) != Kind::Layout).collect()
}

/// Looks through redundant brackets, and through a `*` that the grammar bound too tightly.
pub(crate) fn unbracketed(mut node: Node<'_>) -> Node<'_> {
    while matches!(Kind::of(node), Kind::Brackets | Kind::Splat)
        && let Some(&inner) = operands(node).first()
    {
        node = inner;
    }
    node
}
