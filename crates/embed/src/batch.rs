//! Groups windows by length.

use std::cmp::Reverse;

/// Windows laid end to end, so that none needs padding.
#[derive(Default)]
pub(crate) struct Batch {
    /// Where each window came in the input.
    pub(crate) indices: Vec<usize>,
    pub(crate) lengths: Vec<usize>,
    pub(crate) ids: Vec<u32>,
}

/// Batches of at most `budget` tokens, or of one window. The longest windows come first, so that
/// threads finish together. Empty windows are left out.
pub(crate) fn by_length(windows: &[Vec<u32>], budget: usize) -> Vec<Batch> {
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

/// The first row and the length of each window of a batch.
pub(crate) fn spans(lengths: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    lengths.iter().scan(0, |next, &length| Some((std::mem::replace(next, *next + length), length)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_hold_the_longest_first_within_the_budget() {
        let windows = [2, 9, 0, 3, 4].map(|length| vec![7; length]);
        let indices = |budget| -> Vec<_> {
            by_length(&windows, budget).into_iter().map(|batch| batch.indices).collect()
        };
        assert_eq!(indices(7), [vec![1], vec![4, 3], vec![0]]);
        assert_eq!(indices(0), [[1], [4], [3], [0]]);
    }
}
