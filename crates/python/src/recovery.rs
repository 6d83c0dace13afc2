//! Keeps a syntax error inside the definition that holds it. Nothing here changes valid code.

use memchr::{memchr_iter, memrchr};

use crate::lexer::{Head, Line, indentation};
use crate::problem::Fault;
use crate::quotes::is_word;

/// How far back to look for the block that pasted text interrupts.
const MAX_STRAY_LINES: usize = 50;

/// In a file with an odd triple quote: where to cut this string, if it is the one left open.
/// That one swallows the next definition, and ends on a quote that was meant to open a string.
pub(crate) fn runaway_string_end(
    text: &[u8],
    open: usize,
    end: Result<usize, usize>,
    indent: usize,
) -> Option<usize> {
    let (Ok(stop) | Err(stop)) = end;
    let mut last_line = None;
    if end.is_ok() {
        let body = &text[open..stop - 3];
        let before = body.trim_ascii_end();
        let opens = matches!(before.last(), Some(b':' | b'=' | b'(' | b','));
        if !opens && !text.get(stop).is_some_and(|&byte| is_word(byte)) {
            return None;
        }
        let is_operand =
            |at: &usize| *at < before.len() && matches!(before.last(), Some(b'=' | b'('));
        last_line = memrchr(b'\n', body).filter(is_operand).map(|at| open + at);
    }
    // A definition inside the other kind of triple quotes is text.
    let other = if text[open] == b'"' { b"'''" } else { b"\"\"\"" };
    let (mut is_quoted, mut counted) = (false, open);
    let definition = memchr_iter(b'\n', &text[open..stop]).map(|at| open + at).find(|&at| {
        is_quoted ^= text[counted..at].windows(3).filter(|three| three == other).count() % 2 == 1;
        counted = at;
        let (columns, start) = indentation(text, at + 1);
        !is_quoted && columns < indent.max(1) && Head::of(&text[start..]).starts_definition()
    });
    definition.or(last_line)
}

/// Marks conflicts and stray lines, and indents the latter so that they close no block.
pub(crate) fn contain_faults(source: &str, lines: &mut [Line]) {
    let mut conflict = None;
    for index in 0..lines.len() {
        let line = lines[index];
        if line.indent == 0 && line.text(source).starts_with("<<<<<<<") {
            conflict = Some(index);
        } else if line.indent == 0
            && line.text(source).starts_with(">>>>>>>")
            && let Some(first) = conflict.take()
        {
            lines[first..=index].iter_mut().for_each(|line| line.fault = Some(Fault::Syntax));
        }
        if index > 0 && line.indent > lines[index - 1].indent && !lines[index - 1].opens_block {
            adopt_strays(source, &mut lines[..index], line.indent);
        }
    }
}

/// The next line returns to `indent` unannounced, so the shallower lines before it interrupt it.
fn adopt_strays(source: &str, before: &mut [Line], indent: usize) {
    let is_stray = |line: &Line| {
        line.indent < indent && !line.opens_block && !line.head(source).starts_definition()
    };
    let strays =
        before.iter().rev().take(MAX_STRAY_LINES).take_while(|line| is_stray(line)).count();
    let (block, strays) = before.split_at_mut(before.len() - strays);
    if block.last().is_some_and(|line| line.indent >= indent || line.opens_block) {
        for line in strays {
            (line.indent, line.fault) = (indent, line.fault.or(Some(Fault::Syntax)));
        }
    }
}
