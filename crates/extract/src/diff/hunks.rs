//! Writes the hunks of a file, as `git diff` does.
//!
//! A *hunk* is a group of changed lines with three unchanged lines around it. Its *heading* is the
//! text after its `@@` marks, which is usually the enclosing `def` or `class` line.

use std::io::Write;
use std::ops::Range;

use gix_imara_diff::Hunk;
use repoquarry_screen::{find_credentials, has_sign_of_credential, may_hold_credentials};

use super::conceal;
use super::lines::Lines;

const CONTEXT_LINES: u32 = 3;
const MAX_HEADING_BYTES: usize = 80;
/// A name that gives a secret away stands at most this far above it.
const NAME_REACH: usize = 200;

/// Adds the changed lines to a patch, with their credentials overwritten if it `conceals`. Returns
/// whether the patch may then hold a credential, overwritten or not.
pub(super) fn write(
    patch: &mut Vec<u8>,
    lines: [Lines<'_>; 2],
    hunks: &[Hunk],
    conceals: bool,
) -> bool {
    let ([before, after], start) = (lines, patch.len());
    // A heading that is cut may lose what gives its secret away.
    write_groups(patch, lines, hunks, if conceals { MAX_HEADING_BYTES } else { usize::MAX });
    let around = |lines: Lines<'_>, changed: &Range<u32>| {
        lines.bytes(changed.start.saturating_sub(CONTEXT_LINES)..changed.end + CONTEXT_LINES)
    };
    let mut starts = groups(hunks).map(|group| around(before, &group[0].before).start);
    if !has_sign_of_credential(patch)
        && !starts.any(|at| has_sign_of_credential(&before.data[at.saturating_sub(NAME_REACH)..at]))
    {
        return false;
    }
    if conceals {
        let may_hold = |lines: Lines<'_>, side: fn(&Hunk) -> &Range<u32>| {
            let shown = Vec::from_iter(hunks.iter().map(|it| around(lines, side(it))));
            may_hold_credentials(lines.data, &shown)
        };
        // The whole file is screened then, because a hunk may hold a key without the line that marks it.
        let is_near = may_hold(before, |it| &it.before) || may_hold(after, |it| &it.after);
        let concealed = is_near.then(|| lines.map(|it| conceal(it.data)));
        let lines = concealed.as_ref().map_or(lines, |[old, new]| {
            [Lines { data: old, ..before }, Lines { data: new, ..after }]
        });
        patch.truncate(start);
        write_groups(patch, lines, hunks, 0);
    }
    str::from_utf8(patch).map_or(true, |text| find_credentials(text).next().is_some())
}

fn groups(hunks: &[Hunk]) -> impl Iterator<Item = &[Hunk]> {
    hunks.chunk_by(|a, b| b.before.start - a.before.end <= 2 * CONTEXT_LINES)
}

/// A heading of more than `plain_bytes` has its credentials overwritten.
fn write_groups(
    patch: &mut Vec<u8>,
    [before, after]: [Lines<'_>; 2],
    hunks: &[Hunk],
    plain_bytes: usize,
) {
    let (mut heading, mut searched) = (None, 0);
    for group in groups(hunks) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let lead = first.before.start.min(CONTEXT_LINES);
        let trail = (before.len() - last.before.end).min(CONTEXT_LINES);
        let mut at = first.before.start - lead;

        heading = before.get(searched..at).rfind(|line| is_heading(line)).or(heading);
        searched = at;
        write_range(patch, "@@ -", at..last.before.end + trail);
        write_range(patch, " +", first.after.start - lead..last.after.end + trail);
        patch.extend(b" @@");
        if let Some(heading) = heading {
            patch.push(b' ');
            let concealed = (heading.len() > plain_bytes).then(|| conceal(heading));
            patch.extend(shortened(concealed.as_deref().unwrap_or(heading)));
        }
        patch.push(b'\n');

        for hunk in group {
            write_lines(patch, b' ', before, at..hunk.before.start);
            write_lines(patch, b'-', before, hunk.before.clone());
            write_lines(patch, b'+', after, hunk.after.clone());
            at = hunk.before.end;
        }
        write_lines(patch, b' ', before, at..at + trail);
    }
}

/// Writes a range of lines as an `@@` line gives it.
fn write_range(patch: &mut Vec<u8>, mark: &str, Range { start, end }: Range<u32>) {
    patch.extend(mark.as_bytes());
    _ = match end - start {
        0 => write!(patch, "{start},0"),
        1 => write!(patch, "{}", start + 1),
        count => write!(patch, "{},{count}", start + 1),
    };
}

/// Whether a line can be a heading. By default git uses the last such line above a hunk.
fn is_heading(line: &[u8]) -> bool {
    line.first().is_some_and(|byte| byte.is_ascii_alphabetic() || b"_$".contains(byte))
}

/// Cuts a heading to git's length, without trailing white space or a partial character.
fn shortened(line: &[u8]) -> &[u8] {
    let mut line = &line[..line.len().min(MAX_HEADING_BYTES)];
    while let [rest @ .., b' ' | b'\t' | b'\r' | b'\n'] = line {
        line = rest;
    }
    line.utf8_chunks().next().map_or(line, |chunk| chunk.valid().as_bytes())
}

fn write_lines(patch: &mut Vec<u8>, mark: u8, lines: Lines<'_>, range: Range<u32>) {
    patch.reserve(lines.bytes(range.clone()).len() + range.len());
    for line in lines.get(range) {
        patch.push(mark);
        patch.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            patch.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}
