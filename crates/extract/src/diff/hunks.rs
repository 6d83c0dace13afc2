//! The hunks between two versions of a file.

use gix_imara_diff::{Algorithm, Diff, Hunk, InternedInput};
use memchr::{memchr, memchr_iter, memrchr_iter};

const CONTEXT: u32 = 3;
/// Equal lines kept around the changes, for the context and for hunks to slide into.
const MARGIN: usize = 40;
const MAX_HEADING_BYTES: usize = 80;

/// The lines of a file, each with its `\n`.
pub(crate) fn lines(mut data: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let line;
        (line, data) = data.split_at(memchr(b'\n', data).map_or(data.len(), |at| at + 1));
        (!line.is_empty()).then_some(line)
    })
}

pub(super) fn write(patch: &mut Vec<u8>, old: &[u8], new: &[u8]) {
    // Most of a file is the same at both ends, and comparing bytes is far cheaper than lines.
    let (head, tail) = equal_ends(old, new);
    let (before, after) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);
    let (before, after): (Vec<_>, Vec<_>) = (lines(before).collect(), lines(after).collect());
    let hunks = compare(&before, &after);

    let skipped = memchr_iter(b'\n', &old[..head]).count();
    let mut heading = old[..head].rsplit(|&byte| byte == b'\n').find(|line| is_heading(line));
    let mut searched = 0;
    for group in hunks.chunk_by(|a, b| b.before.start - a.before.end <= 2 * CONTEXT) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let lead = first.before.start.min(CONTEXT);
        let trail = (before.len() as u32 - last.before.end).min(CONTEXT);
        let mut at = first.before.start - lead;

        let above = before[searched..at as usize].iter().rev();
        heading = above.copied().find(|line| is_heading(line)).or(heading);
        searched = at as usize;
        let old_range = range(skipped, at, last.before.end + trail);
        let new_range = range(skipped, first.after.start - lead, last.after.end + trail);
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

fn compare(before: &[&[u8]], after: &[&[u8]]) -> Vec<Hunk> {
    if before.is_empty() || after.is_empty() {
        return vec![Hunk { before: 0..before.len() as u32, after: 0..after.len() as u32 }];
    }
    let mut input = InternedInput::default();
    input.reserve(before.len() as u32, after.len() as u32);
    input.update_before(before.iter().copied());
    input.update_after(after.iter().copied());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    diff.hunks().collect()
}

/// How many bytes of whole, equal lines can be left out at the start and at the end.
fn equal_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    const BLOCK: usize = 32;
    let is_equal = |(a, b): &(&[u8], &[u8])| a == b;
    let start = old.chunks_exact(BLOCK).zip(new.chunks_exact(BLOCK)).take_while(is_equal).count();
    let start = start * BLOCK;
    let ends = old[start..].rchunks_exact(BLOCK).zip(new[start..].rchunks_exact(BLOCK));
    let end = ends.take_while(is_equal).count() * BLOCK;
    let head = memrchr_iter(b'\n', &old[..start]).nth(MARGIN).map_or(0, |at| at + 1);
    let tail = memchr_iter(b'\n', &old[old.len() - end..]).nth(MARGIN).map_or(0, |at| end - at - 1);
    (head, tail)
}

fn range(skipped: usize, start: u32, end: u32) -> String {
    let before = skipped + start as usize;
    match end - start {
        0 => format!("{before},0"),
        1 => format!("{}", before + 1),
        count => format!("{},{count}", before + 1),
    }
}

/// Without a `diff` attribute, git names a hunk after the last line above it that starts so.
fn is_heading(line: &[u8]) -> bool {
    line.first().is_some_and(|byte| byte.is_ascii_alphabetic() || b"_$".contains(byte))
}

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
