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

/// A part of each run of Base64 that is as long and varied as a line of a key.
pub(super) fn random_runs(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    // Every run of 40 bytes covers one of these blocks.
    const BLOCK: usize = 20;
    let is_in_run = |byte: &&u8| is_base64(byte) || b"-_".contains(byte);
    let is_random = move |&(number, block): &(usize, &[u8; BLOCK])| {
        // This rough test does not stop at the first other byte, so it takes sixteen bytes in one step.
        let may_be =
            |byte: u8| (byte.wrapping_sub(b'+') <= b'z' - b'+') & (byte != b'.') & (byte != b'_');
        block[..16].iter().fold(0, |others, &byte| others | u8::from(!may_be(byte))) == 0
            && block.iter().all(is_base64)
            && {
                let (before, after) = (&text[..number * BLOCK], &text[(number + 1) * BLOCK..]);
                let before = before.iter().rev().take(BLOCK).take_while(is_in_run).count();
                let is_long =
                    before + after.iter().take(BLOCK).take_while(is_in_run).count() >= BLOCK;
                is_long && distinct_characters(block) >= 8 && is_no_phrase(block)
            }
    };
    text.as_chunks().0.iter().enumerate().filter(is_random).map(|it| &it.1[..])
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
