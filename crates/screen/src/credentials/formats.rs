//! The formats of tokens, read from `formats.tsv`, and the check of one text against one format.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::base64::{data_around, is_base64};

/// The rest of a name, and what stands between it and its value in code and in settings files.
const ASSIGNMENT: &str = r#"([\w .-]{0,30})["'\])]{0,3}[ \t]*(?::[ \t]*str[ \t]*=|=>|==|[:=,])\s*(?:[\w.]+\(["']\w+["'],|\()?\s*[bru]?["']?"#;
/// How much of a name `ASSIGNMENT` takes after the marker.
const MAX_NAME_BYTES: usize = 30;
/// The user and the password of a URL are no longer than this in `formats.tsv`.
const MAX_LOGIN_BYTES: usize = 200;
/// A provider's name marks a secret only together with one of these.
const SECRET_NAMES: [&str; 4] = ["key", "token", "secret", "password"];
/// Words that show a token to be made up, in lower case.
#[rustfmt::skip]
const PLACEHOLDERS: [&str; 9] = [
    "example", "xxxx", "placeholder", "dummy", "redacted", "yourtoken", "yourkey", "abcdefg",
    "1234567",
];

/// These are too short to give a long token away, but they do a password that someone typed.
const TYPED_PLACEHOLDERS: [&str; 6] = ["pass", "p@ss", "pwd", "secret", "test", "your"];
/// The names of models and settings have no run of letters and digits as long as a UUID's last.
const MIN_RUN_BYTES: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Token,
    Tail,
    Named,
    Data,
}

/// One marker of one line of the table.
pub(super) struct Format {
    kind: Kind,
    pub marker: &'static str,
    expression: &'static str,
    /// Most markers never occur, so an expression is compiled only when it is first needed.
    compiled: OnceLock<Regex>,
}

pub(super) fn formats() -> impl Iterator<Item = Format> {
    let lines = include_str!("formats.tsv").lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(|line| {
        let (kind, markers, expression) = match Vec::from_iter(line.split('\t'))[..] {
            ["token", _, markers, expression] => (Kind::Token, markers, expression),
            ["tail", _, markers, expression] => (Kind::Tail, markers, expression),
            ["named", _, markers, expression] => (Kind::Named, markers, expression),
            ["data", _, markers, expression] => (Kind::Data, markers, expression),
            _ => unreachable!("a test reads every line of the table"),
        };
        let format = move |marker| Format { kind, marker, expression, compiled: OnceLock::new() };
        markers.split(' ').map(format)
    })
}

impl Format {
    pub(super) fn ignores_case(&self) -> bool {
        self.kind == Kind::Named
    }

