//! Finds how far a stretch of Base64 reaches.

use std::ops::Range;

/// Base64 is wrapped at 60 characters or more, but a first line may share its room with a name.
const MIN_LINE_BYTES: usize = 40;
/// Between two lines stand at most a line break, quotes and an indentation.
const MAX_GAP_BYTES: usize = 32;

pub(super) fn is_base64(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() | matches!(byte, b'+' | b'/' | b'=')
}

/// The Base64 around the position `at`, with all the lines that it is wrapped over.
pub(super) fn data_around(text: &[u8], at: usize) -> Range<usize> {
    // `=` only pads the end, so one that comes earlier is an assignment's.
    let back = |end: usize| text[..end].iter().rev().take_while(|it| is_base64(it) && **it != b'=');
    let forth = |start: usize| text[start..].iter().take_while(|it| is_base64(it)).count();
    let (mut start, mut end) = (at - back(at).count(), at + forth(at));
    let mut last_line = end - start;
    while let Some(gap) = gap_before(text, start)
        && let line @ MIN_LINE_BYTES.. = back(start - gap).count()
    {
        start -= gap + line;
    }
    while last_line >= MIN_LINE_BYTES
        && text[end - 1] != b'='
        && let Some(gap) = gap_after(text, end)
    {
        let line = forth(end + gap);
        // A short last line ends its string or its line, which a word of the code below does not.
        let is_last = text.get(end + gap + line).is_none_or(|next| b"\"'\\\r\n".contains(next));
        if line == 0 || line < MIN_LINE_BYTES && !is_last {
            break;
        }
        (end, last_line) = (end + gap + line, line);
    }
    start..end
}

fn is_layout(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || b"\"'\\".contains(byte)
}

/// The length of the line break that starts at `at`. In a string it is written `\n`.
fn gap_after(text: &[u8], at: usize) -> Option<usize> {
    let is_gap = |&it: &usize| is_layout(&text[it]) || text[..=it].ends_with(b"\\n");
    let gap = (at..text.len()).take(MAX_GAP_BYTES).take_while(is_gap).count();
    text[at..at + gap].iter().any(|it| b"\nn".contains(it)).then_some(gap)
}

fn gap_before(text: &[u8], at: usize) -> Option<usize> {
    let gap = text[..at].iter().rev().take(MAX_GAP_BYTES).take_while(|it| is_layout(it)).count();
    text[at - gap..at].iter().any(|it| b"\n\\".contains(it)).then_some(gap)
}
