//! Rewrites valid Python that tree-sitter's grammar cannot parse into similar text that it can.
//!
//! Only the parser sees the rewritten text. Targets and positions come from the original.

use std::ops::Range;

use crate::lexer::first_word;
use crate::pieces::{Piece, is_keyword, next_token, pieces, separates_tokens};
use crate::quotes::is_word_byte;

/// A replacement or an insertion at a byte offset.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edit {
    pub at: usize,
    pub text: &'static str,
    /// Whether the text is inserted. Otherwise it overwrites as many bytes as it has.
    pub inserts: bool,
}

impl Edit {
    fn replace(at: usize, text: &'static str) -> Self {
        Self { at, text, inserts: false }
    }

    fn insert(at: usize, text: &'static str) -> Self {
        Self { at, text, inserts: true }
    }
}

/// Applies `edits`, which must be sorted by offset.
pub(crate) fn apply(module: &str, edits: &[Edit]) -> String {
    let (mut rewritten, mut copied) = (String::with_capacity(module.len()), 0);
    for edit in edits {
        rewritten.extend([&module[copied..edit.at], edit.text]);
        copied = edit.at + if edit.inserts { 0 } else { edit.text.len() };
    }
    rewritten + &module[copied..]
}

/// The edits for `\N` without a name, and for `\u` and `\U` in bytes. There they are no escapes, but
/// the grammar takes the next characters for theirs, even a closing quote.
pub(crate) fn false_escapes(module: &str) -> Vec<Edit> {
    let strings = pieces(module, 0..module.len()).filter(|(piece, _)| *piece == Piece::String);
    let in_string = |(_, range): (Piece, Range<usize>)| {
        let is_bytes = module[..range.start].trim_end_matches(['r', 'R']).ends_with(['b', 'B']);
        range.filter(move |&at| match module.as_bytes()[at..] {
            [b'\\', b'N', next, ..] => is_bytes || next != b'{',
            [b'\\', b'u' | b'U', ..] => is_bytes,
            _ => false,
        })
    };
    strings.flat_map(in_string).map(|at| Edit::replace(at + 1, "n")).collect()
}

/// The edits for Python 3 syntax:
///
/// | The grammar lacks | It is rewritten as |
/// |---|---|
/// | `a[:, 1]` or `a[0].b` in an annotation | `a._[:, 1]` |
/// | `*[a]` or `*(a)` in a tuple without brackets | `*_,[a]` |
/// | the fill in `f"{a:=^9}"` | `f"{a:_^9}"` |
/// | the default in `def f[T = int]` | `def f[T : int]` |
/// | unpacking in `[*a for a in b]` or `{**a for a in b}` | `[+a for a in b]`, `{--a for a in b}` |
/// | `lazy import a` | `laz; import a` |
pub(crate) fn python3_edits(module: &str) -> Vec<Edit> {
    let (mut edits, mut open) = (Vec::new(), Vec::new());
    // The stars that come first in a bracket that is still open, each with that bracket's depth.
    let mut leading_stars: Vec<(usize, Edit)> = Vec::new();
    for (piece, range) in pieces(module, 0..module.len()) {
        if piece == Piece::String {
            edits.extend(
                fill_characters(&module[range.clone()])
                    .map(|at| Edit::replace(range.start + at, "_")),
            );
        }
        for at in range.filter(|_| piece == Piece::Code) {
            let byte = module.as_bytes()[at];
            if b"([{".contains(&byte) {
                leading_stars.extend(leading_star(module, at + 1).map(|it| (open.len() + 1, it)));
            }
            let has_leading_star = leading_stars.last().is_some_and(|it| it.0 == open.len());
            match byte {
                b'f' if has_leading_star && is_word_at(module, at, b"for") => {
                    let star = leading_stars.pop().map(|it| it.1);
                    edits.retain(|edit| star.is_none_or(|star| edit.at != star.at + 1));
                    edits.extend(star);
                }
                b'l' if starts_lazy_import(module, at) => edits.push(Edit::replace(at, "laz;")),
                b'[' if precedes_type_parameters(&module[..at]) => {
                    open.push(Bracket::TypeParameters)
                }
                b'[' => {
                    edits.extend(precedes_subscript(&module[..at]).then(|| Edit::insert(at, "._")));
                    open.push(Bracket::Square);
                }
                b'(' | b'{' => open.push(Bracket::Other),
                b')' | b']' | b'}' => {
                    leading_stars.pop_if(|_| has_leading_star);
                    open.pop();
                }
                b'=' if open.last() == Some(&Bracket::TypeParameters) => {
                    edits.push(Edit::replace(at, ":"));
                }
                b'*' if open.last() != Some(&Bracket::Other)
                    && unpacks_literal(&module[..at], &module[at + 1..]) =>
                {
                    edits.push(Edit::insert(at + 1, "_,"));
                }
                _ => {}
            }
        }
    }
    edits.sort_by_key(|edit| edit.at);
    edits
}

