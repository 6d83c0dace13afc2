//! Finds conditions that a file adds to a known licence.
//!
//! A word of the file is *explained* if it lies in a run of words that the licence's own text has
//! too. Names, titles and notices are unexplained and harmless, so only certain words count there.

use std::collections::HashSet;
use std::ops::Range;

use super::words::{find_any, words_of};

const RUN_WORDS: usize = 4;
/// No name of an organisation is this long, so such a passage within the terms is a new clause.
const CLAUSE_WORDS: usize = 18;
const QUOTED_WORDS: usize = 12;
/// These restrict wherever they stand.
const RESTRICTIONS: &str = "commercial|commercially|noncommercial|proprietary|confidential|\
    prohibited|prohibits|forbidden|evil|military|nuclear|sell|sold|resell|resale|may not|must not|\
    shall not|cannot|can not|do not use|not be used|not for|not permitted|not allowed|not granted|\
    not apply|no part|no one may|use only|purposes only|only for|only be|solely for|you must|\
    written permission|written consent|prior permission|commons clause|additional condition|\
    additional conditions|additional terms|additional restriction|additional restrictions";
/// Within the terms these are enough to change what is granted.
const QUALIFIERS: &str = "not|no|never|non|only|must|except|excluding|unless|provided|but|if|\
    personal|academic|educational|advertising";
/// Common wordings that mean the same as SPDX's texts, and the GPL 2's last advice, which SPDX's lacks.
const VARIANTS: &str = "the name of the author may not be used to endorse or promote \
    the names of the authors may not be used the names of the contributors may not be used \
    the names of its contributors may not be used names of the copyright holders may not be used \
    may not be used to endorse or promote this software without specific prior written permission \
    incorporating your program into proprietary programs if your program \
    useful to permit linking proprietary applications with the library";

/// The first phrase in `words` that restricts.
pub(super) fn restriction_in(words: &[String]) -> Option<Range<usize>> {
    find_any(words, RESTRICTIONS)
}

/// Quotes the first condition in `words` that the licence `id` lacks. `terms` is where the terms
/// themselves stand, if that is known.
pub(super) fn added_condition(words: &[String], terms: Range<usize>, id: &str) -> Option<String> {
    let official = words_of(spdx::license_id(id).map_or("", |license| license.text()));
    let variants = words_of(VARIANTS);
    let known: HashSet<_> =
        official.windows(RUN_WORDS).chain(variants.windows(RUN_WORDS)).collect();
    let mut is_explained = vec![false; words.len()];
    for (start, _) in words.windows(RUN_WORDS).enumerate().filter(|(_, run)| known.contains(run)) {
        is_explained[start..start + RUN_WORDS].fill(true);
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
