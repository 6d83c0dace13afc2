//! Attention on the CPU. For each head, and each block of queries, it multiplies the queries by the
//! keys, takes the softmax of those scores, and multiplies the result by the values.

use super::matrix::{Matrix, add_product};
use super::{Heads, Mask, math};

/// How many queries are scored at once. Blocks keep the scores in the processor's cache, and make
/// their memory linear in the window's length rather than quadratic.
const BLOCK_QUERIES: usize = 96;

/// Computes attention for one window, the first `length` tokens of each slice, and adds it to
/// `output`.
pub(super) fn attend(
    output: &mut [f32],
    [queries, keys, values]: [&[f32]; 3],
    length: usize,
    heads: Heads,
    mask: Mask,
) {
    let width = heads.width;
    let (query_stride, key_stride) = (heads.queries * width, heads.keys * width);
    let queries_per_key_head = heads.queries / heads.keys;
    let mut scores = Vec::new();
    for key_head in 0..heads.keys {
        // Copy this head's rows together. In place they are often a power of two apart, and would
        // evict each other from the processor's cache.
        let gather = |all: &[f32]| {
            let rows = all[key_head * width..].chunks(key_stride).take(length);
            rows.map(|row| &row[..width]).collect::<Vec<_>>().concat()
        };
        let (keys, values) = (gather(keys), gather(values));
        for head in key_head * queries_per_key_head..(key_head + 1) * queries_per_key_head {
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
                let weights = Matrix::new(&scores, count, visible, visible);
                let values = Matrix::new(&values, visible, width, width);
                add_product(&mut output[offset..], query_stride, weights, values);
            }
        }
    }
}
