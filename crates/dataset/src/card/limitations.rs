//! The card's section on what a user should know before trusting a score.

use repoquarry_text::number;

use super::splits;
use crate::{Manifest, Table};

pub(super) fn limitations(manifest: &Manifest) -> Vec<String> {
    let splits = splits(manifest);
    let has_assertions = splits.iter().any(|split| split.table.kind().has_assertions());
    let pairs = manifest.file(Table::Docstrings).map_or(0, |file| file.rows);
    let held_out = format!(
        "**{} of the {} docstring pairs come from held-out repositories**, although their file is \
         called `train`. A model that is trained on them has seen the code that the cross-repo suites \
         test. Filter them as above, or use `repoquarry export --from docstrings`, which splits them apart.",
        number(manifest.held_out_docstrings()),
        number(pairs)
    );
    let points = [
        (manifest.held_out_docstrings() > 0, held_out.as_str()),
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
