//! Finds a licence outside the common ones, among all those of SPDX.

use std::cmp::Reverse;

use super::common;
use super::official::{OFFICIAL, Official};
use super::pairs::Pairs;
use super::words::{Word, runs_of};

/// How similar a whole file must be to one of the rarer licences to count as that licence.
const WHOLE_FILE_SCORE: f32 = 0.9;
/// Comparing a file with every licence would take longer than mining a small repository. So it is
/// compared only with those of about its length, and only if it has most of one of their passages.
const LENGTH_RATIO: usize = 2;

/// The licence that the whole text resembles most, with the similarity.
pub(super) fn rare_license(text: &str, words: &[Word]) -> Option<(String, f32)> {
    let (pairs, length) =
        (Pairs::of(words), text.split_whitespace().map(|it| it.len() + 1).sum::<usize>());
    let candidates = OFFICIAL.iter().filter(|it| {
        (length / LENGTH_RATIO..length * LENGTH_RATIO).contains(&it.text.len())
            && !is_old_spelling(it.id)
            && it.passages().iter().any(|passage| pairs.has_most_of(passage))
    });
    let scores = candidates.map(|it| (it, pairs.similarity(it.pairs())));
    // Versions of a licence may differ only in numbers, which the score leaves out. Some ids even share
    // one text, and the shortest is the plain one.
    let closeness = |it: &Official| {
        let shared = runs_of(words, 2).filter(|run| it.runs(2).contains(run));
        (shared.count(), Reverse(only_this_version(it.id).len()))
    };
    let close = scores.filter(|(_, score)| *score >= WHOLE_FILE_SCORE);
    let (best, score) = close
        .max_by(|a, b| a.1.total_cmp(&b.1).then_with(|| closeness(a.0).cmp(&closeness(b.0))))?;
    // Reject a near match to MIT, BSD or another common licence: a small edit can add a restriction.
    Some((only_this_version(best.id), score)).filter(|(id, _)| !common::includes(id))
}

/// A licence's text does not say whether the project allows later versions.
fn only_this_version(id: &str) -> String {
    id.strip_suffix("-or-later").map_or_else(|| id.to_owned(), |base| format!("{base}-only"))
}

/// Whether the id is one like `GPL-2.0` or `GPL-2.0+`, whose text also stands under a newer id.
fn is_old_spelling(id: &str) -> bool {
    spdx::license_id(&format!("{}-only", id.trim_end_matches('+'))).is_some()
}
