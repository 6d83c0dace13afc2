//! The ordered list of screens that every row passes through.

use crate::credentials::CredentialScreen;
use crate::row::{Row, Screen, Verdict};

/// What the screens do about their findings. By default they only count them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Policy {
    /// Drops rows that hold a credential, and masks it in text that cannot be dropped.
    pub drop_credentials: bool,
}

/// The screens of one policy, in the order in which they see a row.
pub struct Screens(Vec<Box<dyn Screen>>);

impl Screens {
    /// Sets up every screen.
    pub fn new(policy: &Policy) -> Self {
        Self(vec![Box::new(CredentialScreen { removes: policy.drop_credentials })])
    }

    /// Passes the rows through each screen, and calls `found` with the reason and verdict of every
    /// finding. Returns, for each row, the reason it was dropped for, or `None` if it stays.
    ///
    /// A row that one screen drops is not shown to the next, so it is counted as dropped once.
    pub fn apply(
        &self,
        mut rows: Vec<Row<'_>>,
        mut found: impl FnMut(&'static str, Verdict),
    ) -> Vec<Option<&'static str>> {
        let mut dropped_for = vec![None; rows.len()];
        for screen in &self.0 {
            let verdicts = screen.judge(&mut rows);
            let remaining = dropped_for.iter_mut().filter(|reason| reason.is_none());
            for (reason, &verdict) in remaining.zip(&verdicts) {
                verdict.inspect(|&verdict| found(screen.reason(), verdict));
                *reason = (verdict == Some(Verdict::Dropped)).then(|| screen.reason());
            }
            let mut verdicts = verdicts.into_iter();
            rows.retain(|_| verdicts.next().flatten() != Some(Verdict::Dropped));
        }
        dropped_for
    }

    /// Masks whatever the policy forbids in a text, without counting it.
    pub fn mask(&self, text: &mut String) {
        self.apply(vec![Row::Text(text)], |_, _| {});
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Drops the pairs whose code holds its reason.
    struct Forbids(&'static str);

    impl Screen for Forbids {
        fn reason(&self) -> &'static str {
            self.0
        }

        fn judge(&self, rows: &mut [Row<'_>]) -> Vec<Option<Verdict>> {
            let holds =
                |row: &Row<'_>| matches!(row, Row::Pair { code, .. } if code.contains(self.0));
            rows.iter().map(|row| holds(row).then_some(Verdict::Dropped)).collect()
        }
    }

    #[test]
    fn a_row_is_dropped_once_by_the_first_screen_that_objects() {
        let screens = Screens(vec![Box::new(Forbids("a")), Box::new(Forbids("b"))]);
        let rows = ["ba", "c", "b", "a"].map(|code| Row::Pair { code, docstring: "" });
        let mut findings = String::new();
        let dropped_for = screens.apply(rows.into(), |reason, _| findings += reason);
        assert_eq!(dropped_for, [Some("a"), None, Some("b"), Some("a")]);
        assert_eq!(findings, "aab");
    }
}
