//! Reads the texts and names of licences as plain words.

use std::collections::BTreeSet;
use std::ops::Range;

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
pub(super) fn words_of(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for line in text.split(['\n', '\r']) {
        let start = words.len();
        let parts = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.extend(parts.map(str::to_lowercase));
        let names_holder = matches!(&words[start..], [first, second, rest @ ..]
            if first == "copyright" && rest.len() < 15
                && (second == "c" || second.parse::<u16>().is_ok()));
        if names_holder && restriction_in(&words[start..]).is_none() {
            words.truncate(start);
        }
    }
    words
}

pub(super) fn find(words: &[String], phrase: &str) -> Option<Range<usize>> {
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
pub(super) fn find_any(words: &[String], phrases: &str) -> Option<Range<usize>> {
    phrases.split('|').filter_map(|phrase| find(words, phrase)).min_by_key(|range| range.start)
}

/// The first phrase in `words` that restricts.
pub(super) fn restriction_in(words: &[String]) -> Option<Range<usize>> {
    find_any(words, RESTRICTIONS)
}

pub(super) fn has_any(words: &[String], phrases: &str) -> bool {
    find_any(words, phrases).is_some()
}

pub(super) fn families_in(words: &[String]) -> BTreeSet<&'static str> {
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
