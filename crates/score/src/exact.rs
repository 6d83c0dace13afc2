//! Exact match: the language reads a prediction up to where the target would end, as syntax.

use repoquarry_language::{Answer, Place};

use crate::Slot;

/// No target is this long, and parsing takes a hundred times the memory of a text.
const MAX_PREDICTION_BYTES: usize = (1 << 20) + 1024;

pub(crate) fn within_limit(prediction: &str) -> &str {
    &prediction[..prediction.floor_char_boundary(MAX_PREDICTION_BYTES)]
}

/// Whether `prediction`, a model's raw continuation, says the same as `target`.
///
/// Where the prediction ends depends only on the slot and on the prediction itself. Layout,
/// comments, quote style, trailing commas and redundant brackets do not count.
pub fn exact_match(slot: Slot, prediction: &str, target: &str) -> bool {
    let prediction = within_limit(prediction);
    if slot.after_moved(prediction).is_some_and(|rest| trimmed(rest) == trimmed(target)) {
        return true;
    }
    let (place, text) =
        (slot.place, prediction.strip_prefix("<|fim_middle|>").unwrap_or(prediction));
    let prediction = match (slot.after_moved(text), place.open_brackets.checked_sub(1)) {
        (Some(text), _) => Answer { place, text },
        // A bracket around a statement's test is redundant, but a call needs its own.
        (None, Some(open_brackets)) => Answer { place: Place { open_brackets, ..place }, text },
        (None, None) => return false,
    };
    slot.language.matches(prediction, Answer { place, text: target })
}

/// A line break at the start stays, because it may end the statement.
fn trimmed(text: &str) -> &str {
    text.trim_ascii_end().trim_start_matches([' ', '\t'])
}
