//! Parses one logical line with tree-sitter.
//!
//! A line is the smallest text that can be parsed alone, so an edit to a file costs only the
//! parsing of the lines that it changes.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use tree_sitter::{InputEdit, Language, Node, ParseOptions, ParseState, Parser, Point, Tree};

use crate::Fault;
use crate::kind::Kind;
use crate::lexer::LineKind;
use crate::problem::{MAX_PARSER_STEPS, MAX_STATEMENT_BYTES};
use crate::rewrite::{apply, false_escapes, python2_edits, python3_edits};
use crate::tree::{self, Builder, Label};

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

/// Makes a valid module of a logical line: for example, an `else:` gets an `if` before it. Returns
/// the module, and where the line starts in it.
pub(crate) fn as_module(line: &str, kind: LineKind) -> Result<(String, usize), Fault> {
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
    Ok(([before, line, after].concat(), before.len()))
}

/// Parses the module of one logical line of Python 2 or Python 3.
pub(crate) fn parse_line(module: &str) -> Result<Tree, Fault> {
    let module = &apply(module, &false_escapes(module));
    match parse_module(module) {
        Err(Fault::Syntax) => parse_rewritten(module),
        result => result,
    }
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

/// Copies tree-sitter's tree into one of ours.
pub(crate) fn copy_tree(tree: &Tree) -> tree::Tree<'static> {
    let (mut builder, mut cursor) = (Builder::default(), tree.walk());
    // This does not recurse, because a long chain of operators makes a very deep tree.
    let mut marks = vec![builder.mark()];
    loop {
        while label_of(cursor.node()).kind != Kind::Layout && cursor.goto_first_child() {
            marks.push(builder.mark());
        }
        while let Some(mark) = marks.pop() {
            let node = cursor.node();
            if label_of(node).kind != Kind::Layout {
                builder.close(mark, label_of(node), node.byte_range());
            }
            if cursor.goto_next_sibling() {
                marks.push(builder.mark());
                break;
            }
            if !cursor.goto_parent() {
                return builder.finish();
            }
        }
    }
}

fn label_of(node: Node<'_>) -> Label<'static> {
    static LABELS: LazyLock<Vec<Label<'static>>> = LazyLock::new(|| {
        let label = |id| {
            let name = PYTHON.node_kind_for_id(id).unwrap_or_default();
            Label::new(name, PYTHON.node_kind_is_named(id))
        };
        (0..PYTHON.node_kind_count() as u16).map(label).collect()
    });
    LABELS.get(usize::from(node.kind_id())).copied().unwrap_or_else(|| Label::new("", true))
}
