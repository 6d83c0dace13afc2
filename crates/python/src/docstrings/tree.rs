//! Python's rules on the order and the kinds of one node's children.

use tree_sitter::Node;

pub(super) fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}

pub(super) fn named_children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

pub(super) fn has_child(node: Node, kind: &str) -> bool {
    node.children(&mut node.walk()).any(|child| child.kind() == kind)
}

/// No positional argument follows a keyword, and no `*a` follows a `**a`.
pub(super) fn arguments_are_ordered(list: Node) -> bool {
    let (mut keyword, mut mapping) = (false, false);
    for argument in named_children(list) {
        match argument.kind() {
            "keyword_argument" => keyword = true,
            "dictionary_splat" => mapping = true,
            _ if mapping || keyword && !is_starred(argument) => return false,
            _ => {}
        }
    }
    true
}

fn is_starred(expression: Node) -> bool {
    std::iter::successors(Some(expression), |node| node.child(0)).any(|node| node.kind() == "*")
}

/// `a, b=1, /, c=2, *d, e, **f`, each part optional.
pub(super) fn parameters_are_ordered(list: Node) -> bool {
    let (mut default, mut slash, mut star) = (false, false, false);
    let mut previous = "";
    for mut parameter in named_children(list) {
        if parameter.kind().starts_with("typed_") && list.kind() == "lambda_parameters" {
            return false;
        }
        if parameter.kind() == "typed_parameter" {
            parameter = parameter.child(0).unwrap_or(parameter);
        }
        let kind = parameter.kind();
        let plain = || parameter.named_child(0).is_none_or(|name| name.kind() == "identifier");
        let allowed = match kind {
            "identifier" => star || !default,
            "positional_separator" => !(slash || star || previous.is_empty()),
            "keyword_separator" | "list_splat_pattern" => !star && plain(),
            "dictionary_splat_pattern" => previous != "keyword_separator" && plain(),
            _ => true,
        };
        if !allowed || previous == "dictionary_splat_pattern" {
            return false;
        }
        default |= kind.ends_with("default_parameter");
        slash |= kind == "positional_separator";
        star |= matches!(kind, "keyword_separator" | "list_splat_pattern");
        previous = kind;
    }
    previous != "keyword_separator"
}

/// Only a plain `=` takes several targets, or chains.
pub(super) fn is_assignment(node: Node) -> bool {
    let is_plain = |it: Node| it.kind() == "assignment" && it.child_by_field_name("type").is_none();
    let chained = node.child_by_field_name("right").filter(|it| it.kind().ends_with("assignment"));
    if is_plain(node) {
        return chained.is_none_or(is_plain);
    }
    let mut target = node.child(0);
    while let Some(bracket) =
        target.filter(|it| it.kind() == "tuple_pattern" && it.child_count() == 3)
    {
        target = bracket.child(1);
    }
    chained.is_none() && target.is_some_and(is_single_target)
}

fn is_single_target(node: Node) -> bool {
    matches!(node.kind(), "identifier" | "attribute" | "subscript")
}

/// Whether an expression can be bound or deleted.
pub(super) fn is_target(node: Node, may_unpack: bool) -> bool {
    match node.kind() {
        "list_splat" if !may_unpack => false,
        "list_splat" | "expression_list" | "tuple" | "list" | "parenthesized_expression" => {
            named_children(node).into_iter().all(|part| is_target(part, may_unpack))
        }
        _ => is_single_target(node),
    }
}

/// No dots in the names after `from a import`.
pub(super) fn imports_plain_names(statement: Node) -> bool {
    statement
        .children_by_field_name("name", &mut statement.walk())
        .all(|name| name.child_by_field_name("name").unwrap_or(name).child_count() == 1)
}

/// `try` needs `except`, or `finally` with no `else`, and never mixes `except` with `except*`.
pub(super) fn has_handlers(statement: Node) -> bool {
    let mut handlers = children(statement);
    handlers.retain(|clause| clause.kind() == "except_clause");
    let groups = handlers.iter().filter(|&&it| has_child(it, "*") && it.named_child_count() > 1);
    if handlers.is_empty() {
        has_child(statement, "finally_clause") && !has_child(statement, "else_clause")
    } else {
        !handlers.iter().any(|&handler| has_child(handler, "*")) || groups.count() == handlers.len()
    }
}
