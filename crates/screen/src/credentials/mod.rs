//! The screen for text that looks like a live credential.

mod scanner;

pub use self::scanner::{find_credentials, mask_credentials};
use crate::row::{Row, Screen, Verdict};

/// The reason under which rows with a credential are counted.
pub const CREDENTIAL: &str = "credential";

pub(crate) struct CredentialScreen {
    /// Whether a credential is removed from the dataset, rather than only counted.
    pub removes: bool,
}

impl Screen for CredentialScreen {
    fn reason(&self) -> &'static str {
        CREDENTIAL
    }

    fn judge(&self, rows: &mut [Row<'_>]) -> Vec<Option<Verdict>> {
        let mut verdicts = Vec::with_capacity(rows.len());
        // The prefixes of one file all start at the same address, so one search of the longest
        // serves them all.
        for file in rows.chunk_by_mut(|a, b| prefix_of(a).as_ptr() == prefix_of(b).as_ptr()) {
            let longest = file.iter().map(prefix_of).max_by_key(|prefix| prefix.len());
            let first = find_credentials(longest.unwrap_or_default()).next();
            for row in file {
                let is_in_prefix = first.as_ref().is_some_and(|it| it.start < prefix_of(row).len());
                verdicts.push((is_in_prefix || is_outside_prefix(row)).then(|| self.act_on(row)));
            }
        }
        verdicts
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

fn prefix_of<'a>(row: &Row<'a>) -> &'a str {
    if let Row::Assertion { prefix, .. } = row { prefix } else { "" }
}

/// Whether any text of the row other than its prefix holds a credential.
fn is_outside_prefix(row: &Row<'_>) -> bool {
    let is_in = |text: &str| find_credentials(text).next().is_some();
    match row {
        Row::Assertion { target, old_target, .. } => is_in(target) || old_target.is_some_and(is_in),
        Row::Pair { code, docstring } => is_in(code) || is_in(docstring),
        Row::Text(text) => is_in(text),
    }
}
