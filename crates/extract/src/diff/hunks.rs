//! Compares two versions of a file and writes the hunks, as `git diff` does.
//!
//! A *hunk* is a group of changed lines with three unchanged lines around it. Its *heading* is the
//! text after its `@@` marks, which is usually the enclosing `def` or `class` line.

use std::ops::Range;

use gix_imara_diff::Hunk;
use repoquarry_screen::may_hold_credentials;

use super::compare::compare;
use super::conceal;
use super::lines::Lines;

const CONTEXT_LINES: u32 = 3;
const MAX_HEADING_BYTES: usize = 80;

/// Compares two versions, and writes the changed lines, with their credentials overwritten if it `conceals`.
pub(super) fn write(patch: &mut Vec<u8>, versions: [&[u8]; 2], conceals: bool) {
    let concealed;
    let mut before = Lines::new(versions[0]);
    let (mut after, equal_ends) = before.edited(versions[1]);
    let hunks = compare(&before, &after, equal_ends);
    let shown =
        |lines: &Lines<'_>, side: fn(&Hunk) -> &Range<u32>| {
            let parts = hunks.iter().map(side);
            Vec::from_iter(parts.map(|it| {
                lines.bytes(it.start.saturating_sub(CONTEXT_LINES)..it.end + CONTEXT_LINES)
            }))
        };
    // The whole file is screened then, because a hunk may hold a key without the line that marks it.
    if conceals
        && (may_hold_credentials(versions[0], &shown(&before, |it| &it.before))
            || may_hold_credentials(versions[1], &shown(&after, |it| &it.after)))
    {
        concealed = versions.map(conceal);
        [before.data, after.data] = [&concealed[0], &concealed[1]];
    }
    let (mut heading, mut searched) = (None, 0);
    for group in hunks.chunk_by(|a, b| b.before.start - a.before.end <= 2 * CONTEXT_LINES) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let lead = first.before.start.min(CONTEXT_LINES);
        let trail = (before.len() - last.before.end).min(CONTEXT_LINES);
        let mut at = first.before.start - lead;

        heading = before.get(searched..at).rfind(|line| is_heading(line)).or(heading);
        searched = at;
        let old_range = range(at, last.before.end + trail);
        let new_range = range(first.after.start - lead, last.after.end + trail);
        patch.extend(format!("@@ -{old_range} +{new_range} @@").bytes());
        if let Some(heading) = heading {
            patch.push(b' ');
            // A heading may stand far from the lines that were screened.
            patch.extend(shortened(&if conceals { conceal(heading) } else { heading.to_vec() }));
        }
        patch.push(b'\n');

        for hunk in group {
            write_lines(patch, b' ', &before, at, hunk.before.start);
            write_lines(patch, b'-', &before, hunk.before.start, hunk.before.end);
            write_lines(patch, b'+', &after, hunk.after.start, hunk.after.end);
            at = hunk.before.end;
        }
        write_lines(patch, b' ', &before, at, at + trail);
    }
}

/// A range of lines as an `@@` line gives it.
fn range(start: u32, end: u32) -> String {
    match end - start {
        0 => format!("{start},0"),
        1 => format!("{}", start + 1),
        count => format!("{},{count}", start + 1),
    }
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

fn write_lines(patch: &mut Vec<u8>, mark: u8, lines: &Lines<'_>, start: u32, end: u32) {
    for line in lines.get(start..end) {
        patch.push(mark);
        patch.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            patch.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}
