//! Passes rows through the screens for credentials and benchmarks, and counts each finding.

use repoquarry_dataset::{DocstringRow, Prefix, QnaRow, SharedText};
use repoquarry_screen::{CREDENTIAL, Finding, Row, Screens, Verdict, masked};

use super::written::{Written, count};

/// How much of its file a row can show.
#[derive(Clone, Copy)]
pub(super) enum Shown<'a> {
    /// Mining has searched these files, and found credentials only at these paths.
    UpToItsSuffix(&'a [String]),
    /// A structured prefix also takes set-up code from below the test. Once it is cut, it must pass
    /// through [`drop_contaminated`].
    AnyPart,
}

/// Returns the rows that may be published, masked where they must be. Findings are counted under the table's name.
///
/// Each prefix must still be a view of its whole file. `decontaminates` says that these are training
/// rows and that there are benchmarks to keep out of them.
pub(super) fn assertions(
    screens: &Screens,
    mut rows: Vec<QnaRow>,
    decontaminates: bool,
    shown: Shown<'_>,
    table: &str,
    written: &mut Written,
) -> Vec<QnaRow> {
    let mut texts = Vec::with_capacity(rows.len());
    for of_file in rows.chunk_by(|a, b| std::ptr::eq(a.prefix.source(), b.prefix.source())) {
        let file = of_file[0].prefix.source();
        let offsets = || Vec::from_iter(of_file.iter().map(|row| row.prefix.len()));
        let functions =
            decontaminates.then(|| of_file[0].language.definitions_around(file, &offsets()));
        let mut functions = functions.into_iter().flatten();
        let is_file_clean = matches!(shown, Shown::UpToItsSuffix(paths)
            if !paths.iter().any(|it| **it == *of_file[0].test_file));
        texts.extend(of_file.iter().map(|row| {
            let suffix_end = row.suffix_start + row.suffix.as_ref().map_or(0, String::len);
            let end = row.span.end.max(suffix_end);
            let function = functions.next().flatten().unwrap_or(row.span.clone());
            let (shown, trained_from) = match shown {
                Shown::UpToItsSuffix(_) => (end, 0),
                Shown::AnyPart => (file.len(), function.start),
            };
            Row::Assertion {
                file,
                is_file_clean,
                span: row.span.clone(),
                shown,
                old_target: row.old_target.as_deref(),
                trained: decontaminates.then(|| trained_from..end.max(function.end)),
            }
        }));
    }
    let mut needs_masking = false;
    let dropped_for = screens.apply(texts, |finding| {
        needs_masking |= finding.verdict == Verdict::Masked;
        tally(table, written)(finding);
    });
    dropped_for.iter().flatten().for_each(|it| count(&mut written.dropped, it.reason, 1));
    let mut dropped_for = dropped_for.into_iter();
    rows.retain(|_| dropped_for.next() == Some(None));
    if needs_masking {
        rows.chunk_by_mut(|a, b| std::ptr::eq(a.prefix.source(), b.prefix.source())).for_each(mask);
    }
    rows
}

/// Drops and counts the training rows for which `find` names a benchmark's item.
pub(super) fn drop_contaminated(
    rows: &mut Vec<QnaRow>,
    written: &mut Written,
    find: impl Fn(&QnaRow) -> Option<Finding>,
) {
    rows.retain(|row| {
        let Some(finding) = find(row) else { return true };
        count(&mut written.dropped, finding.reason, 1);
        count_match(&finding, written);
        false
    });
}

/// Masks the rows of one file. No length changes, so each keeps the id of its unmasked text.
fn mask(rows: &mut [QnaRow]) {
    let file = SharedText::from(masked(rows[0].prefix.source()));
    for row in rows {
        row.prefix = Prefix::new(file.clone(), row.prefix.len());
        row.suffix = row.suffix.take().map(|it| file[row.suffix_start..][..it.len()].to_owned());
        row.old_target = row.old_target.as_deref().map(masked);
    }
}

/// A commit cannot be dropped, because rows refer to it, so its diff is masked instead.
pub(super) fn diff(
    screens: &Screens,
    diff: &mut String,
    has_credentials: bool,
    is_trained: bool,
    written: &mut Written,
) {
    if has_credentials {
        screens.apply(vec![Row::Text(diff)], tally("commits", written));
    }
    if is_trained && screens.decontaminate_diff(diff) {
        count(&mut written.dropped, "contaminated_diff", 1);
    }
}

/// Rows refer to a definition too, so it is masked in the same way. Returns whether it held a
/// credential, which is counted only if the definition is written.
pub(super) fn definition(screens: &Screens, text: &mut String) -> bool {
    let mut held_credential = false;
    screens.apply(vec![Row::Text(text)], |found| held_credential |= found.reason == CREDENTIAL);
    held_credential
}

/// Returns the reason for dropping a docstring pair, if there is one, and notes in the row which
/// benchmark's item it matched.
pub(super) fn pair(
    screens: &Screens,
    row: &mut DocstringRow,
    written: &mut Written,
) -> Option<&'static str> {
    let pair = Row::Pair { code: &row.code, docstring: &row.docstring };
    let finding = screens.apply(vec![pair], tally("docstrings", written)).pop()??;
    row.matched = finding.matched.map(|(benchmark, item)| format!("{benchmark}:{item}"));
    Some(finding.reason)
}

/// The manifest tells how many rows of each table held a credential, whatever was done about it, and
/// how many rows held each item of a benchmark.
fn tally(table: &str, written: &mut Written) -> impl FnMut(&Finding) {
    move |finding| {
        count(&mut written.credentials, table, usize::from(finding.reason == CREDENTIAL));
        count_match(finding, written);
    }
}

fn count_match(finding: &Finding, written: &mut Written) {
    if let Some((benchmark, item)) = &finding.matched {
        count(written.matches.entry(benchmark.clone()).or_default(), item, 1);
    }
}