/// The edit that hides a `*` or `**` if that is the first token from `at` on.
fn leading_star(module: &str, at: usize) -> Option<Edit> {
    let at = next_token(module, at..module.len());
    let rest = module[at..].strip_prefix('*')?;
    Some(Edit::replace(at, if rest.starts_with('*') { "--" } else { "+" }))
}

fn is_word_at(module: &str, at: usize, word: &[u8]) -> bool {
    let (before, rest) = module.as_bytes().split_at(at);
    !before.last().is_some_and(|&byte| is_word_byte(byte)) && first_word(rest) == word
}

fn starts_lazy_import(module: &str, at: usize) -> bool {
    let next_word = || first_word(module[at + 4..].trim_start_matches([' ', '\t']).as_bytes());
    is_word_at(module, at, b"lazy")
        && starts_statement(&module[..at])
        && matches!(next_word(), b"import" | b"from")
}

/// The edits for Python 2 syntax. The grammar lets `exec` take only a name or a string, so `exec`
/// becomes `not`, which takes any operand. Where `async` or `await` is a name, its first letter
/// becomes `_`.
pub(crate) fn python2_edits(module: &str) -> Vec<Edit> {
    let bytes = module.as_bytes();
    let code = pieces(module, 0..module.len()).filter(|(piece, _)| *piece == Piece::Code);
    let starts = code.flat_map(|(_, range)| range).filter(|&at| {
        matches!(bytes[at], b'a' | b'e')
            && !bytes[..at].last().is_some_and(|&byte| is_word_byte(byte))
    });
    let edit = |at: usize| {
        let word = first_word(&bytes[at..]);
        let after = module[at + word.len()..].trim_start_matches(separates_tokens);
        let next = first_word(after.as_bytes());
        let has_operand = !next.is_empty() || after.starts_with(['"', '\'']);
        let (earlier, previous) = last_word(&module[..at]);
        match word {
            b"exec" if has_operand && starts_statement(&module[..at]) => {
                Some(Edit::replace(at, "not "))
            }
            b"async" if !matches!(next, b"def" | b"for" | b"with") => Some(Edit::replace(at, "_")),
            b"await"
                if matches!(previous, "def" | "import")
                    || previous.is_empty() && earlier.ends_with('.')
                    || after.starts_with(['=', ',', ')']) =>
            {
                Some(Edit::replace(at, "_"))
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

/// The offsets of each `=` that is the fill character of a format specification, as in `{a:=^9}`.
/// In round brackets `:=` is an assignment.
fn fill_characters(literal: &str) -> impl Iterator<Item = usize> {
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

/// Splits `text` before its last word. The word is empty if `text` ends with punctuation.
fn last_word(text: &str) -> (&str, &str) {
    let text = text.trim_end_matches(separates_tokens);
    text.split_at(text.trim_end_matches(|c: char| !c.is_ascii() || is_word_byte(c as u8)).len())
}

fn starts_statement(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with([':', ';', '\n'])
}

/// Whether `before` ends like `def f`, `class A` or `type T`, so that a `[` opens type parameters.
fn precedes_type_parameters(before: &str) -> bool {
    let (earlier, name) = last_word(before);
    !name.is_empty()
        && !is_keyword(name)
        && matches!(last_word(earlier).1, "def" | "class" | "type")
}

/// Whether `before` ends with a name, so that a `[` opens a subscript.
fn precedes_subscript(before: &str) -> bool {
    let name = last_word(before).1;
    name.starts_with(|first: char| !first.is_ascii_digit())
        && !is_keyword(name)
        && !matches!(name, "match" | "case" | "await" | "print")
        && !before.trim_end_matches(' ').ends_with('\n')
}

/// Whether the `*` between `before` and `after` unpacks something other than a name, as in `*[a]`.
fn unpacks_literal(before: &str, after: &str) -> bool {
    let starts_element = match last_word(before) {
        (earlier, "") => earlier.ends_with([',', '=', '[']),
        (_, word) => matches!(word, "return" | "yield" | "for" | "in" | "match"),
    };
    let after = after.trim_start_matches(separates_tokens);
    let is_display = after.starts_with(|c: char| c.is_ascii_digit() || "([{\"'+-~".contains(c))
        || first_word(after.as_bytes()) == b"await";
    (starts_element || starts_statement(before)) && is_display
}
