//! Python's rules on how names, numbers and strings are written.

use tree_sitter::Node;

use super::tree::named_children;
use crate::literal::Literal;
use crate::pieces::is_keyword;
use crate::quotes::{is_word, string_end};

const PREFIXES: [&str; 12] = ["", "r", "u", "b", "br", "rb", "f", "fr", "rf", "t", "tr", "rt"];

/// `1L`, or the octal `0777`.
pub(super) fn is_python2_integer(text: &str) -> bool {
    let is_octal = text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit());
    text.ends_with(['l', 'L']) || is_octal && text.bytes().any(|byte| byte != b'0')
}

pub(super) fn is_valid(node: Node, kind: &str, module: &str) -> bool {
    let text = &module[node.byte_range()];
    match kind {
        "identifier" => !is_keyword(text),
        "integer" | "float" => is_number(text) && may_follow_number(&module[node.end_byte()..]),
        "type_conversion" => matches!(text, "!r" | "!s" | "!a"),
        "string" => is_string(node, module),
        "concatenated_string" => {
            let is_bytes = |part: &Node| prefix(&module[part.byte_range()]).contains(['b', 'B']);
            named_children(node).windows(2).all(|pair| is_bytes(&pair[0]) == is_bytes(&pair[1]))
        }
        _ => true,
    }
}

fn is_number(text: &str) -> bool {
    let is_decimal = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let is_hex = text.contains(['x', 'X']);
    let is_digit = |c: char| c.is_ascii_digit() || is_hex && c.is_ascii_hexdigit();
    text.split('_').skip(1).all(|after| after.starts_with(is_digit))
        && !(is_decimal && text.starts_with('0') && text.contains(|c| !matches!(c, '0' | '_')))
}

/// Only some keywords may touch a number, as in `1if a else 2`.
fn may_follow_number(rest: &str) -> bool {
    !rest.bytes().next().is_some_and(is_word)
        || ["and", "else", "for", "if", "in", "is", "not", "or"]
            .iter()
            .any(|it| rest.starts_with(it))
}

fn prefix(literal: &str) -> &str {
    literal.split(['"', '\'']).next().unwrap_or_default()
}

fn is_string(node: Node, module: &str) -> bool {
    let text = &module[node.byte_range()];
    let is_known = PREFIXES.iter().any(|known| known.eq_ignore_ascii_case(prefix(text)));
    let Some(literal) = Literal::parse(text).filter(|_| is_known) else { return false };
    let escapes_work = |body: &str| literal.is_raw || escapes_are_valid(body, literal.is_bytes);
    if literal.is_formatted {
        let mut parts = named_children(node).into_iter().filter(|it| it.kind() == "string_content");
        // tree-sitter reads on past a closing quote in a format specification.
        string_end(text.as_bytes(), prefix(text).len()) == Ok(text.len())
            && parts.all(|part| escapes_work(&module[part.byte_range()]))
    } else {
        escapes_work(literal.body) && (!literal.is_bytes || text.is_ascii())
    }
}

/// An unknown escape is only a warning, but one that lacks its digits or its name is an error.
fn escapes_are_valid(mut body: &str, is_bytes: bool) -> bool {
    while let Some(start) = body.find('\\') {
        let escape = &body[start..];
        let has_code = |digits: usize| {
            let digits = escape.get(2..2 + digits).filter(|digits| !digits.starts_with('+'));
            digits.and_then(|it| u32::from_str_radix(it, 16).ok()).is_some_and(|it| it <= 0x10_FFFF)
        };
        let is_valid = match escape.as_bytes().get(1) {
            Some(b'x') => has_code(2),
            Some(b'u') if !is_bytes => has_code(4),
            Some(b'U') if !is_bytes => has_code(8),
            Some(b'N') if !is_bytes => escape.find('}').is_some_and(|end| {
                let named = Literal { body: &escape[..=end], ..Literal::default() };
                named.value().chars().count() == 1
            }),
            _ => true,
        };
        if !is_valid {
            return false;
        }
        body = escape[1..].strip_prefix('\\').unwrap_or(&escape[1..]);
    }
    true
}
