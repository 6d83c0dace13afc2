//! Decides whether a docstring is written in English.

use whatlang::{Detector, Lang};

use crate::prose::prose;

/// The end of the Unicode block Latin Extended-B. Letters after it count as another script.
const LAST_LATIN: char = '\u{24F}';
const FOREIGN_LETTERS_PERCENT: usize = 5;
/// Another language must beat English with more than this confidence.
const CONFIDENCE: f64 = 0.5;

/// Step 6: whether the prose of `docstring` is English. A docstring without prose passes.
///
/// Headers, parameter names, types and code are left out first, because they are English whatever
/// language the author writes in.
pub fn is_english(docstring: &str) -> bool {
    let prose = prose(docstring);
    !has_foreign_script(&prose) && !has_foreign_words(&prose)
}

fn has_foreign_script(prose: &str) -> bool {
    let letters = || prose.chars().filter(|character| character.is_alphabetic());
    let foreign = letters().filter(|&letter| letter > LAST_LATIN).count();
    foreign > 0 && foreign * 100 >= letters().count() * FOREIGN_LETTERS_PERCENT
}

/// Whether whatlang is confident of another language. On short technical text one often comes first
/// by a small margin, so it must also beat English clearly when only those two are compared.
fn has_foreign_words(prose: &str) -> bool {
    let Some(rival) = whatlang::detect_lang(prose).filter(|&first| first != Lang::Eng) else {
        return false;
    };
    let rematch = Detector::with_allowlist(vec![Lang::Eng, rival]).detect(prose);
    rematch.is_some_and(|winner| winner.lang() != Lang::Eng && winner.confidence() > CONFIDENCE)
}
