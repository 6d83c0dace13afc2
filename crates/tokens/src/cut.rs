//! Finds the longest end of a text that fits in a budget of tokens.

use memchr::memchr_iter;

use crate::words::{Counter, Piece};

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
            // The pieces gave only an estimate. If it was too low, try again with less to spend.
            match self.count(tail).saturating_sub(budget) {
                0 => return tail,
                excess if excess <= allowed => allowed -= excess,
                _ => return "",
            }
        }
    }
}

/// The last pieces of a text, up to and including the first one that does not fit.
struct CountedTail<'t> {
    text: &'t str,
    budget: usize,
    /// Each piece, last first, with the number of tokens that come after it.
    pieces: Vec<(Piece, usize)>,
}

impl<'t> CountedTail<'t> {
    fn new(text: &'t str, budget: usize, counts: &mut Counter) -> Self {
        let (mut pieces, mut tokens) = (Vec::with_capacity(512), 0);
        for piece in counts.tokenizer.pieces_from_end(text) {
            pieces.push((piece, tokens));
            tokens += counts.count_piece(text, piece);
            if tokens > budget {
                break;
            }
        }
        Self { text, budget, pieces }
    }

    /// Where the earliest counted piece starts.
    fn start(&self) -> usize {
        self.pieces.last().map_or(0, |(piece, _)| piece.start)
    }

    /// The pieces that come after the one that holds `start`.
    fn pieces_after(&self, start: usize) -> &[(Piece, usize)] {
        &self.pieces[..self.pieces.partition_point(|(piece, _)| piece.start > start)]
    }

    fn fits_from(&self, start: usize, counts: &mut Counter) -> bool {
        self.pieces.get(self.pieces_after(start).len()).is_some_and(|(piece, tokens_after)| {
            counts.count(&self.text[start..piece.end]) + tokens_after <= self.budget
        })
    }

    /// Whether [`Self::fits_from`] gave the tokenizer's own answer, and not an estimate.
    fn is_exact_from(&self, start: usize) -> bool {
        self.pieces_after(start).iter().all(|(piece, _)| piece.adds_up)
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
