//! Finds the longest end of a text that fits in a budget of tokens.

use memchr::memchr_iter;

use crate::words::{Counter, Word};

impl Counter<'_> {
    /// The first whole lines of `text` that have at most `budget` tokens, without the line break
    /// after them. It is empty if not even the first line fits.
    pub fn head_within<'t>(&mut self, text: &'t str, budget: usize) -> &'t str {
        if self.count(text) <= budget {
            return text;
        }
        let ends = Vec::from_iter(memchr_iter(b'\n', text.as_bytes()));
        let fitting = ends.partition_point(|&end| self.count(&text[..end]) <= budget);
        ends[..fitting].last().map_or("", |&end| &text[..end])
    }
    /// The end of `text` that has at most `budget` tokens. It starts at a line's start, unless the last
    /// line alone is too long. It is empty if not even the last character fits.
    pub fn tail_within<'t>(&mut self, text: &'t str, budget: usize) -> &'t str {
        let mut allowed = budget;
        loop {
            let counted = CountedTail::new(text, allowed, self);
            let start = counted.line_start(self).unwrap_or_else(|| counted.character_start(self));
            let tail = &text[start..];
            if counted.is_exact_from(start) {
                return tail;
            }
            // The words gave only an estimate. If it was too low, try again with less to spend.
            match self.count(tail).saturating_sub(budget) {
                0 => return tail,
                excess if excess <= allowed => allowed -= excess,
                _ => return "",
            }
        }
    }
}

/// The last words of a text, up to and including the first one that does not fit.
struct CountedTail<'t> {
    text: &'t str,
    budget: usize,
    /// Each word, last first, with the number of tokens that come after it.
    words: Vec<(Word, usize)>,
}

impl<'t> CountedTail<'t> {
    fn new(text: &'t str, budget: usize, counts: &mut Counter) -> Self {
        let (mut words, mut tokens) = (Vec::with_capacity(512), 0);
        for word in counts.words_from_end(text) {
            words.push((word, tokens));
            tokens += counts.count_word(&text[word.start..word.end]);
            if tokens > budget {
                break;
            }
        }
        Self { text, budget, words }
    }

    /// Where the earliest counted word starts.
    fn start(&self) -> usize {
        self.words.last().map_or(0, |(word, _)| word.start)
    }

    /// The words that come after the one that holds `start`.
    fn words_after(&self, start: usize) -> &[(Word, usize)] {
        &self.words[..self.words.partition_point(|(word, _)| word.start > start)]
    }

    fn fits_from(&self, start: usize, counts: &mut Counter) -> bool {
        self.words.get(self.words_after(start).len()).is_some_and(|(word, tokens_after)| {
            counts.count(&self.text[start..word.end]) + tokens_after <= self.budget
        })
    }

    /// Whether [`Self::fits_from`] gave the tokenizer's own answer, and not an estimate.
    fn is_exact_from(&self, start: usize) -> bool {
        self.words_after(start).iter().all(|(word, _)| word.adds_up)
    }

    /// The earliest start of a line from which the text fits.
    fn line_start(&self, counts: &mut Counter) -> Option<usize> {
        let from = self.start();
        let line_breaks = memchr_iter(b'\n', &self.text.as_bytes()[from..]);
        let starts =
            (from == 0).then_some(0).into_iter().chain(line_breaks.map(|at| from + at + 1));
        starts.filter(|&start| start < self.text.len()).find(|&start| self.fits_from(start, counts))
    }

    /// An early place within a line from which the text fits, or the text's end if there is none.
    fn character_start(&self, counts: &mut Counter) -> usize {
        let (mut too_early, mut fitting) = (self.start(), self.text.len());
        loop {
            let middle =
                self.text.ceil_char_boundary(too_early.midpoint(fitting).max(too_early + 1));
            if middle >= fitting {
                return fitting;
            }
            if self.fits_from(middle, counts) {
                fitting = middle;
            } else {
                too_early = middle;
            }
        }
    }
}
