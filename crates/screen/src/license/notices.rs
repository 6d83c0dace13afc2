//! Finds text beside a licence that is neither a copyright line nor a known notice.
//!
//! A restriction may be in any words and any language, so nothing here looks for one. Each line must
//! instead be accounted for: by a licence's own text, or by the few words that notices are made of.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::additions::explained;
use super::common;
use super::official::Official;
use super::words::{
    Word, families_in, family_of, find_any, has_any, parts, words_and_lines, words_of,
};

/// What titles and notices are made of. No ban or condition can be put in these words.
const NOTICE_WORDS: &str = "a all along also an and appendix are as at author authors available be \
    been below by c can choice clause co code conditions contributors copies copy copying copyright \
    copyrighted copyrights corp corporation covered details developed developers distributed both contributions dot towards \
    documentation dual either end et al file files following follows for found foundation free from \
    full general gmbh gnu has have here identifier in inc included information is it its \
    later lesser library licence licenced licences license licensed licenses licensing listed llc \
    ltd made md modified more new notice notices obtain of on open option or original other others \
    package present product program project provided public released repository reserved \
    respective revised rights rst see simplified software source spdx team terms text that the these \
    this three to two txt under v version was which with work written you your \
    adapted based borrowed bundled bundles contains derived includes party taken third vendored";
/// A notice may name a project in its first two words, or after one of these.
const BEFORE_NAMES: [&str; 6] = ["of", "from", "by", "at", "on", "bundles"];
/// A holder's name has at most this many words without a capital, as in `van der`.
const MAX_SMALL_WORDS: usize = 5;
/// In a script without spaces or capitals, this many letters count as a word.
const LETTERS_PER_WORD: usize = 4;
const QUOTED_CHARS: usize = 80;

/// Quotes the first line that is not accounted for. `ids` are the licences that the text may name.
pub(super) fn unknown_line(text: &str, ids: &BTreeSet<&str>) -> Option<String> {
    let (words, lines) = words_and_lines(text);
    let mut ids = ids.clone();
    common::opened_in(&words).for_each(|id| _ = ids.insert(id));
    let official = Vec::from_iter(ids.iter().filter_map(|id| Official::of(id)));
    let is_explained = explained(&words, &official, 5);
    let families = BTreeSet::from_iter(ids.iter().filter_map(|id| family_of(id)));
    let names = text.lines().filter(|line| is_copyright(line)).chain(ids.iter().copied());
    let mut known = HashSet::from_iter(names.flat_map(parts).map(Word::from_str_to_lowercase));
    known.extend(NOTICE_WORDS.split(' ').map(Word::new));
    let vocabulary = Vocabulary { known, official, families };

    let mut lists_holders = false;
    lines.into_iter().find_map(|(line, its_words)| {
        let marks = &is_explained[its_words];
        let is_licence = 2 * marks.iter().filter(|it| **it).count() > marks.len();
        if is_licence && !marks.contains(&false) {
            lists_holders = false;
            return None;
        }
        let goes_on = lists_holders && (line.contains(['@', '<']) || has_year(line));
        let names_holders = !is_licence && (is_copyright(line) || goes_on);
        let is_known = match names_holders {
            true => only_names_holders(line),
            false => {
                vocabulary.accounts_for(line, marks, is_licence) || lists_holders && is_name(line)
            }
        };
        lists_holders = names_holders || lists_holders && !is_licence;
        (!is_known).then(|| line.trim().chars().take(QUOTED_CHARS).collect())
    })
}

/// A README says much else, so only a plain ban counts, soon after it has named its licence.
pub(super) fn ban_in_readme(text: &str) -> Option<String> {
    const BANS: &str = "non commercial|noncommercial|not for commercial|no commercial|research only|\
    research purposes only|research use only|academic use only|personal use only";
    let lower = text.to_lowercase();
    ["commercial", "only"].iter().find(|word| lower.contains(**word))?;
    let words = words_of(text);
    let mentions = (0..words.len()).filter(|&at| words[at].starts_with("licen"));
    mentions.map(|at| &words[at..words.len().min(at + 40)]).find_map(|near| {
        let ban = find_any(near, BANS)?;
        (!has_any(&near[..ban.start], "commercial and|commercial or")).then(|| near[ban].join(" "))
    })
}

struct Vocabulary {
    known: HashSet<Word>,
    official: Vec<&'static Official>,
    families: BTreeSet<&'static str>,
}

