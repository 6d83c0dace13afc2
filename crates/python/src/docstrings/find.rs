//! Lists the functions of a file that have a docstring.

use repoquarry_language::Documented;

use super::docstring::Docstring;
use crate::lexer::{Line, LineKind, logical_lines, whole_lines};
use crate::outline::function_end;

/// CPython allows no deeper nesting. Without a limit the output could grow quadratically, because
/// each function's code includes the functions inside it.
const MAX_DEPTH: usize = 100;

/// Every documented function, nested ones too, in text as [`decode`](crate::decode) gives it.
///
/// Nothing is parsed, so a function with a syntax error is listed like any other, and
/// [`strip`](crate::strip) refuses it later. A function nested inside 100 others is listed with
/// only its header as its code.
pub fn documented_functions(source: &str) -> Vec<Documented<'_>> {
    // The largest files are often tables of data.
    let lines = if source.contains("def") { logical_lines(source) } else { Vec::new() };
    let headers = (0..lines.len()).filter(|&index| lines[index].kind == LineKind::Def);
    let mut enclosing = Vec::new();
    let find = |header: usize| {
        enclosing.retain(|&indent| indent < lines[header].indent);
        enclosing.push(lines[header].indent);
        documented(source, &lines, header, enclosing.len() > MAX_DEPTH)
    };
    headers.filter_map(find).collect()
}

fn documented<'a>(
    source: &'a str,
    lines: &[Line],
    header: usize,
    is_too_deep: bool,
) -> Option<Documented<'a>> {
    let docstring = Docstring::of(source, lines, header)?.value();
    let def = &lines[header];
    let decorates = |line: &&Line| line.indent == def.indent && line.kind == LineKind::Decorator;
    let first = header - lines[..header].iter().rev().take_while(decorates).count();
    let end = if is_too_deep { header + 1 } else { function_end(lines, header) };
    let code = whole_lines(source, &lines[first..end]);
    Some(Documented { name: def.defined_name(source), line: def.line_number, code, docstring })
}
