//! Works out how to dedent a function so that its `def` starts in the first column.
//!
//! A function's *margin* is the indentation that all its lines share because it is nested. A *step*
//! is the indentation that one block adds.

use std::borrow::Cow;

use super::StripError;
use crate::blocks::Nesting;
use crate::lexer::Line;

const USUAL_STEP: &str = "    ";

pub(super) struct Margins<'a> {
    /// The margin, which is removed from each continuation line that starts with it.
    pub removed: &'a str,
    /// The new indentation of each logical line.
    pub indents: Vec<Cow<'a, str>>,
}

/// Plans the indentation of a function whose `def` is `lines[header]`.
pub(super) fn margins<'a>(
    source: &'a str,
    lines: &[Line],
    nestings: &[Nesting],
    header: usize,
) -> Result<Margins<'a>, StripError> {
    let indent = |line: &Line| {
        let written = &source[line.physical_start(source)..line.start];
        written.rsplit('\x0C').next().unwrap_or(written)
    };
    let old: Vec<&str> = lines.iter().map(indent).collect();
    let removed =
        if old[header].is_empty() { inferred_margin(&old[header + 1..]) } else { old[header] };
    let is_regular = nests_regularly(&old[header..], &nestings[header..])?;
    let new = |(old, nesting): (&&'a str, &Nesting)| match old.strip_prefix(removed) {
        _ if nesting.depth == 0 => Cow::Borrowed(""),
        Some(rest) if is_regular => Cow::Borrowed(rest),
        _ => Cow::Owned(USUAL_STEP.repeat(nesting.depth)),
    };
    Ok(Margins { removed, indents: old.iter().zip(nestings).map(new).collect() })
}

/// Infers the margin of a method whose text was cut out starting at the word `def`, as in
/// CodeSearchNet. Only its body still shows the margin.
fn inferred_margin<'a>(body: &[&'a str]) -> &'a str {
    let Some(&first) = body.first() else { return "" };
    let steps = body.windows(2).filter_map(|pair| pair[1].strip_prefix(pair[0]));
    let step = steps.filter(|step| !step.is_empty()).min_by_key(|&step| step != USUAL_STEP);
    let step = step.unwrap_or(if first.ends_with('\t') { "\t" } else { USUAL_STEP });
    first.strip_suffix(step).filter(|_| first.len() % step.len() == 0).unwrap_or("")
}

/// Whether the indentation of every block starts with that of its parent, so that removing the
/// margin cannot change the nesting. Fails if the nesting depends on the width of a tab, which only
/// Python 2 allows.
fn nests_regularly(indents: &[&str], nestings: &[Nesting]) -> Result<bool, StripError> {
    let mut open: Vec<&str> = Vec::new();
    let mut is_regular = true;
    for (&indent, nesting) in indents.iter().zip(nestings) {
        let opens = nesting.depth == open.len();
        open.truncate(nesting.depth + 1);
        if let Some(&level) = open.last() {
            if if opens { indent.len() <= level.len() } else { indent.len() != level.len() } {
                return Err(StripError::Python2);
            }
            is_regular &= indent.starts_with(level);
        }
        if opens {
            open.push(indent);
        }
    }
    Ok(is_regular)
}
