//! Finds conditions that a file adds to a known licence.
//!
//! A word of the file is *explained* if it lies in a run of words that the licence's own text has
//! too. Names, titles and notices are unexplained and harmless, so only certain words count there.

use std::ops::Range;

use foldhash::HashSet;

use super::words::{find_any, restriction_in, words_of};

const RUN_WORDS: usize = 4;
/// Outside the terms a run must be longer, or `you may not use` would explain any new ban.
const OUTER_RUN_WORDS: usize = 7;
/// No name of an organisation is this long, so such a passage within the terms is a new clause.
const CLAUSE_WORDS: usize = 18;
const QUOTED_WORDS: usize = 12;
/// Within the terms these are enough to change what is granted.
const QUALIFIERS: &str = "not|no|never|non|only|must|except|excluding|unless|provided|but|if|\
    personal|academic|educational|advertising";
/// Phrases that have such words and restrict nothing. The last two are from the GPL 2's closing
/// advice, which SPDX's text lacks.
const HARMLESS: &str = "may not be used to endorse|without specific prior written permission|\
    not limited to|unless otherwise|except where otherwise|except as otherwise|except where noted|\
    0 only|1 only|2 only|3 only|into proprietary programs|linking proprietary applications";

/// Quotes the first condition in `words` that the licence `id` lacks. `terms` is where the terms
/// themselves stand, if that is known.
pub(super) fn added_condition(words: &[String], terms: Range<usize>, id: &str) -> Option<String> {
    let official = words_of(spdx::license_id(id).map_or("", |license| license.text()));
    let mut is_explained = vec![false; words.len()];
    for (length, part) in [(RUN_WORDS, terms.clone()), (OUTER_RUN_WORDS, 0..words.len())] {
        let known: HashSet<_> = official.windows(length).collect();
        let runs = (part.start..).zip(words[part].windows(length));
        runs.filter(|it| known.contains(it.1))
            .for_each(|it| is_explained[it.0..][..length].fill(true));
    }
    for phrase in HARMLESS.split('|').map(|phrase| Vec::from_iter(phrase.split(' '))) {
        let runs = words.windows(phrase.len()).enumerate().filter(|(_, run)| *run == phrase);
        runs.for_each(|(start, run)| is_explained[start..][..run.len()].fill(true));
    }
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
