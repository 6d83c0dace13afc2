//! The language of a docstring.

use whatlang::{Detector, Lang};

use crate::prose::prose;

/// The end of Latin Extended-B.
const LAST_LATIN: char = '\u{24F}';
const FOREIGN_LETTERS_PERCENT: usize = 5;
const CONFIDENCE: f64 = 0.5;

/// Step 6: whether the prose of `docstring` is English. One with no prose passes.
///
/// Headers, parameter names, types and code are left out first, because they are English in every
/// language.
pub fn is_english(docstring: &str) -> bool {
    let prose = prose(docstring);
    !has_foreign_script(&prose) && !has_foreign_words(&prose)
}

fn has_foreign_script(prose: &str) -> bool {
    let letters = || prose.chars().filter(|character| character.is_alphabetic());
    let foreign = letters().filter(|&letter| letter > LAST_LATIN).count();
    foreign > 0 && foreign * 100 >= letters().count() * FOREIGN_LETTERS_PERCENT
}

/// On short technical text another language often comes first by a hair, so it must also beat
/// English clearly when only the two compete.
fn has_foreign_words(prose: &str) -> bool {
    let Some(rival) = whatlang::detect_lang(prose).filter(|&first| first != Lang::Eng) else {
        return false;
    };
    let duel = Detector::with_allowlist(vec![Lang::Eng, rival]).detect(prose);
    duel.is_some_and(|winner| winner.lang() != Lang::Eng && winner.confidence() > CONFIDENCE)
}
