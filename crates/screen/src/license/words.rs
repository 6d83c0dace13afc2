//! Reads the texts and names of licences as plain words.

use std::collections::BTreeSet;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

/// A licence has thousands of words, and this keeps each without an allocation of its own.
pub(super) type Word = compact_str::CompactString;

/// Each family of licences with the phrases that name it. The first that fits an id is its family.
const FAMILIES: [(&str, &str); 10] = [
    ("agpl", "agpl|agplv3|agpl3|affero"),
    ("lgpl", "lgpl|lgplv2|lgplv3|lgpl2|lgpl3|lesser general|library general"),
    ("gpl", "gpl|gplv2|gplv3|gpl2|gpl3|gnu general|gnu public"),
    ("apache", "apache|apache2|asl"),
    ("bsd", "bsd|bsd2|bsd3|0bsd|freebsd"),
    ("isc", "isc|iscl"),
    ("mit", "mit|expat|x11"),
    ("mpl", "mpl|mpl2|mplv2|mozilla"),
    ("unlicense", "unlicense"),
    ("proprietary", "proprietary|commercial|noncommercial|confidential|all rights reserved"),
];

/// These phrases restrict wherever they stand.
const RESTRICTIONS: &str = "commercial|commercially|noncommercial|nc|non profit|nonprofit|proprietary|\
    confidential|prohibited|prohibits|forbidden|restricted|limited to|evil|military|sell|sold|resell|\
    resale|may not|must not|shall not|cannot|can not|do not use|not be used|not for|not permitted|\
    not allowed|not granted|not apply|no part|no use|no one may|only|solely|except|unless|you must|\
    written permission|written consent|prior permission|commons clause|additional condition|\
    additional conditions|additional terms|additional restriction|additional restrictions";

/// Splits a text into lower-case words, without the lines that only name a copyright holder.
pub(super) fn words_of(text: &str) -> Vec<Word> {
    words_and_lines(text).0
}

/// The [`words_of`] a text, and each of its lines with the place of its own among them.
pub(super) fn words_and_lines(text: &str) -> (Vec<Word>, Vec<(&str, Range<usize>)>) {
    let mut words = Vec::with_capacity(text.len() / 6);
    let lines = Vec::from_iter(text.split(['\n', '\r']).map(|line| {
        let start = words.len();
        add_words(line, &mut words);
        (line, start..words.len())
    }));
    (words, lines)
}

fn add_words(line: &str, words: &mut Vec<Word>) {
    let start = words.len();
    match line.is_ascii() {
        // This gives the same words several times as fast.
        true => words.extend(parts(&line.to_ascii_lowercase()).map(Word::new)),
        false => words.extend(parts(line).map(Word::from_str_to_lowercase)),
    }
    let names_holder = matches!(&words[start..], [first, second, rest @ ..]
        if first == "copyright" && rest.len() < 15
            && (second == "c" || second.parse::<u16>().is_ok()));
    if names_holder && restriction_in(&words[start..]).is_none() {
        words.truncate(start);
    }
}

/// The words of a text as they are written.
pub(super) fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|part| !part.is_empty())
}

/// A hash for each run of `length` neighbouring words.
pub(super) fn runs_of<'a>(
    words: impl IntoIterator<Item = &'a Word>,
    length: usize,
) -> impl Iterator<Item = u64> {
    let hashes = Vec::from_iter(words.into_iter().map(|it| xxh3_64(it.as_bytes())));
    let join = |all: u64, next: &u64| all.rotate_left(7).wrapping_add(*next);
    (length..=hashes.len()).map(move |end| hashes[end - length..end].iter().fold(0, join))
}

pub(super) fn find(words: &[Word], phrase: &str) -> Option<Range<usize>> {
    // The first letter spares almost every comparison.
    let may_start = |at: &usize| words[*at].as_bytes().first() == phrase.as_bytes().first();
    (0..words.len()).filter(may_start).find_map(|start| {
        let mut rest = phrase;
        for (at, word) in words.iter().enumerate().skip(start) {
            match rest.strip_prefix(word.as_str())? {
                "" => return Some(start..at + 1),
                more => rest = more.strip_prefix(' ')?,
            }
        }
        None
    })
}

/// Finds the earliest of some phrases, which have `|` between them.
pub(super) fn find_any(words: &[Word], phrases: &str) -> Option<Range<usize>> {
    phrases.split('|').filter_map(|phrase| find(words, phrase)).min_by_key(|range| range.start)
}

/// The first phrase in `words` that restricts.
pub(super) fn restriction_in(words: &[Word]) -> Option<Range<usize>> {
    find_any(words, RESTRICTIONS)
}

pub(super) fn has_any(words: &[Word], phrases: &str) -> bool {
    find_any(words, phrases).is_some()
}

pub(super) fn families_in(words: &[Word]) -> BTreeSet<&'static str> {
    FAMILIES.iter().filter(|(_, names)| has_any(words, names)).map(|it| it.0).collect()
}

pub(super) fn family_of(id: &str) -> Option<&'static str> {
    let words = words_of(id);
    FAMILIES.iter().find(|(_, names)| has_any(&words, names)).map(|it| it.0)
}

/// Puts an id in lower case, without `-only`, `-or-later` or `+`, which a licence's text cannot show.
pub(super) fn without_range(id: &str) -> String {
    let id = id.trim().to_ascii_lowercase();
    let base = ["-only", "-or-later", "+"].iter().find_map(|suffix| id.strip_suffix(suffix));
    base.unwrap_or(&id).to_owned()
}
