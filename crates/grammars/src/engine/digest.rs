//! A digest of an expression's syntax. Layout, quote style, trailing commas, redundant brackets and the
//! order of named fields do not count.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Class, Engine, Token, Tokens};

/// Deeper brackets are hashed as they stand.
const MAX_DEPTH: usize = 200;

pub(super) fn mix(digest: u64, more: u64) -> u64 {
    xxh3_64_with_seed(&more.to_le_bytes(), digest)
}

impl Engine {
    pub(super) fn digest(&self, tokens: &[Token<'_>]) -> u64 {
        self.digest_of_kept(tokens, &|_| true, 0)
    }

    /// Only the tokens that `keeps` accepts count.
    pub(super) fn digest_of_kept(
        &self,
        mut tokens: &[Token<'_>],
        keeps: &dyn Fn(&Token<'_>) -> bool,
        depth: usize,
    ) -> u64 {
        while tokens.text(0) == "("
            && tokens.after(0) == tokens.len()
            && tokens.inside(0).find_top(&[","]).is_none()
            && tokens.len() > 2
        {
            tokens = tokens.inside(0);
        }
        let mut digest = 0;
        for at in tokens.top().filter(|&at| keeps(&tokens[at])) {
            let token = &tokens[at];
            digest = match token.class {
                Class::Open if depth >= MAX_DEPTH => tokens[at..tokens.after(at)]
                    .iter()
                    .fold(digest, |all, it| self.add_token(all, it, false)),
                Class::Open => mix(digest, self.digest_of_group(tokens, at, keeps, depth + 1)),
                _ if token.text == ";" && self.profile.lexis.ends_at_lines => digest,
                _ => self.add_token(digest, token, tokens.text(at + 1) == ":"),
            };
        }
        digest
    }

    fn digest_of_group(
        &self,
        tokens: &[Token<'_>],
        at: usize,
        keeps: &dyn Fn(&Token<'_>) -> bool,
        depth: usize,
    ) -> u64 {
        let (inside, bracket) = (tokens.inside(at), tokens[at].text);
        let items = Vec::from_iter(
            inside
                .top()
                .filter(|&it| inside[it].text == ",")
                .chain([inside.len()])
                .scan(0, |start, end| Some(&inside[std::mem::replace(start, end + 1)..end])),
        );
        let is_call =
            at > 0 && (tokens[at - 1].ends_value() || matches!(tokens[at - 1].text, "!" | ">"));
        // Rust's `(a,)` is a tuple.
        let is_tuple = bracket == "(" && !is_call && items.len() == 2;
        let items = items.strip_suffix(&[&[][..]]).filter(|_| !is_tuple).unwrap_or(&items);
        let digests = items.iter().map(|it| self.digest_of_kept(it, keeps, depth));
        let seed = u64::from(bracket.as_bytes()[0]);
        match bracket == "{" && items.iter().all(|it| it.text(1) == ":") {
            true => digests.fold(seed, u64::wrapping_add),
            false => digests.fold(seed, mix),
        }
    }

    pub(super) fn add_token(&self, digest: u64, token: &Token<'_>, is_key: bool) -> u64 {
        let (text, has_one_string) = (token.text, self.profile.lexis.has_one_string);
        match token.class {
            Class::Number if text.contains(|it: char| it == '_' || it.is_uppercase()) => {
                xxh3_64_with_seed(text.replace('_', "").to_lowercase().as_bytes(), digest)
            }
            Class::Text if let Some(content) = content_of(text, has_one_string) => {
                // JavaScript's `{a: 1}` is `{"a": 1}`.
                xxh3_64_with_seed(
                    content.as_bytes(),
                    if is_key && has_one_string { digest } else { !digest },
                )
            }
            _ => xxh3_64_with_seed(text.as_bytes(), digest),
        }
    }
}

impl PartialEq for Token<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.start == other.start
    }
}

/// What a plain or a raw string holds, with only backslashes and control characters escaped.
fn content_of(text: &str, has_one_string: bool) -> Option<std::borrow::Cow<'_, str>> {
    let is_raw = text.starts_with('r') || text.starts_with('`') && !has_one_string;
    let quoted = text.trim_start_matches('r').trim_matches('#');
    let inner = quoted.get(1..quoted.len().checked_sub(1)?)?;
    match quoted.chars().next()? {
        _ if is_raw => Some(inner.replace('\\', r"\\").replace('\n', r"\n").into()),
        '`' if inner.contains("${") => None,
        '\'' if !has_one_string => None,
        '"' | '\'' | '`' if !inner.contains(['\\', '\n']) => Some(inner.into()),
        '"' | '\'' | '`' => {
            let plain = |it: &str| {
                it.replace("\\\"", "\"")
                    .replace("\\'", "'")
                    .replace("\\`", "`")
                    .replace('\n', r"\n")
            };
            Some(Vec::from_iter(inner.split(r"\\").map(plain)).join(r"\\").into())
        }
        _ => None,
    }
}
