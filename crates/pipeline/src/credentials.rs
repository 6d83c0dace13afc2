//! Which rows hold what looks like a live credential.

use repoquarry_dataset::{QnaRow, find_credentials};

/// The reason under which such rows are dropped.
pub(crate) const REASON: &str = "credential";

pub(crate) fn is_in(text: &str) -> bool {
    find_credentials(text).next().is_some()
}

/// Whether each row holds one. Neighbours whose prefixes are views of one text share a search.
pub(crate) fn flag_rows(rows: &[QnaRow]) -> Vec<bool> {
    let mut flags = Vec::with_capacity(rows.len());
    for rows in rows.chunk_by(|a, b| std::ptr::eq(a.prefix.source(), b.prefix.source())) {
        let longest = rows.iter().map(|row| &*row.prefix).max_by_key(|prefix| prefix.len());
        let first = find_credentials(longest.unwrap_or_default()).next();
        flags.extend(rows.iter().map(|row| {
            first.as_ref().is_some_and(|first| first.start < row.prefix.len())
                || is_in(&row.target)
                || row.old_target.as_deref().is_some_and(is_in)
        }));
    }
    flags
}
