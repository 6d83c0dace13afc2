//! What an export prints last.

use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR_STR, Path};

use repoquarry_export::Manifest;
use repoquarry_text::{counted, number, table};

use crate::text::shown;

/// Tabulates each suite's rows, its cut prompts, and what was left out for each reason.
pub(crate) fn of_export(manifest: &Manifest, out: &Path) -> String {
    let suites = &manifest.suites;
    let reasons = BTreeSet::from_iter(suites.iter().flat_map(|suite| suite.left_out.keys()));
    // Many reasons would be too wide side by side.
    let (beside, below) =
        if reasons.len() > 3 { (BTreeSet::new(), reasons) } else { (reasons, BTreeSet::new()) };
    let mut headings = ["Suite", "rows", "with a cut prompt"].map(str::to_owned).to_vec();
    let has_context = manifest.settings.context_tokens > 0;
    headings.extend(has_context.then(|| "with context".to_owned()));
    headings.extend(beside.iter().map(|reason| format!("left out: {reason}")));
    let mut rows = vec![headings];
    for suite in suites {
        let left_out = beside.iter().map(|&it| suite.left_out.get(it).copied().unwrap_or(0));
        let counts = [suite.rows, suite.cut_prompts].into_iter();
        let counts =
            counts.chain(has_context.then_some(suite.with_context)).chain(left_out).map(number);
        rows.push([suite.name.clone()].into_iter().chain(counts).collect());
    }

    let mut text = table(&rows) + "\n";
    if !below.is_empty() {
        let line = |first: &str, cell: &dyn Fn(&repoquarry_export::SuiteSummary) -> String| {
            Vec::from_iter([first.to_owned()].into_iter().chain(suites.iter().map(cell)))
        };
        let mut lines = vec![line("Left out", &|suite| suite.name.clone())];
        lines.extend(below.into_iter().map(|reason| {
            line(reason, &|suite| number(suite.left_out.get(reason).copied().unwrap_or(0)))
        }));
        text += &(table(&lines) + "\n");
    }
    if let hidden @ 1.. = suites.iter().map(|suite| suite.hidden_suffixes).sum() {
        text += &format!(
            "In {} the checked code follows the target, and only --style fim or chat shows that suffix.\n",
            counted(hidden, "row")
        );
    }
    if let too_long @ 1.. = suites.iter().map(|suite| suite.over_generation_limit).sum() {
        text += &format!(
            "The completion of {} is longer than the harness's tasks generate. \
             --completion-tokens leaves such rows out.\n",
            counted(too_long, "row")
        );
    }
    text + &format!("Wrote {}{MAIN_SEPARATOR_STR}\n", shown(out).trim_end_matches('/'))
}
