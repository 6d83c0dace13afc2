//! Gives mined rows their labels.

use std::sync::Arc;

use jiff::Timestamp;
use repoquarry_labels::{Assertion, copyable_in_file};
use repoquarry_languages::Slot;
use repoquarry_smartcap::Caps;

use crate::QnaRow;

/// Sets the labels of the rows of one commit, or of one snapshot. A role and a slot that the scanner
/// gave are kept.
///
/// `committer_time` is in seconds since 1970. `caps` decides which targets are trivial, so pass the
/// dataset's caps, or the defaults if it has none.
///
/// Neighbouring rows whose prefixes share one [`SharedText`](crate::SharedText) are labelled in one
/// pass over it. A row is `verbatim` when its target follows its prefix in that text, so a prefix
/// that was put together from parts of a file is never verbatim.
pub fn label_rows(rows: &mut [QnaRow], committer_time: i64, caps: &Caps) {
    let committed_at = committed_at(committer_time).map(Arc::<str>::from);
    for rows in rows.chunk_by_mut(|a, b| a.prefix.text.is_same(&b.prefix.text)) {
        let copyable = copyable_in_file(rows.iter().map(|row| (&*row.prefix, &*row.target)));
        for (row, copyable) in rows.iter_mut().zip(copyable) {
            row.id = Some(assertion(row).id());
            row.committed_at.clone_from(&committed_at);
            if row.target_role.is_none() || row.slot.is_none() {
                let reading = row.language.recover(&row.assertion_type, &row.prefix, &row.target);
                row.target_role.get_or_insert(reading.role);
                row.slot.get_or_insert(Slot::new(row.language, reading.place));
            }
            row.trivial = Some(caps.is_trivial(&row.target));
            row.verbatim = Some(row.prefix.source()[row.prefix.len()..].starts_with(&row.target));
            row.copyable = Some(copyable);
        }
    }
}

/// The `committed_at` of a time in seconds since 1970, such as `2025-04-01T09:30:00Z`. It is `None`
/// for a time after the year 9999.
pub fn committed_at(committer_time: i64) -> Option<String> {
    Timestamp::from_second(committer_time).ok().map(|time| time.to_string())
}

fn assertion(row: &QnaRow) -> Assertion<'_> {
    let mut assertion = Assertion::default();
    assertion.repo_id = &row.repo_id;
    assertion.commit_sha = &row.commit_sha;
    assertion.test_file = &row.test_file;
    assertion.position = Some((row.lineno.into(), row.col_offset.into()));
    assertion.assertion_type = &row.assertion_type;
    assertion.test_function = &row.test_function;
    assertion.prefix = &row.prefix;
    assertion.target = &row.target;
    assertion
}
