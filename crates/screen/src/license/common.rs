//! Finds a common licence at the start of a file, without loading every SPDX licence.
//!
//! Each licence's terms run from a known opening phrase to a known closing one. Comparing only that
//! passage leaves out titles, copyright lines and the notices of bundled code.

use std::ops::Range;
use std::sync::OnceLock;

use super::additions::added_condition;
use super::official::Official;
use super::pairs::Pairs;
use super::words::{Word, find, find_any, has_any};

/// An SPDX id, with the words that open and close its terms.
type Phrases = (&'static str, &'static str, &'static str);

#[rustfmt::skip]
const COMMON: [Phrases; 17] = [
    ("MIT", "permission is hereby granted free of charge", "dealings in the software"),
    ("MIT-0", "permission is hereby granted free of charge", "dealings in the software"),
    ("BSD-2-Clause", "redistribution and use", "possibility of such damage"),
    ("BSD-3-Clause", "redistribution and use", "possibility of such damage"),
    ("ISC", "permission to use copy modify", "performance of this software"),
    ("0BSD", "permission to use copy modify", "performance of this software"),
    ("Apache-2.0", "terms and conditions for use reproduction", "such warranty or additional liability"),
    ("Apache-2.0", "licensed under the apache license", "limitations under the license"),
    ("Unlicense", "this is free and unencumbered software", "dealings in the software"),
    ("MPL-2.0", "1 definitions 1 1 contributor means each individual", "as defined by the mozilla public license v 2 0"),
    ("MPL-2.0", "this source code form is subject to", "org mpl 2 0"),
    ("GPL-2.0-only", "the licenses for most software are designed", "end of terms and conditions"),
    ("LGPL-2.0-only", "the licenses for most software are designed", "end of terms and conditions"),
    ("LGPL-2.1-only", "the licenses for most software are designed", "end of terms and conditions"),
    ("GPL-3.0-only", "the gnu general public license is a free copyleft", "end of terms and conditions"),
    ("AGPL-3.0-only", "the gnu affero general public license is a free", "end of terms and conditions"),
    ("LGPL-3.0-only", "this version of the gnu lesser general public license incorporates", "that version for the library"),
];

/// Phrases that introduce somebody else's terms.
const BUNDLING: &str = "bundled|bundles|vendored|third party code|third party software|\
    third party components|third party libraries|third party licenses|third party notices";
/// A file that names one of these families and then gives another licence's terms is ambiguous.
const FAMILIES: [&str; 4] = ["apache", "bsd", "gpl", "mit"];
/// After this many words, copyright lines aside, a licence is no longer the file's first.
const MAX_PREAMBLE_WORDS: usize = 400;
/// The least similarity that counts. It allows an organisation's name for "the copyright holder".
const REWORDED_SCORE: f32 = 0.84;
/// Terms that differ by up to about this many words are the same terms.
const CLOSE_WORDS: f32 = 15.0;

/// A common licence whose terms were found in a file.
pub(super) struct Found {
    pub(super) id: &'static str,
    pub(super) score: f32,
    /// The terms are close and nothing is added, so rarer licences need not be tried.
    pub(super) is_certain: bool,
    /// The file says more than the licence does.
    pub(super) says_more: bool,
    /// The start of a condition that the file adds.
    pub(super) addition: Option<String>,
}

pub(super) fn includes(id: &str) -> bool {
    COMMON.iter().any(|phrases| phrases.0 == id)
}

/// The common licences whose terms may be among these words, since their opening is.
pub(super) fn opened_in(words: &[Word]) -> impl Iterator<Item = &'static str> {
    COMMON.iter().filter(|(_, opening, _)| find(words, opening).is_some()).map(|it| it.0)
}

pub(super) fn leading_license(words: &[Word]) -> Option<Found> {
    let head = &words[..words.len().min(MAX_PREAMBLE_WORDS)];
    let openings = COMMON.map(|(_, opening, _)| find(head, opening).map(|range| range.start));
    let first = *openings.iter().flatten().min()?;
    let preamble = &words[..first];
    if has_any(preamble, BUNDLING) {
        return None;
    }
    let candidates = (0..COMMON.len()).filter(|&index| openings[index] == Some(first));
    let matches = candidates.filter_map(|index| compare(words, index));
    let best = matches.max_by(|a, b| a.score.total_cmp(&b.score))?;
    let id = best.id.to_ascii_lowercase();
    let mut others = FAMILIES.iter().filter(|family| !id.contains(*family));
    others.all(|family| !has_any(preamble, family)).then_some(best)
}

fn compare(words: &[Word], index: usize) -> Option<Found> {
    static REFERENCES: [OnceLock<Option<Reference>>; COMMON.len()] =
        [const { OnceLock::new() }; COMMON.len()];
    let phrases = COMMON[index];
    let terms = terms_in(words, phrases)?;
    let reference = REFERENCES[index].get_or_init(|| Reference::new(phrases)).as_ref()?;

    let score = Pairs::of(&words[terms.clone()]).similarity(&reference.terms);
    // Titles and addresses vary by a few words; a clause takes more.
    let says_more = words.len() - terms.end > reference.trailing_words + 10
        || terms.len() > reference.words + 5;
    (score >= REWORDED_SCORE).then(|| Found {
        id: phrases.0,
        score,
        says_more,
        is_certain: (1.0 - score) * reference.words as f32 <= CLOSE_WORDS && !says_more,
        addition: withheld_right(&words[terms.clone()], phrases.0).or_else(|| {
            added_condition(&words[..own_words(words, &terms, phrases)], terms, phrases.0)
        }),
    })
}

/// A licence can also be narrowed by leaving out one of the things that it allows.
fn withheld_right(terms: &[Word], id: &str) -> Option<String> {
    let rights = ["copy", "modify", "publish", "distribute", "sell"];
    let missing = rights.into_iter().find(|right| id.starts_with("MIT") && !has_any(terms, right));
    missing.map(|right| format!("no right to {right}"))
}

/// How many words come before the notices of other people's code.
fn own_words(words: &[Word], terms: &Range<usize>, (id, opening, _): Phrases) -> usize {
    let rest = &words[terms.end..];
    let others = COMMON.iter().filter(|other| other.0 != id && other.1 != opening);
    let stops = others.filter_map(|other| find(rest, other.1)).chain(find_any(rest, BUNDLING));
    terms.end + stops.map(|stop| stop.start).min().unwrap_or(rest.len())
}

/// The measurements of a licence's official text, which a file is compared with.
struct Reference {
    terms: Pairs,
    words: usize,
    trailing_words: usize,
}

impl Reference {
    fn new(phrases: Phrases) -> Option<Self> {
        let words = Official::of(phrases.0)?.words();
        let terms = terms_in(words, phrases)?;
        Some(Self {
            words: terms.len(),
            trailing_words: words.len() - terms.end,
            terms: Pairs::of(&words[terms]),
        })
    }
}

fn terms_in(words: &[Word], (_, opening, closing): Phrases) -> Option<Range<usize>> {
    let start = find(words, opening)?.start;
    Some(start..start + find(&words[start..], closing)?.end)
}
