//! The one way into a table: every row passes the screens here, and each finding is counted.

use repoquarry_dataset::{DocstringRow, QnaRow};
use repoquarry_screen::{CREDENTIAL, Row, Screens, Verdict};

use super::written::{Written, count};

/// Returns the rows that may be published. Findings are counted under the table's name.
pub(super) fn assertions(
    screens: &Screens,
    mut rows: Vec<QnaRow>,
    table: &str,
    written: &mut Written,
) -> Vec<QnaRow> {
    let texts = rows.iter().map(|row| Row::Assertion {
        prefix: &row.prefix,
        target: &row.target,
        old_target: row.old_target.as_deref(),
    });
    let dropped_for = screens.apply(texts.collect(), tally(table, written));
    dropped_for.iter().flatten().for_each(|reason| count(&mut written.dropped, reason, 1));
    let mut dropped_for = dropped_for.into_iter();
    rows.retain(|_| dropped_for.next() == Some(None));
    rows
}

/// A commit cannot be dropped, because rows refer to it, so its diff is masked instead.
pub(super) fn diff(screens: &Screens, diff: &mut String, written: &mut Written) {
    screens.apply(vec![Row::Text(diff)], tally("commits", written));
}

/// Rows refer to a definition too, so it is masked in the same way. Returns whether it held a
/// credential, which is counted only if the definition is written.
pub(super) fn definition(screens: &Screens, text: &mut String) -> bool {
    let mut held_credential = false;
    screens.apply(vec![Row::Text(text)], |reason, _| held_credential |= reason == CREDENTIAL);
    held_credential
}

/// Returns the reason for dropping a docstring pair, if there is one.
pub(super) fn pair(
    screens: &Screens,
    row: &DocstringRow,
    written: &mut Written,
) -> Option<&'static str> {
    let pair = Row::Pair { code: &row.code, docstring: &row.docstring };
    screens.apply(vec![pair], tally("docstrings", written))[0]
}

/// The manifest tells how many rows of each table held a credential, whatever was done about it.
fn tally(table: &str, written: &mut Written) -> impl FnMut(&'static str, Verdict) {
    move |reason, _| count(&mut written.credentials, table, usize::from(reason == CREDENTIAL))
}
