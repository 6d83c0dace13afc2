//! The rules of Python's syntax that span lines: indentation, and which clause may follow which.

use crate::lexer::{Head, Line};
use crate::problem::{Fault, Problem};

/// A line's place among the blocks of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    /// 0 for the function's own header.
    pub depth: usize,
    pub head: Head,
}

/// An open block: its indentation, and the kind of its latest line.
struct Level {
    indent: usize,
    latest: Head,
}

/// Places every line of one function, or names the first that breaks a rule.
pub(crate) fn places(source: &str, lines: &[Line]) -> Result<Vec<Place>, Problem> {
    let mut places = Vec::with_capacity(lines.len());
    let mut levels: Vec<Level> = Vec::new();
    let mut expects_block = true;
    let broken = |line: &Line| Problem { line: line.row, fault: Fault::Syntax };
    for line in lines {
        if let Some(fault) = line.fault {
            return Err(Problem { line: line.row, fault });
        }
        if expects_block {
            if levels.last().is_some_and(|level| line.indent <= level.indent) {
                return Err(broken(line));
            }
            levels.push(Level { indent: line.indent, latest: Head::Other });
        }
        while let Some(closed) = levels.pop_if(|level| level.indent > line.indent) {
            if !may_follow(closed.latest, Head::Other) {
                return Err(broken(line));
            }
        }
        let in_match = levels.iter().nth_back(1).is_some_and(|level| level.latest == Head::Match);
        let head = if in_match { Head::Case } else { line.head(source) };
        match levels.last_mut() {
            Some(level) if level.indent == line.indent && may_follow(level.latest, head) => {
                level.latest = head;
            }
            _ => return Err(broken(line)),
        }
        places.push(Place { depth: levels.len() - 1, head });
        expects_block = line.opens_block;
    }
    let is_complete = levels.iter().all(|level| may_follow(level.latest, Head::Other));
    match lines.last() {
        Some(last) if expects_block || !is_complete => Err(broken(last)),
        _ => Ok(places),
    }
}

fn may_follow(previous: Head, next: Head) -> bool {
    match (previous, next) {
        (Head::Decorator, _) => next.starts_definition(),
        (Head::Try, _) => matches!(next, Head::Except | Head::Finally),
        (_, Head::Elif) => matches!(previous, Head::If | Head::Elif),
        (_, Head::Else) => matches!(previous, Head::If | Head::Elif | Head::Loop | Head::Except),
        (_, Head::Except) => previous == Head::Except,
        (_, Head::Finally) => matches!(previous, Head::Except | Head::Else),
        _ => true,
    }
}
