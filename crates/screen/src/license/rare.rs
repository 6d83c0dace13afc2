//! Finds a licence outside the common ones, among all those of SPDX.

use spdx::detection::TextData;

use super::common;
use super::official::{OFFICIAL, Official};
use super::pairs::Pairs;

/// How similar a whole file must be to one of the rarer licences to count as that licence.
const WHOLE_FILE_SCORE: f32 = 0.9;
/// Comparing a file with every licence would take longer than mining a small repository. So it is
/// compared only with those of about its length, and only if it has most of one of their passages.
const LENGTH_RATIO: usize = 2;
/// A licence whose plain words are less similar than this is not scored.
const NEAR_SCORE: f32 = 0.75;

/// The licence that the whole text resembles most, with the similarity.
pub(super) fn rare_license(text: &str, words: &[String]) -> Option<(String, f32)> {
    let (pairs, length) =
        (Pairs::of(words), text.split_whitespace().map(|it| it.len() + 1).sum::<usize>());
    let candidates = OFFICIAL.iter().filter(|it| {
        (length / LENGTH_RATIO..length * LENGTH_RATIO).contains(&it.text.len())
            && !is_old_spelling(it.id)
            && it.passages().iter().any(|passage| pairs.has_most_of(passage))
            && pairs.similarity(it.pairs()) >= NEAR_SCORE
    });
    let mut candidates = Vec::from_iter(candidates.map(|it| (only_this_version(it.id), it)));
    candidates.dedup_by(|a, b| a.0 == b.0 && a.1.text == b.1.text);
    // Reject a near match to MIT, BSD or another common licence: a small edit can add a restriction.
    let is_rare = |id: &str| !common::includes(id);
    candidates.iter().find(|(id, _)| is_rare(id))?;
    // `TextData` also leaves out titles, addresses and the like, which makes it slow.
    let whole = TextData::new(text);
    let score = |(id, license): (String, &Official)| (id, whole.match_score(license.data()));
    // Some ids share one text. The shortest is the plain one.
    let scores = candidates.into_iter().map(score);
    let best = scores.max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.len().cmp(&a.0.len())));
    best.filter(|(id, score)| *score >= WHOLE_FILE_SCORE && is_rare(id))
}

/// A licence's text does not say whether the project allows later versions.
fn only_this_version(id: &str) -> String {
    id.strip_suffix("-or-later").map_or_else(|| id.to_owned(), |base| format!("{base}-only"))
}

/// Whether the id is one like `GPL-2.0` or `GPL-2.0+`, whose text also stands under a newer id.
fn is_old_spelling(id: &str) -> bool {
    spdx::license_id(&format!("{}-only", id.trim_end_matches('+'))).is_some()
}
