//! Finds text that looks like a live credential.
//!
//! Each kind of credential starts with a fixed marker, such as `ghp_`, and goes on with a body of a
//! known form.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

/// Returns the length of the body at the start of the text, if it has the right form.
type Body = fn(&[u8]) -> Option<usize>;

/// Each kind of credential, by the text that it starts with.
const KINDS: [(&[&str], Body); 10] = [
    // AWS
    (&["AKIA", "ASIA"], |rest| {
        let upper = |len: &usize| !rest[..*len].iter().any(u8::is_ascii_lowercase);
        token(rest, b"", 16, 16).filter(upper)
    }),
    // GitHub
    (&["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], |rest| token(rest, b"", 36, 255)),
    (&["github_pat_"], |rest| token(rest, b"_", 82, 255)),
    // Slack
    (&["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"], |rest| {
        token(rest, b"-", 32, 255).filter(|_| rest[0].is_ascii_digit())
    }),
    // Google
    (&["AIza"], |rest| token(rest, b"-_", 35, 35)),
    // Stripe
    (&["sk_live_", "rk_live_"], |rest| token(rest, b"", 24, 255)),
    // OpenAI and Anthropic
    (&["sk-"], |rest| {
        let named = [&b"proj-"[..], b"svcacct-", b"admin-", b"ant-"];
        match named.iter().any(|name| rest.starts_with(name)) {
            true => token(rest, b"-_", 48, 255),
            false => token(rest, b"", 48, 48),
        }
    }),
    // Hugging Face
    (&["hf_"], |rest| token(rest, b"", 34, 34)),
    // PyPI and TestPyPI
    (&["pypi-AgE"], |rest| token(rest, b"-_", 50, 2048)),
    (&[PRIVATE_KEY], key_block),
];

const PRIVATE_KEY: &str = "-----BEGIN ";
const MAX_KEY_BYTES: usize = 16 << 10;
/// Words that show a token to be made up, in lower case.
const PLACEHOLDERS: [&str; 9] = [
    "example",
    "xxxx",
    "placeholder",
    "dummy",
    "redacted",
    "yourtoken",
    "yourkey",
    "abcdefg",
    "1234567",
];

/// A search for the markers alone is quick to build and to run; the few hits are then checked.
static MARKERS: LazyLock<(AhoCorasick, Vec<Body>)> = LazyLock::new(|| {
    let kinds = KINDS.iter().flat_map(|&(markers, body)| markers.iter().map(move |m| (*m, body)));
    let (markers, bodies): (Vec<_>, _) = kinds.unzip();
    let mut builder = AhoCorasick::builder();
    builder.match_kind(MatchKind::LeftmostFirst).kind(Some(AhoCorasickKind::NoncontiguousNFA));
    (builder.build(markers).expect("a few short literals fit any automaton"), bodies)
});

/// The byte ranges, in order, of what look like live credentials.
///
/// It knows the tokens of AWS, GitHub, Slack, Google, Stripe (live mode), OpenAI, Anthropic,
/// Hugging Face and PyPI, and private keys with a body. It passes over placeholders such as
/// `EXAMPLE` or `xxxx`. It cannot tell whether a credential still works.
pub fn find_credentials(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (markers, bodies) = &*MARKERS;
    let bytes = text.as_bytes();
    let mut covered = 0;
    markers.find_iter(bytes).filter_map(move |marker| {
        let (before, rest) = (&bytes[..marker.start()], &bytes[marker.end()..]);
        let escaped = matches!(before, [.., b'\\', b'n' | b'r' | b't']);
        let mid_word = before.last().is_some_and(u8::is_ascii_alphanumeric) && !escaped;
        if mid_word || marker.start() < covered {
            return None;
        }
        covered = marker.end() + bodies[marker.pattern().as_usize()](rest)?;
        Some(marker.start()..covered)
    })
}

/// Overwrites what [`find_credentials`] finds with `*`. A diff keeps its lines and their marks.
pub fn mask_credentials(text: &mut String) {
    for range in Vec::from_iter(find_credentials(text)).into_iter().rev() {
        let mut previous = ' ';
        let mask = |character| {
            // In a diff, a line's first character marks it as added, removed or context.
            let is_layout = character == '\n' || previous == '\n';
            previous = character;
            if is_layout { character } else { '*' }
        };
        let masked: String = text[range.clone()].chars().map(mask).collect();
        text.replace_range(range, &masked);
    }
}

/// Measures a token: a whole run of `min` to `max` letters, digits and `extra` that looks random.
fn token(rest: &[u8], extra: &[u8], min: usize, max: usize) -> Option<usize> {
    let belongs = |byte: &&u8| byte.is_ascii_alphanumeric() || extra.contains(byte);
    let len = rest.iter().take(max + 1).take_while(belongs).count();
    if !(min..=max).contains(&len) {
        return None;
    }
    let lower = String::from_utf8_lossy(&rest[..len]).to_lowercase().replace(['-', '_'], "");
    let made_up = PLACEHOLDERS.iter().any(|placeholder| lower.contains(placeholder));
    (!made_up && distinct_characters(&rest[..len]) >= 8).then_some(len)
}

/// Measures the rest of a private key in PEM format. Its lines may be quoted, indented or marked as a diff's.
fn key_block(rest: &[u8]) -> Option<usize> {
    let position = |text: &[u8], part: &[u8]| text.windows(part.len()).position(|at| at == part);
    let label = position(&rest[..rest.len().min(40)], b"PRIVATE KEY")?;
    let start = label + position(&rest[label..rest.len().min(label + 24)], b"-----")? + 5;
    let after = &rest[start..rest.len().min(start + MAX_KEY_BYTES)];
    let body = &after[..position(after, b"-----").unwrap_or(after.len())];

    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
    let (mut offset, mut end) = (0, None);
    for run in body.split(|byte| !is_base64(byte)) {
        // The first line of the body comes right after the label, or after a few headers.
        if end.is_none() && offset > 256 {
            break;
        }
        if run.len() >= 60 && distinct_characters(run) >= 16 {
            end = Some(offset + run.len());
        }
        offset += run.len() + 1;
    }
    let closed = after[body.len()..].starts_with(b"-----END");
    end.map(|end| start + if closed { body.len() } else { end })
}

fn distinct_characters(ascii: &[u8]) -> u32 {
    ascii.iter().fold(0_u128, |seen, byte| seen | 1 << (byte & 0x7F)).count_ones()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tokens are made here so that the source holds none.
    fn random(len: usize) -> String {
        let mut random = fastrand::Rng::with_seed(len as u64);
        (0..len).map(|_| random.alphanumeric()).collect()
    }

    fn found(text: &str) -> Vec<&str> {
        find_credentials(text).map(|range| &text[range]).collect()
    }

    fn tokens(body: impl Fn(usize) -> String) -> Vec<String> {
        let forms = [
            ("ghp_", 36),
            ("github_pat_", 82),
            ("xoxb-8301-9274-", 24),
            ("AIza", 35),
            ("sk_live_", 24),
            ("sk-", 48),
            ("sk-proj-", 120),
            ("sk-ant-api03-", 95),
            ("hf_", 34),
            ("pypi-AgEIcHlwaS5vcmc", 90),
        ];
        let mut tokens = forms.map(|(start, len)| start.to_owned() + &body(len)).to_vec();
        tokens.push("AKIA".to_owned() + &body(16).to_uppercase());
        tokens
    }

    #[test]
    fn each_kind_is_found_where_it_stands_alone() {
        for token in tokens(random) {
            assert_eq!(found(&token), [&token]);
            assert_eq!(found(&format!("é = '{token}' + \"a\\n{token}\"")), [&token; 2]);
            assert_eq!(found(&format!("word{token}")), [""; 0]);
            assert_eq!(found(&token[..token.len() / 3]), [""; 0]);
        }
    }

    #[test]
    fn placeholders_and_ordinary_code_are_passed_over() {
        let mut texts = tokens(|len| "x".repeat(len));
        texts.extend(tokens(|len| random(len - 7) + "EXAMPLE"));
        texts.push(format!("sk_test_{} hf_hub_download task-{}", random(24), random(48)));
        for text in texts {
            assert_eq!(found(&text), [""; 0]);
        }
    }

    #[test]
    fn a_private_key_needs_a_body() {
        let block = |label: &str, body: &str| {
            format!("{PRIVATE_KEY}{label}-----{body}-----END {label}-----")
        };
        for separator in ["\n", "\\n", "\n+", "\\n\"\n    \""] {
            let body = ["", &random(64), &random(20), ""].join(separator);
            let key = block("RSA PRIVATE KEY", &body);
            assert_eq!(found(&key), [&key[..key.find("-----END").unwrap()]]);
            assert_eq!(found(&block("PUBLIC KEY", &body)), [""; 0]);
        }
        for body in ["", "\n...\n", "\nyour key here\n", &"A".repeat(64)] {
            assert_eq!(found(&block("PRIVATE KEY", body)), [""; 0]);
        }
    }
}
