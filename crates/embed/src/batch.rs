//! Packs windows into batches for the network.

use std::cmp::Reverse;

/// The tokens of several windows, concatenated so that none needs padding.
#[derive(Default)]
pub(crate) struct Batch {
    /// The index of each window in the input to [`pack_longest_first`].
    pub(crate) indices: Vec<usize>,
    /// The number of tokens in each window.
    pub(crate) lengths: Vec<usize>,
    /// The token ids of all the windows.
    pub(crate) ids: Vec<u32>,
}

/// Packs windows into batches of at most `budget` tokens; a longer window gets a batch of its own.
/// The longest come first, so that the threads finish at about the same time. Empty windows are
/// left out.
pub(crate) fn pack_longest_first(windows: &[Vec<u32>], budget: usize) -> Vec<Batch> {
    let mut order: Vec<_> = windows.iter().enumerate().filter(|(_, ids)| !ids.is_empty()).collect();
    order.sort_by_key(|(_, ids)| Reverse(ids.len()));
    let mut batches: Vec<Batch> = Vec::new();
    for (index, ids) in order {
        let open = batches.pop_if(|batch| batch.ids.len() + ids.len() <= budget);
        let mut batch = open.unwrap_or_default();
        batch.indices.push(index);
        batch.lengths.push(ids.len());
        batch.ids.extend(ids);
        batches.push(batch);
    }
    batches
}

/// The offset of the first token, and the length, of each window in a batch.
pub(crate) fn window_spans(lengths: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    lengths.iter().scan(0, |next, &length| Some((std::mem::replace(next, *next + length), length)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_hold_the_longest_first_within_the_budget() {
        let windows = [2, 9, 0, 3, 4].map(|length| vec![7; length]);
        let indices = |budget| -> Vec<_> {
            pack_longest_first(&windows, budget).into_iter().map(|batch| batch.indices).collect()
        };
        assert_eq!(indices(7), [vec![1], vec![4, 3], vec![0]]);
        assert_eq!(indices(0), [[1], [4], [3], [0]]);
    }
}
