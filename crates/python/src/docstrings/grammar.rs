//! What CPython's parser refuses and tree-sitter's looser grammar lets through.

use tree_sitter::Node;

use super::tree::{self, children, has_child, named_children};
use super::{StripError, patterns, spelling};

/// Checks a tree that has no error nodes.
pub(super) fn check(root: Node, text: &str) -> Result<(), StripError> {
    let mut cursor = root.walk();
    let mut ancestors = Vec::new();
    loop {
        let node = cursor.node();
        let (kind, own_text) = (node.kind(), &text[node.byte_range()]);
        if is_python2(node, kind, own_text, &ancestors) {
            return Err(StripError::Python2);
        }
        if !(is_allowed(node, kind, &ancestors)
            && spelling::is_valid(node, kind, text)
            && patterns::is_valid(node, kind, &ancestors, text))
        {
            return Err(StripError::Syntax);
        }
        if cursor.goto_first_child() {
            ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return Ok(());
            }
            ancestors.pop();
        }
    }
}

fn is_python2(node: Node, kind: &str, text: &str, ancestors: &[Node]) -> bool {
    match kind {
        "print_statement" | "exec_statement" | "<>" => true,
        "identifier" => matches!(text, "async" | "await"),
        "integer" => spelling::is_python2_integer(text),
        "string" => {
            text.ends_with('`') || text.get(..2).is_some_and(|it| it.eq_ignore_ascii_case("ur"))
        }
        "except_clause" | "for_in_clause" => has_child(node, ","),
        "raise_statement" => has_child(node, "expression_list"),
        "tuple_pattern" => {
            matches!(parent(ancestors), "parameters" | "lambda_parameters" | "default_parameter")
        }
        _ => false,
    }
}

fn parent<'tree>(ancestors: &[Node<'tree>]) -> &'tree str {
    ancestors.last().map_or("", Node::kind)
}

fn is_allowed(node: Node, kind: &str, ancestors: &[Node]) -> bool {
    let last_is_comma = || children(node).last().is_some_and(|last| last.kind() == ",");
    let lone_comma = || node.child(1).is_some_and(|second| second.kind() == ",");
    match kind {
        "argument_list" => !lone_comma() && tree::arguments_are_ordered(node),
        "parameters" | "lambda_parameters" => tree::parameters_are_ordered(node),
        "dictionary" => !lone_comma(),
        "assignment" | "augmented_assignment" => tree::is_assignment(node),
        "delete_statement" => named_children(node).into_iter().all(|it| tree::is_target(it, false)),
        "assert_statement" => node.named_child_count() <= 2,
        "raise_statement" => node.child(1).is_none_or(|second| second.kind() != "from"),
        "import_statement" | "with_clause" => !last_is_comma(),
        "import_from_statement" | "future_import_statement" => {
            !last_is_comma() && tree::imports_plain_names(node)
        }
        "try_statement" => tree::has_handlers(node),
        "as_pattern" => may_bind(node, ancestors),
        "named_expression" => may_assign(node, ancestors),
        "list_splat" => may_unpack(node, ancestors),
        "yield" => !(node.is_named() && matches!(parent(ancestors), "list" | "set" | "tuple")),
        "lambda" if node.is_named() => !is_operand(node, ancestors),
        "conditional_expression" => {
            parent(ancestors) != "for_in_clause"
                && !is_comprehension_filter(ancestors)
                && node.named_child(1).is_none_or(|condition| condition.kind() != kind)
        }
        "await" => {
            node.named_child(0).is_none_or(|it| !matches!(it.kind(), "await" | "unary_operator"))
        }
        _ => true,
    }
}

/// The ancestors around the whole expression that starts with `node`. tree-sitter binds `*a` and
/// `a := b` more tightly than Python does.
fn around<'a, 'tree>(node: Node, ancestors: &'a [Node<'tree>]) -> &'a [Node<'tree>] {
    let continues = |outer: &Node| {
        outer.start_byte() == node.start_byte()
            && (is_operation(outer) || matches!(outer.kind(), "call" | "attribute" | "subscript"))
    };
    &ancestors[..ancestors.iter().rposition(|outer| !continues(outer)).map_or(0, |at| at + 1)]
}

fn is_operation(node: &Node) -> bool {
    node.kind().ends_with("_operator")
        || matches!(node.kind(), "conditional_expression" | "as_pattern")
}

fn is_comprehension_filter(ancestors: &[Node]) -> bool {
    matches!(ancestors, [.., owner, clause] if clause.kind() == "if_clause" && owner.kind() != "case_clause")
}

/// Whether `node` stands where only an `or` expression or something tighter may.
fn is_operand(node: Node, ancestors: &[Node]) -> bool {
    match ancestors.last() {
        Some(outer) if outer.kind() == "conditional_expression" => {
            outer.named_child(1) == Some(node)
        }
        _ => {
            matches!(
                parent(ancestors),
                "boolean_operator" | "not_operator" | "for_in_clause" | "interpolation"
            ) || is_comprehension_filter(ancestors)
        }
    }
}

/// `a as b` belongs to `with`, `except` and `case`.
fn may_bind(node: Node, ancestors: &[Node]) -> bool {
    let target = node.child_by_field_name("alias").and_then(|alias| alias.named_child(0));
    let mut owners = ancestors.iter().rev().skip_while(|outer| {
        outer.kind() != "as_pattern" && (is_operation(outer) || outer.kind() == "lambda")
    });
    let owner = match owners.next().map(Node::kind) {
        Some("parenthesized_expression" | "tuple") => {
            owners.next().map(Node::kind).filter(|&outer| outer == "with_item")
        }
        owner => owner,
    };
    match owner {
        Some("with_item") => target.is_none_or(|target| tree::is_target(target, true)),
        Some("except_clause") => target.is_none_or(|target| target.kind() == "identifier"),
        owner => owner == Some("case_pattern"),
    }
}

/// Where `a := b` needs no brackets of its own.
fn may_assign(node: Node, ancestors: &[Node]) -> bool {
    let ancestors = around(node, ancestors);
    match parent(ancestors) {
        "parenthesized_expression"
        | "argument_list"
        | "list"
        | "set"
        | "tuple"
        | "subscript"
        | "if_statement"
        | "elif_clause"
        | "while_statement"
        | "match_statement"
        | "decorator"
        | "list_comprehension"
        | "set_comprehension"
        | "generator_expression"
        | "interpolation" => true,
        "with_item" => ancestors.iter().nth_back(1).is_some_and(|clause| has_child(*clause, "(")),
        "if_clause" => !is_comprehension_filter(ancestors),
        _ => false,
    }
}

/// Where `*a` may stand.
fn may_unpack(node: Node, ancestors: &[Node]) -> bool {
    match around(node, ancestors).last().map(|outer| (outer, outer.kind())) {
        Some((outer, "tuple" | "match_statement")) => has_child(*outer, ","),
        Some((outer, "yield")) => !has_child(*outer, "from"),
        Some((_, kind)) => matches!(
            kind,
            "argument_list"
                | "list"
                | "set"
                | "subscript"
                | "expression_list"
                | "type"
                | "expression_statement"
                | "assignment"
                | "augmented_assignment"
                | "return_statement"
                | "for_statement"
        ),
        None => false,
    }
}
