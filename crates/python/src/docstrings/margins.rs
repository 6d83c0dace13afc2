//! The indentation that a function has once it stands alone.

use std::borrow::Cow;

use super::StripError;
use crate::blocks::Place;
use crate::lexer::Line;

const USUAL_STEP: &str = "    ";

pub(super) struct Margins<'a> {
    /// What to take from the start of each physical line, where it is there.
    pub removed: &'a str,
    /// The new indentation of each logical line.
    pub indents: Vec<Cow<'a, str>>,
}

/// `header` is the line of the `def`.
pub(super) fn margins<'a>(
    source: &'a str,
    lines: &[Line],
    places: &[Place],
    header: usize,
) -> Result<Margins<'a>, StripError> {
    let indent = |line: &Line| {
        let written = &source[line.margin(source)..line.start];
        written.rsplit('\x0C').next().unwrap_or(written)
    };
    let old: Vec<&str> = lines.iter().map(indent).collect();
    let removed =
        if old[header].is_empty() { lost_margin(&old[header + 1..]) } else { old[header] };
    let is_regular = nests_regularly(&old[header..], &places[header..])?;
    let new = |(old, place): (&&'a str, &Place)| match old.strip_prefix(removed) {
        _ if place.depth == 0 => Cow::Borrowed(""),
        Some(rest) if is_regular => Cow::Borrowed(rest),
        _ => Cow::Owned(USUAL_STEP.repeat(place.depth)),
    };
    Ok(Margins { removed, indents: old.iter().zip(places).map(new).collect() })
}

/// The margin of a method that was cut out at its `def`, so that only its body kept it.
fn lost_margin<'a>(body: &[&'a str]) -> &'a str {
    let Some(&first) = body.first() else { return "" };
    let steps = body.windows(2).filter_map(|pair| pair[1].strip_prefix(pair[0]));
    let step = steps.filter(|step| !step.is_empty()).min_by_key(|&step| step != USUAL_STEP);
    let step = step.unwrap_or(if first.ends_with('\t') { "\t" } else { USUAL_STEP });
    first.strip_suffix(step).filter(|_| first.len() % step.len() == 0).unwrap_or("")
}

/// Whether each block's indentation is one text that extends its parent's, so that taking a prefix
/// from all of them changes no nesting. Nesting that depends on the width of a tab is Python 2.
fn nests_regularly(indents: &[&str], places: &[Place]) -> Result<bool, StripError> {
    let mut open: Vec<&str> = Vec::new();
    let mut is_regular = true;
    for (&indent, place) in indents.iter().zip(places) {
        let opens = place.depth == open.len();
        open.truncate(place.depth + 1);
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
