//! Counts tokens piece by piece. Code repeats its lines and words so often that few need to be encoded.
//!
//! A *word* runs between two places where the tokenizer always ends a token. A *piece* is the words of
//! about one line.

use std::sync::PoisonError;

use foldhash::HashMap;
use memchr::memrchr_iter;

use crate::Tokenizer;
use crate::word_ends::Family;

/// No piece is longer, so that a file without spaces is not encoded whole.
const MAX_PIECE_BYTES: usize = 1024;
/// The texts of one kind are forgotten when they take about this much memory.
const MAX_MEMORY_BYTES: usize = 8 << 20;
const BYTES_PER_ENTRY: usize = 48;

/// Counts tokens on one thread, without special tokens.
pub struct Counter<'a> {
    pub(crate) tokenizer: &'a Tokenizer,
    pub(crate) known: Known,
}

/// Some tokenizers put a space before a text, so its first word is not counted as the others are.
#[derive(Default)]
pub(crate) struct Known {
    pieces: Counts,
    words: Counts,
    first_words: Counts,
}

#[derive(Default)]
struct Counts {
    of: HashMap<Box<str>, usize>,
    memory_bytes: usize,
}

impl Counts {
    fn get_or(&mut self, text: &str, count: impl FnOnce() -> usize) -> usize {
        if let Some(&known) = self.of.get(text) {
            return known;
        }
        if self.memory_bytes > MAX_MEMORY_BYTES {
            *self = Self::default();
        }
        self.memory_bytes += text.len() + BYTES_PER_ENTRY;
        *self.of.entry(text.into()).or_insert(count())
    }
}

impl Drop for Counter<'_> {
    fn drop(&mut self) {
        let mut idle = self.tokenizer.idle.lock().unwrap_or_else(PoisonError::into_inner);
        idle.push(std::mem::take(&mut self.known));
    }
}

/// One piece of a text, which is read from its end.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub(crate) start: usize,
    pub(crate) end: usize,
    /// Whether its count adds exactly to that of the text before it.
    pub(crate) adds_up: bool,
}

impl Tokenizer {
    /// The pieces of `text`, last first.
    pub(crate) fn pieces_from_end(&self, text: &str) -> impl Iterator<Item = Piece> {
        let (mut end, is_exact) = (text.len(), self.word_ends.family != Family::Unknown);
        std::iter::from_fn(move || {
            let limit = text.ceil_char_boundary(end.saturating_sub(MAX_PIECE_BYTES));
            let bytes = &text.as_bytes()[limit..end];
            let mut line_end = bytes.len();
            let found =
                memrchr_iter(b'\n', bytes).chain((limit > 0).then_some(0)).find_map(|start| {
                    let line = start.max(1)..std::mem::replace(&mut line_end, start);
                    line.into_iter().find(|&at| self.word_ends.part(bytes[at - 1], bytes[at]))
                });
            let start = limit + found.unwrap_or(0);
            let piece = Piece { start, end, adds_up: is_exact && (found.is_some() || limit == 0) };
            end = start;
            (piece.start < piece.end).then_some(piece)
        })
    }

    fn words<'t>(&self, piece: &'t str) -> impl Iterator<Item = &'t str> {
        let words = piece.as_bytes().chunk_by(|&last, &next| !self.word_ends.part(last, next));
        words.scan(piece, |rest, word| {
            let (word, after) = rest.split_at(word.len());
            *rest = after;
            Some(word)
        })
    }

    fn count_whole(&self, text: &str) -> usize {
        self.encode(text).map_or(0, |tokens| tokens.len())
    }

    /// The number of tokens that a word adds to a text that it does not start.
    fn count_later(&self, word: &str) -> usize {
        if matches!(self.word_ends.family, Family::Gpt2 | Family::Qwen) {
            return self.count_whole(word);
        }
        // A character in front takes the space that is put before a text.
        let ends_word = |&last: &u8| self.word_ends.part(last, word.as_bytes()[0]);
        let lead = (b'0'..=b'z').find(ends_word).or_else(|| (0..128).find(ends_word));
        let lead = String::from_iter(lead.map(char::from));
        self.count_whole(&format!("{lead}{word}")).saturating_sub(self.count_whole(&lead))
    }
}

impl Counter<'_> {
    /// The number of tokens that one of its pieces adds to a text.
    pub(crate) fn count_piece(&mut self, text: &str, piece: Piece) -> usize {
        let (tokenizer, Known { pieces, words, first_words }) = (self.tokenizer, &mut self.known);
        let (mut rest, mut count) = (&text[piece.start..piece.end], 0);
        if piece.start == 0 {
            let first = tokenizer.words(rest).next().unwrap_or_default();
            count = first_words.get_or(first, || tokenizer.count_whole(first));
            rest = &rest[first.len()..];
        }
        let of_word = |word| words.get_or(word, || tokenizer.count_later(word));
        count + pieces.get_or(rest, || tokenizer.words(rest).map(of_word).sum())
    }

    /// The number of tokens in a text.
    pub fn count(&mut self, text: &str) -> usize {
        let mut total = 0;
        for piece in self.tokenizer.pieces_from_end(text) {
            if !piece.adds_up {
                return self.tokenizer.count_whole(text);
            }
            total += self.count_piece(text, piece);
        }
        total
    }
}
