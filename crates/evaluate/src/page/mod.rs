//! The scores as a web page, in the style of a dataset's report.

use std::collections::{BTreeMap, BTreeSet};

use repoquarry_dataset::Suite;
use repoquarry_score::Task;
use repoquarry_screen::mask_credentials;
use repoquarry_text::{end_of, escape_code, escape_line, start_of};
use serde::Serialize;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Evaluation;
use crate::error::Result;
use crate::marking::Marks;
use crate::rows::Rows;

/// Predictions are kept in memory for about this many rows.
const CANDIDATES: u64 = 50_000;
const SHOWN_PER_SUITE: usize = 200;
const INPUT_LINES: usize = 8;
const EXCERPT_BYTES: usize = 1500;
const TITLE_END: &str = " · scores";

/// A row on which the runs disagree or, if there is only one run, which it gets wrong. For
/// docstrings it is any row.
#[derive(Serialize)]
struct ShownRow<'a> {
    id: &'a str,
    suite: &'a str,
    repo_id: &'a str,
    input: String,
    target: String,
    /// Whether each run matches, and its prediction if it has one.
    answers: Vec<(bool, Option<String>)>,
}

/// Chooses rows by their ids alone, so that every run keeps its predictions for the same ones.
pub(crate) fn may_be_shown(rows: &Rows) -> impl Fn(&str) -> bool + use<> {
    let sizes = rows.suites.sizes().into_iter().filter(|(suite, _)| *suite != "train");
    let stride = 1 + sizes.map(|(_, rows)| rows).sum::<u64>() / CANDIDATES;
    move |id| id.bytes().fold(0, |rest, byte| (rest * 257 + u64::from(byte)) % stride) == 0
}

pub(crate) fn page(evaluation: &Evaluation, rows: &Rows, marks: &[Marks]) -> Result<String> {
    let matches = |place: usize| marks.iter().map(move |run| Some(run.get(place)?.matches() > 0));
    let is_worth_showing = |&place: &usize| {
        let given = Vec::from_iter(matches(place).flatten());
        given.contains(&false)
            && (marks.len() == 1 || given.contains(&true) || rows.task == Task::Docstrings)
    };
    let disagreements = (0..rows.all.len()).filter(is_worth_showing).count();
    let candidates = BTreeSet::from_iter(marks.iter().flat_map(|run| run.texts.keys().copied()));
    let mut by_suite = BTreeMap::<&str, BTreeMap<u64, usize>>::new();
    let lot = |id: &str| xxh3_64_with_seed(id.as_bytes(), evaluation.report.seed);
    for place in candidates.into_iter().filter(is_worth_showing) {
        let of_suite = by_suite.entry(rows.all[place].commit.suite).or_default();
        of_suite.insert(lot(rows.all[place].id()), place);
        if of_suite.len() > SHOWN_PER_SUITE {
            of_suite.pop_last();
        }
    }

    let mut shown = Vec::new();
    for (suite, mut places) in by_suite {
        rows.suites.for_each_text(suite, |id, input, target| {
            let Some(place) = places.remove(&lot(id)) else { return };
            let texts =
                marks.iter().map(|run| run.texts.get(&place).map(|it| escape_code(&masked(it))));
            let input = masked(input);
            let start = input.rmatch_indices('\n').nth(INPUT_LINES - 1).map_or(0, |(at, _)| at + 1);
            let cut_mark = if start > 0 { "…\n" } else { "" };
            shown.push(ShownRow {
                id: rows.all[place].id(),
                suite,
                repo_id: &rows.all[place].commit.repo_id,
                input: cut_mark.to_owned() + &escape_code(&end_of(&input[start..], EXCERPT_BYTES)),
                target: escape_code(&start_of(&masked(target), EXCERPT_BYTES)),
                answers: matches(place).map(|it| it == Some(true)).zip(texts).collect(),
            });
        })?;
    }
    shown.sort_by_key(|row| row.id);

    let meanings = BTreeMap::from_iter(Suite::ALL.iter().map(|it| (it.name(), it.meaning())));
    let data = json!({"scores": evaluation, "rows": shown, "disagreements": disagreements, "meanings": meanings});
    let names = Vec::from_iter(evaluation.report.runs.iter().map(|run| escape_line(&run.name)));
    let title = start_of(&names.join(" vs "), 100) + TITLE_END;
    Ok(repoquarry_text::page(&title, include_str!("body.html"), include_str!("sections.js"), &data))
}

/// People share a page more freely than a dataset.
fn masked(text: &str) -> String {
    let mut text = text.to_owned();
    mask_credentials(&mut text);
    text
}

/// Whether a file that starts with this text is a page that [`page`] made.
pub(crate) fn is_earlier_one(start: &str) -> bool {
    start.starts_with("<!doctype html>") && start.contains(&format!("{TITLE_END}</title>"))
}
