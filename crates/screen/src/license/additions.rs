//! Finds conditions that a file adds to a known licence.
//!
//! A word of the file is *explained* if it lies in a run of words that the licence's own text has
//! too. Names, titles and notices are unexplained and harmless, so only certain words count there.

use std::ops::Range;

use super::official::{MAX_RUN_WORDS, Official};
use super::words::{Word, find, find_any, restriction_in, runs_of};

const RUN_WORDS: usize = 4;
/// Outside the terms a run must be longer, or `you may not use` would explain any new ban.
const OUTER_RUN_WORDS: usize = MAX_RUN_WORDS;
/// No name of an organisation is this long, so such a passage within the terms is a new clause.
const CLAUSE_WORDS: usize = 18;
const QUOTED_WORDS: usize = 12;
/// Within the terms these are enough to change what is granted.
const QUALIFIERS: &str = "not|no|never|non|only|must|except|excluding|unless|provided|but|if|\
    personal|academic|educational|advertising";
/// Phrases that have such words and restrict nothing. The last three are from the GPL 2's closing
/// advice, which SPDX's text lacks.
const HARMLESS: &str = "may not be used to endorse|without specific prior written permission|\
    neither the name of|nor the names of|including the next paragraph|you may use this|\
    not limited to|unless otherwise|except where otherwise|except as otherwise|except where noted|\
    0 only|1 only|2 only|3 only|this general public license does not permit incorporating your program into proprietary programs|\
    if your program is a subroutine library you may consider it more useful to permit linking proprietary \
    applications with the library if this is what you want to do use the gnu|public license instead of this license";

/// Quotes the first condition in `words` that the licence `id` lacks. `terms` is where the terms
/// themselves stand, if that is known.
pub(super) fn added_condition(words: &[Word], terms: Range<usize>, id: &str) -> Option<String> {
    let official = &Vec::from_iter(Official::of(id));
    let mut is_explained = explained(words, official, OUTER_RUN_WORDS);
    let in_terms = explained(&words[terms.clone()], official, RUN_WORDS);
    is_explained[terms.clone()].iter_mut().zip(in_terms).for_each(|(it, also)| *it |= also);
    let mut end = 0;
    is_explained.chunk_by(|a, b| a == b).find_map(|run| {
        let start = end;
        end += run.len();
        let passage = words.get(start..end).filter(|_| !run[0])?;
        let is_in_terms = terms.start < start && end < terms.end;
        let qualifier = || find_any(passage, QUALIFIERS).filter(|_| is_in_terms);
        let clause = || (is_in_terms && passage.len() >= CLAUSE_WORDS).then_some(0..0);
        let found = restriction_in(passage).or_else(qualifier).or_else(clause)?;
        let quoted = &passage[found.start.saturating_sub(QUOTED_WORDS / 3)..];
        Some(quoted[..quoted.len().min(QUOTED_WORDS)].join(" "))
    })
}

/// Says for each word whether it lies in a harmless phrase, or in `length` words that a licence has.
pub(super) fn explained(words: &[Word], licences: &[&Official], length: usize) -> Vec<bool> {
    let mut is_explained = vec![false; words.len()];
    let known = Vec::from_iter(licences.iter().map(|it| it.runs(length)));
    let runs = runs_of(words, length).enumerate();
    let runs = runs.filter(|(_, run)| known.iter().any(|it| it.contains(run)));
    runs.for_each(|(start, _)| is_explained[start..][..length].fill(true));
    // Most files are a licence's own text, so phrases are looked for only around the other words.
    let mut end = 0;
    for run in is_explained.clone().chunk_by(|a, b| a == b) {
        let start = end;
        end += run.len();
        for phrase in HARMLESS.split('|').filter(|_| !run[0]) {
            let reach = phrase.matches(' ').count();
            let (mut from, to) = (start.saturating_sub(reach), words.len().min(end + reach));
            while let Some(found) = find(&words[from..to], phrase) {
                is_explained[from..][found.clone()].fill(true);
                from += found.start + 1;
            }
        }
    }
    is_explained
}
