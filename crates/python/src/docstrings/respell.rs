//! Valid Python that tree-sitter's grammar lacks, respelt as something that it has.

use super::pieces::{Piece, pieces};
use super::spelling::is_keyword;

/// The grammar has no open slice in an annotation's `a[:, 1]`, but has in `a._[:, 1]`. It has no
/// `*[a]` or `*(a)` in a tuple without brackets, but has `*_+[a]`. It takes the fill in
/// `f"{a:=^9}"` for an assignment.
pub(super) fn respell(module: &str) -> String {
    let mut respelt = String::with_capacity(module.len());
    for (piece, range) in pieces(module, 0..module.len()) {
        if piece != Piece::Code {
            respelt.push_str(&module[range].replace(":=", ":_"));
            continue;
        }
        for (offset, character) in module[range.clone()].char_indices() {
            let (before, rest) = module.split_at(range.start + offset);
            match character {
                '[' if is_subscripted(before) => respelt.push_str("._["),
                '*' if unpacks_display(before, &rest[1..]) => respelt.push_str("*_+"),
                _ => respelt.push(character),
            }
        }
    }
    respelt
}

/// `text` before its last word, and that word, which is empty after a sign.
fn last_word(text: &str) -> (&str, &str) {
    let text = text.trim_end_matches(' ');
    text.split_at(text.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len())
}

fn is_subscripted(before: &str) -> bool {
    let (earlier, name) = last_word(before);
    name.starts_with(|first: char| !first.is_ascii_digit())
        && !is_keyword(name)
        && !matches!(name, "match" | "case" | "await")
        && !matches!(last_word(earlier).1, "def" | "class" | "type")
}

fn unpacks_display(before: &str, after: &str) -> bool {
    let starts_element = match last_word(before) {
        (earlier, "") => earlier.ends_with([',', '=', '[', '\n']),
        (_, word) => matches!(word, "return" | "yield" | "in"),
    };
    starts_element && after.trim_start().starts_with(['(', '[', '{', '"', '\''])
}
