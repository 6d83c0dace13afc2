//! Tells Python 2 from broken code, so that a rejected function gets the right reason.
//!
//! Ruff's parser refuses both alike. tree-sitter's grammar covers Python 2, so it is asked here.

use tree_sitter::Node;

use crate::blocks::Nesting;
use crate::lexer::Line;
use crate::pieces::{Piece, pieces};
use crate::syntax::{as_module, parse_line};

/// Whether every line of a function parses with tree-sitter, and one has syntax of Python 2.
pub(super) fn is_python2(source: &str, lines: &[Line], nestings: &[Nesting]) -> bool {
    let mut found = false;
    for (line, nesting) in lines.iter().zip(nestings) {
        let Ok((module, _)) = as_module(line.text(source), nesting.kind) else { return false };
        let Ok(tree) = parse_line(&module) else { return false };
        // An explicit stack, because a long chain of operators makes a deep tree.
        let mut nodes = vec![(tree.root_node(), "")];
        while !found && let Some((node, parent_kind)) = nodes.pop() {
            found = is_python2_node(node, parent_kind, &module);
            nodes.extend(node.children(&mut node.walk()).map(|child| (child, node.kind())));
        }
    }
    found
}

/// Whether a statement starts with `print >>`. Python 3 parses that, but fails when it runs it.
pub(super) fn prints_to_file(source: &str, lines: &[Line]) -> bool {
    let lines = lines.iter().filter(|line| line.text(source).contains(">>"));
    let pieces = lines.flat_map(|line| pieces(source, line.start..line.end));
    let code = pieces.filter(|(piece, _)| *piece == Piece::Code).map(|(_, range)| &source[range]);
    code.flat_map(|code| code.split([':', ';'])).any(|statement| {
        let operands = statement.trim_start().strip_prefix("print");
        operands.is_some_and(|operands| operands.trim_start().starts_with(">>"))
    })
}

/// Whether the `A, b` of `except A, b:` ends with a variable, as in Python 2, rather than with a
/// second class. Only the convention that classes start with a capital tells the two apart.
pub(super) fn binds_exception(types: &str) -> bool {
    let last = types.rsplit(',').next().unwrap_or_default().trim_matches([' ', '(', ')']);
    let is_class = last.len() > 2 && last.trim_start_matches('_').starts_with(char::is_uppercase);
    !is_class && !last.is_empty() && !last.contains('.')
}

fn is_python2_node(node: Node<'_>, parent_kind: &str, module: &str) -> bool {
    let text = module.get(node.byte_range()).unwrap_or_default();
    let has_child = |kind| node.children(&mut node.walk()).any(|child| child.kind() == kind);
    match node.kind() {
        "print_statement" | "exec_statement" | "<>" => true,
        // The module `rewrite` passes most forms of `exec` to the parser as `not`.
        "not" => text != "not",
        "identifier" => matches!(text, "async" | "await"),
        "integer" => text.ends_with(['l', 'L']) || is_old_octal(text),
        "string" => {
            text.ends_with('`') || text.get(..2).is_some_and(|it| it.eq_ignore_ascii_case("ur"))
        }
        "except_clause" | "for_in_clause" => has_child(","),
        "raise_statement" => has_child("expression_list"),
        "tuple_pattern" => {
            matches!(parent_kind, "parameters" | "lambda_parameters" | "default_parameter")
        }
        _ => false,
    }
}

/// Whether the number is written like `0777`.
fn is_old_octal(number: &str) -> bool {
    number.starts_with('0')
        && number.bytes().all(|byte| byte.is_ascii_digit())
        && number.bytes().any(|byte| byte != b'0')
}
