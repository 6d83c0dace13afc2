//! A slow and simple scanner that parses each file whole. Tests and fuzz targets check the
//! [`Scanner`] against it.

use crate::blocks::check_nesting;
use crate::lexer::logical_lines;
use crate::literal::Literal;
use crate::scanner::{Scanner, assign_identities, nested_scope};
use crate::shape::shapes;
use crate::syntax::{copy_tree, parse_line, parse_module};
use crate::{Assertion, quick};

/// The fields that both scanners must agree on: line, column, kind, function, start of the target,
/// target, identity and frame.
pub type Summary = (u32, u32, String, String, usize, String, u128, u128);

/// The summary of each assertion.
pub fn summarise(assertions: &[Assertion]) -> Vec<Summary> {
    let summary = |a: &Assertion| {
        let (kind, function, target) =
            (a.form.kind.as_str().into(), a.function().into(), a.target().into());
        (a.line(), a.column, kind, function, a.target_start(), target, a.identity, a.frame())
    };
    assertions.iter().map(summary).collect()
}

/// The assertions of a file, or none when its tree has an error.
pub fn whole_file(source: &str) -> Option<Vec<Summary>> {
    let tree = parse_module(source).ok()?;
    let root = tree.root_node();
    let mut assertions = Vec::new();
    for in_line in shapes(copy_tree(&tree).root(), source, 0).assertions {
        let leaf = root.descendant_for_byte_range(in_line.start, in_line.start + 1)?;
        let ancestors: Vec<_> = std::iter::successors(Some(leaf), |node| node.parent()).collect();
        let (mut scope, mut function) = (0, None);
        for pair in ancestors.windows(2).rev() {
            let definition = match (pair[1].kind(), pair[0].kind()) {
                ("decorated_definition", "decorator") => {
                    pair[1].child_by_field_name("definition")?
                }
                ("function_definition" | "class_definition", _) => pair[1],
                _ => continue,
            };
            let name = &source[definition.child_by_field_name("name")?.byte_range()];
            scope = nested_scope(scope, name);
            if definition.kind() == "function_definition" {
                function = Some(name.into());
                break;
            }
        }
        let start = leaf.start_position();
        assertions.push(Assertion {
            function,
            line: start.row as u32 + 1,
            column: start.column as u32,
            target_start: in_line.target_start,
            suffix_len: 0,
            scope,
            identity: 0,
            body: None,
            form: in_line.form,
        });
    }
    assign_identities(&mut assertions);
    Some(summarise(&assertions))
}

/// The results of the `Scanner` and of [`whole_file`], or `None` if either finds an error.
pub fn both_ways(source: &str) -> Option<[Vec<Summary>; 2]> {
    // tree-sitter accepts indentation that opens no block, and makes its own sense of it.
    check_nesting(&logical_lines(source)).ok()?;
    let scan = Scanner::default().scan(source);
    let whole = whole_file(source).filter(|_| scan.problems.is_empty())?;
    Some([summarise(&scan.assertions), whole])
}

/// Whether tree-sitter agrees with the quick parser on the module of one logical line. It is `None`
/// where the quick parser gives up.
pub fn parsers_agree(module: &str) -> Option<bool> {
    let quick = shapes(quick::parse(module)?.root(), module, 0);
    Some(parse_line(module).is_ok_and(|tree| shapes(copy_tree(&tree).root(), module, 0) == quick))
}

/// The value of the string literal that is all of `text`.
pub fn literal_value(text: &str) -> Option<String> {
    Literal::parse(text).map(|literal| literal.value().into_owned())
}
