//! Decides whether a docstring is written in English.
//!
//! A detector that goes by letters alone takes short, Latin-rooted English for French or Catalan. So
//! its verdict counts only together with evidence from whole words.

use std::collections::HashSet;
use std::sync::LazyLock;

use whatlang::{Detector, Lang};

use crate::prose::prose;

const FOREIGN_LETTERS_PERCENT: usize = 5;
/// Another language must beat English with more than this confidence.
const CONFIDENCE: f64 = 0.5;
/// English prose of this many words always has one of the commonest.
const WORDS_THAT_NEED_ENGLISH: usize = 20;

/// Words that show English.
const ENGLISH: &str = "the of to and is are be if or with from that this it its by on at when which \
    not will for should must can has have into each all whether otherwise than then used using \
    given return returns value values name number list get set new none true false";
/// Short words of other languages in the Latin script that English and its jargon do not use.
const FOREIGN: &str = "le les la une du des est dans pour avec sur qui que cette ce aux sont ou au \
    el los las una por para con es y si sin como esta este uma um da das dos com em não são ao pelo \
    pela seja il della delle che di gli sono nel dei der die und ist nicht mit von ein eine einer \
    einen wird werden für oder auf zu dem den aus wenn het een van voor niet zijn wordt naar och att \
    för som av på ett og af til ikke er jest nie się oraz dla lub że pro je nebo yang dan untuk dari \
    dengan ini bir için ile ve bu és az egy și cu pentru în sau ja että tai de en se un";

/// Step 6: whether the prose of `docstring` is English. A docstring without prose passes.
///
/// Headers, parameter names, types and code are left out first, because they are English whatever
/// language the author writes in.
pub fn is_english(docstring: &str) -> bool {
    let prose = prose(docstring);
    !has_foreign_script(&prose) && !has_foreign_words(&prose)
}

fn has_foreign_script(prose: &str) -> bool {
    let words = prose.split(|character: char| !character.is_alphabetic());
    let foreign: usize = words.map(foreign_letters).sum();
    let letters = || prose.chars().filter(|character| character.is_alphabetic()).count();
    foreign > 0 && foreign * 100 >= letters() * FOREIGN_LETTERS_PERCENT
}

/// How many letters of a word are of another script than Latin. A formula's symbols are not.
fn foreign_letters(word: &str) -> usize {
    let is_greek = |letter: &char| ('\u{370}'..='\u{3FF}').contains(letter);
    let is_latin_or_symbol = |letter: &char| {
        matches!(letter, '\0'..='\u{36F}' | '\u{1D00}'..='\u{1DFF}' | '\u{2070}'..='\u{2BFF}')
            || matches!(letter, '\u{1D400}'..='\u{1D7FF}')
    };
    let is_formula = word.chars().filter(is_greek).count() < 4;
    word.chars().filter(|it| !(is_latin_or_symbol(it) || is_formula && is_greek(it))).count()
}

fn has_foreign_words(prose: &str) -> bool {
    static LISTS: LazyLock<[HashSet<&str>; 2]> =
        LazyLock::new(|| [ENGLISH, FOREIGN].map(|list| list.split(' ').collect()));
    let lowercase = prose.to_lowercase();
    let words = || lowercase.split_whitespace();
    let english = words().filter(|word| LISTS[0].contains(word)).count();
    // A single letter is more often a variable than a word, and a repeated word is often a name.
    let foreign = words().filter(|word| word.len() > 1 && LISTS[1].contains(word));
    let foreign = HashSet::<_>::from_iter(foreign).len();
    let has_accent = |word: &&str| word.contains(|it| matches!(it, 'à'..='ö' | 'ø'..='\u{24F}'));
    let evidence = foreign + words().filter(has_accent).count();
    if foreign >= 2 && evidence >= 3 && evidence > english {
        return true;
    }
    let lacks_english = english == 0 && words().count() >= WORDS_THAT_NEED_ENGLISH;
    (evidence > english || lacks_english) && has_foreign_letter_patterns(prose)
}

/// Whether whatlang is confident of another language. On short technical text one often comes first
/// by a small margin, so it must also beat English clearly when only those two are compared.
fn has_foreign_letter_patterns(prose: &str) -> bool {
    let Some(rival) = whatlang::detect_lang(prose).filter(|&first| first != Lang::Eng) else {
        return false;
    };
    let rematch = Detector::with_allowlist(vec![Lang::Eng, rival]).detect(prose);
    rematch.is_some_and(|winner| winner.lang() != Lang::Eng && winner.confidence() > CONFIDENCE)
}
