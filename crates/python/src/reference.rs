//! The slow and plain way: one tree for the whole file. Tests and fuzz targets hold the
//! [`Scanner`] to it. Not part of the crate's stable interface.

use crate::assertion::Assertion;
use crate::blocks::places;
use crate::lexer::logical_lines;
use crate::literal::Literal;
use crate::scanner::{Scanner, identify, named};
use crate::shape::shapes;
use crate::syntax::parse_module;

/// Everything about an assertion that does not depend on how its file was cut up.
pub type Summary = (u32, u32, String, String, usize, String, u128, u128);

/// The comparable part of each assertion.
pub fn summarise(assertions: &[Assertion]) -> Vec<Summary> {
    let summary = |a: &Assertion| {
        let (kind, function, target) = (a.kind().into(), a.function().into(), a.target().into());
        (a.line(), a.column(), kind, function, a.target_start(), target, a.identity(), a.frame())
    };
    assertions.iter().map(summary).collect()
}

/// The assertions of a file, or none when its tree has an error.
pub fn whole_file(source: &str) -> Option<Vec<Summary>> {
    let tree = parse_module(source).ok()?;
    let root = tree.root_node();
    let mut assertions = Vec::new();
    for site in shapes(root, source, 0).sites {
        let leaf = root.descendant_for_byte_range(site.start, site.start + 1)?;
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
            scope = named(scope, name);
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
            target_start: site.target_start,
            scope,
            identity: 0,
            body: None,
            site,
        });
    }
    identify(&mut assertions);
    Some(summarise(&assertions))
}

/// Both ways' results, for a file in which neither finds an error.
pub fn both_ways(source: &str) -> Option<[Vec<Summary>; 2]> {
    // tree-sitter accepts indentation that opens no block, and makes its own sense of it.
    places(source, &logical_lines(source)).ok()?;
    let scan = Scanner::default().scan(source);
    let whole = whole_file(source).filter(|_| scan.problems.is_empty())?;
    Some([summarise(&scan.assertions), whole])
}

/// The value of the string literal that is all of `text`.
pub fn literal_value(text: &str) -> Option<String> {
    Literal::parse(text).map(|literal| literal.value().into_owned())
}
