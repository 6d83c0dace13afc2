//! Finds and overwrites text that looks like a live credential.
//!
//! Each kind of credential has a fixed *marker*, such as `ghp_`. One quick search finds all the
//! markers, and only the text around them is looked at more closely.

use std::ops::Range;
use std::sync::LazyLock;

use super::formats::{Format, formats, is_no_phrase, looks_random};
use super::markers::{Marker, Markers};
use super::private_keys;

/// ASCII's "substitute", which source code has no other use for.
const CONCEALED: u8 = 0x1a;
/// How far from an AWS key's id its secret is looked for, in bytes.
const AWS_REACH: usize = 300;

/// How far around its parts [`may_hold_credentials`] reads a file.
pub const NEAR_BYTES: usize = 400;

/// The markers of the formats, and then those of private keys and of concealed text.
static MARKERS: LazyLock<(Markers, Vec<Format>)> = LazyLock::new(|| {
    let formats = Vec::from_iter(formats());
    let others = [
        Marker { text: private_keys::MARKER, ignores_case: true },
        Marker { text: "\x1a\x1a\x1a\x1a", ignores_case: false },
    ];
    let marker = |it: &Format| Marker { text: it.marker, ignores_case: it.ignores_case() };
    (Markers::new(formats.iter().map(marker).chain(others).collect()), formats)
});

/// The byte ranges, in order, of what look like live credentials.
///
/// It knows private keys, the tokens of about 100 providers, secrets that their name gives away, and
/// what [`conceal_credentials`] has overwritten. It passes over placeholders such as `EXAMPLE` or
/// `xxxx`. It cannot tell whether a credential still works.
pub fn find_credentials(text: &str) -> impl Iterator<Item = Range<usize>> {
    find(text.as_bytes()).into_iter()
}

fn find(text: &[u8]) -> Vec<Range<usize>> {
    let (markers, formats) = &*MARKERS;
    let (mut found, mut covered) = (Vec::new(), 0);
    for (index, range) in markers.find(text) {
        let secret = match formats.get(index) {
            _ if range.start < covered => None,
            Some(format) => format.secret_at(text, range),
            None if index == formats.len() => private_keys::key_at(text, range),
            None => {
                let length = text[range.start..].iter().take_while(|&&it| it == CONCEALED).count();
                Some(range.start..range.start + length)
            }
        };
        let Some(secret) = secret else { continue };
        if matches!(text[secret.clone()], [b'A', b'K' | b'S', b'I', b'A', ..]) {
            found.extend(aws_secrets_near(text, &secret));
        }
        covered = secret.end;
        found.push(secret);
    }
    found.sort_unstable_by_key(|range| range.start);
    found.dedup_by(|next, earlier| {
        let overlaps = next.start < earlier.end;
        earlier.end = if overlaps { earlier.end.max(next.end) } else { earlier.end };
        overlaps
    });
    found
}

/// Whether a credential of `file` may reach into one of `parts`, which are in order. It reads only
/// what is near them, so it is quicker than searching the file.
pub fn may_hold_credentials(file: &[u8], parts: &[Range<usize>]) -> bool {
    parts.chunk_by(|a, b| b.start <= a.end + 2 * NEAR_BYTES).any(|close| {
        let end = file.len().min(close[close.len() - 1].end + NEAR_BYTES);
        let near = &file[close[0].start.saturating_sub(NEAR_BYTES).min(end)..end];
        // Only a key or a long token reaches further than that from its marker.
        let has_both_cases = |run: &[u8]| {
            run.iter().any(u8::is_ascii_uppercase) && run.iter().any(u8::is_ascii_lowercase)
        };
        private_keys::random_runs(near).any(has_both_cases) || !find(near).is_empty()
    })
}

/// Whether some whole lines have a credential, or what could be a part of one in their file. That
/// leaves out only the value of a name that stands above them. The lines may be marked as a diff's.
pub fn has_sign_of_credential(lines: &[u8]) -> bool {
    let (markers, formats) = &*MARKERS;
    let is_sign = |(index, at)| formats.get(index).is_none_or(|it: &Format| it.is_sign(lines, at));
    private_keys::random_runs(lines).next().is_some() || markers.find(lines).any(is_sign)
}

/// An AWS secret is 40 characters of Base64 with no marker. The id beside it gives it away.
fn aws_secrets_near(text: &[u8], id: &Range<usize>) -> Vec<Range<usize>> {
    let mut at = id.start.saturating_sub(AWS_REACH);
    let near = &text[at..text.len().min(id.end + AWS_REACH)];
    let mut secrets = Vec::new();
    for run in near.split(|byte| !byte.is_ascii_alphanumeric() && !b"+/".contains(byte)) {
        let is_secret = run.len() == 40 && !run.iter().all(u8::is_ascii_hexdigit);
        secrets.extend((is_secret && looks_random(run) && is_no_phrase(run)).then(|| at..at + 40));
        at += run.len() + 1;
    }
    secrets
}

/// Overwrites what [`find_credentials`] finds with `*`. A diff keeps its lines and their marks.
pub fn mask_credentials(text: &mut String) {
    let found = find(text.as_bytes());
    if found.is_empty() {
        return;
    }
    let (mut masked, mut copied) = (String::with_capacity(text.len()), 0);
    for range in found {
        let range =
            text.floor_char_boundary(range.start).max(copied)..text.ceil_char_boundary(range.end);
        masked.push_str(&text[copied..range.start]);
        copied = range.end;
        for character in text[range].chars() {
            // In a diff, a line's first character marks it as added, removed or context.
            let is_layout =
                character == '\n' || masked.ends_with('\n') && " +-".contains(character);
            masked.push(if is_layout { character } else { '*' });
        }
    }
    *text = (masked + &text[copied..]).replace(char::from(CONCEALED), "*");
}

/// A whole file with `*` for each byte that [`conceal_credentials`] overwrites, so that positions hold.
pub fn masked(file: &str) -> String {
    let mut bytes = file.as_bytes().to_vec();
    conceal_credentials(&mut bytes);
    String::from_utf8_lossy(&bytes).replace(char::from(CONCEALED), "*")
}

/// Overwrites the credentials of a whole file before parts are cut from it, because a part may lack
/// what gives a secret away. [`find_credentials`] recognises what is left, in any part.
///
/// The length, white space and quotes stay, so positions hold and most code still parses.
pub fn conceal_credentials(file: &mut [u8]) {
    for range in find(file) {
        let secret = file[range].iter_mut();
        secret
            .filter(|it| it.is_ascii_graphic() && !b"\"'\\".contains(it))
            .for_each(|it| *it = CONCEALED);
    }
}