impl Vocabulary {
    /// `marks` says which of the line's words are a licence's. Where most are, the others may name
    /// an organisation or reword the licence a little.
    fn accounts_for(&self, line: &str, marks: &[bool], is_licence: bool) -> bool {
        let (mut marks, mut previous) = (marks.iter(), Word::default());
        let (mut has_named, mut credits) = (false, false);
        line.split_whitespace().enumerate().all(|(index, token)| {
            let may_name = is_licence || index < 2 || BEFORE_NAMES.contains(&&*previous);
            credits |= previous == "by";
            let mut is_known = true;
            for part in parts(token) {
                let word = Word::from_str_to_lowercase(part);
                let is_own_family = || {
                    let named = families_in(std::slice::from_ref(&word));
                    !named.is_empty() && named.is_subset(&self.families)
                };
                is_known &= marks.next() == Some(&true)
                    || self.known.contains(&word)
                    || word.trim_start_matches('v').parse::<u32>().is_ok()
                    || is_own_family()
                    || (is_licence || credits) && is_capitalised(part)
                    || is_licence && self.official.iter().any(|it| it.has_word(&word));
                previous = word;
            }
            is_known
                || is_address(token)
                || may_name && token.is_ascii() && !std::mem::replace(&mut has_named, true)
        })
    }
}

fn is_capitalised(word: &str) -> bool {
    word.starts_with(|first: char| first.is_uppercase() || first.is_ascii_digit())
}

fn is_address(token: &str) -> bool {
    token.is_ascii() && ["://", "@", "www."].iter().any(|mark| token.contains(mark))
}

fn has_year(line: &str) -> bool {
    parts(line).any(|part| matches!(part.parse(), Ok(1970..2100_u16)))
}

fn is_copyright(line: &str) -> bool {
    let lower = line.to_lowercase();
    let has_sign = lower.contains('©') || lower.contains("(c)");
    let opens = parts(&lower)
        .next()
        .is_some_and(|it| it.ends_with("copyright") || it.ends_with("copyrighttext"));
    opens
        || lower.contains("copyright") && has_sign
        || (has_sign || lower.contains("copyright")) && has_year(line)
}

/// A line of a list of holders, such as `Ada Lovelace`.
fn is_name(line: &str) -> bool {
    let words = Vec::from_iter(parts(line));
    let is_title_case = |word: &&str| is_capitalised(word) && !word.ends_with(char::is_uppercase);
    let is_joint = |word: &&str| matches!(*word, "and" | "contributors" | "others");
    let mut names = line.split([',', '&']).flat_map(|it| it.split(" and "));
    names.all(|name| parts(name).count() <= 3)
        && words.iter().all(|it| is_title_case(it) || is_joint(it))
        && !line.trim_end().ends_with(['.', '!'])
}

/// Whether a copyright line holds names alone, and no sentence after them.
fn only_names_holders(line: &str) -> bool {
    let weight = |token: &str| {
        let is_notice =
            |word: &str| word == "individual" || NOTICE_WORDS.split(' ').any(|it| it == word);
        let small = parts(token).filter(|word| !is_capitalised(word) && !is_notice(word));
        let weight = |word: &str| match word.starts_with(char::is_lowercase) {
            true => 1,
            false => word.chars().count().div_ceil(LETTERS_PER_WORD),
        };
        if is_address(token) { 0 } else { small.map(weight).max().unwrap_or(0) }
    };
    let line = line.replace(['。', '，', '；', ';', '（'], ". ");
    let is_after_initial =
        |at: usize| line[..at].chars().nth_back(1).is_none_or(|it| !it.is_alphabetic());
    let stop = line.match_indices(". ").find(|(at, _)| !is_after_initial(*at));
    let (holder, rest) = line.split_at(stop.map_or(line.len(), |it| it.0));
    let weigh = |text: &str| text.split_whitespace().map(weight).sum::<usize>();
    // In a script without capitals, a second long word is more likely a rider than a name.
    let caseless = holder.split_whitespace().map(|it| {
        it.chars().filter(|c| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase()).count()
    });
    caseless.filter(|&letters| letters > 0).skip(1).all(|letters| letters < LETTERS_PER_WORD)
        && weigh(holder) <= MAX_SMALL_WORDS
        && weigh(rest) == 0
}
