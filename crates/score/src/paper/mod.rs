//! The three metrics of the Code2LoRA paper, with the same result as its authors' Python.

mod bleu;
mod characters;
mod similarity;

use std::borrow::Cow;

use memchr::memchr;

pub(crate) use self::bleu::shared;
pub(crate) use self::characters::{is_space, is_word};

const MARKER_START: &str = "<|fim_";
const MARKER_ENDS: [&str; 3] = ["prefix|>", "suffix|>", "middle|>"];

/// The paper's exact match, which cuts the prediction to the shape of the target and so accepts
/// `3 + 1` for `3`.
pub fn paper_exact_match(prediction: &str, target: &str) -> bool {
    Pair::cleaned(prediction, target).matches()
}

/// The paper's edit similarity, from 0 to 1: the ratio of Python's `difflib.SequenceMatcher`.
pub fn edit_similarity(prediction: &str, target: &str) -> f64 {
    Pair::cleaned(prediction, target).similarity()
}

/// The paper's smoothed BLEU over code tokens, from 0 to 1.
pub fn bleu(prediction: &str, target: &str) -> f64 {
    Pair::cleaned(prediction, target).bleu()
}

/// Both texts as the paper compares them.
pub(crate) struct Pair<'a> {
    guess: Cow<'a, str>,
    answer: &'a str,
}

impl<'a> Pair<'a> {
    pub(crate) fn cleaned(prediction: &'a str, target: &'a str) -> Self {
        let answer = before(target, b'#').trim_matches(is_space);
        let guess = match prediction.contains(MARKER_START) {
            true => cut(&without_markers(prediction), target, answer).to_owned().into(),
            false => cut(prediction, target, answer).into(),
        };
        Self { guess, answer }
    }

    pub(crate) fn matches(&self) -> bool {
        let (guess, answer) = (&*self.guess, self.answer);
        // Loosening changes only spaces and punctuation, so most pairs can be told apart at once.
        let [ours, theirs] =
            [guess, answer].map(|text| text.bytes().filter(u8::is_ascii_alphanumeric));
        guess == answer || (ours.eq(theirs) && words(&loose(guess)).eq(words(&loose(answer))))
    }

    pub(crate) fn similarity(&self) -> f64 {
        similarity::ratio(&self.guess, self.answer)
    }

    pub(crate) fn bleu(&self) -> f64 {
        bleu::score(&self.guess, self.answer)
    }
}

fn before(text: &str, stop: u8) -> &str {
    memchr(stop, text.as_bytes()).map_or(text, |at| &text[..at])
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_space).filter(|word| !word.is_empty())
}

fn without_markers(text: &str) -> String {
    let mut pieces = text.split(MARKER_START);
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match MARKER_ENDS.iter().find_map(|end| piece.strip_prefix(end)) {
            Some(rest) => kept.push_str(rest),
            None => kept.extend([MARKER_START, piece]),
        }
    }
    kept
}

/// The prediction, cut to the shape of the answer.
fn cut<'a>(prediction: &'a str, target: &str, answer: &str) -> &'a str {
    let mut guess = prediction.trim_matches(is_space);
    if memchr(b'\n', target.as_bytes()).is_none() {
        guess = before(guess, b'\n');
    }
    guess = before(guess, b'#').trim_matches(is_space);
    if answer.is_empty() {
        return guess;
    }
    if memchr(b',', answer.as_bytes()).is_none() {
        guess = before(guess, b',').trim_matches(is_space);
    }
    if answer.contains(is_space) { guess } else { words(guess).next().unwrap_or(guess) }
}

/// A trimmed text without closing punctuation, or a space on either side of a comma.
fn loose(text: &str) -> Cow<'_, str> {
    match text.trim_end_matches([':', ',', ' ', '\t']) {
        text if text.contains(',') => text.replace(", ", ",").replace(" ,", ",").into(),
        text => text.into(),
    }
}
