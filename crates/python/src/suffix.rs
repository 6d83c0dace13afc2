//! Finds the code that an assertion checks, where that stands after the target.

use crate::lexemes::{Lexeme, Lexer};
use crate::lexer::Line;
use crate::shape::LineAssertion;

/// A statement is read this far, which is more than any suffix keeps.
const MAX_BYTES: usize = 16 << 10;

/// The bytes from the end of the target to the end of its statement and block, or 0 if the assertion
/// checks nothing there. It stands in the first of `lines`.
pub(crate) fn suffix_len(source: &str, lines: &[Line], assertion: &LineAssertion) -> usize {
    let line = &lines[0];
    let [_, target_len, after_target] = assertion.form.lengths;
    let start = (line.start + assertion.target_start + target_len).min(line.end);
    let rest = |from: usize| {
        let rest = source.get(from..line.end).unwrap_or_default();
        Lexer::new(&rest[..rest.floor_char_boundary(MAX_BYTES)]).filter(Lexeme::is_code)
    };
    if assertion.is_context {
        let block = lines[1..].iter().take_while(|it| it.indent > line.indent);
        return block.last().unwrap_or(line).end - start;
    }
    let is_compared_first = assertion.form.kind == "pytest.approx"
        && rest(start + after_target).next().is_some_and(|it| matches!(it.text, "==" | "!="));
    if !assertion.takes_callable && !is_compared_first {
        return 0;
    }
    rest(start).take_while(|token| token.text != ";").last().map_or(0, |last| last.end())
}
