//! All four metrics of one prediction.

use repoquarry_language::Answer;
use serde::{Deserialize, Serialize};

use crate::exact::{answer, is_target, matches};
use crate::paper::Pair;
use crate::{Reading, Slot};

/// What one prediction is worth. The default is that of a missing one: wrong under every metric.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scores {
    /// See [`exact_match`](crate::exact_match).
    pub exact_match: bool,
    /// See [`paper_exact_match`](crate::paper_exact_match).
    pub paper_exact_match: bool,
    /// See [`edit_similarity`](crate::edit_similarity).
    pub edit_similarity: f64,
    /// See [`bleu`](crate::bleu).
    pub bleu: f64,
}

/// The way in which an answer is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    /// It is empty, or a reply without an answer.
    NoAnswer,
    /// It is no whole expression.
    BrokenSyntax,
    /// It is of another type than the target, such as a string for a number.
    OtherType,
    /// It is another value of the same type.
    OtherValue,
}

impl Miss {
    /// The names of the kinds, in their order.
    pub const NAMES: [&str; 4] = ["no_answer", "broken_syntax", "other_type", "other_value"];

    /// Sorts an answer that does not match its target.
    pub fn of(reading: &Reading<'_>, target: &str) -> Self {
        let Slot { language, place, .. } = reading.slot;
        match answer(reading).and_then(|it| language.type_of(it)) {
            _ if !reading.has_answer => Self::NoAnswer,
            None => Self::BrokenSyntax,
            own if own == language.type_of(Answer { place, text: target }) => Self::OtherValue,
            Some(_) => Self::OtherType,
        }
    }
}

impl Scores {
    /// Scores a model's raw continuation or its reply. Special tokens around it, and a bracket that was
    /// moved from the prefix to the completion, count under no metric.
    pub fn of(slot: Slot, prediction: &str, target: &str) -> Self {
        Self::with_reading(slot, prediction, target).0
    }

    /// Works like [`of`](Self::of), and also says how the prediction was read.
    pub fn with_reading<'a>(slot: Slot, prediction: &'a str, target: &str) -> (Self, Reading<'a>) {
        let reading = Reading::of(slot, prediction);
        let exact_match = is_target(slot, prediction, target) || matches(&reading, target);
        let text = reading.slot.after_moved(&reading.text).unwrap_or(&reading.text);
        (Self::beside_paper(exact_match, &Pair::cleaned(text, target)), reading)
    }

    fn beside_paper(exact_match: bool, pair: &Pair<'_>) -> Self {
        Self {
            exact_match,
            paper_exact_match: pair.matches(),
            edit_similarity: pair.similarity(),
            bleu: pair.bleu(),
        }
    }
}
