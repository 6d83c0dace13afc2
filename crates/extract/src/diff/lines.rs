//! Finds the lines of two versions of a file, and how many at each end are the same in both.

use std::ops::Range;

use repoquarry_text::{common_end, common_start, for_each_line_break};

/// Where the lines of a file are. A slice for each line would take twice the memory, which matters
/// for a file of very short lines.
pub(super) struct Lines<'a> {
    pub data: &'a [u8],
    /// The start of each line, and then the end of the last.
    bounds: Vec<usize>,
}

/// How many lines two versions share at their start, and how many of the others at their end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct EqualEnds {
    pub head: u32,
    pub tail: u32,
}

impl<'a> Lines<'a> {
    pub(super) fn new(data: &'a [u8]) -> Self {
        let mut bounds = Vec::with_capacity(data.len() / 24 + 2);
        bounds.push(0);
        add_line_ends(&mut bounds, data, data.len());
        Self { data, bounds }
    }

    /// The lines of another version. Only the part between the equal ends is searched for them.
    pub(super) fn edited<'b>(&self, data: &'b [u8]) -> (Lines<'b>, EqualEnds) {
        let (old, old_bounds) = (self.data, &self.bounds);
        let same_start = common_start(old, data);
        // A last line without a line break may go on in the other version.
        let is_whole = |end: usize| end == 0 || old[end - 1] == b'\n';
        let head = old_bounds.partition_point(|&end| end <= same_start && is_whole(end)) - 1;
        let same_end = common_end(&old[old_bounds[head]..], &data[old_bounds[head]..]);
        let moved = |at: usize| at + data.len() - old.len();
        let mut first_of_tail = old_bounds.partition_point(|&start| start < old.len() - same_end);
        let start = moved(old_bounds[first_of_tail]);
        if first_of_tail + 1 < old_bounds.len() && start > 0 && data[start - 1] != b'\n' {
            first_of_tail += 1;
        }

        let mut bounds = Vec::with_capacity(old_bounds.len() + 64);
        bounds.extend_from_slice(&old_bounds[..=head]);
        add_line_ends(&mut bounds, data, moved(old_bounds[first_of_tail]));
        bounds.extend(old_bounds[first_of_tail + 1..].iter().map(|&end| moved(end)));
        let tail = self.len() - first_of_tail as u32;
        (Lines { data, bounds }, EqualEnds { head: head as u32, tail })
    }

    pub(super) fn len(&self) -> u32 {
        self.bounds.len() as u32 - 1
    }

    /// Where some lines stand, as far as the file has them.
    pub(super) fn bytes(&self, lines: Range<u32>) -> Range<usize> {
        self.bounds[lines.start as usize]..self.bounds[lines.end.min(self.len()) as usize]
    }

    /// Each line with its `\n`.
    pub(super) fn get(&self, lines: Range<u32>) -> impl DoubleEndedIterator<Item = &'a [u8]> {
        let bounds = &self.bounds[lines.start as usize..=lines.end as usize];
        bounds.windows(2).map(|line| &self.data[line[0]..line[1]])
    }
}

/// Adds the end of each line from the last bound up to `end`.
fn add_line_ends(bounds: &mut Vec<usize>, data: &[u8], end: usize) {
    let start = bounds[bounds.len() - 1];
    for_each_line_break(&data[start..end], |at| bounds.push(start + at + 1));
    bounds.extend((bounds.last() != Some(&end)).then_some(end));
}
