//! Packs windows of like length into batches for the network.

use std::cell::OnceCell;
use std::cmp::Reverse;

use crate::kernels::Padding;

/// A window's index among those that are embedded together, and its token ids.
pub(crate) type Input = (usize, Vec<u32>);

/// The tokens of several windows, concatenated. Only attention needs them padded.
pub(crate) struct Batch {
    /// The number of tokens in each window.
    pub(crate) lengths: Vec<usize>,
    /// The token ids of all the windows.
    pub(crate) ids: Vec<u32>,
    /// The first layer that needs it makes it, and the others use it again.
    pub(crate) padding: OnceCell<Padding>,
}

impl Batch {
    pub(crate) fn of(windows: &[Input]) -> Self {
        Self {
            lengths: windows.iter().map(|(_, ids)| ids.len()).collect(),
            ids: windows.iter().flat_map(|(_, ids)| ids).copied().collect(),
            padding: OnceCell::new(),
        }
    }

    pub(crate) fn longest(&self) -> usize {
        self.lengths.iter().copied().max().unwrap_or(0)
    }
}

/// Sorts the windows so that neighbours need little padding, and so that threads finish at about
/// the same time. Empty windows are left out.
pub(crate) fn longest_first(windows: Vec<Vec<u32>>) -> Vec<Input> {
    let mut windows = Vec::from_iter(windows.into_iter().enumerate().filter(|it| !it.1.is_empty()));
    windows.sort_by_key(|(_, ids)| Reverse(ids.len()));
    windows
}

/// The first of these sorted windows, with as many of the next as fit `budget` tokens once they are
/// padded to its length. One of under half that length waits for the next batch.
pub(crate) fn first_batch(windows: &[Input], budget: usize) -> &[Input] {
    let longest = windows.first().map_or(1, |(_, ids)| ids.len());
    let alike = windows.partition_point(|(_, ids)| 2 * ids.len() >= longest);
    &windows[..alike.min((budget / longest).max(1))]
}

/// The offset of the first token, and the length, of each window in a batch.
pub(crate) fn window_spans(lengths: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    lengths.iter().scan(0, |next, &length| Some((std::mem::replace(next, *next + length), length)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_holds_windows_of_like_length_within_the_budget() {
        let windows = longest_first([2, 9, 0, 5, 8].map(|length| vec![7; length]).into());
        let first = |budget| Vec::from_iter(first_batch(&windows, budget).iter().map(|it| it.0));
        assert_eq!(windows.len(), 4);
        assert_eq!(
            [0, 26, 27, 1000].map(first),
            [vec![1], vec![1, 4], vec![1, 4, 3], vec![1, 4, 3]]
        );
    }
}
