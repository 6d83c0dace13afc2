//! Attention on the CPU, a block of queries at a time.

use super::matrix::{Matrix, add_product};
use super::{Heads, Mask, math};

/// Keeps the scores in cache, and their memory linear in the window's length.
const BLOCK_QUERIES: usize = 96;

/// Adds the attention of the `length` tokens at the start of each slice to `output`.
pub(super) fn attend(
    output: &mut [f32],
    [queries, keys, values]: [&[f32]; 3],
    length: usize,
    heads: Heads,
    mask: Mask,
) {
    let width = heads.width;
    let (query_stride, key_stride) = (heads.queries * width, heads.keys * width);
    let sharing = heads.queries / heads.keys;
    let mut scores = Vec::new();
    for key_head in 0..heads.keys {
        // Rows a power of two apart would evict each other from the cache, so gather them once.
        let gather = |all: &[f32]| {
            let rows = all[key_head * width..].chunks(key_stride).take(length);
            rows.map(|row| &row[..width]).collect::<Vec<_>>().concat()
        };
        let (keys, values) = (gather(keys), gather(values));
        for head in key_head * sharing..(key_head + 1) * sharing {
            for first in (0..length).step_by(BLOCK_QUERIES) {
                let count = BLOCK_QUERIES.min(length - first);
                let visible_to = |query| if mask == Mask::Causal { query + 1 } else { length };
                let visible = visible_to(first + count - 1);
                let offset = first * query_stride + head * width;

                scores.clear();
                scores.resize(count * visible, 0.0);
                let block = Matrix::new(&queries[offset..], count, width, query_stride);
                let keys = Matrix::new(&keys, visible, width, width);
                add_product(&mut scores, visible, block, keys.transposed());
                for (query, row) in (first..).zip(scores.chunks_exact_mut(visible)) {
                    let (seen, hidden) = row.split_at_mut(visible_to(query));
                    math::softmax(seen, heads.scale());
                    hidden.fill(0.0);
                }
                let shares = Matrix::new(&scores, count, visible, visible);
                let values = Matrix::new(&values, visible, width, width);
                add_product(&mut output[offset..], query_stride, shares, values);
            }
        }
    }
}
