//! The screen for text that looks like a live credential.

mod formats;
mod markers;
mod private_keys;
mod scanner;
#[cfg(test)]
mod tests;

pub use self::scanner::{conceal_credentials, find_credentials, mask_credentials};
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
            let first_in_file = find_credentials(file_of(&of_file[0])).next().map(|it| it.start);
            for row in of_file {
                findings.push(holds_one(row, first_in_file).then(|| Finding {
                    reason: CREDENTIAL,
                    verdict: self.act_on(row),
                    matched: None,
                }));
            }
        }
        findings
    }
}

impl CredentialScreen {
    fn act_on(&self, row: &mut Row<'_>) -> Verdict {
        match row {
            _ if !self.removes => Verdict::Kept,
            Row::Text(text) => {
                mask_credentials(text);
                Verdict::Masked
            }
            _ => Verdict::Dropped,
        }
    }
}

fn file_of<'a>(row: &Row<'a>) -> &'a str {
    if let Row::Assertion { file, .. } = row { file } else { "" }
}

fn holds_one(row: &Row<'_>, first_in_file: Option<usize>) -> bool {
    let is_in = |text: &str| find_credentials(text).next().is_some();
    match row {
        Row::Assertion { prefix_len, target, old_target, .. } => {
            first_in_file.is_some_and(|start| start < prefix_len + target.len())
                || is_in(target)
                || old_target.is_some_and(is_in)
        }
        Row::Pair { code, docstring } => is_in(code) || is_in(docstring),
        Row::Text(text) => is_in(text),
    }
}
