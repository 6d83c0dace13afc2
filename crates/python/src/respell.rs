//! Valid Python that tree-sitter's grammar lacks, respelt as something that it has.

use crate::lexer::first_word;
use crate::pieces::{Piece, is_gap, is_keyword, pieces};
use crate::quotes::is_word;

/// Text to put at an offset.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edit {
    pub at: usize,
    pub text: &'static str,
    /// Whether it goes before the text there, and not over it.
    pub inserts: bool,
}

impl Edit {
    fn over(at: usize, text: &'static str) -> Self {
        Self { at, text, inserts: false }
    }

    fn before(at: usize, text: &'static str) -> Self {
        Self { at, text, inserts: true }
    }
}

/// `module` with edits that are in order.
pub(crate) fn apply(module: &str, edits: &[Edit]) -> String {
    let (mut respelt, mut copied) = (String::with_capacity(module.len()), 0);
    for edit in edits {
        respelt.extend([&module[copied..edit.at], edit.text]);
        copied = edit.at + if edit.inserts { 0 } else { edit.text.len() };
    }
    respelt + &module[copied..]
}

/// | The grammar lacks | and has |
/// |---|---|
/// | `a[:, 1]` or `a[0].b` in an annotation | `a._[:, 1]` |
/// | `*[a]` or `*(a)` in a tuple without brackets | `*_,[a]` |
/// | the fill in `f"{a:=^9}"` | `f"{a:_^9}"` |
/// | the default in `def f[T = int]` | `def f[T : int]` |
pub(crate) fn python3_edits(module: &str) -> Vec<Edit> {
    let (mut edits, mut open) = (Vec::new(), Vec::new());
    for (piece, range) in pieces(module, 0..module.len()) {
        if piece == Piece::String {
            edits.extend(fills(&module[range.clone()]).map(|at| Edit::over(range.start + at, "_")));
        }
        for at in range.filter(|_| piece == Piece::Code) {
            match module.as_bytes()[at] {
                b'[' if names_generic(&module[..at]) => open.push(Bracket::TypeParameters),
                b'[' => {
                    edits.extend(is_subscripted(&module[..at]).then(|| Edit::before(at, "._")));
                    open.push(Bracket::Square);
                }
                b'(' | b'{' => open.push(Bracket::Other),
                b')' | b']' | b'}' => drop(open.pop()),
                b'=' if open.last() == Some(&Bracket::TypeParameters) => {
                    edits.push(Edit::over(at, ":"));
                }
                b'*' if open.last() != Some(&Bracket::Other)
                    && unpacks_display(&module[..at], &module[at + 1..]) =>
                {
                    edits.push(Edit::before(at + 1, "_,"));
                }
                _ => {}
            }
        }
    }
    edits
}

/// The grammar lets `exec` take only a name or a string, and `not` any operand. It has `async` and
/// `await` as names in only some places.
pub(crate) fn python2_edits(module: &str) -> Vec<Edit> {
    let bytes = module.as_bytes();
    let code = pieces(module, 0..module.len()).filter(|(piece, _)| *piece == Piece::Code);
    let starts = code.flat_map(|(_, range)| range).filter(|&at| {
        matches!(bytes[at], b'a' | b'e') && !bytes[..at].last().is_some_and(|&byte| is_word(byte))
    });
    let edit = |at: usize| {
        let word = first_word(&bytes[at..]);
        let after = module[at + word.len()..].trim_start_matches(is_gap);
        let next = first_word(after.as_bytes());
        let has_operand = !next.is_empty() || after.starts_with(['"', '\'']);
        let (earlier, previous) = last_word(&module[..at]);
        match word {
            b"exec" if has_operand && starts_statement(&module[..at]) => {
                Some(Edit::over(at, "not "))
            }
            b"async" if !matches!(next, b"def" | b"for" | b"with") => Some(Edit::over(at, "_")),
            b"await"
                if matches!(previous, "def" | "import")
                    || previous.is_empty() && earlier.ends_with('.')
                    || after.starts_with(['=', ',', ')']) =>
            {
                Some(Edit::over(at, "_"))
            }
            _ => None,
        }
    };
    starts.filter_map(edit).collect()
}

#[derive(PartialEq)]
enum Bracket {
    TypeParameters,
    Square,
    Other,
}

/// Each `=` after a colon, but for an assignment in brackets.
fn fills(literal: &str) -> impl Iterator<Item = usize> {
    let (bytes, mut depth) = (literal.as_bytes(), 0);
    (1..bytes.len()).filter(move |&at| {
        match bytes[at] {
            b'{' => depth = 0,
            b'(' => depth += 1,
            b')' => depth -= 1,
            _ => {}
        }
        depth <= 0 && bytes[at - 1..=at] == *b":="
    })
}

/// `text` before its last word, and that word, which is empty after a sign.
fn last_word(text: &str) -> (&str, &str) {
    let text = text.trim_end_matches(is_gap);
    text.split_at(text.trim_end_matches(|c: char| !c.is_ascii() || is_word(c as u8)).len())
}

fn starts_statement(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with([':', ';', '\n'])
}

fn names_generic(before: &str) -> bool {
    let (earlier, name) = last_word(before);
    !name.is_empty()
        && !is_keyword(name)
        && matches!(last_word(earlier).1, "def" | "class" | "type")
}

fn is_subscripted(before: &str) -> bool {
    let name = last_word(before).1;
    name.starts_with(|first: char| !first.is_ascii_digit())
        && !is_keyword(name)
        && !matches!(name, "match" | "case" | "await" | "print")
        && !before.trim_end_matches(' ').ends_with('\n')
}

fn unpacks_display(before: &str, after: &str) -> bool {
    let starts_element = match last_word(before) {
        (earlier, "") => earlier.ends_with([',', '=', '[']),
        (_, word) => matches!(word, "return" | "yield" | "for" | "in" | "match"),
    };
    let after = after.trim_start_matches(is_gap);
    let is_display = after.starts_with(|c: char| c.is_ascii_digit() || "([{\"'+-~".contains(c))
        || first_word(after.as_bytes()) == b"await";
    (starts_element || starts_statement(before)) && is_display
}
