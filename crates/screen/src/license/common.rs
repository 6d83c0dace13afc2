//! Finds a common licence at the start of a file, without loading every SPDX licence.
//!
//! Each licence's terms run from a known opening phrase to a known closing one. Comparing only that
//! passage leaves out titles, copyright lines and the notices of bundled code.

use std::ops::Range;
use std::sync::OnceLock;

use spdx::detection::TextData;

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

/// Words that signal a further condition when a file has more of them than the licence itself.
const RESTRICTIONS: &str = "commercial commercially noncommercial proprietary confidential \
    prohibited evil military nuclear advertising endorse acknowledgment acknowledgement sell";
/// Words that introduce somebody else's terms.
const BUNDLING: &str = "bundled bundles vendored";
/// A file that names one of these families and then gives another licence's terms is ambiguous.
const FAMILIES: [&str; 4] = ["apache", "bsd", "gpl", "mit"];
/// After this many words, copyright lines aside, a licence is no longer the file's first.
const MAX_PREAMBLE_WORDS: usize = 150;
/// How far past the terms a further condition is looked for, in words.
const RIDER_WORDS: usize = 200;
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
    pub(super) has_additions: bool,
}

pub(super) fn includes(id: &str) -> bool {
    COMMON.iter().any(|phrases| phrases.0 == id)
}

pub(super) fn leading_license(text: &str) -> Option<Found> {
    let words = words_of(text);
    let head = &words[..words.len().min(MAX_PREAMBLE_WORDS)];
    let openings = COMMON.map(|(_, opening, _)| find(head, opening).map(|range| range.start));
    let first = *openings.iter().flatten().min()?;
    let preamble = &words[..first];
    if count(preamble, BUNDLING) > 0 || find(preamble, "third party").is_some() {
        return None;
    }
    let candidates = (0..COMMON.len()).filter(|&index| openings[index] == Some(first));
    let matches = candidates.filter_map(|index| compare(&words, index));
    let best = matches.max_by(|a, b| a.score.total_cmp(&b.score))?;
    let id = best.id.to_ascii_lowercase();
    let mut others = FAMILIES.iter().filter(|family| !id.contains(*family));
    others.all(|family| count(preamble, family) == 0).then_some(best)
}

fn compare(words: &[String], index: usize) -> Option<Found> {
    static REFERENCES: [OnceLock<Option<Reference>>; COMMON.len()] =
        [const { OnceLock::new() }; COMMON.len()];
    let phrases = COMMON[index];
    let terms = terms_in(words, phrases)?;
    let reference = REFERENCES[index].get_or_init(|| Reference::new(phrases)).as_ref()?;

    let reach = reference.trailing_words + RIDER_WORDS;
    if restrictions(words, terms.end, reach, phrases.0) > reference.restrictions {
        return None;
    }

    let score = fingerprint(&words[terms.clone()]).match_score(&reference.terms);
    // Titles and addresses vary by a few words; a clause takes more.
    let has_additions = words.len() - terms.end > reference.trailing_words + 10
        || terms.len() > reference.words + 5;
    (score >= REWORDED_SCORE && terms.len() <= reference.words + 30).then_some(Found {
        id: phrases.0,
        score,
        has_additions,
        is_certain: (1.0 - score) * reference.words as f32 <= CLOSE_WORDS && !has_additions,
    })
}

/// Counts restricting words up to `reach` past the terms, or until other people's notices begin.
fn restrictions(words: &[String], terms_end: usize, reach: usize, id: &str) -> usize {
    let rider = &words[terms_end..words.len().min(terms_end + reach)];
    let others = COMMON.iter().filter(|other| other.0 != id).map(|other| other.1);
    let stops = others.chain(BUNDLING.split(' ')).filter_map(|phrase| find(rider, phrase));
    let length = stops.map(|stop| stop.start).min().unwrap_or(rider.len());
    count(&words[..terms_end + length], RESTRICTIONS)
}

/// The measurements of a licence's official text, which a file is compared with.
struct Reference {
    terms: TextData,
    words: usize,
    trailing_words: usize,
    restrictions: usize,
}

impl Reference {
    fn new(phrases: Phrases) -> Option<Self> {
        let words = words_of(spdx::license_id(phrases.0)?.text());
        let terms = terms_in(&words, phrases)?;
        Some(Self {
            words: terms.len(),
            trailing_words: words.len() - terms.end,
            restrictions: restrictions(&words, terms.end, words.len(), phrases.0),
            terms: fingerprint(&words[terms]),
        })
    }
}

/// Splits a text into lower-case words, without the lines that only name a copyright holder.
fn words_of(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for line in text.split(['\n', '\r']) {
        let start = words.len();
        let parts = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.extend(parts.map(str::to_lowercase));
        let names_holder = matches!(&words[start..], [first, second, rest @ ..]
            if first == "copyright" && rest.len() < 15
                && (second == "c" || second.parse::<u16>().is_ok()));
        if names_holder {
            words.truncate(start);
        }
    }
    words
}

fn terms_in(words: &[String], (_, opening, closing): Phrases) -> Option<Range<usize>> {
    let start = find(words, opening)?.start;
    Some(start..start + find(&words[start..], closing)?.end)
}

fn find(words: &[String], phrase: &str) -> Option<Range<usize>> {
    let phrase: Vec<&str> = phrase.split(' ').collect();
    let start = words.windows(phrase.len()).position(|window| window == phrase)?;
    Some(start..start + phrase.len())
}

fn count(words: &[String], list: &str) -> usize {
    let list: Vec<&str> = list.split(' ').collect();
    words.iter().filter(|word| list.contains(&word.as_str())).count()
}

fn fingerprint(words: &[String]) -> TextData {
    // Numbers go, since clauses are as often bulleted. The leading line keeps `TextData` from
    // dropping the passage as a first line that mentions copyright.
    let kept = words.iter().filter(|word| word.parse::<u16>().is_err());
    TextData::new(&kept.fold("terms\nof".to_owned(), |text, word| text + " " + word))
}
