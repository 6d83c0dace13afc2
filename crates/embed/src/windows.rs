//! Cuts a text's tokens into windows: overlapping runs that are short enough for the model.

use crate::Error;

/// How a text is cut into windows of tokens.
///
/// A window starts every `tokens - overlap` tokens, and the first one to reach the end of the text
/// is the last. If the model's context is shorter than `tokens`, the windows shrink to fit it and
/// the overlap shrinks in proportion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Windows {
    /// The most tokens in a window.
    pub tokens: usize,
    /// How many tokens a window shares with the one before.
    pub overlap: usize,
    /// A window with fewer tokens is dropped.
    pub min_tokens: usize,
}

impl Windows {
    /// The windows of a diff.
    pub const DIFF: Self = Self { tokens: 512, overlap: 64, min_tokens: 16 };
    /// The windows of a source file.
    pub const FILE: Self = Self { tokens: 2048, overlap: 256, min_tokens: 8 };

    /// Fails unless `overlap < tokens` and `min_tokens <= tokens`.
    pub fn new(tokens: usize, overlap: usize, min_tokens: usize) -> Result<Self, Error> {
        if overlap < tokens && min_tokens <= tokens {
            Ok(Self { tokens, overlap, min_tokens })
        } else {
            Err(Error::Windows { tokens, overlap, min_tokens })
        }
    }

    /// Shrinks the windows to a model's context length. The sizes are checked again, because a
    /// caller may have changed the public fields.
    pub(crate) fn fit(self, context: usize) -> Result<Self, Error> {
        Self::new(self.tokens, self.overlap, self.min_tokens)?;
        let tokens = self.tokens.min(context);
        let overlap = self.overlap as u128 * tokens as u128 / self.tokens as u128;
        Self::new(tokens, overlap as usize, self.min_tokens.min(tokens))
    }
}

/// Cuts windows from tokens that arrive piece by piece. It keeps only the tokens that a later
/// window may need.
pub(crate) struct WindowCutter {
    windows: Windows,
    tokens: Vec<u32>,
    start: usize,
}

impl WindowCutter {
    pub(crate) fn new(windows: Windows) -> Self {
        Self { windows, tokens: Vec::new(), start: 0 }
    }

    pub(crate) fn extend(&mut self, tokens: &[u32]) {
        self.tokens.drain(..std::mem::take(&mut self.start));
        self.tokens.extend(tokens);
    }

    /// The next window, or `None` if more tokens are needed. With `text_ended`, the short last
    /// window is returned too, and the cutter is then ready for another text.
    pub(crate) fn next_window(&mut self, text_ended: bool) -> Option<Vec<u32>> {
        let Windows { tokens, overlap, min_tokens } = self.windows;
        let rest = &self.tokens[self.start..];
        if rest.len() > tokens {
            self.start += tokens - overlap;
            Some(rest[..tokens].to_vec())
        } else if text_ended {
            self.start = self.tokens.len();
            (rest.len() >= min_tokens.max(1)).then(|| rest.to_vec())
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first and last token of each window of `0..length`, fed `step` tokens at a time.
    fn cut(length: u32, windows: Windows, step: usize) -> Vec<(u32, u32)> {
        let tokens: Vec<u32> = (0..length).collect();
        let mut cutter = WindowCutter::new(windows);
        let mut found = Vec::new();
        for piece in tokens.chunks(step).chain([&[][..]]) {
            cutter.extend(piece);
            while let Some(window) = cutter.next_window(piece.is_empty()) {
                found.push((window[0], window[window.len() - 1]));
            }
        }
        found
    }

    #[test]
    fn windows_stop_with_the_first_that_reaches_the_end() {
        let windows = Windows::new(10, 2, 4).unwrap();
        for step in [1, 7, 10, 100] {
            assert_eq!(cut(0, windows, step), []);
            assert_eq!(cut(3, windows, step), []);
            assert_eq!(cut(4, windows, step), [(0, 3)]);
            assert_eq!(cut(10, windows, step), [(0, 9)]);
            assert_eq!(cut(11, windows, step), [(0, 9)]);
            assert_eq!(cut(18, windows, step), [(0, 9), (8, 17)]);
            assert_eq!(cut(20, windows, step), [(0, 9), (8, 17), (16, 19)]);
        }
        assert_eq!(cut(0, Windows::new(10, 2, 0).unwrap(), 1), []);
    }

    #[test]
    fn windows_shrink_in_proportion() {
        assert_eq!(Windows::FILE.fit(512).unwrap(), Windows::new(512, 64, 8).unwrap());
        assert_eq!(Windows::FILE.fit(32768).unwrap(), Windows::FILE);
        let huge = Windows::new(usize::MAX, usize::MAX - 1, 600).unwrap();
        assert_eq!(huge.fit(512).unwrap(), Windows::new(512, 511, 512).unwrap());
    }

    #[test]
    fn contradictory_sizes_are_refused() {
        for (tokens, overlap, min_tokens) in [(0, 0, 0), (8, 8, 1), (8, 2, 9)] {
            assert!(Windows::new(tokens, overlap, min_tokens).is_err());
            assert!(Windows { tokens, overlap, min_tokens }.fit(512).is_err());
        }
    }
}
