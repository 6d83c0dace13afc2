//! The screen that keeps a benchmark's texts out of training data.
//!
//! A *window* is a run of a fixed number of tokens. A row holds a benchmark's text if the two have
//! a window in common that is varied enough not to be an idiom.

mod forms;
#[cfg(test)]
mod tests;
mod tokens;
mod windows;

use std::ops::Range;

use foldhash::HashMap;
use repoquarry_language::Conventions;

use self::forms::{quoted_strings, sides_of_diff, without_notices};
use self::tokens::Lexer;
use self::windows::{Window, varied_windows};
use crate::row::{Finding, Row, Screen, Verdict};

/// The reason under which rows that hold a benchmark's text are dropped.
pub const CONTAMINATED: &str = "contaminated";

/// How many lists inside the strings of lists are unpacked.
const MAX_NESTING: usize = 3;

/// The texts of one benchmark, ready to be searched for.
#[derive(Debug)]
pub struct Benchmark {
    name: String,
    lexer: Lexer,
    match_tokens: usize,
    ids: Vec<String>,
    /// The digest of each window, with the first item that has it.
    windows: HashMap<u64, usize>,
}

impl Benchmark {
    /// The shortest match that dropped next to nothing from real repositories.
    pub const DEFAULT_MATCH_TOKENS: usize = 20;

    /// It stops growing once its [size](Self::size) is past this, which takes about 600 MB.
    pub const MAX_SIZE: usize = 20_000_000;

    /// Starts an empty benchmark, in which `match_tokens` tokens in a row make a match.
    pub fn new(name: &str, language: &'static Conventions, match_tokens: usize) -> Self {
        let (ids, windows) = Default::default();
        let (name, lexer) = (name.to_owned(), Lexer::new(language));
        Self { name, lexer, match_tokens: match_tokens.max(1), ids, windows }
    }

    /// Adds an item. A text can be code, prose, a diff, or a list of those as JSON or Python writes it.
    /// Returns whether any of its texts is long and varied enough to be found.
    pub fn add<'a>(&mut self, id: &str, texts: impl IntoIterator<Item = &'a str>) -> bool {
        let can_match = texts.into_iter().fold(false, |any, text| self.add_cell(text, 0) | any);
        self.ids.push(id.to_owned());
        can_match
    }

    fn add_cell(&mut self, text: &str, nesting: usize) -> bool {
        let mut can_match = match sides_of_diff(text) {
            Some([after, before]) => self.add_text(&after) | self.add_text(&before),
            None => self.add_text(text),
        };
        if nesting < MAX_NESTING {
            // A list may hold whole texts, or the lines of one.
            let mut lines = String::new();
            for string in quoted_strings(text) {
                match string.trim_end().contains('\n') || string.contains('\\') {
                    true => can_match |= self.add_cell(&string, nesting + 1),
                    false => lines.extend([string.trim_end(), "\n"]),
                }
            }
            can_match |= !lines.is_empty() && self.add_cell(&lines, MAX_NESTING);
        }
        can_match
    }

    fn add_text(&mut self, text: &str) -> bool {
        let (text, mut can_match) = (without_notices(text, self.lexer.language.comment), false);
        for window in windows(&self.lexer, &text, self.match_tokens) {
            if self.windows.len() > Self::MAX_SIZE {
                break;
            }
            self.windows.entry(window.digest).or_insert(self.ids.len());
            can_match = true;
        }
        can_match
    }

    /// How many distinct windows it holds. Each takes about 20 bytes of memory.
    pub fn size(&self) -> usize {
        self.windows.len()
    }

    /// The id of the item that has the most windows in common with `text`, if any has one.
    pub fn find(&self, text: &str) -> Option<&str> {
        let mut items = Vec::from_iter(self.matches(text).map(|(_, item)| item));
        items.sort_unstable();
        let longest = items.chunk_by(|a, b| a == b).max_by_key(|same| same.len())?;
        Some(&self.ids[longest[0]])
    }

    /// Overwrites with `*` what a diff shares with any item, on either side. Returns whether it did.
    pub fn mask_diff(&self, diff: &mut String) -> bool {
        let sides = sides_of_diff(diff).map_or_else(|| vec![diff.clone()], Vec::from);
        let mut masked = None;
        for side in sides {
            for (place, _) in self.matches(&side) {
                let bytes = masked.get_or_insert_with(|| diff.as_bytes().to_vec());
                let shown = place.filter(|&at| !side.as_bytes()[at].is_ascii_whitespace());
                shown.for_each(|at| bytes[at] = b'*');
            }
        }
        masked.map(|bytes| *diff = String::from_utf8_lossy(&bytes).into_owned()).is_some()
    }

    /// Where each shared window stands, and the item that has it.
    fn matches(&self, text: &str) -> impl Iterator<Item = (Range<usize>, usize)> {
        windows(&self.lexer, text, self.match_tokens)
            .filter_map(|window| Some((window.place, *self.windows.get(&window.digest)?)))
    }

    pub(crate) fn finding_in(&self, text: &str) -> Option<Finding> {
        self.find(text).map(|id| self.finding(id))
    }

    fn finding(&self, id: &str) -> Finding {
        let matched = Some((self.name.clone(), id.to_owned()));
        Finding { reason: CONTAMINATED, verdict: Verdict::Dropped, matched }
    }
}

fn windows(lexer: &Lexer, text: &str, length: usize) -> impl Iterator<Item = Window> {
    let readings = lexer.readings(text).iter();
    readings.flat_map(move |&reading| varied_windows(lexer.tokens(text, reading), length))
}

impl Screen for Benchmark {
    fn judge(&self, rows: &mut [Row<'_>]) -> Vec<Option<Finding>> {
        // The rows of a file share most of their text, so it is searched once.
        let (mut searched, mut found) = ("", Vec::new());
        let mut findings = Vec::with_capacity(rows.len());
        for row in rows {
            findings.push(match *row {
                Row::Pair { code, docstring } => {
                    self.finding_in(code).or_else(|| self.finding_in(docstring))
                }
                Row::Assertion { file, trained: Some(ref part), .. } => {
                    if !std::ptr::eq(searched, file) {
                        (searched, found) = (file, Vec::from_iter(self.matches(file)));
                        found.sort_by_key(|(place, _)| place.start);
                    }
                    let later = &found[found.partition_point(|it| it.0.start < part.start)..];
                    let mut begun = later.iter().take_while(|it| it.0.start < part.end);
                    begun.find(|it| it.0.end <= part.end).map(|it| self.finding(&self.ids[it.1]))
                }
                _ => None,
            });
        }
        findings
    }
}
