//! Finds the docstring of one `def` or `class` in its logical lines, without parsing.

use std::ops::Range;

use crate::lexer::{Line, first_word};
use crate::literal::Literal;
use crate::pieces::{Piece, next_token, pieces};
use crate::quotes::string_end;

pub(crate) struct Docstring<'a> {
    /// The index of the logical line that holds it, which is the header or the line after it.
    pub line: usize,
    /// The bytes of its statement, up to the start of the next statement on the same line.
    pub statement: Range<usize>,
    /// Whether the body has no other statement.
    pub is_alone: bool,
    literals: Vec<Literal<'a>>,
}

impl<'a> Docstring<'a> {
    /// The docstring of the definition whose header is `lines[header]`.
    pub(crate) fn of(source: &'a str, lines: &[Line], header: usize) -> Option<Self> {
        let is_inside = |line: &&Line| line.indent > lines[header].indent;
        let (line, start) = if lines[header].opens_block {
            (header + 1, lines.get(header + 1).filter(is_inside)?.start)
        } else {
            (header, after_colon(source, &lines[header])?)
        };
        let end = lines[line].end;
        let start = next_token(source, start..end);
        let (literals, next) = string_statement(source, start..end)?;
        let is_alone = next == end && lines.get(line + 1).filter(is_inside).is_none();
        Some(Self { line, statement: start..next, is_alone, literals })
    }

    pub(super) fn value(&self) -> String {
        self.literals.iter().map(Literal::value).collect()
    }
}

/// Where the body starts in a one-line definition such as `def f(): pass`.
fn after_colon(source: &str, header: &Line) -> Option<usize> {
    let mut depth = 0_isize;
    let code = pieces(source, header.start..header.end).filter(|(piece, _)| *piece == Piece::Code);
    let colon = code.flat_map(|(_, range)| range).find(|&at| {
        let byte = source.as_bytes()[at];
        depth += isize::from(b"([{".contains(&byte)) - isize::from(b")]}".contains(&byte));
        byte == b':' && depth == 0
    });
    colon.map(|at| at + 1)
}

/// Reads a statement that consists only of string literals, perhaps in brackets, at the start of
/// `range`. Returns the literals and the start of the next statement. Bytes and f-strings do not
/// count.
fn string_statement(source: &str, range: Range<usize>) -> Option<(Vec<Literal<'_>>, usize)> {
    let text = &source.as_bytes()[..range.end];
    let next = |at| next_token(source, at..range.end);
    let (mut at, mut brackets, mut literals) = (range.start, 0, Vec::new());
    while text.get(at) == Some(&b'(') {
        (at, brackets) = (next(at + 1), brackets + 1);
    }
    while let quote = at + first_word(&text[at..]).len()
        && matches!(text.get(quote), Some(b'"' | b'\''))
    {
        let end = string_end(text, quote).ok()?;
        let literal = Literal::parse(&source[at..end]);
        literals.push(literal.filter(|literal| !literal.is_bytes && !literal.is_formatted)?);
        at = next(end);
    }
    while brackets > 0 && text.get(at) == Some(&b')') {
        (at, brackets) = (next(at + 1), brackets - 1);
    }
    let following = match text.get(at) {
        None => at,
        Some(b';') => next(at + 1),
        Some(_) => return None,
    };
    (brackets == 0 && !literals.is_empty()).then_some((literals, following))
}
