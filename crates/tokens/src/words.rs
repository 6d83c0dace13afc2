//! Counts tokens word by word. Code repeats its words so often that few need to be encoded.
//!
//! A *word* here is some white space and the text after it. It ends where a space follows a
//! printed ASCII character, or a line break follows an ASCII letter or digit.

use std::sync::PoisonError;

use foldhash::HashMap;

use crate::Tokenizer;

/// A longer word is counted in pieces, so that a file without spaces is not encoded whole.
const MAX_WORD_BYTES: usize = 1024;
/// The remembered words are forgotten when they take about this much memory.
const MAX_MEMORY_BYTES: usize = 4 << 20;
const BYTES_PER_ENTRY: usize = 48;

/// Counts tokens on one thread, without special tokens.
pub struct Counter<'a> {
    pub(crate) tokenizer: &'a Tokenizer,
    pub(crate) words: Words,
}

#[derive(Default)]
pub(crate) struct Words {
    counts: HashMap<Box<str>, usize>,
    memory_bytes: usize,
}

impl Drop for Counter<'_> {
    fn drop(&mut self) {
        let mut idle = self.tokenizer.idle.lock().unwrap_or_else(PoisonError::into_inner);
        idle.push(std::mem::take(&mut self.words));
    }
}

/// One word of a text, which is read from its end.
#[derive(Clone, Copy)]
pub(crate) struct Word {
    pub(crate) start: usize,
    pub(crate) end: usize,
    /// Whether its count adds exactly to that of the text before it.
    pub(crate) adds_up: bool,
}

impl Counter<'_> {
    /// The words of `text`, last first.
    pub(crate) fn words_from_end<'t>(&self, text: &'t str) -> impl Iterator<Item = Word> + use<'t> {
        let (mut end, counts_add_up) = (text.len(), self.tokenizer.counts_add_up);
        let ends_word = |pair: &[u8]| match pair[1] {
            b' ' => pair[0].is_ascii_graphic(),
            b'\n' => pair[0].is_ascii_alphanumeric(),
            _ => false,
        };
        std::iter::from_fn(move || {
            let limit = text.ceil_char_boundary(end.saturating_sub(MAX_WORD_BYTES));
            let found = text.as_bytes()[limit..end].windows(2).rposition(ends_word);
            let start = found.map_or(limit, |at| limit + at + 1);
            let word =
                Word { start, end, adds_up: counts_add_up && (found.is_some() || limit == 0) };
            end = start;
            (word.start < word.end).then_some(word)
        })
    }

    /// The number of tokens that a word adds to a text.
    pub(crate) fn count_word(&mut self, word: &str) -> usize {
        if let Some(&count) = self.words.counts.get(word) {
            return count;
        }
        let count = if self.tokenizer.counts_add_up || !word.starts_with([' ', '\n']) {
            self.count_whole(word)
        } else {
            // Some tokenizers put a space before every text. A letter in front takes that space.
            self.count_whole(&format!("x{word}")).saturating_sub(self.count_word("x"))
        };
        if self.words.memory_bytes > MAX_MEMORY_BYTES {
            self.words = Words::default();
        }
        self.words.memory_bytes += word.len() + BYTES_PER_ENTRY;
        self.words.counts.insert(word.into(), count);
        count
    }

    /// The number of tokens in a text.
    pub fn count(&mut self, text: &str) -> usize {
        let mut total = 0;
        for word in self.words_from_end(text) {
            if !word.adds_up {
                return self.count_whole(text);
            }
            total += self.count_word(&text[word.start..word.end]);
        }
        total
    }

    fn count_whole(&self, text: &str) -> usize {
        self.tokenizer.encode(text).map_or(0, |tokens| tokens.len())
    }
}
