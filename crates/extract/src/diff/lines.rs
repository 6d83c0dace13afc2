//! Finds the lines of a file.

use std::ops::Range;

use repoquarry_text::for_each_line_break;

/// Where the lines of a file are. A slice for each line would take twice the memory, which matters
/// for a file of very short lines.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    pub data: &'a [u8],
    /// The start of each line, and then the end of the last.
    pub bounds: &'a [usize],
}

pub(super) fn bounds_of(data: &[u8]) -> Vec<usize> {
    let mut bounds = Vec::with_capacity(data.len() / 24 + 2);
    bounds.push(0);
    for_each_line_break(data, |at| bounds.push(at + 1));
    bounds.extend((bounds.last() != Some(&data.len())).then_some(data.len()));
    bounds
}

impl<'a> Lines<'a> {
    pub(super) fn len(self) -> u32 {
        self.bounds.len() as u32 - 1
    }

    /// Where some lines stand, as far as the file has them.
    pub(super) fn bytes(self, lines: Range<u32>) -> Range<usize> {
        self.bounds[lines.start as usize]..self.bounds[lines.end.min(self.len()) as usize]
    }

    /// Each line with its `\n`.
    pub(super) fn get(self, lines: Range<u32>) -> impl DoubleEndedIterator<Item = &'a [u8]> {
        let bounds = &self.bounds[lines.start as usize..=lines.end as usize];
        bounds.windows(2).map(|line| &self.data[line[0]..line[1]])
    }
}
