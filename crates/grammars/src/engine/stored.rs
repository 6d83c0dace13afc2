//! Reads the assertion that a stored prefix ends in, and the one above it.

use super::{Engine, Site};

/// How much of a prefix is read, first and at most.
const WINDOWS: [usize; 2] = [300, 3000];

/// The last whole lines of a prefix, and at least its last one.
fn window(prefix: &str, bytes: usize) -> &str {
    let start = prefix.floor_char_boundary(prefix.len().saturating_sub(bytes));
    &prefix[prefix[start..].find('\n').filter(|_| start > 0).map_or(start, |it| start + it + 1)..]
}

impl Engine {
    /// Shows `read` the assertion whose target starts where the prefix ends, with the text that it is in.
    pub(super) fn with_site<T>(
        &self,
        [prefix, target, suffix]: [&str; 3],
        read: impl Fn(&Site<'_>, &str, usize) -> T,
    ) -> Option<T> {
        let marks = self.marks(prefix);
        WINDOWS.into_iter().find_map(|bytes| {
            let tail = window(prefix, bytes);
            let text = [tail, target, suffix].concat();
            let tokens = self.tokens(&text);
            let sites = self.sites(&tokens, marks, |_, _| {});
            let holds_target = |it: &&Site<'_>| {
                it.expected
                    .iter()
                    .chain([&it.actual])
                    .any(|it| it.first().is_some_and(|it| it.start == tail.len()))
            };
            sites.iter().rfind(holds_target).map(|site| read(site, &text, tail.len()))
        })
    }

    /// The assertion's own text up to its target. What follows is not known, so likely rests are tried.
    pub(super) fn lead<'a>(&self, prefix: &'a str) -> Option<&'a str> {
        let length =
            |rest| self.with_site([prefix, "1", rest], |site, _, end| end - site.whole[0].start);
        Some(
            &prefix[prefix.len()
                - [", x)", ")", " != x", "", ").toBe(x)", ").isEqualTo(x)"]
                    .into_iter()
                    .find_map(length)?..],
        )
    }

    pub(super) fn target_above(&self, prefix: &str) -> Option<String> {
        let marks = self.marks(prefix);
        WINDOWS.into_iter().find_map(|bytes| {
            let tail = window(prefix, bytes);
            let tokens = self.tokens(tail);
            let end = tokens.last()?.end();
            let sites = self.sites(&tokens, marks, |_, _| {});
            let is_whole = |it: &&Site<'_>| {
                !it.target.is_empty() && it.whole.last().is_some_and(|last| last.end() < end)
            };
            sites.iter().rfind(is_whole).map(|it| tail[super::Tokens::bytes(it.target)].to_owned())
        })
    }
}
