//! Compares two versions of a file and writes the hunks, as `git diff` does.
//!
//! A *hunk* is a group of changed lines with three unchanged lines around it. Its *heading* is the
//! text after its `@@` marks, which is usually the enclosing `def` or `class` line.

use gix_imara_diff::{Algorithm, Diff, Hunk, InternedInput};
use memchr::memchr_iter;

const CONTEXT_LINES: u32 = 3;
const MAX_HEADING_BYTES: usize = 80;

/// The lines of a file, each with its `\n`.
fn lines(data: &[u8]) -> Vec<&[u8]> {
    let (mut lines, mut start) = (Vec::with_capacity(data.len() / 24), 0);
    for end in memchr_iter(b'\n', data) {
        lines.push(&data[start..=end]);
        start = end + 1;
    }
    lines.extend((start < data.len()).then(|| &data[start..]));
    lines
}

pub(super) fn write(patch: &mut Vec<u8>, old: &[u8], new: &[u8]) {
    let (before, after) = (lines(old), lines(new));
    let hunks = compare(&before, &after);
    let (mut heading, mut searched) = (None, 0);
    for group in hunks.chunk_by(|a, b| b.before.start - a.before.end <= 2 * CONTEXT_LINES) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let lead = first.before.start.min(CONTEXT_LINES);
        let trail = (before.len() as u32 - last.before.end).min(CONTEXT_LINES);
        let mut at = first.before.start - lead;

        let above = before[searched..at as usize].iter().rev();
        heading = above.copied().find(|line| is_heading(line)).or(heading);
        searched = at as usize;
        let old_range = range(at, last.before.end + trail);
        let new_range = range(first.after.start - lead, last.after.end + trail);
        patch.extend(format!("@@ -{old_range} +{new_range} @@").bytes());
        if let Some(heading) = heading {
            patch.push(b' ');
            patch.extend(shortened(heading));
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

/// Finds the changed lines. The algorithm gets both files whole, because trimming their equal ends
/// would change its result: it ignores lines that are frequent anywhere in the file, and it can
/// slide a hunk any distance.
fn compare(before: &[&[u8]], after: &[&[u8]]) -> Vec<Hunk> {
    if before.is_empty() || after.is_empty() {
        return vec![Hunk { before: 0..before.len() as u32, after: 0..after.len() as u32 }];
    }
    let head = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    let ends = before[head..].iter().rev().zip(after[head..].iter().rev());
    let tail = ends.take_while(|(a, b)| a == b).count();
    let middle = &after[head..after.len() - tail];

    // The lines at the equal ends are hashed only once.
    let mut input = InternedInput::default();
    input.reserve(before.len() as u32, middle.len() as u32);
    input.update_before(before.iter().copied());
    input.update_after(middle.iter().copied());
    input.after =
        [&input.before[..head], &input.after, &input.before[before.len() - tail..]].concat();
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    diff.hunks().collect()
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

fn write_lines(patch: &mut Vec<u8>, mark: u8, lines: &[&[u8]], start: u32, end: u32) {
    for line in &lines[start as usize..end as usize] {
        patch.push(mark);
        patch.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            patch.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}