    pub(super) fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let pattern = match self.kind {
                Kind::Named => format!("^{ASSIGNMENT}({})", self.expression),
                _ => format!("^(?:{})", self.expression),
            };
            let regex = RegexBuilder::new(&pattern).unicode(false).build();
            regex.expect("a test compiles every expression of the table")
        })
    }

    /// The secret that belongs to the marker at `marker`, if what follows has this format.
    pub(super) fn secret_at(&self, text: &[u8], marker: Range<usize>) -> Option<Range<usize>> {
        let rest = &text[marker.end..];
        if self.kind == Kind::Token && !starts_word(text, marker.start) || !self.may_follow(rest) {
            return None;
        }
        if self.kind == Kind::Data {
            let data = data_around(text, marker.start);
            return self.regex().is_match(&text[data.clone()]).then_some(data);
        }
        let groups = self.regex().captures(rest)?;
        let secret = groups.iter().flatten().last()?;
        let (before, after) = (&rest[..secret.start()], &rest[secret.end()..]);
        let is_live = !after.first().is_some_and(u8::is_ascii_alphanumeric)
            && looks_random(secret.as_bytes())
            && match self.kind {
                Kind::Named => names_secret(&groups[1]) && is_literal(before, secret.as_bytes()),
                Kind::Tail => {
                    is_no_phrase(secret.as_bytes()) && !is_typed_placeholder(secret.as_bytes())
                }
                _ => !self.is_chance(&text[..marker.start], after),
            };
        let start =
            if self.kind == Kind::Token { marker.start } else { marker.end + secret.start() };
        is_live.then_some(start..marker.end + secret.end())
    }

    /// Whether the marker has a secret, or could have one on other lines.
    pub(super) fn is_sign(&self, text: &[u8], marker: Range<usize>) -> bool {
        match self.kind {
            Kind::Named | Kind::Data => self.may_follow(&text[marker.end..]),
            Kind::Token | Kind::Tail => self.secret_at(text, marker).is_some(),
        }
    }

    /// Whether the marker is letters that chance put inside Base64, such as an encoded image.
    fn is_chance(&self, before: &[u8], after: &[u8]) -> bool {
        let leading =
            before.iter().rev().take(64).take_while(|it| is_base64(it) && **it != b'=').count();
        let trailing = after.iter().take(64).take_while(|it| is_base64(it)).count();
        // An AWS id may well have a `/` and its secret of 40 characters after it.
        self.marker.bytes().all(|it| it.is_ascii_alphanumeric())
            && (leading >= MIN_RUN_BYTES && is_no_phrase(&before[before.len() - leading..])
                || trailing >= 48 && is_no_phrase(&after[..trailing]))
    }

    /// This spares compiling the expression for the many words that only start like a credential.
    fn may_follow(&self, rest: &[u8]) -> bool {
        let next = |bytes: usize| &rest[..rest.len().min(bytes)];
        match self.kind {
            Kind::Token => !next(14).iter().any(|it| b" \n(\"'".contains(it)),
            Kind::Named => names_secret(next(MAX_NAME_BYTES)),
            Kind::Tail if self.marker == "://" => {
                next(MAX_LOGIN_BYTES).iter().take_while(|&&it| it != b'/').any(|&it| it == b'@')
            }
            Kind::Tail | Kind::Data => true,
        }
    }
}

fn names_secret(name: &[u8]) -> bool {
    let has =
        |word: &&str| name.windows(word.len()).any(|it| it.eq_ignore_ascii_case(word.as_bytes()));
    SECRET_NAMES.iter().any(has)
}

/// Whether the value that follows `before` is a secret itself, and not the name of one or of a model.
fn is_literal(before: &[u8], value: &[u8]) -> bool {
    let is_quoted = matches!(before, [.., b'"' | b'\'']);
    let mut runs = value.split(|it| !it.is_ascii_alphanumeric());
    (is_quoted || !value.contains(&b'.') && value.iter().any(u8::is_ascii_digit))
        && runs.any(|run| run.len() >= MIN_RUN_BYTES)
        && is_no_phrase(value)
}

fn is_typed_placeholder(secret: &[u8]) -> bool {
    let lower = String::from_utf8_lossy(secret).to_lowercase();
    TYPED_PLACEHOLDERS.iter().any(|word| lower.contains(word))
}

fn starts_word(text: &[u8], at: usize) -> bool {
    let before = &text[..at];
    matches!(before, [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _])
        || !before.last().is_some_and(u8::is_ascii_alphanumeric)
}

pub(super) fn looks_random(secret: &[u8]) -> bool {
    let lower = String::from_utf8_lossy(secret).to_lowercase().replace(['-', '_'], "");
    distinct_characters(secret) >= 8 && !PLACEHOLDERS.iter().any(|word| lower.contains(word))
}

/// Without a marker of its own, a secret must not be a name or a few words. Those change between
/// digits, capitals and small letters far less often than random text does.
pub(super) fn is_no_phrase(secret: &[u8]) -> bool {
    let secret = Vec::from_iter(secret.iter().copied().filter(|it| !b"_-./".contains(it)));
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let changes = secret.windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
    4 * changes >= secret.len()
}

pub(super) fn distinct_characters(ascii: &[u8]) -> u32 {
    ascii.iter().fold(0_u128, |seen, byte| seen | 1 << (byte & 0x7F)).count_ones()
}
