//! Checks the rules of Python's syntax that span lines: indentation, and which clause may follow
//! which. The scanner parses each line alone, so its parser never sees these.

use crate::lexer::{Line, LineKind};
use crate::{Fault, Problem};

/// How deeply a line is nested in its function, and what kind of line it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Nesting {
    /// The function's own header has depth 0.
    pub depth: usize,
    pub kind: LineKind,
}

/// A block that has not ended yet, with the kind of its latest line.
struct OpenBlock {
    indent: usize,
    latest: LineKind,
}

/// Finds the nesting of every line of one function, or reports the first line that breaks a rule.
pub(crate) fn check_nesting(lines: &[Line]) -> Result<Vec<Nesting>, Problem> {
    let mut nestings = Vec::with_capacity(lines.len());
    let mut levels: Vec<OpenBlock> = Vec::new();
    let mut expects_block = true;
    let syntax_error = |line: &Line| Problem { line: line.line_number, fault: Fault::Syntax };
    for line in lines {
        if let Some(fault) = line.fault {
            return Err(Problem { line: line.line_number, fault });
        }
        if expects_block {
            if levels.last().is_some_and(|level| line.indent <= level.indent) {
                return Err(syntax_error(line));
            }
            levels.push(OpenBlock { indent: line.indent, latest: LineKind::Other });
        }
        while let Some(closed) = levels.pop_if(|level| level.indent > line.indent) {
            if !may_follow(closed.latest, LineKind::Other) {
                return Err(syntax_error(line));
            }
        }
        let in_match =
            levels.iter().nth_back(1).is_some_and(|level| level.latest == LineKind::Match);
        let kind = if in_match { LineKind::Case } else { line.kind };
        match levels.last_mut() {
            Some(level) if level.indent == line.indent && may_follow(level.latest, kind) => {
                level.latest = kind;
            }
            _ => return Err(syntax_error(line)),
        }
        nestings.push(Nesting { depth: levels.len() - 1, kind });
        expects_block = line.opens_block;
    }
    let is_complete = levels.iter().all(|level| may_follow(level.latest, LineKind::Other));
    match lines.last() {
        Some(last) if expects_block || !is_complete => Err(syntax_error(last)),
        _ => Ok(nestings),
    }
}

/// Whether a line of kind `next` may follow one of kind `previous` in the same block.
fn may_follow(previous: LineKind, next: LineKind) -> bool {
    match (previous, next) {
        (LineKind::Decorator, _) => next.starts_definition(),
        (LineKind::Try, _) => matches!(next, LineKind::Except | LineKind::Finally),
        (_, LineKind::Elif) => matches!(previous, LineKind::If | LineKind::Elif),
        (_, LineKind::Else) => {
            matches!(previous, LineKind::If | LineKind::Elif | LineKind::Loop | LineKind::Except)
        }
        (_, LineKind::Except) => previous == LineKind::Except,
        (_, LineKind::Finally) => matches!(previous, LineKind::Except | LineKind::Else),
        _ => true,
    }
}
