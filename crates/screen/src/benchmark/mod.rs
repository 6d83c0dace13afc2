//! The screen that keeps a benchmark's texts out of training data.
//!
//! A *window* is a run of a fixed number of tokens. A row holds a benchmark's text if the two have
//! a window in common that is varied enough not to be an idiom.

#[cfg(test)]
mod tests;
mod tokens;

use foldhash::HashMap;
use repoquarry_language::Conventions;

use self::tokens::{Token, tokens};
use crate::row::{Finding, Row, Screen, Verdict};

/// The reason under which rows that hold a benchmark's text are dropped.
pub const CONTAMINATED: &str = "contaminated";

/// The texts of one benchmark, ready to be searched for.
#[derive(Debug)]
pub struct Benchmark {
    name: String,
    language: &'static Conventions,
    match_tokens: usize,
    ids: Vec<String>,
    /// The digest of each window, with the first item that has it.
    windows: HashMap<u64, usize>,
}

impl Benchmark {
    /// The shortest match that dropped next to nothing from real repositories.
    pub const DEFAULT_MATCH_TOKENS: usize = 20;

    /// Starts an empty benchmark, in which `match_tokens` tokens in a row make a match.
    pub fn new(name: &str, language: &'static Conventions, match_tokens: usize) -> Self {
        let (ids, windows) = Default::default();
        Self { name: name.to_owned(), language, match_tokens: match_tokens.max(1), ids, windows }
    }

    /// Adds an item. Returns whether any of its texts is long and varied enough to be found.
    pub fn add<'a>(&mut self, id: &str, texts: impl IntoIterator<Item = &'a str>) -> bool {
        let mut can_match = false;
        for tokens in texts.into_iter().map(|text| tokens(text, self.language)) {
            for (window, digest) in windows(&tokens, self.match_tokens) {
                if is_varied(window) {
                    self.windows.entry(digest).or_insert(self.ids.len());
                    can_match = true;
                }
            }
        }
        self.ids.push(id.to_owned());
        can_match
    }

    /// How many distinct windows it holds. Each takes about 20 bytes of memory.
    pub fn size(&self) -> usize {
        self.windows.len()
    }

    /// The id of the item that has the most windows in common with `text`, if any has one.
    pub fn find(&self, text: &str) -> Option<&str> {
        let tokens = tokens(text, self.language);
        let hits = windows(&tokens, self.match_tokens).filter_map(|it| self.windows.get(&it.1));
        let mut items = Vec::from_iter(hits.copied());
        items.sort_unstable();
        let longest = items.chunk_by(|a, b| a == b).max_by_key(|same| same.len())?;
        Some(&self.ids[longest[0]])
    }
}

/// Each window with a rolling digest of its tokens.
fn windows(tokens: &[Token], length: usize) -> impl Iterator<Item = (&[Token], u64)> {
    const BASE: u64 = 0x9E37_79B9_7F4A_7C15;
    let push = |digest: u64, token: &Token| digest.wrapping_mul(BASE).wrapping_add(token.digest);
    let weight_of_first = BASE.wrapping_pow(length as u32 - 1);
    let mut rest = tokens.iter().take(length - 1).fold(0, push);
    tokens.windows(length).map(move |window| {
        let digest = push(rest, &window[length - 1]);
        rest = digest.wrapping_sub(window[0].digest.wrapping_mul(weight_of_first));
        (window, digest)
    })
}

/// Tables of numbers and strings of one shape stand in any code, so they are no sign of a copy.
fn is_varied(window: &[Token]) -> bool {
    let mut kinds = Vec::from_iter(window.iter().filter(|it| !it.is_number).map(|it| it.digest));
    kinds.sort_unstable();
    kinds.dedup();
    5 * kinds.len() >= 2 * window.len()
}

impl Screen for Benchmark {
    fn judge(&self, rows: &mut [Row<'_>]) -> Vec<Option<Finding>> {
        let item_in = |row: &Row<'_>| match row {
            Row::Assertion { trained_function, .. } => self.find((*trained_function)?),
            Row::Pair { code, docstring } => self.find(code).or_else(|| self.find(docstring)),
            Row::Text(_) => None,
        };
        let is_same_function = |a: &Row<'_>, b: &Row<'_>| match (a, b) {
            (
                Row::Assertion { trained_function: a, .. },
                Row::Assertion { trained_function: b, .. },
            ) => a.map(std::ptr::from_ref) == b.map(std::ptr::from_ref),
            _ => false,
        };
        let findings = rows.chunk_by(is_same_function).flat_map(|same| {
            let finding = item_in(&same[0]).map(|id| Finding {
                reason: CONTAMINATED,
                verdict: Verdict::Dropped,
                matched: Some((self.name.clone(), id.to_owned())),
            });
            std::iter::repeat_n(finding, same.len())
        });
        findings.collect()
    }
}
