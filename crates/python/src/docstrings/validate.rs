//! Whether a function is valid Python 3.

use tree_sitter::{Node, Tree};

use super::tree::named_children;
use super::{StripError, grammar};
use crate::blocks::Place;
use crate::lexer::{Head, Line};
use crate::pieces::{Piece, is_gap, pieces};
use crate::problem::Fault;
use crate::quotes::is_word;
use crate::respell::{apply, python3_edits};
use crate::syntax::parse_module;

/// CPython refuses deeper blocks too.
const MAX_DEPTH: usize = 99;
/// tree-sitter skips these between tokens, and CPython refuses them.
const INVISIBLE: [char; 4] = ['\x0B', '\u{200B}', '\u{2060}', '\u{FEFF}'];

/// The text that was parsed in place of the function, and its tree.
pub(super) fn validate(
    source: &str,
    lines: &[Line],
    places: &[Place],
) -> Result<(String, Tree), StripError> {
    if source.contains('\0') {
        return Err(StripError::Syntax);
    }
    let mut module = flatten(source, lines, places)?;
    let mut tree = parse_module(&module);
    if matches!(tree, Err(Fault::Syntax)) {
        module = apply(&module, &python3_edits(&module));
        tree = parse_module(&module);
    }
    let tree = tree.map_err(|fault| match fault {
        Fault::Syntax if lines.iter().any(|line| is_exec(line.text(source))) => StripError::Python2,
        fault => fault.into(),
    })?;
    grammar::check(tree.root_node(), &module)?;
    Ok((module, tree))
}

/// The grammar knows only the simplest forms of Python 2's `exec`.
fn is_exec(line: &str) -> bool {
    let operand = line.strip_prefix("exec ").and_then(|rest| rest.trim_start().bytes().next());
    operand.is_some_and(|byte| is_word(byte) || matches!(byte, b'"' | b'\''))
}

/// The function with each logical line on one line. tree-sitter trips over continuation lines that
/// are indented too little, and reads on past a line that ends too soon. So each statement gets a
/// `;`, and each block a first statement that nothing can run into.
fn flatten(source: &str, lines: &[Line], places: &[Place]) -> Result<String, StripError> {
    let mut module = String::with_capacity(source.len());
    for (line, place) in lines.iter().zip(places) {
        if place.depth > MAX_DEPTH {
            return Err(StripError::TooComplex);
        }
        let indent = " ".repeat(place.depth);
        module.push_str(&indent);
        for (piece, range) in pieces(source, line.start..line.end) {
            let text = &source[range];
            match piece {
                Piece::Comment => {}
                Piece::String => module.push_str(text),
                Piece::Code if text.contains(INVISIBLE) => return Err(StripError::Syntax),
                Piece::Code => module.extend(text.chars().map(|c| if is_gap(c) { ' ' } else { c })),
            }
        }
        match place.head {
            Head::Match => module.extend(["\n ", &indent, "case _:pass"]),
            _ if line.opens_block => module.extend(["\n ", &indent, "pass"]),
            Head::Decorator => {}
            _ if module.ends_with(';') => {}
            _ => module.push(';'),
        }
        module.push('\n');
    }
    Ok(module)
}

/// Whether the function in a result of [`validate`] does nothing.
pub(super) fn is_stub(tree: &Tree, module: &str, has_docstring: bool) -> bool {
    let function = tree.root_node().child(0);
    let function = function.map(|node| node.child_by_field_name("definition").unwrap_or(node));
    let Some(body) = function.and_then(|node| node.child_by_field_name("body")) else {
        return false;
    };
    let is_idle = |statement: Node| match &module[statement.byte_range()] {
        "pass" | "..." => true,
        _ if statement.kind() == "raise_statement" => statement.named_child(0).is_some_and(|it| {
            let class = it.child_by_field_name("function").unwrap_or(it);
            &module[class.byte_range()] == "NotImplementedError"
        }),
        _ => false,
    };
    let active = named_children(body).into_iter().filter(|&statement| !is_idle(statement));
    active.count() == usize::from(has_docstring)
}
