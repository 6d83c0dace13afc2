//! The ordered list of screens that every row passes through.

use std::sync::Arc;

use crate::benchmark::Benchmark;
use crate::credentials::CredentialScreen;
use crate::row::{Finding, Row, Screen, Verdict};

/// What the screens look for, and what they do about it. By default they only count credentials.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Policy {
    /// Drops the assertions and pairs that hold a credential themselves, and masks it in all other text.
    pub drop_credentials: bool,
    /// Drops the training rows and docstring pairs that hold a text of one of these.
    pub benchmarks: Vec<Arc<Benchmark>>,
}

/// The screens of one policy, in the order in which they see a row.
pub struct Screens {
    screens: Vec<Arc<dyn Screen>>,
    benchmarks: Vec<Arc<Benchmark>>,
}

impl Screens {
    /// Sets up every screen.
    pub fn new(policy: &Policy) -> Self {
        let mut screens: Vec<Arc<dyn Screen>> =
            vec![Arc::new(CredentialScreen { removes: policy.drop_credentials })];
        screens.extend(policy.benchmarks.iter().map(|it| it.clone() as Arc<dyn Screen>));
        Self { screens, benchmarks: policy.benchmarks.clone() }
    }

    /// Passes the rows through each screen, and calls `found` with every finding. Returns, for each
    /// row, the finding that it was dropped for, or `None` if it stays.
    ///
    /// A row that one screen drops is not shown to the next, so it is counted as dropped once.
    pub fn apply(
        &self,
        mut rows: Vec<Row<'_>>,
        mut found: impl FnMut(&Finding),
    ) -> Vec<Option<Finding>> {
        let mut dropped_for = vec![None; rows.len()];
        for screen in &self.screens {
            let findings = screen.judge(&mut rows);
            let remaining = dropped_for.iter_mut().filter(|finding| finding.is_none());
            let mut stays = remaining.zip(findings).map(|(dropped, finding)| {
                *dropped = finding.inspect(&mut found).filter(|it| it.verdict == Verdict::Dropped);
                dropped.is_none()
            });
            rows.retain(|_| stays.next() == Some(true));
        }
        dropped_for
    }

    /// Whether there is any benchmark to keep out of the training data.
    pub fn has_benchmarks(&self) -> bool {
        !self.benchmarks.is_empty()
    }

    /// The first benchmark that shares a run of tokens with a text, and its item.
    pub fn contamination(&self, text: &str) -> Option<Finding> {
        self.benchmarks.iter().find_map(|benchmark| benchmark.finding_in(text))
    }

    /// Masks every benchmark's texts in the diff of a training commit. Returns whether it held any.
    pub fn decontaminate_diff(&self, diff: &mut String) -> bool {
        self.benchmarks.iter().fold(false, |any, benchmark| benchmark.mask_diff(diff) | any)
    }

    /// Masks whatever the policy forbids in a text, without counting it.
    pub fn mask(&self, text: &mut String) {
        self.apply(vec![Row::Text(text)], |_| {});
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Drops the pairs whose code holds its reason.
    struct Forbids(&'static str);

    impl Screen for Forbids {
        fn judge(&self, rows: &mut [Row<'_>]) -> Vec<Option<Finding>> {
            let holds =
                |row: &Row<'_>| matches!(row, Row::Pair { code, .. } if code.contains(self.0));
            let finding = || Finding { reason: self.0, verdict: Verdict::Dropped, matched: None };
            rows.iter().map(|row| holds(row).then(finding)).collect()
        }
    }

    #[test]
    fn a_row_is_dropped_once_by_the_first_screen_that_objects() {
        let screens: Vec<Arc<dyn Screen>> = vec![Arc::new(Forbids("a")), Arc::new(Forbids("b"))];
        let screens = Screens { screens, benchmarks: Vec::new() };
        let rows = ["ba", "c", "b", "a"].map(|code| Row::Pair { code, docstring: "" });
        let mut findings = String::new();
        let dropped_for = screens.apply(rows.into(), |finding| findings += finding.reason);
        let reasons = Vec::from_iter(dropped_for.into_iter().map(|it| Some(it?.reason)));
        assert_eq!(reasons, [Some("a"), None, Some("b"), Some("a")]);
        assert_eq!(findings, "aab");
    }
}
