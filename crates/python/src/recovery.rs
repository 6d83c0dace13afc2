//! Keeps a syntax error inside the definition that holds it. Nothing here affects valid code.
//!
//! Three kinds of error would otherwise spoil the rest of a file: a triple quote that is never
//! closed, the markers of a merge conflict, and *stray lines*, which are lines that were pasted
//! into a block with too little indentation.

use memchr::{memchr_iter, memrchr};

use crate::Fault;
use crate::lexer::{Line, LineKind, indentation};
use crate::quotes::is_word_byte;

/// The most consecutive lines that are taken for stray lines.
const MAX_STRAY_LINES: usize = 50;

/// Decides whether the string at `open` is the one that lacks its closing triple quote, and if so
/// returns where to end it. Such a string swallows the next definition, and seems to end at a quote
/// that was meant to open another string.
pub(crate) fn unclosed_string_end(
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
        if !opens && !text.get(stop).is_some_and(|&byte| is_word_byte(byte)) {
            return None;
        }
        let is_operand =
            |at: &usize| *at < before.len() && matches!(before.last(), Some(b'=' | b'('));
        last_line = memrchr(b'\n', body).filter(is_operand).map(|at| open + at);
    }
    // A `def` inside the other kind of triple quotes is only text.
    let other = if text[open] == b'"' { b"'''" } else { b"\"\"\"" };
    let (mut is_quoted, mut counted) = (false, open);
    let definition = memchr_iter(b'\n', &text[open..stop]).map(|at| open + at).find(|&at| {
        is_quoted ^= text[counted..at].windows(3).filter(|three| three == other).count() % 2 == 1;
        counted = at;
        let (columns, start) = indentation(text, at + 1);
        !is_quoted && columns < indent.max(1) && LineKind::of(&text[start..]).starts_definition()
    });
    definition.or(last_line)
}

/// Marks the lines of merge conflicts and stray lines as faulty. Stray lines are also indented, so
/// that they do not end the block that they interrupt.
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
            indent_stray_lines(&mut lines[..index], line.indent);
        }
    }
}

/// The line after `before` is indented to `indent`, although no block opens there. So the less
/// indented lines just above it are stray lines inside a block.
fn indent_stray_lines(before: &mut [Line], indent: usize) {
    let is_stray =
        |line: &Line| line.indent < indent && !line.opens_block && !line.kind.starts_definition();
    let strays =
        before.iter().rev().take(MAX_STRAY_LINES).take_while(|line| is_stray(line)).count();
    let (block, strays) = before.split_at_mut(before.len() - strays);
    if block.last().is_some_and(|line| line.indent >= indent || line.opens_block) {
        for line in strays {
            (line.indent, line.fault) = (indent, line.fault.or(Some(Fault::Syntax)));
        }
    }
}
