//! The card's section on what a user should know before trusting a score.

use super::splits;
use crate::Manifest;

pub(super) fn limitations(manifest: &Manifest) -> Vec<String> {
    let splits = splits(manifest);
    let has_assertions = splits.iter().any(|split| split.table.kind().has_assertions());
    let points = [
        (
            has_assertions && manifest.settings.rules == "paper",
            "Under the `paper` rules an edit near the top of a file makes every assertion below it new \
             again, which repeats training rows in the in-repo suites. `repoquarry verify` measures how many.",
        ),
        (
            has_assertions,
            "Many targets can be guessed or copied, and some are not expected values. The labels mark \
             them, and `repoquarry score` gives the hard rows a figure of their own.",
        ),
        (
            has_assertions,
            "Suites are not balanced, so one large repository can decide a mean over rows. No test was \
             run: a target is what its author wrote, whether or not it passed.",
        ),
        (
            true,
            "Public code is in most models' pre-training data. Only rows that were committed after a \
             model's cut-off are surely new to it.",
        ),
        (
            true,
            "The search for credentials knows common formats only, and nothing looks for personal data.",
        ),
    ];
    let list = points.iter().filter(|point| point.0).map(|(_, point)| format!("- {point}"));
    if splits.is_empty() {
        Vec::new()
    } else {
        vec!["## Limitations".to_owned(), Vec::from_iter(list).join("\n")]
    }
}
