//! Finds the body of a private key in PEM format, from its first or its last line. Its lines may be
//! quoted, indented or marked as a diff's.

use std::ops::Range;

use super::base64::is_base64;
use super::formats::{distinct_characters, is_no_phrase};

/// The part of both `-----BEGIN RSA PRIVATE KEY-----` and `-----END RSA PRIVATE KEY-----`.
pub(super) const MARKER: &str = "PRIVATE KEY";
/// PEM has five around a label, and SSH2 has four.
const DASHES: &[u8] = b"----";
const MAX_KEY_BYTES: usize = 16 << 10;
/// The body starts this near to its label, after at most a few headers.
const MAX_HEADER_BYTES: usize = 256;

/// The key that the label at `marker` begins or ends. It stops before the `END` line.
pub(super) fn key_at(text: &[u8], marker: Range<usize>) -> Option<Range<usize>> {
    let line = rfind(text, marker.start.saturating_sub(40)..marker.start, DASHES)?;
    let line = line - usize::from(text[..line].ends_with(b"-"));
    let is_end =
        |at: usize| text[at..].starts_with(b"-----END") || text[at..].starts_with(b"---- END");
    if is_end(line) {
        let reach = line.saturating_sub(MAX_KEY_BYTES);
        let start = rfind(text, reach..line, DASHES).map_or(reach, |at| at + DASHES.len());
        let lines = key_lines(text, start..line);
        // Other text may stand above a key that has lost its first line.
        let last = lines.chunk_by(|a, b| b.start - a.end < 40).next_back()?;
        return (line - last[last.len() - 1].end <= MAX_HEADER_BYTES)
            .then_some(last[0].start..line);
    }
    let start = find(text, marker.end..marker.end + 24, DASHES)? + DASHES.len();
    let closing = find(text, start..start + MAX_KEY_BYTES, DASHES);
    let lines = key_lines(text, start..closing.unwrap_or(text.len().min(start + MAX_KEY_BYTES)));
    lines.first().filter(|first| first.start - start <= MAX_HEADER_BYTES)?;
    let end = closing.filter(|&at| is_end(at));
    Some(line..end.unwrap_or(lines[lines.len() - 1].end))
}

/// Whether the text has a run of Base64 as long and varied as a line of a key.
pub(super) fn has_key_line(text: &[u8]) -> bool {
    // Every run of 40 bytes covers one of these blocks.
    let is_plain = |block: &[u8; 20]| {
        // A processor cannot predict where the first other byte is, so this does not stop there.
        let is_run = block.iter().fold(true, |all, byte| all & is_base64(byte));
        is_run && distinct_characters(block) >= 8 && is_no_phrase(block)
    };
    text.as_chunks().0.iter().any(is_plain)
}

/// The long, varied runs of Base64 in a part of the text.
fn key_lines(text: &[u8], part: Range<usize>) -> Vec<Range<usize>> {
    let (mut lines, mut at) = (Vec::new(), part.start);
    for run in text[part].split(|byte| !is_base64(byte)) {
        lines.extend(
            (run.len() >= 40 && distinct_characters(run) >= 16).then(|| at..at + run.len()),
        );
        at += run.len() + 1;
    }
    lines
}

fn find(text: &[u8], part: Range<usize>, wanted: &[u8]) -> Option<usize> {
    let mut windows = text[part.start..part.end.min(text.len())].windows(wanted.len());
    Some(part.start + windows.position(|window| window == wanted)?)
}

fn rfind(text: &[u8], part: Range<usize>, wanted: &[u8]) -> Option<usize> {
    Some(part.start + text[part].windows(wanted.len()).rposition(|window| window == wanted)?)
}
