//! Counts tokens word by word. Code repeats its words so often that few need to be encoded.
//!
//! A *word* here is some white space and the text after it. It ends where a space follows a
//! printed ASCII character, or a line break follows an ASCII letter or digit.

use foldhash::HashMap;

use super::ModelTokenizer;

/// A longer word is counted in pieces, so that a file without spaces is not encoded whole.
const MAX_WORD_BYTES: usize = 1024;
/// The remembered words are forgotten when they take about this much memory.
const MAX_MEMORY_BYTES: usize = 4 << 20;
const BYTES_PER_ENTRY: usize = 48;

pub(super) struct WordCounts<'a> {
    tokenizer: &'a ModelTokenizer,
    counts: HashMap<Box<str>, usize>,
    memory_bytes: usize,
}

/// One word of a text, which is read from its end.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub(super) start: usize,
    pub(super) end: usize,
    /// Whether its count adds exactly to that of the text before it.
    pub(super) adds_up: bool,
}

impl<'a> WordCounts<'a> {
    pub(super) fn new(tokenizer: &'a ModelTokenizer) -> Self {
        Self { tokenizer, counts: HashMap::default(), memory_bytes: 0 }
    }

    /// The words of `text`, last first.
    pub(super) fn words_from_end<'t>(&self, text: &'t str) -> impl Iterator<Item = Word> + use<'t> {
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
    pub(super) fn count(&mut self, word: &str) -> usize {
        if let Some(&count) = self.counts.get(word) {
            return count;
        }
        let count = if self.tokenizer.counts_add_up || !word.starts_with([' ', '\n']) {
            self.tokenizer.count(word)
        } else {
            // Some tokenizers put a space before every text. A letter in front takes that space.
            self.tokenizer.count(&format!("x{word}")).saturating_sub(self.count("x"))
        };
        if self.memory_bytes > MAX_MEMORY_BYTES {
            self.counts.clear();
            self.memory_bytes = 0;
        }
        self.memory_bytes += word.len() + BYTES_PER_ENTRY;
        self.counts.insert(word.into(), count);
        count
    }

    /// The number of tokens in a whole text.
    pub(super) fn exact_count(&mut self, text: &str) -> usize {
        let mut total = 0;
        for word in self.words_from_end(text) {
            if !word.adds_up {
                return self.tokenizer.count(text);
            }
            total += self.count(&text[word.start..word.end]);
        }
        total
    }
}
