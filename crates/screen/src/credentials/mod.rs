//! The screen for text that looks like a live credential.

mod base64;
mod formats;
mod markers;
mod private_keys;
mod scanner;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use self::scanner::{
    NEAR_BYTES, conceal_credentials, find_credentials, has_sign_of_credential, mask_credentials,
    masked, may_hold_credentials,
};
use crate::row::{Finding, Row, Screen, Verdict};

/// The reason under which rows with a credential are counted.
pub const CREDENTIAL: &str = "credential";

pub(crate) struct CredentialScreen {
    /// Whether a credential is removed from the dataset, rather than only counted.
    pub removes: bool,
}

impl Screen for CredentialScreen {
    fn judge(&self, rows: &mut [Row<'_>]) -> Vec<Option<Finding>> {
        let mut findings = Vec::with_capacity(rows.len());
        for of_file in rows.chunk_by_mut(|a, b| std::ptr::eq(file_of(a), file_of(b))) {
            let in_file = Vec::from_iter(find_credentials(file_of(&of_file[0])));
            for row in of_file {
                let verdict =
                    needed(row, &in_file).map(|it| if self.removes { it } else { Verdict::Kept });
                if let (Row::Text(text), Some(Verdict::Masked)) = (row, verdict) {
                    mask_credentials(text);
                }
                findings.push(verdict.map(|verdict| Finding {
                    reason: CREDENTIAL,
                    verdict,
                    matched: None,
                }));
            }
        }
        findings
    }
}

fn file_of<'a>(row: &Row<'a>) -> &'a str {
    if let Row::Assertion { file, is_file_clean: false, .. } = row { file } else { "" }
}

/// What it takes to keep credentials out of a row, if it has any.
fn needed(row: &Row<'_>, in_file: &[Range<usize>]) -> Option<Verdict> {
    let is_in = |text: &str| find_credentials(text).next().is_some();
    let overlaps = |part: &Range<usize>| {
        let next = in_file.get(in_file.partition_point(|it| it.end <= part.start));
        next.is_some_and(|it| it.start < part.end)
    };
    match row {
        Row::Assertion { span, .. } if overlaps(span) => Some(Verdict::Dropped),
        Row::Assertion { shown, old_target, .. } => {
            (overlaps(&(0..*shown)) || old_target.is_some_and(is_in)).then_some(Verdict::Masked)
        }
        Row::Pair { code, docstring } => {
            (is_in(code) || is_in(docstring)).then_some(Verdict::Dropped)
        }
        Row::Text(text) => is_in(text).then_some(Verdict::Masked),
    }
}
