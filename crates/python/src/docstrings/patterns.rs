//! Python's rules on `case` patterns and on type parameters.

use tree_sitter::Node;

use super::tree::{has_child, named_children};

/// Whether a node of any kind keeps these rules.
pub(super) fn is_valid(node: Node, kind: &str, ancestors: &[Node], module: &str) -> bool {
    let text = &module[node.byte_range()];
    let owner = |wrapper: &[&str]| ancestors.iter().rev().find(|it| !wrapper.contains(&it.kind()));
    let owner_kind = |wrapper: &[&str]| owner(wrapper).map_or("", Node::kind);
    match kind {
        "keyword_pattern" => owner_kind(&["case_pattern", "as_pattern"]) == "class_pattern",
        "class_pattern" => named_children(node).into_iter().map(is_keyword_pattern).is_sorted(),
        "complex_pattern" => text.ends_with(['j', 'J']) && text.matches(['j', 'J']).count() == 1,
        "splat_pattern" if text.starts_with("**") => {
            owner_kind(&[]) == "dict_pattern"
                && node.named_child_count() == 1
                && node.next_named_sibling().is_none()
        }
        "splat_pattern" => owner(&["case_pattern"]).is_some_and(|&it| {
            it.kind() == "list_pattern"
                || matches!(it.kind(), "tuple_pattern" | "case_clause") && has_child(it, ",")
        }),
        "function_definition" | "class_definition" => {
            node.child_by_field_name("type_parameters").is_none_or(declares_names)
        }
        // tree-sitter also reads `type(a).b = c` as an alias.
        "type_alias_statement" => {
            node.named_child(0).map(unwrapped).is_some_and(|name| match name.kind() {
                "generic_type" => name.named_child(1).is_some_and(declares_names),
                "attribute" | "subscript" | "member_type" => {
                    text["type".len()..].trim_start().starts_with(['(', '['])
                }
                kind => kind == "identifier",
            })
        }
        // tree-sitter also reads the slice in `a: b[c:d]` as a type with a bound.
        "constrained_type" => {
            owner_kind(&["type", "constrained_type", "union_type"]) == "type_parameter"
        }
        "type" if text.starts_with('*') => match ancestors {
            [.., outer, list] if list.kind() == "type_parameter" => {
                !text.starts_with("**") || outer.kind() != "generic_type" || in_alias(ancestors)
            }
            [.., parameter] if parameter.kind() == "typed_parameter" => {
                !text.starts_with("**") && has_child(*parameter, "list_splat_pattern")
            }
            _ => matches!(owner_kind(&[]), "member_type" | "union_type"),
        },
        _ => true,
    }
}

fn in_alias(ancestors: &[Node]) -> bool {
    ancestors.iter().any(|outer| outer.kind() == "type_alias_statement")
}

fn is_keyword_pattern(pattern: Node) -> bool {
    std::iter::successors(Some(pattern), |it| it.child(0)).any(|it| it.kind() == "keyword_pattern")
}

/// What a `type` node holds.
fn unwrapped(node: Node) -> Node {
    node.named_child(0).unwrap_or(node)
}

/// `[A, B: bound, *C, **D]`.
fn declares_names(list: Node) -> bool {
    named_children(list).into_iter().map(unwrapped).all(|parameter| match parameter.kind() {
        "constrained_type" => unwrapped(unwrapped(parameter)).kind() == "identifier",
        "list_splat" => unwrapped(parameter).kind() == "identifier",
        kind => matches!(kind, "identifier" | "splat_type"),
    })
}
