//! Compares two versions of a file and writes the hunks, as `git diff` does.
//!
//! A *hunk* is a group of changed lines with three unchanged lines around it. Its *heading* is the
//! text after its `@@` marks, which is usually the enclosing `def` or `class` line.

use std::ops::Range;

use gix_imara_diff::{Algorithm, Diff, Hunk, InternedInput};
use memchr::memchr_iter;

const CONTEXT_LINES: u32 = 3;
const MAX_HEADING_BYTES: usize = 80;
/// A file with more lines than this probably has few different ones, so no more room is reserved.
const RESERVED_LINES: u32 = 1 << 16;

/// Where the lines of a file are. A slice for each line would take twice the memory, which matters
/// for a file of very short lines.
struct Lines<'a> {
    data: &'a [u8],
    /// The start of each line, and then the end of the last.
    bounds: Vec<usize>,
}

impl<'a> Lines<'a> {
    fn new(data: &'a [u8]) -> Self {
        let mut bounds = Vec::with_capacity(memchr_iter(b'\n', data).count() + 2);
        bounds.push(0);
        bounds.extend(memchr_iter(b'\n', data).map(|end| end + 1));
        bounds.extend((bounds.last() != Some(&data.len())).then_some(data.len()));
        Self { data, bounds }
    }

    fn len(&self) -> u32 {
        self.bounds.len() as u32 - 1
    }

    /// Each line with its `\n`.
    fn get(&self, lines: Range<u32>) -> impl DoubleEndedIterator<Item = &'a [u8]> {
        let bounds = &self.bounds[lines.start as usize..=lines.end as usize];
        bounds.windows(2).map(|line| &self.data[line[0]..line[1]])
    }
}

/// Compares `versions`, and writes the changed lines as they stand in `shown`. The two must have
/// their line ends in the same places.
pub(super) fn write(patch: &mut Vec<u8>, versions: [&[u8]; 2], shown: [&[u8]; 2]) {
    let [mut before, mut after] = versions.map(Lines::new);
    let hunks = compare(&before, &after);
    [before.data, after.data] = shown;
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
fn compare(before: &Lines<'_>, after: &Lines<'_>) -> Vec<Hunk> {
    let (old, new) = (before.len(), after.len());
    if old == 0 || new == 0 {
        return vec![Hunk { before: 0..old, after: 0..new }];
    }
    let head = before.get(0..old).zip(after.get(0..new)).take_while(|(a, b)| a == b).count() as u32;
    let ends = before.get(head..old).rev().zip(after.get(head..new).rev());
    let tail = ends.take_while(|(a, b)| a == b).count() as u32;

    // The lines at the equal ends are hashed only once.
    let mut input = InternedInput::default();
    input.reserve(old.min(RESERVED_LINES), (new - head - tail).min(RESERVED_LINES));
    input.update_before(before.get(0..old));
    input.update_after(after.get(head..new - tail));
    let (head, tail) = (&input.before[..head as usize], &input.before[(old - tail) as usize..]);
    input.after = [head, &input.after, tail].concat();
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

fn write_lines(patch: &mut Vec<u8>, mark: u8, lines: &Lines<'_>, start: u32, end: u32) {
    for line in lines.get(start..end) {
        patch.push(mark);
        patch.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            patch.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}
